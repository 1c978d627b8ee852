# The PostgreSQL preset, with a WAL volume and TLS.
apiVersion: podwright.dev/v1
kind: Cluster
metadata: {name: shop, namespace: store}
engine: {postgres: {}}
spec:
  members: 1
  image: registry.example/postgres-ha:17
  config: {max_connections: 200, wal_compression: on}
  volumes: [{name: data, size: 10Gi}, {name: wal, size: 2Gi}]
  tls: {secretName: shop-tls}
