actions:
- patch: {}
  patchType: application/merge-patch+json
  reason: the next steps rely on it being as it was observed
  ref:
    apiVersion: v1
    kind: PersistentVolumeClaim
    name: pg-data-shop-0
    namespace: store
  verb: Patch
- object:
    apiVersion: batch/v1
    kind: Job
    metadata:
      annotations:
        podwright.dev/options: v1-4d1dbdb9dc61ebff114e6dcd68c3f418
        podwright.dev/purpose: restore 1
        podwright.dev/pvcs: ""
      name: shop-restore
      namespace: store
      ownerReferences:
      - apiVersion: stores.example.com/v1
        blockOwnerDeletion: true
        controller: true
        kind: Store
        name: shop
        uid: shop-uid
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
            containerName: postgres
            operator: In
            values:
            - 64
      podReplacementPolicy: Failed
      suspend: true
      template:
        metadata: {}
        spec:
          automountServiceAccountToken: false
          containers:
          - command:
            - sh
            - -c
            - |
              #!/bin/sh
              # Replaces the data with the backup that BACKUP names. The status 64 says that trying again cannot help.
              set -eu
              case $BACKUP in */* | .*) echo "$BACKUP is not the name of a backup" >&2 && exit 64 ;; esac
              pg_verifybackup "/backups/$BACKUP" || exit 64
              rm -rf "$PGDATA"
              cp -R "/backups/$BACKUP" "$PGDATA"
              sync --file-system "$PGDATA"
            env:
            - name: POD_NAME
              valueFrom:
                fieldRef:
                  fieldPath: metadata.name
            - name: PGDATA
              value: /data/postgres
            - name: PGHOST
              value: shop-0.shop-headless
            - name: PGPASSWORD
              valueFrom:
                secretKeyRef:
                  key: password
                  name: shop
            - name: BACKUP
              value: monday
            image: postgres:17
            name: postgres
            resources: {}
            securityContext:
              allowPrivilegeEscalation: false
              capabilities:
                drop:
                - ALL
            terminationMessagePolicy: FallbackToLogsOnError
            volumeMounts:
            - mountPath: /data
              name: pg-data
            - mountPath: /backups
              name: backups
          enableServiceLinks: false
          restartPolicy: Never
          securityContext:
            fsGroup: 999
            runAsNonRoot: true
            runAsUser: 999
            seccompProfile:
              type: RuntimeDefault
          volumes:
          - name: backups
            persistentVolumeClaim:
              claimName: backups
          - name: pg-data
            persistentVolumeClaim:
              claimName: pg-data-shop-0
  reason: it waits, suspended, until the members have stopped
  ref:
    apiVersion: batch/v1
    kind: Job
    name: shop-restore
    namespace: store
  verb: Create
status:
  restore:
    id: 1
    message: creating Job shop-restore
    step: Prepare
