# Only the Service that asks for it is exposed.
metadata: {name: shop, namespace: store}
engine:
  custom:
    name: store
    template: {spec: {containers: [{name: database, command: [serve]}]}}
    ports: [{name: client, port: 7000}]
    mounts: [{volume: data, path: /data}]
    primary: {by: Label, external: true}
spec:
  image: registry.example/store:1
  volumes: [{name: data, size: 1Gi}]
  services: {primary: {type: LoadBalancer, loadBalancerSourceRanges: [192.0.2.0/24]}}
