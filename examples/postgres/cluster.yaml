# Three members that lose no commit in a failover, and a database called app.
# `podwright secrets` lists the Secret that must exist first.
apiVersion: podwright.dev/v1
kind: Cluster
metadata:
  name: shop
  namespace: store
engine:
  postgres: {}
spec:
  members: 3
  image: timescale/timescaledb-ha:pg17 # check-image.yaml says whether another fits.
  config:
    max_connections: 200
    wal_compression: on
  volumes:
    - {name: data, size: 10Gi}
  pod:
    resources:
      requests: {cpu: 500m, memory: 1Gi}
