actions:
- patch: {}
  patchType: application/merge-patch+json
  reason: the next steps rely on it being as it was observed
  ref:
    apiVersion: apps/v1
    kind: StatefulSet
    name: shop
    namespace: store
  verb: Patch
- patch:
    metadata:
      annotations:
        podwright.dev/last-restore: null
        podwright.dev/unfilled: cloning
  patchType: application/merge-patch+json
  reason: Job shop-clone-1 is about to fill it
  ref:
    apiVersion: v1
    kind: PersistentVolumeClaim
    name: pg-data-shop-1
    namespace: store
  verb: Patch
- object:
    apiVersion: batch/v1
    kind: Job
    metadata:
      annotations:
        podwright.dev/options: v1-46bb760a31b90c823ab68befbf5a8255
        podwright.dev/purpose: clone shop
        podwright.dev/pvcs: v1-c31c562f959f8916725b1337b373ced3
      name: shop-clone-1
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
              # Makes a replica of the primary, which PGHOST names. An earlier try may have left half a copy.
              set -eu
              rm -rf "$PGDATA"
              exec pg_basebackup --checkpoint=fast --write-recovery-conf --pgdata="$PGDATA"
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
          enableServiceLinks: false
          restartPolicy: Never
          securityContext:
            fsGroup: 999
            runAsNonRoot: true
            runAsUser: 999
            seccompProfile:
              type: RuntimeDefault
          volumes:
          - name: pg-data
            persistentVolumeClaim:
              claimName: pg-data-shop-1
  reason: the new member shop-1 needs the data
  ref:
    apiVersion: batch/v1
    kind: Job
    name: shop-clone-1
    namespace: store
  verb: Create
replicas: 1
status:
  restore:
    step: Nothing
  scaling: Progressing
