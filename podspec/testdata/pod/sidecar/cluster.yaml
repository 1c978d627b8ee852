# A sidecar inherits the database's variables and mounts.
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
  pod: {env: [{name: TZ, value: UTC}]}
  sidecars: [{container: {name: metrics, image: registry.example/exporter:1}, inheritEnv: true, inheritMounts: true}]
