# PostgreSQL with three members, which lose no commit in a failover. podwright explain FIELD describes any field.
apiVersion: podwright.dev/v1
kind: Cluster
metadata:
  name: $NAME
  namespace: $NAMESPACE
engine:
  postgres:
    database: app
    restrictSuperuser: true
    connections:
      - name: app # The host, port and user of this one go in a ConfigMap for your application.
    # With the Prometheus operator, this adds an exporter and alerts. Adding it later restarts the members.
    # metrics: {image: prometheuscommunity/postgres-exporter:v0.17.1}
spec:
  members: 3
  image: timescale/timescaledb-ha:pg17 # Pin a digest, so that every member runs the same build.
  config:
    max_connections: 200
    shared_buffers: 1GB # a quarter of the memory
    effective_cache_size: 3GB
  volumes:
    - {name: data, size: 50Gi} # Under a StatefulSet, this is hard to change later.
  pod:
    resources:
      requests: {cpu: 1, memory: 4Gi}
      limits: {memory: 4Gi}
    spread: Preferred # Required, once you have three nodes.
    liveSecrets: true
  tls: {}
  backup:
    repository:
      s3:
        bucket: your-bucket
        endpoint: your-store.invalid # Name your own store, or remove this for Amazon S3.
        region: us-east-1
        path: /$NAMESPACE
        secretName: $NAME-s3
    schedule: "0 3 * * 0"
    incrementalSchedule: "0 3 * * 1-6"
    verifySchedule: "0 9 * * 0"
    keepDays: 14
