# A CronJob runs the backup task, on a claim that Podwright makes.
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
    tasks: {backup: {container: {command: [admin, backup]}}}
spec:
  members: 1
  image: registry.example/store:1
  volumes: [{name: data, size: 1Gi}]
  backup: {repository: {volume: {size: 20Gi}}, schedule: "0 3 * * *", keep: 7}
