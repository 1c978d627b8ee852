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
- object:
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata:
      annotations:
        podwright.dev/unfilled: cloning
      labels:
        app: shop
      name: pg-data-shop-1
      namespace: store
    spec:
      accessModes:
      - ReadWriteOnce
      resources:
        requests:
          storage: 2Gi
  reason: the new member shop-1 needs it
  ref:
    apiVersion: v1
    kind: PersistentVolumeClaim
    name: pg-data-shop-1
    namespace: store
  verb: Create
- object:
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata:
      annotations:
        podwright.dev/unfilled: cloning
      labels:
        app: shop
      name: pg-data-shop-2
      namespace: store
    spec:
      accessModes:
      - ReadWriteOnce
      resources:
        requests:
          storage: 2Gi
  reason: the new member shop-2 needs it
  ref:
    apiVersion: v1
    kind: PersistentVolumeClaim
    name: pg-data-shop-2
    namespace: store
  verb: Create
replicas: 1
status:
  restore:
    step: Nothing
  scaling: Progressing
