apiVersion: v1
automountServiceAccountToken: false
kind: ServiceAccount
metadata:
  annotations:
    podwright.dev/digest: v1-ef6df17bc24177918fe22bbc0f531b0a
  labels:
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: podwright
    app.kubernetes.io/name: store
    podwright.dev/cluster: shop
  name: shop-member
  namespace: store
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  annotations:
    podwright.dev/digest: v1-14a5110901e73c0009258495552f9e80
  labels:
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: podwright
    app.kubernetes.io/name: store
    podwright.dev/cluster: shop
  name: shop-member
  namespace: store
rules:
- apiGroups:
  - ""
  resources:
  - endpoints
  verbs:
  - get
  - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    podwright.dev/digest: v1-2e7b98f91820ee215f4f5429fb5bbf51
  labels:
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: podwright
    app.kubernetes.io/name: store
    podwright.dev/cluster: shop
  name: shop-member
  namespace: store
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: shop-member
subjects:
- kind: ServiceAccount
  name: shop-member
  namespace: store
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    podwright.dev/digest: v1-77a18f0445863dd31ad4d4ce764f8a86
  labels:
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: podwright
    app.kubernetes.io/name: store
    podwright.dev/cluster: shop
  name: shop-files
  namespace: store
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    podwright.dev/digest: v1-9504dc347a633bb51ad586dbd5122f18
  labels:
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: podwright
    app.kubernetes.io/name: store
    podwright.dev/cluster: shop
  name: shop-peers
  namespace: store
spec:
  clusterIP: None
  ports:
  - name: client
    port: 7000
    protocol: TCP
    targetPort: client
  publishNotReadyAddresses: true
  selector:
    podwright.dev/cluster: shop
    podwright.dev/component: member
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    podwright.dev/digest: v1-1ec24b88d9cc963e7f62418e9cba4d76
  labels:
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: podwright
    app.kubernetes.io/name: store
    podwright.dev/cluster: shop
  name: shop-primary
  namespace: store
spec:
  clusterIP: None
  ports:
  - name: client
    port: 7000
    protocol: TCP
    targetPort: client
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    podwright.dev/digest: v1-9e21f1e9cd288c65dfcccb125918662a
  labels:
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: podwright
    app.kubernetes.io/name: store
    podwright.dev/cluster: shop
  name: shop-replicas
  namespace: store
spec:
  ports:
  - name: client
    port: 7000
    protocol: TCP
    targetPort: client
  selector:
    podwright.dev/cluster: shop
    podwright.dev/component: member
    podwright.dev/role: replica
  type: ClusterIP
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    podwright.dev/digest: v1-bd327d7ff65837169f92822f8a73f6e0
  labels:
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: podwright
    app.kubernetes.io/name: store
    podwright.dev/cluster: shop
  name: shop-ha
  namespace: store
spec:
  ports:
  - name: client
    port: 7000
    protocol: TCP
    targetPort: client
  type: ClusterIP
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    podwright.dev/digest: v1-d4110ac9ac0aedf9cf23199a93a69b09
  labels:
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: podwright
    app.kubernetes.io/name: store
    podwright.dev/cluster: shop
  name: shop-ha-config
  namespace: store
spec:
  clusterIP: None
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  labels:
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: podwright
    app.kubernetes.io/name: store
    podwright.dev/cluster: shop
    podwright.dev/member: "0"
    podwright.dev/volume: data
  name: data-shop-0
  namespace: store
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    podwright.dev/digest: v1-7984007d8c6d37c80735259a4428c910
    podwright.dev/owned: labels=app.kubernetes.io/instance,app.kubernetes.io/managed-by,app.kubernetes.io/name,podwright.dev/cluster,podwright.dev/component,podwright.dev/member;annotations=
    podwright.dev/parts: automountServiceAccountToken=e3b98a4d,containers=3563301f,containers[database].command=f67d14ac,containers[database].env=02962b79,containers[database].image=3fe8f29c,containers[database].name=e4cf1bab,containers[database].ports=de4a2b3c,containers[database].securityContext=4f5706f3,containers[database].terminationMessagePolicy=f7b02045,containers[database].volumeMounts=05a7df29,enableServiceLinks=252f10c8,securityContext=b8989972,serviceAccountName=c1c39527,subdomain=173a4d70,topologySpreadConstraints=b01a928b,volumes=817917a8
  labels:
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: podwright
    app.kubernetes.io/name: store
    podwright.dev/cluster: shop
    podwright.dev/component: member
    podwright.dev/member: "0"
  name: shop-0
  namespace: store
