# Each volume has a claim, with its own size and class.
metadata: {name: shop, namespace: store}
engine:
  custom:
    name: store
    template: {spec: {containers: [{name: database, command: [serve]}]}}
    ports: [{name: client, port: 7000}]
    mounts: [{volume: data, path: /data}, {volume: log, path: /log}]
    primary: {by: Label, external: true}
spec:
  image: registry.example/store:1
  volumes: [{name: data, size: 10Gi, storageClassName: fast}, {name: log, size: 2Gi}]
