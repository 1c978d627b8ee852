# What an application team needs on its first day. docs/applications.md explains each part.
# It needs cert-manager with the Issuer store-ca, and the Prometheus operator.
apiVersion: podwright.dev/v1
kind: Cluster
metadata: {name: shop, namespace: store}
engine:
  postgres:
    roles:
      - {name: reporting, password: {name: reporting-login, key: password}, inRoles: [pg_read_all_data]}
    databases:
      - {name: search, owner: reporting, extensions: [pg_trgm], schemas: [{name: staging}]}
    connections:
      - {name: web}
      - {name: reports, role: reporting, database: search, replicas: true}
    pooler: {replicas: true}
    metrics: {image: prometheuscommunity/postgres-exporter:v0.17.1} # spec.image has no exporter.
    logFormat: JSON
spec:
  image: timescale/timescaledb-ha:pg17
  volumes: [{name: data, size: 20Gi}]
  tls: {secretName: shop-tls, issuer: {name: store-ca}}
  networkPolicy:
    clients: [{podSelector: {matchLabels: {app: web}}}]
    monitors: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: monitoring}}}]
