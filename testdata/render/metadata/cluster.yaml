# Labels and annotations for all objects, for one kind, and for one object, under another label domain.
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
environment: {labelDomain: db.example}
spec:
  members: 1
  image: registry.example/store:1
  volumes: [{name: data, size: 1Gi}]
  labels: {team: payments, audited: yes}
  kinds: {PersistentVolumeClaim: {annotations: {example.com/tier: gold}}}
  pod: {labels: {team: blue}}
  services: {replicas: {annotations: {example.com/reads: only}}}
