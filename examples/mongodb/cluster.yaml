# A MongoDB replica set, on the engine in mongodb.yaml. docs/engines.md walks through it.
# Its members join one at a time, so it takes an operator or podwright plan, and render refuses it.
apiVersion: podwright.dev/v1
kind: Cluster
metadata: {name: orders, namespace: store}
engine:
  file: mongodb.yaml
spec:
  members: 3
  image: mongo:8.0
  # These are options of mongod.
  config:
    wiredTigerCacheSizeGB: "0.5"
  volumes:
    - {name: data, size: 10Gi}
  backup:
    # Any storage class gives this mode. With members in several zones or on local disks, a restore needs ReadWriteMany.
    repository: {volume: {size: 10Gi, accessMode: ReadWriteOnce}}
    schedule: "0 3 * * *"
    keep: 7
