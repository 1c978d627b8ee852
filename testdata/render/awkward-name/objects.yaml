apiVersion: v1
automountServiceAccountToken: false
kind: ServiceAccount
metadata:
  annotations:
    podwright.dev/digest: v1-99207425bf05330cd7fb2fe387fe4bc6
  labels:
    app.kubernetes.io/instance: c7eleven-eu-e3c402212b3057727cd88c15bbb74
    app.kubernetes.io/managed-by: podwright
    app.kubernetes.io/name: store
    podwright.dev/cluster: c7eleven-eu-e3c402212b3057727cd88c15bbb74
  name: c7eleven-eu-e3c402212b3057727cd88c15bbb74-member
  namespace: store
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    podwright.dev/digest: v1-26136ca114edbab0c5b8529f9f8eeecc
  labels:
    app.kubernetes.io/instance: c7eleven-eu-e3c402212b3057727cd88c15bbb74
    app.kubernetes.io/managed-by: podwright
    app.kubernetes.io/name: store
    podwright.dev/cluster: c7eleven-eu-e3c402212b3057727cd88c15bbb74
  name: c7eleven-eu-e3c402212b3057727cd88c15bbb74-files
  namespace: store
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    podwright.dev/digest: v1-106962fe4f4c93679de009b64281c825
  labels:
    app.kubernetes.io/instance: c7eleven-eu-e3c402212b3057727cd88c15bbb74
    app.kubernetes.io/managed-by: podwright
    app.kubernetes.io/name: store
    podwright.dev/cluster: c7eleven-eu-e3c402212b3057727cd88c15bbb74
  name: c7eleven-eu-e3c402212b3057727cd88c15bbb74-peers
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
    podwright.dev/cluster: c7eleven-eu-e3c402212b3057727cd88c15bbb74
    podwright.dev/component: member
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    podwright.dev/digest: v1-87f5103571f3b2381f7134933162821d
  labels:
    app.kubernetes.io/instance: c7eleven-eu-e3c402212b3057727cd88c15bbb74
    app.kubernetes.io/managed-by: podwright
    app.kubernetes.io/name: store
    podwright.dev/cluster: c7eleven-eu-e3c402212b3057727cd88c15bbb74
  name: c7eleven-eu-e3c402212b3057727cd88c15bbb74-primary
  namespace: store
spec:
  ports:
  - name: client
    port: 7000
    protocol: TCP
    targetPort: client
  selector:
    podwright.dev/cluster: c7eleven-eu-e3c402212b3057727cd88c15bbb74
    podwright.dev/component: member
    podwright.dev/role: primary
  type: ClusterIP
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    podwright.dev/digest: v1-19e0c64cca3bad18ff4ca36a86963932
  labels:
    app.kubernetes.io/instance: c7eleven-eu-e3c402212b3057727cd88c15bbb74
    app.kubernetes.io/managed-by: podwright
    app.kubernetes.io/name: store
    podwright.dev/cluster: c7eleven-eu-e3c402212b3057727cd88c15bbb74
  name: c7eleven-eu-e3c402212b3057727cd88c15bbb74-replicas
  namespace: store
spec:
  ports:
  - name: client
    port: 7000
    protocol: TCP
    targetPort: client
  selector:
    podwright.dev/cluster: c7eleven-eu-e3c402212b3057727cd88c15bbb74
    podwright.dev/component: member
    podwright.dev/role: replica
  type: ClusterIP
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  labels:
    app.kubernetes.io/instance: c7eleven-eu-e3c402212b3057727cd88c15bbb74
    app.kubernetes.io/managed-by: podwright
    app.kubernetes.io/name: store
    podwright.dev/cluster: c7eleven-eu-e3c402212b3057727cd88c15bbb74
    podwright.dev/member: "0"
    podwright.dev/volume: data
  name: data-c7eleven-eu-e3c402212b3057727cd88c15bbb74-0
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
    podwright.dev/digest: v1-74701dae60aadb1a7cfc2ce13c01f259
    podwright.dev/owned: labels=app.kubernetes.io/instance,app.kubernetes.io/managed-by,app.kubernetes.io/name,podwright.dev/cluster,podwright.dev/component,podwright.dev/member;annotations=
    podwright.dev/parts: automountServiceAccountToken=252f10c8,containers=3563301f,containers[database].command=f67d14ac,containers[database].env=42e93396,containers[database].image=3fe8f29c,containers[database].name=e4cf1bab,containers[database].ports=de4a2b3c,containers[database].securityContext=4f5706f3,containers[database].terminationMessagePolicy=f7b02045,containers[database].volumeMounts=05a7df29,enableServiceLinks=252f10c8,securityContext=b8989972,serviceAccountName=cd65dcdd,subdomain=90a9b7ad,topologySpreadConstraints=d5de7847,volumes=71fb14f2
  labels:
    app.kubernetes.io/instance: c7eleven-eu-e3c402212b3057727cd88c15bbb74
    app.kubernetes.io/managed-by: podwright
    app.kubernetes.io/name: store
    podwright.dev/cluster: c7eleven-eu-e3c402212b3057727cd88c15bbb74
    podwright.dev/component: member
    podwright.dev/member: "0"
  name: c7eleven-eu-e3c402212b3057727cd88c15bbb74-0
  namespace: store
spec:
  automountServiceAccountToken: false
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
      value: c7eleven-eu-e3c402212b3057727cd88c15bbb74
    - name: PODWRIGHT_PEER_DOMAIN
      value: c7eleven-eu-e3c402212b3057727cd88c15bbb74-peers.store.svc.cluster.local
    - name: PODWRIGHT_PRIMARY_HOST
      value: c7eleven-eu-e3c402212b3057727cd88c15bbb74-primary.store.svc.cluster.local
    - name: PODWRIGHT_REPLICA_HOST
      value: c7eleven-eu-e3c402212b3057727cd88c15bbb74-replicas.store.svc.cluster.local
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
  hostname: c7eleven-eu-e3c402212b3057727cd88c15bbb74-0
  securityContext:
    fsGroup: 999
    fsGroupChangePolicy: OnRootMismatch
    runAsGroup: 999
    runAsNonRoot: true
    runAsUser: 999
    seccompProfile:
      type: RuntimeDefault
  serviceAccountName: c7eleven-eu-e3c402212b3057727cd88c15bbb74-member
  subdomain: c7eleven-eu-e3c402212b3057727cd88c15bbb74-peers
  topologySpreadConstraints:
  - labelSelector:
      matchLabels:
        podwright.dev/cluster: c7eleven-eu-e3c402212b3057727cd88c15bbb74
        podwright.dev/component: member
    maxSkew: 1
    topologyKey: kubernetes.io/hostname
    whenUnsatisfiable: ScheduleAnyway
  - labelSelector:
      matchLabels:
        podwright.dev/cluster: c7eleven-eu-e3c402212b3057727cd88c15bbb74
        podwright.dev/component: member
    maxSkew: 1
    topologyKey: topology.kubernetes.io/zone
    whenUnsatisfiable: ScheduleAnyway
  volumes:
  - configMap:
      defaultMode: 365
      name: c7eleven-eu-e3c402212b3057727cd88c15bbb74-files
    name: podwright-files
  - emptyDir: {}
    name: podwright-tmp
  - name: data
    persistentVolumeClaim:
      claimName: data-c7eleven-eu-e3c402212b3057727cd88c15bbb74-0
