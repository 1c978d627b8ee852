# Valkey with three members and failover by Sentinel. podwright explain FIELD describes any field.
apiVersion: podwright.dev/v1
kind: Cluster
metadata:
  name: $NAME
  namespace: $NAMESPACE
engine:
  valkey:
    labellerImage: curlimages/curl:8.11.1 # The sidecar that labels the Pods needs curl, which spec.image lacks.
spec:
  members: 3
  image: valkey/valkey:8.1 # Pin a digest, so that every member runs the same build.
  config:
    maxmemory: 1gb # half of the memory, since a snapshot forks the server
    maxmemory-policy: noeviction # For a cache, use allkeys-lru.
  volumes:
    - {name: data, size: 8Gi} # Under a StatefulSet, this is hard to change later.
  pod:
    resources:
      requests: {cpu: 500m, memory: 2Gi}
      limits: {memory: 2Gi}
    spread: Preferred # Required, once you have three nodes.
    liveSecrets: true
  tls: {} # Turning this on or off later takes a stop of all members.
  backup:
    repository:
      # Any storage class gives this mode. With members in several zones or on local disks, a restore needs ReadWriteMany.
      volume: {size: 20Gi, accessMode: ReadWriteOnce}
    schedule: "0 3 * * *"
    keep: 7
