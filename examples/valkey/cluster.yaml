# Three Valkey servers with failover, and a nightly backup to a volume of its own. See docs/valkey.md.
apiVersion: podwright.dev/v1
kind: Cluster
metadata: {name: cache, namespace: store}
engine:
  valkey:
    # The official image has no curl, which the sidecar that labels the Pods needs.
    labellerImage: curlimages/curl:8.11.1
spec:
  members: 3
  image: valkey/valkey:8.1
  config:
    maxmemory: 512mb
    maxmemory-policy: noeviction
  volumes:
    - {name: data, size: 4Gi}
  pod:
    # A snapshot forks the server, which can double its memory.
    resources: {requests: {cpu: 250m, memory: 1Gi}, limits: {memory: 1Gi}}
  backup:
    repository:
      # Any storage class gives this mode. With members in several zones or on local disks, a restore needs ReadWriteMany.
      volume: {size: 10Gi, accessMode: ReadWriteOnce}
    schedule: "0 3 * * *"
    keep: 7
