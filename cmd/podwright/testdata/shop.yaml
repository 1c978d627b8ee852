apiVersion: podwright.dev/v1
kind: Cluster
metadata: {name: shop, namespace: store}
engine:
  postgres: {}
spec:
  members: 2
  image: registry.example/postgres-ha:17
  labels: {release: 1.10}
  volumes:
    - {name: data, size: 10Gi}
