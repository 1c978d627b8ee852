apiVersion: v1
kind: Service
metadata:
  annotations:
    podwright.dev/digest: v1-99802fb6d4c02d9a623131e76eec0b90
  labels:
    app.kubernetes.io/instance: cache
    app.kubernetes.io/managed-by: podwright
    app.kubernetes.io/name: valkey
    podwright.dev/cluster: cache
  name: cache-primary
  namespace: store
spec:
  ports:
  - appProtocol: redis
    name: valkey
    port: 6379
    protocol: TCP
    targetPort: valkey
  publishNotReadyAddresses: true
  selector:
    podwright.dev/cluster: cache
    podwright.dev/component: member
    podwright.dev/role: primary
  type: ClusterIP
