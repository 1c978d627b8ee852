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
    podwright.dev/digest: v1-761a33111beab585029b114a26b3ff46
  labels:
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: podwright
    app.kubernetes.io/name: store
    podwright.dev/cluster: shop
  name: shop-primary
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
    podwright.dev/role: primary
  type: ClusterIP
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
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  annotations:
    podwright.dev/digest: v1-8a22304df844040d50d6d565a3028c0b
  labels:
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: podwright
    app.kubernetes.io/name: store
    podwright.dev/cluster: shop
  name: shop
  namespace: store
spec:
  minAvailable: 2
  selector:
    matchLabels:
      podwright.dev/cluster: shop
      podwright.dev/component: member
  unhealthyPodEvictionPolicy: AlwaysAllow
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  annotations:
    podwright.dev/digest: v1-6f69addb42af6d43014bdb27b050c9cc
  labels:
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: podwright
    app.kubernetes.io/name: store
    podwright.dev/cluster: shop
  name: shop
  namespace: store
spec:
  persistentVolumeClaimRetentionPolicy:
    whenDeleted: Retain
    whenScaled: Delete
  podManagementPolicy: Parallel
  replicas: 3
  selector:
    matchLabels:
      podwright.dev/cluster: shop
      podwright.dev/component: member
  serviceName: shop-peers
  template:
    metadata:
      labels:
        app.kubernetes.io/instance: shop
        app.kubernetes.io/managed-by: podwright
        app.kubernetes.io/name: store
        podwright.dev/cluster: shop
        podwright.dev/component: member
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
  updateStrategy: {}
  volumeClaimTemplates:
  - metadata:
      labels:
        app.kubernetes.io/instance: shop
        app.kubernetes.io/managed-by: podwright
        app.kubernetes.io/name: store
        podwright.dev/cluster: shop
        podwright.dev/volume: data
      name: data
    spec:
      accessModes:
      - ReadWriteOnce
      resources:
        requests:
          storage: 1Gi
