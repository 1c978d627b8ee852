# A user's own parts of the Pod.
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
spec:
  members: 1
  image: registry.example/store:1
  volumes: [{name: data, size: 1Gi}]
  tls: {secretName: shop-tls}
  pod:
    resources: {requests: {cpu: 500m, memory: 1Gi}}
    env: [{name: ZONE, value: west}, {name: ADDR, value: $(POD_NAME).$(ZONE)}]
    securityContext: {runAsUser: 1001}
    volumes: [{name: spill, emptyDir: {sizeLimit: 10Gi}}]
    volumeMounts: [{name: spill, mountPath: /tmp}]
    initContainers: [{name: prepare, image: registry.example/tools:1}]
    tolerations: [{key: dedicated, operator: Exists}]
    imagePullSecrets: [{name: registry}]
    serviceAccountName: default
  sidecars:
    - container: {name: metrics, image: registry.example/exporter:1}
      shared: [{name: sockets, mountPath: /run/sockets}]
