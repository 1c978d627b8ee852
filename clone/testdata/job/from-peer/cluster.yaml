# A clone that copies a running member is told its address.
metadata: {name: shop, namespace: store}
engine:
  custom:
    name: store
    template: {spec: {containers: [{name: database, command: [serve]}]}}
    ports: [{name: client, port: 7000}]
    mounts: [{volume: data, path: /data}]
    primary: {by: Label, external: true}
    tasks: {clone: {fromPeer: true, container: {command: [admin, clone]}}}
spec:
  image: registry.example/store:1
  volumes: [{name: data, size: 1Gi}]