spec:
  automountServiceAccountToken: true
  containers:
  - command:
    - serve
    env:
    - name: POD_NAME
      valueFrom:
        fieldRef:
          fieldPath: metadata.name
    - name: POD_NAMESPACE
      valueFrom:
        fieldRef:
          fieldPath: metadata.namespace
    - name: POD_IP
      valueFrom:
        fieldRef:
          fieldPath: status.podIP
    - name: PODWRIGHT_CLUSTER
      value: shop
    - name: PODWRIGHT_PEER_DOMAIN
      value: shop-peers.store.svc.cluster.local
    - name: PODWRIGHT_PRIMARY_HOST
      value: shop-primary.store.svc.cluster.local
    - name: PODWRIGHT_REPLICA_HOST
      value: shop-replicas.store.svc.cluster.local
    - name: PODWRIGHT_LABEL_DOMAIN
      value: podwright.dev
    image: registry.example/store:1
    name: database
    ports:
    - containerPort: 7000
      name: client
    resources: {}
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop:
        - ALL
      readOnlyRootFilesystem: true
    terminationMessagePolicy: FallbackToLogsOnError
    volumeMounts:
    - mountPath: /podwright/files
      name: podwright-files
      readOnly: true
    - mountPath: /tmp
      name: podwright-tmp
    - mountPath: /data
      name: data
  enableServiceLinks: false
  hostname: shop-0
  securityContext:
    fsGroup: 999
    fsGroupChangePolicy: OnRootMismatch
    runAsGroup: 999
    runAsNonRoot: true
    runAsUser: 999
    seccompProfile:
      type: RuntimeDefault
  serviceAccountName: shop-member
  subdomain: shop-peers
  topologySpreadConstraints:
  - labelSelector:
      matchLabels:
        podwright.dev/cluster: shop
        podwright.dev/component: member
    maxSkew: 1
    topologyKey: kubernetes.io/hostname
    whenUnsatisfiable: ScheduleAnyway
  - labelSelector:
      matchLabels:
        podwright.dev/cluster: shop
        podwright.dev/component: member
    maxSkew: 1
    topologyKey: topology.kubernetes.io/zone
    whenUnsatisfiable: ScheduleAnyway
  volumes:
  - configMap:
      defaultMode: 365
      name: shop-files
    name: podwright-files
  - emptyDir: {}
    name: podwright-tmp
  - name: data
    persistentVolumeClaim:
      claimName: data-shop-0
---
addressType: IPv4
apiVersion: discovery.k8s.io/v1
endpoints:
- addresses:
  - "192.0.2.10"
  conditions:
    ready: true
kind: EndpointSlice
metadata:
  annotations:
    podwright.dev/digest: v1-72193e5de2516577d100f4c9702b2315
  labels:
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: podwright
    app.kubernetes.io/name: store
    endpointslice.kubernetes.io/managed-by: podwright
    kubernetes.io/service-name: shop-primary
    podwright.dev/cluster: shop
  name: shop-primary-ipv4
  namespace: store
ports:
- name: client
  port: 7000
  protocol: TCP
---
addressType: IPv6
apiVersion: discovery.k8s.io/v1
endpoints:
- addresses:
  - "2001:db8::10"
  conditions:
    ready: true
kind: EndpointSlice
metadata:
  annotations:
    podwright.dev/digest: v1-91585e0b9272a1dfdb5c36af7291b274
  labels:
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: podwright
    app.kubernetes.io/name: store
    endpointslice.kubernetes.io/managed-by: podwright
    kubernetes.io/service-name: shop-primary
    podwright.dev/cluster: shop
  name: shop-primary-ipv6
  namespace: store
ports:
- name: client
  port: 7000
  protocol: TCP
---
apiVersion: v1
kind: Endpoints
metadata:
  annotations:
    podwright.dev/digest: v1-01b84698374f3ee4d0607d07f842a57e
  labels:
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: podwright
    app.kubernetes.io/name: store
    endpointslice.kubernetes.io/skip-mirror: "true"
    podwright.dev/cluster: shop
  name: shop-primary
  namespace: store
subsets:
- addresses:
  - ip: "192.0.2.10"
  - ip: "2001:db8::10"
  ports:
  - name: client
    port: 7000
    protocol: TCP
