# A claim is made from the snapshot, and is as large as that, which here is 5Gi.
metadata: {name: shop, namespace: store}
engine:
  custom:
    name: store
    template: {spec: {containers: [{name: database, command: [serve]}]}}
    ports: [{name: client, port: 7000}]
    mounts: [{volume: data, path: /data}]
    primary: {by: Label, external: true}
    snapshotSafe: true
spec:
  image: registry.example/store:1
  volumes: [{name: data, size: 1Gi}]
  scaleOut: {snapshotClassName: fast}
