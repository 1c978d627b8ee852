apiVersion: podwright.dev/v1
kind: Cluster
metadata: {name: shop, namespace: store}
engine:
  postgres:
    databases:
      - {name: search, extensions: [pg_trgm]}
    connections:
      - {name: web}
spec:
  image: timescale/timescaledb-ha:pg17
  config:
    shared_buffers: 256MB
  volumes:
    - {name: data, size: 10Gi}
  pod:
    resources: {requests: {cpu: 500m, memory: 1Gi}, limits: {memory: 1Gi}}
    liveSecrets: true # Passwords follow the secret store, with no restart.
  backup:
    repository:
      s3: {bucket: backups, path: /store, region: eu-west-1, secretName: shop-s3}
    schedule: "0 3 * * *"
    keep: 14
