apiVersion: batch/v1
kind: Job
metadata:
  name: shop-restore
  namespace: store
spec:
  backoffLimit: 2
  podFailurePolicy:
    rules:
    - action: Ignore
      onPodConditions:
      - status: "True"
        type: DisruptionTarget
    - action: FailJob
      onExitCodes:
        containerName: db
        operator: In
        values:
        - 64
  podReplacementPolicy: Failed
  template:
    metadata: {}
    spec:
      affinity:
        podAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - labelSelector:
              matchLabels:
                app: cache
            topologyKey: zone
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - labelSelector:
              matchLabels:
                app: shop
            topologyKey: node
      automountServiceAccountToken: false
      containers:
      - command:
        - fetch
        env:
        - name: DATA
          value: /data
        - name: BACKUP
          value: monday $$(DATA)
        image: registry.example/db:1
        name: db
        resources:
          limits:
            memory: 1Gi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          seccompProfile:
            type: RuntimeDefault
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - mountPath: /data
          name: data
        - mountPath: /backups
          name: backups
      enableServiceLinks: false
      restartPolicy: Never
      securityContext:
        fsGroup: 999
        runAsUser: 999
      serviceAccountName: shop
      tolerations:
      - key: database
        operator: Exists
      topologySpreadConstraints:
      - labelSelector:
          matchLabels:
            app: shop
        maxSkew: 1
        minDomains: 2
        topologyKey: rack
        whenUnsatisfiable: DoNotSchedule
      - labelSelector:
          matchLabels:
            app: shop
        maxSkew: 1
        topologyKey: rack
        whenUnsatisfiable: ScheduleAnyway
      volumes:
      - name: backups
        nfs:
          path: /
          server: nas
      - name: data
        persistentVolumeClaim:
          claimName: data-shop-0
