apiVersion: v1
data:
  live.conf: |
    "log_level" = "info"
  start.conf: |
    "cache_size" = "1GB"
  start.sh: |
    #!/bin/sh
    exec ledger serve --dir=/data/ledger --config=/podwright/files/start.conf --config=/podwright/files/live.conf
kind: ConfigMap
metadata:
  labels:
    app.kubernetes.io/instance: books
    app.kubernetes.io/managed-by: podwright
    app.kubernetes.io/name: ledger
    podwright.dev/cluster: books
  name: books-files
  namespace: store
