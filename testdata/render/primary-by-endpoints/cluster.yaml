# The primary Service holds the leader Service's addresses, in both APIs.
apiVersion: podwright.dev/v1
kind: Cluster
metadata: {name: shop, namespace: store}
engine:
  custom:
    name: store
    template: {spec: {containers: [{name: database, command: [serve]}]}}
    ports: [{name: client, port: 7000}]
    mounts: [{volume: data, path: /data}]
    primary: {by: Endpoints, external: true}
    rules: [{apiGroups: [""], resources: [endpoints], verbs: [get, patch]}]
    agentObjects: [{kind: Endpoints, name: shop-ha-config, protect: true}]
environment: {endpointsAPI: Both}
spec:
  members: 1
  image: registry.example/store:1
  volumes: [{name: data, size: 1Gi}]
