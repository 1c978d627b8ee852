# A template has no hostname and no volume for the claim.
metadata: {name: shop, namespace: store}
engine:
  custom:
    name: store
    template: {spec: {containers: [{name: database, command: [serve]}]}}
    ports: [{name: client, port: 7000}]
    mounts: [{volume: data, path: /data}]
    primary: {by: Label, external: true}
spec:
  image: registry.example/store:1
  volumes: [{name: data, size: 1Gi}]
