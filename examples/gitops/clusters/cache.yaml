apiVersion: podwright.dev/v1
kind: Cluster
metadata: {name: cache, namespace: store}
engine:
  valkey: {labellerImage: "curlimages/curl:8.11.1"}
spec:
  image: valkey/valkey:8.1
  config:
    maxmemory: 256mb
    maxmemory-policy: allkeys-lru
  volumes:
    - {name: data, size: 2Gi}
  pod:
    resources: {requests: {cpu: 250m, memory: 512Mi}, limits: {memory: 512Mi}}
    liveSecrets: true
