actions:
- patch: {}
  patchType: application/merge-patch+json
  reason: the next steps rely on it being as it was observed
  ref:
    apiVersion: apps/v1
    kind: StatefulSet
    name: shop
    namespace: store
  verb: Patch
- patch:
    metadata:
      annotations:
        podwright.dev/last-restore: null
        podwright.dev/unfilled: bootstrapping
  patchType: application/merge-patch+json
  reason: bootstrap fills it
  ref:
    apiVersion: v1
    kind: PersistentVolumeClaim
    name: pg-data-shop-0
    namespace: store
  verb: Patch
- patch:
    metadata:
      annotations:
        podwright.dev/options: v1-4d1dbdb9dc61ebff114e6dcd68c3f418
        podwright.dev/purpose: bootstrap
        podwright.dev/pvcs: v1-c31c562f959f8916725b1337b373ced3
    spec:
      suspend: false
  patchType: application/merge-patch+json
  reason: the members have stopped
  ref:
    apiVersion: batch/v1
    kind: Job
    name: shop-restore
    namespace: store
  verb: Patch
status:
  restore:
    message: starting Job shop-restore
    step: Run
