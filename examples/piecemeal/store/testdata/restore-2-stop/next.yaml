actions:
- patch: {}
  patchType: application/merge-patch+json
  reason: the next steps rely on it being as it was observed
  ref:
    apiVersion: v1
    kind: PersistentVolumeClaim
    name: pg-data-shop-0
    namespace: store
  verb: Patch
- patch:
    spec:
      replicas: 0
  patchType: application/merge-patch+json
  reason: no member may run during a restore
  ref:
    apiVersion: apps/v1
    kind: StatefulSet
    name: shop
    namespace: store
  verb: Patch
status:
  restore:
    id: 1
    message: stopping the members
    step: Prepare
