# Three Valkey servers with failover, and a nightly backup to a shared volume. See docs/valkey.md.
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
      volume: {size: 10Gi}
    schedule: "0 3 * * *"
    keep: 7
