apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  annotations:
    podwright.dev/digest: v1-86b1c118c196d48c597b1a221e455289
  labels:
    app.kubernetes.io/instance: cache
    app.kubernetes.io/managed-by: podwright
    app.kubernetes.io/name: valkey
    podwright.dev/cluster: cache
  name: cache-member
  namespace: store
rules:
- apiGroups:
  - ""
  resourceNames:
  - cache-0
  - cache-1
  - cache-2
  - cache-3
  - cache-4
  - cache-5
  - cache-6
  - cache-7
  - cache-8
  - cache-9
  - cache-10
  - cache-11
  - cache-12
  - cache-13
  - cache-14
  - cache-15
  resources:
  - pods
  verbs:
  - get
  - patch
