apiVersion: v1
kind: Pod
metadata:
  annotations:
    podwright.dev/restart: v1-f4cf9f272e4b3f85ed86b274f9dab83b
    podwright.dev/settings: v1-7e5c998f9a610071dadf64470b3e51e3
  labels:
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: podwright
    app.kubernetes.io/name: postgres
    podwright.dev/cluster: shop
    podwright.dev/component: member
    podwright.dev/member: "0"
    podwright.dev/scope: shop-ha
  name: shop-0
  namespace: store
spec:
  affinity:
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - podAffinityTerm:
          labelSelector:
            matchLabels:
              podwright.dev/cluster: shop
              podwright.dev/component: member
          topologyKey: kubernetes.io/hostname
        weight: 100
  automountServiceAccountToken: true
  containers:
  - command:
    - /podwright/files/start.sh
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
    - name: PODWRIGHT_SECRETS_DIR
      value: /podwright/secrets
    - name: SUPERUSER_PASSWORD
      valueFrom:
        secretKeyRef:
          key: superuser-password
          name: shop-credentials
    - name: REPLICATION_PASSWORD
      valueFrom:
        secretKeyRef:
          key: replication-password
          name: shop-credentials
    - name: OWNER_PASSWORD
      valueFrom:
        secretKeyRef:
          key: owner-password
          name: shop-credentials
    - name: PATRONI_RESTAPI_PASSWORD
      valueFrom:
        secretKeyRef:
          key: patroni-password
          name: shop-credentials
    - name: PGDATA
      value: /pgdata/data
    - name: PGHOST
      value: /tmp/postgresql
    - name: PGPORT
      value: "5432"
    - name: PGUSER
      value: postgres
    - name: PGPASSFILE
      value: /tmp/postgresql/pgpass
    - name: PODWRIGHT_DATABASE
      value: app
    - name: PODWRIGHT_OWNER
      value: app
    - name: PATRONI_NAME
      value: $(POD_NAME)
    - name: PATRONI_SCOPE
      value: shop-ha
    - name: PATRONI_KUBERNETES_NAMESPACE
      value: $(POD_NAMESPACE)
    - name: PATRONI_KUBERNETES_POD_IP
      value: $(POD_IP)
    - name: PATRONI_POSTGRESQL_CONNECT_ADDRESS
      value: $(POD_IP):$(PGPORT)
    - name: PATRONI_RESTAPI_CONNECT_ADDRESS
      value: $(POD_IP):8008
    - name: PATRONICTL_CONFIG_FILE
      value: /podwright/files/patroni.json
    - name: PODWRIGHT_AGENT_RESOURCE
      value: configmaps
    image: registry.example/postgres-ha:17
    livenessProbe:
      failureThreshold: 6
      httpGet:
        path: /liveness
        port: 8008
      periodSeconds: 10
      timeoutSeconds: 10
    name: postgres
    ports:
    - containerPort: 5432
      name: postgres
    - containerPort: 8008
      name: patroni
    readinessProbe:
      failureThreshold: 4
      httpGet:
        path: /read-only?tag_ready=true
        port: 8008
      periodSeconds: 5
      timeoutSeconds: 10
    resources: {}
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop:
        - ALL
      readOnlyRootFilesystem: true
    startupProbe:
      failureThreshold: 720
      httpGet:
        path: /liveness
        port: 8008
      periodSeconds: 5
      timeoutSeconds: 5
    terminationMessagePolicy: FallbackToLogsOnError
    volumeMounts:
    - mountPath: /dev/shm
      name: shm
    - mountPath: /podwright/files
      name: podwright-files
      readOnly: true
    - mountPath: /tmp
      name: podwright-tmp
    - mountPath: /pgdata
      name: data
    - mountPath: /podwright/secrets
      name: podwright-secrets
      readOnly: true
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
  terminationGracePeriodSeconds: 300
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
  - emptyDir:
      medium: Memory
    name: shm
  - configMap:
      defaultMode: 365
      name: shop-files
    name: podwright-files
  - emptyDir: {}
    name: podwright-tmp
  - name: data
    persistentVolumeClaim:
      claimName: data-shop-0
  - name: podwright-secrets
    projected:
      sources:
      - secret:
          items:
          - key: superuser-password
            path: SUPERUSER_PASSWORD
          - key: replication-password
            path: REPLICATION_PASSWORD
          - key: owner-password
            path: OWNER_PASSWORD
          - key: patroni-password
            path: PATRONI_RESTAPI_PASSWORD
          name: shop-credentials
          optional: true
