# Podwright sets the role labels, and writes the primary's name into a file.
apiVersion: podwright.dev/v1
kind: Cluster
metadata: {name: shop, namespace: store}
engine:
  custom:
    name: store
    template: {spec: {containers: [{name: database, command: [serve]}]}}
    ports: [{name: client, port: 7000}]
    mounts: [{volume: data, path: /data}]
    primary: {by: Caller}
spec:
  members: 2
  image: registry.example/store:1
  volumes: [{name: data, size: 1Gi}]
  primary: 1
