# The members of an engine that archives are told of the repository.
metadata: {name: shop, namespace: store}
engine:
  custom:
    name: store
    template: {spec: {containers: [{name: database, command: [serve]}]}}
    ports: [{name: client, port: 7000}]
    mounts: [{volume: data, path: /data}]
    primary: {by: Label, external: true}
    archives: true
    tasks: {backup: {container: {command: [admin, backup]}}}
spec:
  image: registry.example/store:1
  volumes: [{name: data, size: 1Gi}]
  backup: {repository: {s3: {bucket: backups, path: /shop, endpoint: s3.example, secretName: shop-s3}}}
