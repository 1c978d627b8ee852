# A bootstrap reads its source with that source's keys, and may replace nothing.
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
      restore: {container: {command: [admin, restore]}}
spec:
  image: registry.example/store:1
  volumes: [{name: data, size: 1Gi}]
  bootstrap: {repository: {s3: {bucket: backups, path: /old, endpoint: s3.example, secretName: old-s3}}}
