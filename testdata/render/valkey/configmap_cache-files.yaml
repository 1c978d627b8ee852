apiVersion: v1
data:
  server.conf: |
    appendonly "yes"
    maxmemory "512mb"
kind: ConfigMap
metadata:
  annotations:
    kustomize.toolkit.fluxcd.io/substitute: disabled
    podwright.dev/digest: v1-a0da9e8a9872408417babf666213a2e9
  labels:
    app.kubernetes.io/instance: cache
    app.kubernetes.io/managed-by: podwright
    app.kubernetes.io/name: valkey
    podwright.dev/cluster: cache
  name: cache-files
  namespace: store
