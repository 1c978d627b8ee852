apiVersion: v1
data:
  server.conf: |
    appendonly "yes"
    maxmemory "512mb"
kind: ConfigMap
metadata:
  annotations:
    podwright.dev/digest: v1-f984f948c20b8d9aad124aae866d5ba2
  labels:
    app.kubernetes.io/instance: cache
    app.kubernetes.io/managed-by: podwright
    app.kubernetes.io/name: valkey
    podwright.dev/cluster: cache
  name: cache-files
  namespace: store
