# A name that no Service could have gives a derived stem.
apiVersion: podwright.dev/v1
kind: Cluster
metadata: {name: 7eleven.eu, namespace: store}
engine:
  custom:
    name: store
    template: {spec: {containers: [{name: database, command: [serve]}]}}
    ports: [{name: client, port: 7000}]
    mounts: [{volume: data, path: /data}]
    primary: {by: Label, external: true}
spec:
  members: 1
  image: registry.example/store:1
  volumes: [{name: data, size: 1Gi}]
