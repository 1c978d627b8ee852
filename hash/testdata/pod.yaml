# Its digests are pinned in digest_test.go, so this file never changes.
apiVersion: v1
kind: Pod
metadata:
  name: shop-0
  namespace: store
  labels:
    app.kubernetes.io/name: postgres
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: podwright
    podwright.dev/cluster: shop
    podwright.dev/member: shop-0
spec:
  hostname: shop-0
  subdomain: shop-peers
  serviceAccountName: shop
  enableServiceLinks: false
  terminationGracePeriodSeconds: 120
  securityContext: {runAsNonRoot: true, runAsUser: 999, fsGroup: 999, fsGroupChangePolicy: OnRootMismatch, seccompProfile: {type: RuntimeDefault}}
  topologySpreadConstraints:
    - {maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: ScheduleAnyway, labelSelector: {matchLabels: {podwright.dev/cluster: shop}}}
    - {maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: ScheduleAnyway, labelSelector: {matchLabels: {podwright.dev/cluster: shop}}}
  initContainers:
    - name: metrics
      image: registry.example/exporter:1
      restartPolicy: Always
      ports: [{name: metrics, containerPort: 9187}]
      resources: {requests: {cpu: 50m, memory: 64Mi}}
      securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
      volumeMounts: [{name: tmp, mountPath: /tmp}]
  containers:
    - name: database
      image: registry.example/postgres-ha:17
      command: [bash, /etc/scripts/start.sh]
      ports: [{name: postgres, containerPort: 5432}, {name: patroni, containerPort: 8008}]
      env:
        - {name: POD_NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
        - {name: POD_NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}
        - {name: POD_IP, valueFrom: {fieldRef: {fieldPath: status.podIP}}}
        - {name: PGDATA, value: /var/lib/data/pgdata}
        - {name: PATRONI_NAME, value: $(POD_NAME)}
        - {name: PATRONI_SCOPE, value: shop}
        - {name: PATRONI_SUPERUSER_PASSWORD, valueFrom: {secretKeyRef: {name: shop-passwords, key: superuser}}}
        - {name: PATRONI_REPLICATION_PASSWORD, valueFrom: {secretKeyRef: {name: shop-passwords, key: replication}}}
        - {name: PGBACKREST_REPO1_S3_BUCKET, value: backups}
        - {name: PGBACKREST_REPO1_S3_KEY, valueFrom: {secretKeyRef: {name: shop-s3, key: access-key}}}
      resources: {requests: {cpu: 500m, memory: 1Gi}, limits: {memory: 1Gi}}
      livenessProbe: {httpGet: {path: /liveness, port: patroni}, periodSeconds: 10, failureThreshold: 3}
      readinessProbe: {httpGet: {path: /readiness, port: 8008}, periodSeconds: 5}
      securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
      volumeMounts:
        - {name: data, mountPath: /var/lib/data}
        - {name: wal, mountPath: /var/lib/wal}
        - {name: scripts, mountPath: /etc/scripts, readOnly: true}
        - {name: tls, mountPath: /etc/tls, readOnly: true}
        - {name: tmp, mountPath: /tmp}
  volumes:
    - {name: data, persistentVolumeClaim: {claimName: data-shop-0}}
    - {name: wal, persistentVolumeClaim: {claimName: wal-shop-0}}
    - {name: scripts, configMap: {name: shop-scripts}}
    - {name: tls, secret: {secretName: shop-tls, defaultMode: 416}}
    - {name: tmp, emptyDir: {}}
