# One StatefulSet takes the place of the Pods and claims.
apiVersion: podwright.dev/v1
kind: Cluster
metadata: {name: shop, namespace: store}
engine:
  custom:
    name: store
    template: {spec: {containers: [{name: database, command: [serve]}]}}
    ports: [{name: client, port: 7000}]
    mounts: [{volume: data, path: /data}]
    primary: {by: Label, external: true}
spec:
  members: 3
  image: registry.example/store:1
  volumes: [{name: data, size: 1Gi}]
  claims: {whenScaled: Delete}
