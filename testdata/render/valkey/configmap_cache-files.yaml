apiVersion: v1
data:
  label.conf: |
    role_file=/tmp/valkey/role
    primary_value=primary
    replica_value=replica
  members: |
    cache-0
  server.conf: |
    appendonly "yes"
    maxmemory "512mb"
kind: ConfigMap
metadata:
  annotations:
    kustomize.toolkit.fluxcd.io/substitute: disabled
    podwright.dev/digest: v1-c184cb58ad3e5ce2c42c86a31d67b4bd
  labels:
    app.kubernetes.io/instance: cache
    app.kubernetes.io/managed-by: podwright
    app.kubernetes.io/name: valkey
    podwright.dev/cluster: cache
  name: cache-files
  namespace: store
