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
    podwright.dev/digest: v1-b99995dd901145fb7b9f00bd3f2ace6c
  labels:
    app.kubernetes.io/instance: cache
    app.kubernetes.io/managed-by: podwright
    app.kubernetes.io/name: valkey
    podwright.dev/cluster: cache
  name: cache-files
  namespace: store
