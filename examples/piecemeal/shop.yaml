# This needs the CRD in config/, and a Secret called shop with the key password.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: backups
spec:
  accessModes: [ReadWriteOnce] # With several nodes, use ReadWriteMany.
  resources:
    requests: {storage: 2Gi}
---
apiVersion: stores.example.com/v1
kind: Store
metadata:
  name: shop
spec:
  image: postgres:17
  replicas: 2
  backups: backups
