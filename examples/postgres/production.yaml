# No acknowledged commit is lost in a failover, clients need TLS, and WAL has a volume of its own.
apiVersion: podwright.dev/v1
kind: Cluster
metadata:
  name: ledger
  namespace: payments
engine:
  postgres:
    database: ledger
    owner: bookkeeper
    synchronous: {standbys: 1}
    hba:
      - hostssl ledger bookkeeper 10.0.0.0/8 scram-sha-256
spec:
  members: 3
  image: timescale/timescaledb-ha:pg17
  labels: {team: payments}
  config:
    max_connections: 300
    shared_buffers: 2GB
    effective_cache_size: 6GB
    shared_preload_libraries: pg_stat_statements
    log_min_duration_statement: 500ms
  volumes:
    - {name: data, size: 200Gi}
    - {name: wal, size: 30Gi}
  tls:
    secretName: ledger-tls
  pod:
    resources:
      requests: {cpu: 2, memory: 8Gi}
      limits: {memory: 8Gi}
