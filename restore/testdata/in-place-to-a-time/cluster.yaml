# A restore in place may replace the data, and gets its target in UTC.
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
  backup: {repository: {volume: {claimName: backups}}}
  restore: {enabled: true, id: 1, target: {time: "2030-03-04T14:06:07+09:00"}}
