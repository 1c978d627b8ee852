# A clone restores from the cluster's repository.
metadata: {name: shop, namespace: store}
engine:
  custom:
    name: store
    template: {spec: {containers: [{name: database, command: [serve]}]}}
    ports: [{name: client, port: 7000}]
    mounts: [{volume: data, path: /data}]
    primary: {by: Label, external: true}
    tasks:
      backup: {container: {command: [admin, backup]}}
      clone: {container: {command: [admin, clone]}}
spec:
  image: registry.example/store:1
  volumes: [{name: data, size: 1Gi}]
  backup: {repository: {volume: {claimName: backups}}}
