---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.19.0
  name: databases.example.podwright.dev
spec:
  group: example.podwright.dev
  names:
    kind: Database
    listKind: DatabaseList
    plural: databases
    singular: database
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.members
      name: Members
      type: integer
    - jsonPath: .status.ready
      name: Ready
      type: integer
    - jsonPath: .status.primary
      name: Primary
      type: string
    - jsonPath: .status.phase
      name: Status
      type: string
    - jsonPath: .status.conditions[?(@.type=="Settled")].reason
      name: Reason
      type: string
    - jsonPath: .status.backups.latest
      name: Last Backup
      type: date
    - jsonPath: .status.backups.restorableFrom
      name: Restorable From
      type: string
    - jsonPath: .status.backups.restorableUntil
      name: Restorable Until
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1
    schema:
      openAPIV3Schema:
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            properties:
              adopt:
                properties:
                  primary:
                    format: int32
                    maximum: 999
                    minimum: 0
                    type: integer
                required:
                - primary
                type: object
              annotations:
                additionalProperties:
                  type: string
                maxProperties: 1024
                type: object
              backup:
                properties:
                  archive:
                    maxLength: 255
                    pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                    type: string
                  differentialSchedule:
                    maxLength: 1024
                    type: string
                    x-kubernetes-validations:
                    - message: use five fields (minute 0-59, hour 0-23, day 1-31,
                        month 1-12, day of the week 0-6), or a macro such as @daily
                      rule: self.matches(r'^$|^@(hourly|daily|midnight|weekly|monthly|yearly|annually|every
                        .+)$|^[\s\v\x85\pZ]*(\b(0*[1-5]?\d)\b|[-,*?]|/\d+)+[\s\v\x85\pZ]+(\b(0*(1?\d|2[0-3]))\b|[-,*?]|/\d+)+[\s\v\x85\pZ]+(\b(0*([1-9]|[12]\d|3[01]))\b|[-,*?]|/\d+)+[\s\v\x85\pZ]+(\b(0*([1-9]|1[0-2])|[A-Za-z]{3})\b|[-,*?]|/\d+)+[\s\v\x85\pZ]+(\b(0*[0-6]|[A-Za-z]{3})\b|[-,*?]|/\d+)+[\s\v\x85\pZ]*$')
                  incrementalSchedule:
                    maxLength: 1024
                    type: string
                    x-kubernetes-validations:
                    - message: use five fields (minute 0-59, hour 0-23, day 1-31,
                        month 1-12, day of the week 0-6), or a macro such as @daily
                      rule: self.matches(r'^$|^@(hourly|daily|midnight|weekly|monthly|yearly|annually|every
                        .+)$|^[\s\v\x85\pZ]*(\b(0*[1-5]?\d)\b|[-,*?]|/\d+)+[\s\v\x85\pZ]+(\b(0*(1?\d|2[0-3]))\b|[-,*?]|/\d+)+[\s\v\x85\pZ]+(\b(0*([1-9]|[12]\d|3[01]))\b|[-,*?]|/\d+)+[\s\v\x85\pZ]+(\b(0*([1-9]|1[0-2])|[A-Za-z]{3})\b|[-,*?]|/\d+)+[\s\v\x85\pZ]+(\b(0*[0-6]|[A-Za-z]{3})\b|[-,*?]|/\d+)+[\s\v\x85\pZ]*$')
                  keep:
                    format: int32
                    minimum: 0
                    type: integer
                  keepDays:
                    format: int32
                    minimum: 0
                    type: integer
                  repository:
                    properties:
                      azure:
                        properties:
                          account:
                            maxLength: 63
                            pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                            type: string
                          accountKey:
                            properties:
                              key:
                                maxLength: 253
                                pattern: ^[-A-Za-z0-9_.]+$
                                type: string
                              name:
                                maxLength: 253
                                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                type: string
                            required:
                            - key
                            - name
                            type: object
                          ca:
                            properties:
                              key:
                                maxLength: 253
                                pattern: ^[-A-Za-z0-9_.]+$
                                type: string
                              name:
                                maxLength: 253
                                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                type: string
                            required:
                            - key
                            - name
                            type: object
                          caSecretName:
                            maxLength: 253
                            pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$
                            type: string
                          container:
                            maxLength: 63
                            pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                            type: string
                          endpoint:
                            maxLength: 512
                            pattern: ^(https?://[^\s/]+/?|[^\s/]*)$
                            type: string
                          path:
                            maxLength: 4096
                            type: string
                          pathStyle:
                            type: boolean
                          secretName:
                            maxLength: 253
                            pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$
                            type: string
                          workloadIdentity:
                            type: boolean
                        required:
                        - account
                        - container
                        type: object
                        x-kubernetes-validations:
                        - message: 'use either workloadIdentity, or a key: secretName
                            or accountKey'
                          rule: (has(self.workloadIdentity) && self.workloadIdentity)
                            != (has(self.secretName) && size(self.secretName) > 0
                            || has(self.accountKey))
                      encryptionKey:
                        properties:
                          key:
                            maxLength: 253
                            pattern: ^[-A-Za-z0-9_.]+$
                            type: string
                          name:
                            maxLength: 253
                            pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                            type: string
                        required:
                        - key
                        - name
                        type: object
                      gcs:
                        properties:
                          bucket:
                            maxLength: 255
                            pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
                            type: string
                          ca:
                            properties:
                              key:
                                maxLength: 253
                                pattern: ^[-A-Za-z0-9_.]+$
                                type: string
                              name:
                                maxLength: 253
                                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                type: string
                            required:
                            - key
                            - name
                            type: object
                          caSecretName:
                            maxLength: 253
                            pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$
                            type: string
                          endpoint:
                            maxLength: 512
                            pattern: ^(https?://[^\s/]+/?|[^\s/]*)$
                            type: string
                          keyFile:
                            properties:
                              key:
                                maxLength: 253
                                pattern: ^[-A-Za-z0-9_.]+$
                                type: string
                              name:
                                maxLength: 253
                                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                type: string
                            required:
                            - key
                            - name
                            type: object
                          path:
                            maxLength: 4096
                            type: string
                          secretName:
                            maxLength: 253
                            pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$
                            type: string
                          workloadIdentity:
                            type: boolean
                        required:
                        - bucket
                        type: object
                        x-kubernetes-validations:
                        - message: 'use either workloadIdentity, or a key: secretName
                            or keyFile'
                          rule: (has(self.workloadIdentity) && self.workloadIdentity)
                            != (has(self.secretName) && size(self.secretName) > 0
                            || has(self.keyFile))
                      s3:
                        properties:
                          accessKey:
                            properties:
                              key:
                                maxLength: 253
                                pattern: ^[-A-Za-z0-9_.]+$
                                type: string
                              name:
                                maxLength: 253
                                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                type: string
                            required:
                            - key
                            - name
                            type: object
                          bucket:
                            maxLength: 255
                            pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
                            type: string
                          ca:
                            properties:
                              key:
                                maxLength: 253
                                pattern: ^[-A-Za-z0-9_.]+$
                                type: string
                              name:
                                maxLength: 253
                                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                type: string
                            required:
                            - key
                            - name
                            type: object
                          caSecretName:
                            maxLength: 253
                            pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$
                            type: string
                          endpoint:
                            maxLength: 512
                            pattern: ^(https?://[^\s/]+/?|[^\s/]*)$
                            type: string
                          path:
                            maxLength: 4096
                            type: string
                          pathStyle:
                            type: boolean
                          region:
                            maxLength: 255
                            pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                            type: string
                          secretKey:
                            properties:
                              key:
                                maxLength: 253
                                pattern: ^[-A-Za-z0-9_.]+$
                                type: string
                              name:
                                maxLength: 253
                                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                type: string
                            required:
                            - key
                            - name
                            type: object
                          secretName:
                            maxLength: 253
                            pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$
                            type: string
                          workloadIdentity:
                            type: boolean
                        required:
                        - bucket
                        type: object
                        x-kubernetes-validations:
                        - message: 'use either workloadIdentity, or keys: secretName,
                            or accessKey and secretKey'
                          rule: 'has(self.workloadIdentity) && self.workloadIdentity
                            ? !(has(self.secretName) && size(self.secretName) > 0
                            || has(self.accessKey) || has(self.secretKey)) : has(self.secretName)
                            && size(self.secretName) > 0 || has(self.accessKey) &&
                            has(self.secretKey)'
                      volume:
                        properties:
                          accessMode:
                            enum:
                            - ""
                            - ReadWriteMany
                            - ReadWriteOnce
                            type: string
                          claimName:
                            maxLength: 253
                            pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$
                            type: string
                          nfs:
                            properties:
                              path:
                                type: string
                              readOnly:
                                type: boolean
                              server:
                                type: string
                            required:
                            - path
                            - server
                            type: object
                          path:
                            maxLength: 4096
                            type: string
                          size:
                            allOf:
                            - pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            - pattern: ^\+?([0-9.]*[1-9][0-9.]*[A-Za-z].*|[0-9.]{7,})$
                            anyOf:
                            - type: integer
                            - type: string
                            x-kubernetes-int-or-string: true
                          storageClassName:
                            maxLength: 253
                            pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$
                            type: string
                        type: object
                        x-kubernetes-validations:
                        - message: set one of claimName, nfs, size
                          rule: '[has(self.claimName) && size(self.claimName) > 0,
                            has(self.nfs), has(self.size)].filter(x, x).size() ==
                            1'
                    type: object
                    x-kubernetes-validations:
                    - message: set one of s3, gcs, azure, volume
                      rule: '[has(self.s3), has(self.gcs), has(self.azure), has(self.volume)].filter(x,
                        x).size() == 1'
                  requestID:
                    maxLength: 1024
                    type: string
                  schedule:
                    maxLength: 1024
                    type: string
                    x-kubernetes-validations:
                    - message: use five fields (minute 0-59, hour 0-23, day 1-31,
                        month 1-12, day of the week 0-6), or a macro such as @daily
                      rule: self.matches(r'^$|^@(hourly|daily|midnight|weekly|monthly|yearly|annually|every
                        .+)$|^[\s\v\x85\pZ]*(\b(0*[1-5]?\d)\b|[-,*?]|/\d+)+[\s\v\x85\pZ]+(\b(0*(1?\d|2[0-3]))\b|[-,*?]|/\d+)+[\s\v\x85\pZ]+(\b(0*([1-9]|[12]\d|3[01]))\b|[-,*?]|/\d+)+[\s\v\x85\pZ]+(\b(0*([1-9]|1[0-2])|[A-Za-z]{3})\b|[-,*?]|/\d+)+[\s\v\x85\pZ]+(\b(0*[0-6]|[A-Za-z]{3})\b|[-,*?]|/\d+)+[\s\v\x85\pZ]*$')
                  secondRepository:
                    properties:
                      azure:
                        properties:
                          account:
                            maxLength: 63
                            pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                            type: string
                          accountKey:
                            properties:
                              key:
                                maxLength: 253
                                pattern: ^[-A-Za-z0-9_.]+$
                                type: string
                              name:
                                maxLength: 253
                                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                type: string
                            required:
                            - key
                            - name
                            type: object
                          ca:
                            properties:
                              key:
                                maxLength: 253
                                pattern: ^[-A-Za-z0-9_.]+$
                                type: string
                              name:
                                maxLength: 253
                                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                type: string
                            required:
                            - key
                            - name
                            type: object
                          caSecretName:
                            maxLength: 253
                            pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$
                            type: string
                          container:
                            maxLength: 63
                            pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                            type: string
                          endpoint:
                            maxLength: 512
                            pattern: ^(https?://[^\s/]+/?|[^\s/]*)$
                            type: string
                          path:
                            maxLength: 4096
                            type: string
                          pathStyle:
                            type: boolean
                          secretName:
                            maxLength: 253
                            pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$
                            type: string
                          workloadIdentity:
                            type: boolean
                        required:
                        - account
                        - container
                        type: object
                        x-kubernetes-validations:
                        - message: 'use either workloadIdentity, or a key: secretName
                            or accountKey'
                          rule: (has(self.workloadIdentity) && self.workloadIdentity)
                            != (has(self.secretName) && size(self.secretName) > 0
                            || has(self.accountKey))
                      encryptionKey:
                        properties:
                          key:
                            maxLength: 253
                            pattern: ^[-A-Za-z0-9_.]+$
                            type: string
                          name:
                            maxLength: 253
                            pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                            type: string
                        required:
                        - key
                        - name
                        type: object
                      gcs:
                        properties:
                          bucket:
                            maxLength: 255
                            pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
                            type: string
                          ca:
                            properties:
                              key:
                                maxLength: 253
                                pattern: ^[-A-Za-z0-9_.]+$
                                type: string
                              name:
                                maxLength: 253
                                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                type: string
                            required:
                            - key
                            - name
                            type: object
                          caSecretName:
                            maxLength: 253
                            pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$
                            type: string
                          endpoint:
                            maxLength: 512
                            pattern: ^(https?://[^\s/]+/?|[^\s/]*)$
                            type: string
                          keyFile:
                            properties:
                              key:
                                maxLength: 253
                                pattern: ^[-A-Za-z0-9_.]+$
                                type: string
                              name:
                                maxLength: 253
                                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                type: string
                            required:
                            - key
                            - name
                            type: object
                          path:
                            maxLength: 4096
                            type: string
                          secretName:
                            maxLength: 253
                            pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$
                            type: string
                          workloadIdentity:
                            type: boolean
                        required:
                        - bucket
                        type: object
                        x-kubernetes-validations:
                        - message: 'use either workloadIdentity, or a key: secretName
                            or keyFile'
                          rule: (has(self.workloadIdentity) && self.workloadIdentity)
                            != (has(self.secretName) && size(self.secretName) > 0
                            || has(self.keyFile))
                      s3:
                        properties:
                          accessKey:
                            properties:
                              key:
                                maxLength: 253
                                pattern: ^[-A-Za-z0-9_.]+$
                                type: string
                              name:
                                maxLength: 253
                                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                type: string
                            required:
                            - key
                            - name
                            type: object
                          bucket:
                            maxLength: 255
                            pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
                            type: string
                          ca:
                            properties:
                              key:
                                maxLength: 253
                                pattern: ^[-A-Za-z0-9_.]+$
                                type: string
                              name:
                                maxLength: 253
                                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                type: string
                            required:
                            - key
                            - name
                            type: object
                          caSecretName:
                            maxLength: 253
                            pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$
                            type: string
                          endpoint:
                            maxLength: 512
                            pattern: ^(https?://[^\s/]+/?|[^\s/]*)$
                            type: string
                          path:
                            maxLength: 4096
                            type: string
                          pathStyle:
                            type: boolean
                          region:
                            maxLength: 255
                            pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                            type: string
                          secretKey:
                            properties:
                              key:
                                maxLength: 253
                                pattern: ^[-A-Za-z0-9_.]+$
                                type: string
                              name:
                                maxLength: 253
                                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                type: string
                            required:
                            - key
                            - name
                            type: object
                          secretName:
                            maxLength: 253
                            pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$
                            type: string
                          workloadIdentity:
                            type: boolean
                        required:
                        - bucket
                        type: object
                        x-kubernetes-validations:
                        - message: 'use either workloadIdentity, or keys: secretName,
                            or accessKey and secretKey'
                          rule: 'has(self.workloadIdentity) && self.workloadIdentity
                            ? !(has(self.secretName) && size(self.secretName) > 0
                            || has(self.accessKey) || has(self.secretKey)) : has(self.secretName)
                            && size(self.secretName) > 0 || has(self.accessKey) &&
                            has(self.secretKey)'
                      volume:
                        properties:
                          accessMode:
                            enum:
                            - ""
                            - ReadWriteMany
                            - ReadWriteOnce
                            type: string
                          claimName:
                            maxLength: 253
                            pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$
                            type: string
                          nfs:
                            properties:
                              path:
                                type: string
                              readOnly:
                                type: boolean
                              server:
                                type: string
                            required:
                            - path
                            - server
                            type: object
                          path:
                            maxLength: 4096
                            type: string
                          size:
                            allOf:
                            - pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            - pattern: ^\+?([0-9.]*[1-9][0-9.]*[A-Za-z].*|[0-9.]{7,})$
                            anyOf:
                            - type: integer
                            - type: string
                            x-kubernetes-int-or-string: true
                          storageClassName:
                            maxLength: 253
                            pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$
                            type: string
                        type: object
                        x-kubernetes-validations:
                        - message: set one of claimName, nfs, size
                          rule: '[has(self.claimName) && size(self.claimName) > 0,
                            has(self.nfs), has(self.size)].filter(x, x).size() ==
                            1'
                    type: object
                    x-kubernetes-validations:
                    - message: set one of s3, gcs, azure, volume
                      rule: '[has(self.s3), has(self.gcs), has(self.azure), has(self.volume)].filter(x,
                        x).size() == 1'
                  timeZone:
                    maxLength: 255
                    pattern: ^([A-Z][-+A-Za-z0-9_]*(/[A-Z][-+A-Za-z0-9_]*)*)?$
                    type: string
                  verifySchedule:
                    maxLength: 1024
                    type: string
                    x-kubernetes-validations:
                    - message: use five fields (minute 0-59, hour 0-23, day 1-31,
                        month 1-12, day of the week 0-6), or a macro such as @daily
                      rule: self.matches(r'^$|^@(hourly|daily|midnight|weekly|monthly|yearly|annually|every
                        .+)$|^[\s\v\x85\pZ]*(\b(0*[1-5]?\d)\b|[-,*?]|/\d+)+[\s\v\x85\pZ]+(\b(0*(1?\d|2[0-3]))\b|[-,*?]|/\d+)+[\s\v\x85\pZ]+(\b(0*([1-9]|[12]\d|3[01]))\b|[-,*?]|/\d+)+[\s\v\x85\pZ]+(\b(0*([1-9]|1[0-2])|[A-Za-z]{3})\b|[-,*?]|/\d+)+[\s\v\x85\pZ]+(\b(0*[0-6]|[A-Za-z]{3})\b|[-,*?]|/\d+)+[\s\v\x85\pZ]*$')
                required:
                - repository
                type: object
                x-kubernetes-validations:
                - message: incrementalSchedule needs a schedule of full backups
                  rule: '!(has(self.incrementalSchedule) && size(self.incrementalSchedule)
                    > 0) || has(self.schedule) && size(self.schedule) > 0'
                - message: differentialSchedule needs a schedule of full backups
                  rule: '!(has(self.differentialSchedule) && size(self.differentialSchedule)
                    > 0) || has(self.schedule) && size(self.schedule) > 0'
                - message: 'only the first repository''s PVC is created: name an existing
                    one in claimName'
                  rule: '!has(self.secondRepository) || !has(self.secondRepository.volume)
                    || !has(self.secondRepository.volume.size)'
                - message: 'an archive stays encrypted, or not, as it began: change
                    archive or the path along with encryptionKey'
                  rule: has(self.repository.encryptionKey) == has(oldSelf.repository.encryptionKey)
                    || !(has(self.archive) == has(oldSelf.archive) && (!has(self.archive)
                    || self.archive == oldSelf.archive)) || !(has(self.repository.s3)
                    && has(oldSelf.repository.s3) && self.repository.s3 == oldSelf.repository.s3
                    || has(self.repository.gcs) && has(oldSelf.repository.gcs) &&
                    self.repository.gcs == oldSelf.repository.gcs || has(self.repository.azure)
                    && has(oldSelf.repository.azure) && self.repository.azure == oldSelf.repository.azure
                    || has(self.repository.volume) && has(oldSelf.repository.volume)
                    && self.repository.volume == oldSelf.repository.volume)
              bootstrap:
                properties:
                  archive:
                    maxLength: 255
                    pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                    type: string
                  cluster:
                    maxLength: 253
                    pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$
                    type: string
                  options:
                    items:
                      maxLength: 4096
                      minLength: 1
                      type: string
                    maxItems: 256
                    type: array
                  repository:
                    properties:
                      azure:
                        properties:
                          account:
                            maxLength: 63
                            pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                            type: string
                          accountKey:
                            properties:
                              key:
                                maxLength: 253
                                pattern: ^[-A-Za-z0-9_.]+$
                                type: string
                              name:
                                maxLength: 253
                                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                type: string
                            required:
                            - key
                            - name
                            type: object
                          ca:
                            properties:
                              key:
                                maxLength: 253
                                pattern: ^[-A-Za-z0-9_.]+$
                                type: string
                              name:
                                maxLength: 253
                                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                type: string
                            required:
                            - key
                            - name
                            type: object
                          caSecretName:
                            maxLength: 253
                            pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$
                            type: string
                          container:
                            maxLength: 63
                            pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                            type: string
                          endpoint:
                            maxLength: 512
                            pattern: ^(https?://[^\s/]+/?|[^\s/]*)$
                            type: string
                          path:
                            maxLength: 4096
                            type: string
                          pathStyle:
                            type: boolean
                          secretName:
                            maxLength: 253
                            pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$
                            type: string
                          workloadIdentity:
                            type: boolean
                        required:
                        - account
                        - container
                        type: object
                        x-kubernetes-validations:
                        - message: 'use either workloadIdentity, or a key: secretName
                            or accountKey'
                          rule: (has(self.workloadIdentity) && self.workloadIdentity)
                            != (has(self.secretName) && size(self.secretName) > 0
                            || has(self.accountKey))
                      encryptionKey:
                        properties:
                          key:
                            maxLength: 253
                            pattern: ^[-A-Za-z0-9_.]+$
                            type: string
                          name:
                            maxLength: 253
                            pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                            type: string
                        required:
                        - key
                        - name
                        type: object
                      gcs:
                        properties:
                          bucket:
                            maxLength: 255
                            pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
                            type: string
                          ca:
                            properties:
                              key:
                                maxLength: 253
                                pattern: ^[-A-Za-z0-9_.]+$
                                type: string
                              name:
                                maxLength: 253
                                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                type: string
                            required:
                            - key
                            - name
                            type: object
                          caSecretName:
                            maxLength: 253
                            pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$
                            type: string
                          endpoint:
                            maxLength: 512
                            pattern: ^(https?://[^\s/]+/?|[^\s/]*)$
                            type: string
                          keyFile:
                            properties:
                              key:
                                maxLength: 253
                                pattern: ^[-A-Za-z0-9_.]+$
                                type: string
                              name:
                                maxLength: 253
                                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                type: string
                            required:
                            - key
                            - name
                            type: object
                          path:
                            maxLength: 4096
                            type: string
                          secretName:
                            maxLength: 253
                            pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$
                            type: string
                          workloadIdentity:
                            type: boolean
                        required:
                        - bucket
                        type: object
                        x-kubernetes-validations:
                        - message: 'use either workloadIdentity, or a key: secretName
                            or keyFile'
                          rule: (has(self.workloadIdentity) && self.workloadIdentity)
                            != (has(self.secretName) && size(self.secretName) > 0
                            || has(self.keyFile))
                      s3:
                        properties:
                          accessKey:
                            properties:
                              key:
                                maxLength: 253
                                pattern: ^[-A-Za-z0-9_.]+$
                                type: string
                              name:
                                maxLength: 253
                                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                type: string
                            required:
                            - key
                            - name
                            type: object
                          bucket:
                            maxLength: 255
                            pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
                            type: string
                          ca:
                            properties:
                              key:
                                maxLength: 253
                                pattern: ^[-A-Za-z0-9_.]+$
                                type: string
                              name:
                                maxLength: 253
                                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                type: string
                            required:
                            - key
                            - name
                            type: object
                          caSecretName:
                            maxLength: 253
                            pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$
                            type: string
                          endpoint:
                            maxLength: 512
                            pattern: ^(https?://[^\s/]+/?|[^\s/]*)$
                            type: string
                          path:
                            maxLength: 4096
                            type: string
                          pathStyle:
                            type: boolean
                          region:
                            maxLength: 255
                            pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                            type: string
                          secretKey:
                            properties:
                              key:
                                maxLength: 253
                                pattern: ^[-A-Za-z0-9_.]+$
                                type: string
                              name:
                                maxLength: 253
                                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                type: string
                            required:
                            - key
                            - name
                            type: object
                          secretName:
                            maxLength: 253
                            pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$
                            type: string
                          workloadIdentity:
                            type: boolean
                        required:
                        - bucket
                        type: object
                        x-kubernetes-validations:
                        - message: 'use either workloadIdentity, or keys: secretName,
                            or accessKey and secretKey'
                          rule: 'has(self.workloadIdentity) && self.workloadIdentity
                            ? !(has(self.secretName) && size(self.secretName) > 0
                            || has(self.accessKey) || has(self.secretKey)) : has(self.secretName)
                            && size(self.secretName) > 0 || has(self.accessKey) &&
                            has(self.secretKey)'
                      volume:
                        properties:
                          accessMode:
                            enum:
                            - ""
                            - ReadWriteMany
                            - ReadWriteOnce
                            type: string
                          claimName:
                            maxLength: 253
                            pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$
                            type: string
                          nfs:
                            properties:
                              path:
                                type: string
                              readOnly:
                                type: boolean
                              server:
                                type: string
                            required:
                            - path
                            - server
                            type: object
                          path:
                            maxLength: 4096
                            type: string
                          size:
                            allOf:
                            - pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            - pattern: ^\+?([0-9.]*[1-9][0-9.]*[A-Za-z].*|[0-9.]{7,})$
                            anyOf:
                            - type: integer
                            - type: string
                            x-kubernetes-int-or-string: true
                          storageClassName:
                            maxLength: 253
                            pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$
                            type: string
                        type: object
                        x-kubernetes-validations:
                        - message: set one of claimName, nfs, size
                          rule: '[has(self.claimName) && size(self.claimName) > 0,
                            has(self.nfs), has(self.size)].filter(x, x).size() ==
                            1'
                    type: object
                    x-kubernetes-validations:
                    - message: set one of s3, gcs, azure, volume
                      rule: '[has(self.s3), has(self.gcs), has(self.azure), has(self.volume)].filter(x,
                        x).size() == 1'
                  resume:
                    type: boolean
                  server:
                    properties:
                      databases:
                        items:
                          maxLength: 255
                          minLength: 1
                          type: string
                        maxItems: 256
                        type: array
                      host:
                        maxLength: 253
                        minLength: 1
                        type: string
                      password:
                        properties:
                          key:
                            maxLength: 253
                            pattern: ^[-A-Za-z0-9_.]+$
                            type: string
                          name:
                            maxLength: 253
                            pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                            type: string
                        required:
                        - key
                        - name
                        type: object
                      port:
                        format: int32
                        maximum: 65535
                        minimum: 0
                        type: integer
                      user:
                        maxLength: 255
                        minLength: 1
                        type: string
                    required:
                    - host
                    - password
                    - user
                    type: object
                  snapshot:
                    additionalProperties:
                      type: string
                    maxProperties: 64
                    type: object
                  target:
                    properties:
                      backupID:
                        maxLength: 255
                        pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                        type: string
                      exclusive:
                        type: boolean
                      immediate:
                        type: boolean
                      lsn:
                        maxLength: 17
                        pattern: ^([0-9A-Fa-f]{1,8}/[0-9A-Fa-f]{1,8})?$
                        type: string
                      name:
                        maxLength: 1024
                        type: string
                      time:
                        maxLength: 64
                        type: string
                        x-kubernetes-validations:
                        - message: use a date, a time and a zone, as in 2030-03-04T05:06:07Z
                          rule: size(self) == 0 || self.matches(r'^\d{4}-\d\d-\d\d[Tt
                            ]\d\d:\d\d:\d\d(\.\d+)? ?([Zz]|UTC|[-+][\d:]+)$')
                      timeline:
                        maxLength: 10
                        pattern: ^(latest|current|[1-9][0-9]*)?$
                        type: string
                      transaction:
                        maxLength: 20
                        pattern: ^([1-9][0-9]*)?$
                        type: string
                    type: object
                    x-kubernetes-validations:
                    - message: set at most one of time, lsn, transaction, name, immediate
                      rule: '[has(self.time) && size(self.time) > 0, has(self.lsn)
                        && size(self.lsn) > 0, has(self.transaction) && size(self.transaction)
                        > 0, has(self.name) && size(self.name) > 0, has(self.immediate)
                        && self.immediate].filter(x, x).size() <= 1'
                    - message: a transaction or a name needs backupID
                      rule: has(self.backupID) && size(self.backupID) > 0 || !(has(self.transaction)
                        && size(self.transaction) > 0 || has(self.name) && size(self.name)
                        > 0)
                type: object
                x-kubernetes-validations:
                - message: set one of repository, cluster, snapshot, server, resume
                  rule: '[has(self.repository), has(self.cluster) && size(self.cluster)
                    > 0, has(self.snapshot) && size(self.snapshot) > 0, has(self.server),
                    has(self.resume) && self.resume].filter(x, x).size() == 1'
                - message: cluster cannot be combined with repository or archive
                  rule: '!(has(self.cluster) && size(self.cluster) > 0) || !has(self.repository)
                    && !(has(self.archive) && size(self.archive) > 0)'
                - message: 'a new PVC holds no backup: name the existing one in claimName'
                  rule: '!has(self.repository) || !has(self.repository.volume) ||
                    !has(self.repository.volume.size)'
              claims:
                properties:
                  whenChanged:
                    enum:
                    - ""
                    - Retain
                    - Delete
                    type: string
                  whenDeleted:
                    enum:
                    - ""
                    - Retain
                    - Delete
                    type: string
                  whenNodeLost:
                    enum:
                    - ""
                    - Retain
                    - Delete
                    type: string
                  whenScaled:
                    enum:
                    - ""
                    - Retain
                    - Delete
                    type: string
                type: object
              config:
                additionalProperties:
                  type: string
                maxProperties: 4096
                type: object
              credentials:
                additionalProperties:
                  properties:
                    key:
                      maxLength: 253
                      pattern: ^[-A-Za-z0-9_.]+$
                      type: string
                    name:
                      maxLength: 253
                      pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                      type: string
                  required:
                  - key
                  - name
                  type: object
                maxProperties: 64
                type: object
              groups:
                items:
                  properties:
                    config:
                      additionalProperties:
                        type: string
                      maxProperties: 4096
                      type: object
                    members:
                      items:
                        format: int32
                        maximum: 999
                        minimum: 0
                        type: integer
                      maxItems: 1000
                      type: array
                    name:
                      maxLength: 15
                      pattern: ^[a-z0-9]+$
                      type: string
                    neverPrimary:
                      type: boolean
                    pod:
                      properties:
                        affinity:
                          properties:
                            nodeAffinity:
                              properties:
                                preferredDuringSchedulingIgnoredDuringExecution:
                                  items:
                                    properties:
                                      preference:
                                        properties:
                                          matchExpressions:
                                            items:
                                              properties:
                                                key:
                                                  type: string
                                                operator:
                                                  type: string
                                                values:
                                                  items:
                                                    type: string
                                                  type: array
                                                  x-kubernetes-list-type: atomic
                                              required:
                                              - key
                                              - operator
                                              type: object
                                            type: array
                                            x-kubernetes-list-type: atomic
                                          matchFields:
                                            items:
                                              properties:
                                                key:
                                                  type: string
                                                operator:
                                                  type: string
                                                values:
                                                  items:
                                                    type: string
                                                  type: array
                                                  x-kubernetes-list-type: atomic
                                              required:
                                              - key
                                              - operator
                                              type: object
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        type: object
                                        x-kubernetes-map-type: atomic
                                      weight:
                                        format: int32
                                        type: integer
                                    required:
                                    - preference
                                    - weight
                                    type: object
                                  type: array
                                  x-kubernetes-list-type: atomic
                                requiredDuringSchedulingIgnoredDuringExecution:
                                  properties:
                                    nodeSelectorTerms:
                                      items:
                                        properties:
                                          matchExpressions:
                                            items:
                                              properties:
                                                key:
                                                  type: string
                                                operator:
                                                  type: string
                                                values:
                                                  items:
                                                    type: string
                                                  type: array
                                                  x-kubernetes-list-type: atomic
                                              required:
                                              - key
                                              - operator
                                              type: object
                                            type: array
                                            x-kubernetes-list-type: atomic
                                          matchFields:
                                            items:
                                              properties:
                                                key:
                                                  type: string
                                                operator:
                                                  type: string
                                                values:
                                                  items:
                                                    type: string
                                                  type: array
                                                  x-kubernetes-list-type: atomic
                                              required:
                                              - key
                                              - operator
                                              type: object
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        type: object
                                        x-kubernetes-map-type: atomic
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  required:
                                  - nodeSelectorTerms
                                  type: object
                                  x-kubernetes-map-type: atomic
                              type: object
                            podAffinity:
                              properties:
                                preferredDuringSchedulingIgnoredDuringExecution:
                                  items:
                                    properties:
                                      podAffinityTerm:
                                        properties:
                                          labelSelector:
                                            properties:
                                              matchExpressions:
                                                items:
                                                  properties:
                                                    key:
                                                      type: string
                                                    operator:
                                                      type: string
                                                    values:
                                                      items:
                                                        type: string
                                                      type: array
                                                      x-kubernetes-list-type: atomic
                                                  required:
                                                  - key
                                                  - operator
                                                  type: object
                                                type: array
                                                x-kubernetes-list-type: atomic
                                              matchLabels:
                                                additionalProperties:
                                                  type: string
                                                type: object
                                            type: object
                                            x-kubernetes-map-type: atomic
                                          matchLabelKeys:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                          mismatchLabelKeys:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                          namespaceSelector:
                                            properties:
                                              matchExpressions:
                                                items:
                                                  properties:
                                                    key:
                                                      type: string
                                                    operator:
                                                      type: string
                                                    values:
                                                      items:
                                                        type: string
                                                      type: array
                                                      x-kubernetes-list-type: atomic
                                                  required:
                                                  - key
                                                  - operator
                                                  type: object
                                                type: array
                                                x-kubernetes-list-type: atomic
                                              matchLabels:
                                                additionalProperties:
                                                  type: string
                                                type: object
                                            type: object
                                            x-kubernetes-map-type: atomic
                                          namespaces:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                          topologyKey:
                                            type: string
                                        required:
                                        - topologyKey
                                        type: object
                                      weight:
                                        format: int32
                                        type: integer
                                    required:
                                    - podAffinityTerm
                                    - weight
                                    type: object
                                  type: array
                                  x-kubernetes-list-type: atomic
                                requiredDuringSchedulingIgnoredDuringExecution:
                                  items:
                                    properties:
                                      labelSelector:
                                        properties:
                                          matchExpressions:
                                            items:
                                              properties:
                                                key:
                                                  type: string
                                                operator:
                                                  type: string
                                                values:
                                                  items:
                                                    type: string
                                                  type: array
                                                  x-kubernetes-list-type: atomic
                                              required:
                                              - key
                                              - operator
                                              type: object
                                            type: array
                                            x-kubernetes-list-type: atomic
                                          matchLabels:
                                            additionalProperties:
                                              type: string
                                            type: object
                                        type: object
                                        x-kubernetes-map-type: atomic
                                      matchLabelKeys:
                                        items:
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: atomic
                                      mismatchLabelKeys:
                                        items:
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: atomic
                                      namespaceSelector:
                                        properties:
                                          matchExpressions:
                                            items:
                                              properties:
                                                key:
                                                  type: string
                                                operator:
                                                  type: string
                                                values:
                                                  items:
                                                    type: string
                                                  type: array
                                                  x-kubernetes-list-type: atomic
                                              required:
                                              - key
                                              - operator
                                              type: object
                                            type: array
                                            x-kubernetes-list-type: atomic
                                          matchLabels:
                                            additionalProperties:
                                              type: string
                                            type: object
                                        type: object
                                        x-kubernetes-map-type: atomic
                                      namespaces:
                                        items:
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: atomic
                                      topologyKey:
                                        type: string
                                    required:
                                    - topologyKey
                                    type: object
                                  type: array
                                  x-kubernetes-list-type: atomic
                              type: object
                            podAntiAffinity:
                              properties:
                                preferredDuringSchedulingIgnoredDuringExecution:
                                  items:
                                    properties:
                                      podAffinityTerm:
                                        properties:
                                          labelSelector:
                                            properties:
                                              matchExpressions:
                                                items:
                                                  properties:
                                                    key:
                                                      type: string
                                                    operator:
                                                      type: string
                                                    values:
                                                      items:
                                                        type: string
                                                      type: array
                                                      x-kubernetes-list-type: atomic
                                                  required:
                                                  - key
                                                  - operator
                                                  type: object
                                                type: array
                                                x-kubernetes-list-type: atomic
                                              matchLabels:
                                                additionalProperties:
                                                  type: string
                                                type: object
                                            type: object
                                            x-kubernetes-map-type: atomic
                                          matchLabelKeys:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                          mismatchLabelKeys:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                          namespaceSelector:
                                            properties:
                                              matchExpressions:
                                                items:
                                                  properties:
                                                    key:
                                                      type: string
                                                    operator:
                                                      type: string
                                                    values:
                                                      items:
                                                        type: string
                                                      type: array
                                                      x-kubernetes-list-type: atomic
                                                  required:
                                                  - key
                                                  - operator
                                                  type: object
                                                type: array
                                                x-kubernetes-list-type: atomic
                                              matchLabels:
                                                additionalProperties:
                                                  type: string
                                                type: object
                                            type: object
                                            x-kubernetes-map-type: atomic
                                          namespaces:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                          topologyKey:
                                            type: string
                                        required:
                                        - topologyKey
                                        type: object
                                      weight:
                                        format: int32
                                        type: integer
                                    required:
                                    - podAffinityTerm
                                    - weight
                                    type: object
                                  type: array
                                  x-kubernetes-list-type: atomic
                                requiredDuringSchedulingIgnoredDuringExecution:
                                  items:
                                    properties:
                                      labelSelector:
                                        properties:
                                          matchExpressions:
                                            items:
                                              properties:
                                                key:
                                                  type: string
                                                operator:
                                                  type: string
                                                values:
                                                  items:
                                                    type: string
                                                  type: array
                                                  x-kubernetes-list-type: atomic
                                              required:
                                              - key
                                              - operator
                                              type: object
                                            type: array
                                            x-kubernetes-list-type: atomic
                                          matchLabels:
                                            additionalProperties:
                                              type: string
                                            type: object
                                        type: object
                                        x-kubernetes-map-type: atomic
                                      matchLabelKeys:
                                        items:
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: atomic
                                      mismatchLabelKeys:
                                        items:
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: atomic
                                      namespaceSelector:
                                        properties:
                                          matchExpressions:
                                            items:
                                              properties:
                                                key:
                                                  type: string
                                                operator:
                                                  type: string
                                                values:
                                                  items:
                                                    type: string
                                                  type: array
                                                  x-kubernetes-list-type: atomic
                                              required:
                                              - key
                                              - operator
                                              type: object
                                            type: array
                                            x-kubernetes-list-type: atomic
                                          matchLabels:
                                            additionalProperties:
                                              type: string
                                            type: object
                                        type: object
                                        x-kubernetes-map-type: atomic
                                      namespaces:
                                        items:
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: atomic
                                      topologyKey:
                                        type: string
                                    required:
                                    - topologyKey
                                    type: object
                                  type: array
                                  x-kubernetes-list-type: atomic
                              type: object
                          type: object
                        annotations:
                          additionalProperties:
                            type: string
                          maxProperties: 1024
                          type: object
                        args:
                          items:
                            maxLength: 4096
                            type: string
                          maxItems: 256
                          type: array
                        env:
                          items:
                            properties:
                              name:
                                type: string
                              value:
                                type: string
                              valueFrom:
                                properties:
                                  configMapKeyRef:
                                    properties:
                                      key:
                                        type: string
                                      name:
                                        default: ""
                                        type: string
                                      optional:
                                        type: boolean
                                    required:
                                    - key
                                    type: object
                                    x-kubernetes-map-type: atomic
                                  fieldRef:
                                    properties:
                                      apiVersion:
                                        type: string
                                      fieldPath:
                                        type: string
                                    required:
                                    - fieldPath
                                    type: object
                                    x-kubernetes-map-type: atomic
                                  fileKeyRef:
                                    properties:
                                      key:
                                        type: string
                                      optional:
                                        default: false
                                        type: boolean
                                      path:
                                        type: string
                                      volumeName:
                                        type: string
                                    required:
                                    - key
                                    - path
                                    - volumeName
                                    type: object
                                    x-kubernetes-map-type: atomic
                                  resourceFieldRef:
                                    properties:
                                      containerName:
                                        type: string
                                      divisor:
                                        anyOf:
                                        - type: integer
                                        - type: string
                                        pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                        x-kubernetes-int-or-string: true
                                      resource:
                                        type: string
                                    required:
                                    - resource
                                    type: object
                                    x-kubernetes-map-type: atomic
                                  secretKeyRef:
                                    properties:
                                      key:
                                        type: string
                                      name:
                                        default: ""
                                        type: string
                                      optional:
                                        type: boolean
                                    required:
                                    - key
                                    type: object
                                    x-kubernetes-map-type: atomic
                                type: object
                            required:
                            - name
                            type: object
                          maxItems: 256
                          type: array
                        labels:
                          additionalProperties:
                            type: string
                          maxProperties: 1024
                          type: object
                        nodeSelector:
                          additionalProperties:
                            type: string
                          maxProperties: 1024
                          type: object
                        priorityClassName:
                          maxLength: 253
                          type: string
                        resources:
                          properties:
                            claims:
                              items:
                                properties:
                                  name:
                                    type: string
                                  request:
                                    type: string
                                required:
                                - name
                                type: object
                              type: array
                              x-kubernetes-list-map-keys:
                              - name
                              x-kubernetes-list-type: map
                            limits:
                              additionalProperties:
                                anyOf:
                                - type: integer
                                - type: string
                                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                x-kubernetes-int-or-string: true
                              type: object
                            requests:
                              additionalProperties:
                                anyOf:
                                - type: integer
                                - type: string
                                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                x-kubernetes-int-or-string: true
                              type: object
                          type: object
                        tolerations:
                          items:
                            properties:
                              effect:
                                type: string
                              key:
                                type: string
                              operator:
                                type: string
                              tolerationSeconds:
                                format: int64
                                type: integer
                              value:
                                type: string
                            type: object
                          maxItems: 256
                          type: array
                      type: object
                    service:
                      properties:
                        annotations:
                          additionalProperties:
                            type: string
                          maxProperties: 1024
                          type: object
                        externalTrafficPolicy:
                          enum:
                          - ""
                          - Cluster
                          - Local
                          type: string
                        headless:
                          type: boolean
                        internalTrafficPolicy:
                          enum:
                          - ""
                          - Cluster
                          - Local
                          type: string
                        ipFamilies:
                          items:
                            enum:
                            - IPv4
                            - IPv6
                            type: string
                          maxItems: 2
                          type: array
                        ipFamilyPolicy:
                          enum:
                          - ""
                          - SingleStack
                          - PreferDualStack
                          - RequireDualStack
                          type: string
                        labels:
                          additionalProperties:
                            type: string
                          maxProperties: 1024
                          type: object
                        loadBalancerClass:
                          maxLength: 317
                          minLength: 1
                          type: string
                        loadBalancerSourceRanges:
                          items:
                            maxLength: 128
                            pattern: '[0-9a-fA-F:]/[0-9]'
                            type: string
                          maxItems: 1024
                          type: array
                        nodePort:
                          format: int32
                          maximum: 65535
                          minimum: 0
                          type: integer
                        type:
                          enum:
                          - ""
                          - ClusterIP
                          - NodePort
                          - LoadBalancer
                          type: string
                      type: object
                      x-kubernetes-validations:
                      - message: headless needs the type ClusterIP; nodePort and externalTrafficPolicy
                          need NodePort or LoadBalancer
                        rule: 'has(self.type) && self.type in [''NodePort'', ''LoadBalancer'']
                          ? !(has(self.headless) && self.headless) : !(has(self.nodePort)
                          && self.nodePort != 0) && !(has(self.externalTrafficPolicy)
                          && size(self.externalTrafficPolicy) > 0)'
                      - message: loadBalancerClass and loadBalancerSourceRanges need
                          the type LoadBalancer
                        rule: has(self.type) && self.type == 'LoadBalancer' || !has(self.loadBalancerClass)
                          && !(has(self.loadBalancerSourceRanges) && size(self.loadBalancerSourceRanges)
                          > 0)
                    volumes:
                      items:
                        properties:
                          name:
                            maxLength: 20
                            type: string
                          size:
                            anyOf:
                            - type: integer
                            - type: string
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                          storageClassName:
                            maxLength: 253
                            type: string
                        required:
                        - name
                        type: object
                      maxItems: 64
                      type: array
                      x-kubernetes-list-map-keys:
                      - name
                      x-kubernetes-list-type: map
                  required:
                  - members
                  - name
                  type: object
                maxItems: 16
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              hibernate:
                type: boolean
              image:
                maxLength: 1024
                minLength: 1
                pattern: ^[^\s/]*(/[^\s/]+)*$
                type: string
              jobs:
                properties:
                  affinity:
                    properties:
                      nodeAffinity:
                        properties:
                          preferredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                preference:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchFields:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  type: object
                                  x-kubernetes-map-type: atomic
                                weight:
                                  format: int32
                                  type: integer
                              required:
                              - preference
                              - weight
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          requiredDuringSchedulingIgnoredDuringExecution:
                            properties:
                              nodeSelectorTerms:
                                items:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchFields:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  type: object
                                  x-kubernetes-map-type: atomic
                                type: array
                                x-kubernetes-list-type: atomic
                            required:
                            - nodeSelectorTerms
                            type: object
                            x-kubernetes-map-type: atomic
                        type: object
                      podAffinity:
                        properties:
                          preferredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                podAffinityTerm:
                                  properties:
                                    labelSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    matchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    mismatchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    namespaceSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    namespaces:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    topologyKey:
                                      type: string
                                  required:
                                  - topologyKey
                                  type: object
                                weight:
                                  format: int32
                                  type: integer
                              required:
                              - podAffinityTerm
                              - weight
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          requiredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                labelSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      type: object
                                  type: object
                                  x-kubernetes-map-type: atomic
                                matchLabelKeys:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                mismatchLabelKeys:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                namespaceSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      type: object
                                  type: object
                                  x-kubernetes-map-type: atomic
                                namespaces:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                topologyKey:
                                  type: string
                              required:
                              - topologyKey
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                        type: object
                      podAntiAffinity:
                        properties:
                          preferredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                podAffinityTerm:
                                  properties:
                                    labelSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    matchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    mismatchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    namespaceSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    namespaces:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    topologyKey:
                                      type: string
                                  required:
                                  - topologyKey
                                  type: object
                                weight:
                                  format: int32
                                  type: integer
                              required:
                              - podAffinityTerm
                              - weight
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          requiredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                labelSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      type: object
                                  type: object
                                  x-kubernetes-map-type: atomic
                                matchLabelKeys:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                mismatchLabelKeys:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                namespaceSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      type: object
                                  type: object
                                  x-kubernetes-map-type: atomic
                                namespaces:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                topologyKey:
                                  type: string
                              required:
                              - topologyKey
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                        type: object
                    type: object
                  annotations:
                    additionalProperties:
                      type: string
                    maxProperties: 1024
                    type: object
                  labels:
                    additionalProperties:
                      type: string
                    maxProperties: 1024
                    type: object
                  nodeSelector:
                    additionalProperties:
                      type: string
                    maxProperties: 1024
                    type: object
                  priorityClassName:
                    maxLength: 253
                    pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$
                    type: string
                  resources:
                    properties:
                      claims:
                        items:
                          properties:
                            name:
                              type: string
                            request:
                              type: string
                          required:
                          - name
                          type: object
                        type: array
                        x-kubernetes-list-map-keys:
                        - name
                        x-kubernetes-list-type: map
                      limits:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-int-or-string: true
                        type: object
                      requests:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-int-or-string: true
                        type: object
                    type: object
                  tolerations:
                    items:
                      properties:
                        effect:
                          type: string
                        key:
                          type: string
                        operator:
                          type: string
                        tolerationSeconds:
                          format: int64
                          type: integer
                        value:
                          type: string
                      type: object
                    maxItems: 256
                    type: array
                type: object
              kinds:
                additionalProperties:
                  properties:
                    annotations:
                      additionalProperties:
                        type: string
                      maxProperties: 1024
                      type: object
                    labels:
                      additionalProperties:
                        type: string
                      maxProperties: 1024
                      type: object
                  type: object
                maxProperties: 64
                type: object
              labels:
                additionalProperties:
                  type: string
                maxProperties: 1024
                type: object
              members:
                format: int32
                maximum: 1000
                minimum: 1
                type: integer
              networkPolicy:
                properties:
                  clients:
                    items:
                      properties:
                        ipBlock:
                          properties:
                            cidr:
                              type: string
                            except:
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          required:
                          - cidr
                          type: object
                        namespaceSelector:
                          properties:
                            matchExpressions:
                              items:
                                properties:
                                  key:
                                    type: string
                                  operator:
                                    type: string
                                  values:
                                    items:
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: atomic
                                required:
                                - key
                                - operator
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            matchLabels:
                              additionalProperties:
                                type: string
                              type: object
                          type: object
                          x-kubernetes-map-type: atomic
                        podSelector:
                          properties:
                            matchExpressions:
                              items:
                                properties:
                                  key:
                                    type: string
                                  operator:
                                    type: string
                                  values:
                                    items:
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: atomic
                                required:
                                - key
                                - operator
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            matchLabels:
                              additionalProperties:
                                type: string
                              type: object
                          type: object
                          x-kubernetes-map-type: atomic
                      type: object
                    maxItems: 64
                    type: array
                  monitors:
                    items:
                      properties:
                        ipBlock:
                          properties:
                            cidr:
                              type: string
                            except:
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          required:
                          - cidr
                          type: object
                        namespaceSelector:
                          properties:
                            matchExpressions:
                              items:
                                properties:
                                  key:
                                    type: string
                                  operator:
                                    type: string
                                  values:
                                    items:
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: atomic
                                required:
                                - key
                                - operator
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            matchLabels:
                              additionalProperties:
                                type: string
                              type: object
                          type: object
                          x-kubernetes-map-type: atomic
                        podSelector:
                          properties:
                            matchExpressions:
                              items:
                                properties:
                                  key:
                                    type: string
                                  operator:
                                    type: string
                                  values:
                                    items:
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: atomic
                                required:
                                - key
                                - operator
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            matchLabels:
                              additionalProperties:
                                type: string
                              type: object
                          type: object
                          x-kubernetes-map-type: atomic
                      type: object
                    maxItems: 64
                    type: array
                type: object
              overlays:
                items:
                  properties:
                    operations:
                      items:
                        properties:
                          createParents:
                            type: boolean
                          op:
                            enum:
                            - add
                            - replace
                            - remove
                            type: string
                          path:
                            maxLength: 4096
                            minLength: 1
                            pattern: ^(/[^/]+)+$
                            type: string
                          value:
                            x-kubernetes-preserve-unknown-fields: true
                        required:
                        - op
                        - path
                        type: object
                      maxItems: 256
                      minItems: 1
                      type: array
                      x-kubernetes-list-type: atomic
                    target:
                      properties:
                        group:
                          maxLength: 253
                          type: string
                        kind:
                          maxLength: 253
                          type: string
                        labelSelector:
                          properties:
                            matchExpressions:
                              items:
                                properties:
                                  key:
                                    type: string
                                  operator:
                                    type: string
                                  values:
                                    items:
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: atomic
                                required:
                                - key
                                - operator
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            matchLabels:
                              additionalProperties:
                                type: string
                              type: object
                          type: object
                          x-kubernetes-map-type: atomic
                        name:
                          maxLength: 253
                          type: string
                      type: object
                  required:
                  - operations
                  type: object
                maxItems: 256
                type: array
              pod:
                properties:
                  affinity:
                    properties:
                      nodeAffinity:
                        properties:
                          preferredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                preference:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchFields:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  type: object
                                  x-kubernetes-map-type: atomic
                                weight:
                                  format: int32
                                  type: integer
                              required:
                              - preference
                              - weight
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          requiredDuringSchedulingIgnoredDuringExecution:
                            properties:
                              nodeSelectorTerms:
                                items:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchFields:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  type: object
                                  x-kubernetes-map-type: atomic
                                type: array
                                x-kubernetes-list-type: atomic
                            required:
                            - nodeSelectorTerms
                            type: object
                            x-kubernetes-map-type: atomic
                        type: object
                      podAffinity:
                        properties:
                          preferredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                podAffinityTerm:
                                  properties:
                                    labelSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    matchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    mismatchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    namespaceSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    namespaces:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    topologyKey:
                                      type: string
                                  required:
                                  - topologyKey
                                  type: object
                                weight:
                                  format: int32
                                  type: integer
                              required:
                              - podAffinityTerm
                              - weight
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          requiredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                labelSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      type: object
                                  type: object
                                  x-kubernetes-map-type: atomic
                                matchLabelKeys:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                mismatchLabelKeys:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                namespaceSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      type: object
                                  type: object
                                  x-kubernetes-map-type: atomic
                                namespaces:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                topologyKey:
                                  type: string
                              required:
                              - topologyKey
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                        type: object
                      podAntiAffinity:
                        properties:
                          preferredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                podAffinityTerm:
                                  properties:
                                    labelSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    matchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    mismatchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    namespaceSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    namespaces:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    topologyKey:
                                      type: string
                                  required:
                                  - topologyKey
                                  type: object
                                weight:
                                  format: int32
                                  type: integer
                              required:
                              - podAffinityTerm
                              - weight
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          requiredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                labelSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      type: object
                                  type: object
                                  x-kubernetes-map-type: atomic
                                matchLabelKeys:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                mismatchLabelKeys:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                namespaceSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      type: object
                                  type: object
                                  x-kubernetes-map-type: atomic
                                namespaces:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                topologyKey:
                                  type: string
                              required:
                              - topologyKey
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                        type: object
                    type: object
                  annotations:
                    additionalProperties:
                      type: string
                    maxProperties: 1024
                    type: object
                  containerSecurityContext:
                    properties:
                      allowPrivilegeEscalation:
                        type: boolean
                      appArmorProfile:
                        properties:
                          localhostProfile:
                            type: string
                          type:
                            type: string
                        required:
                        - type
                        type: object
                      capabilities:
                        properties:
                          add:
                            items:
                              type: string
                            type: array
                            x-kubernetes-list-type: atomic
                          drop:
                            items:
                              type: string
                            type: array
                            x-kubernetes-list-type: atomic
                        type: object
                      privileged:
                        type: boolean
                      procMount:
                        type: string
                      readOnlyRootFilesystem:
                        type: boolean
                      runAsGroup:
                        format: int64
                        type: integer
                      runAsNonRoot:
                        type: boolean
                      runAsUser:
                        format: int64
                        type: integer
                      seLinuxOptions:
                        properties:
                          level:
                            type: string
                          role:
                            type: string
                          type:
                            type: string
                          user:
                            type: string
                        type: object
                      seccompProfile:
                        properties:
                          localhostProfile:
                            type: string
                          type:
                            type: string
                        required:
                        - type
                        type: object
                      windowsOptions:
                        properties:
                          gmsaCredentialSpec:
                            type: string
                          gmsaCredentialSpecName:
                            type: string
                          hostProcess:
                            type: boolean
                          runAsUserName:
                            type: string
                        type: object
                    type: object
                  env:
                    items:
                      properties:
                        name:
                          type: string
                        value:
                          type: string
                        valueFrom:
                          properties:
                            configMapKeyRef:
                              properties:
                                key:
                                  type: string
                                name:
                                  default: ""
                                  type: string
                                optional:
                                  type: boolean
                              required:
                              - key
                              type: object
                              x-kubernetes-map-type: atomic
                            fieldRef:
                              properties:
                                apiVersion:
                                  type: string
                                fieldPath:
                                  type: string
                              required:
                              - fieldPath
                              type: object
                              x-kubernetes-map-type: atomic
                            fileKeyRef:
                              properties:
                                key:
                                  type: string
                                optional:
                                  default: false
                                  type: boolean
                                path:
                                  type: string
                                volumeName:
                                  type: string
                              required:
                              - key
                              - path
                              - volumeName
                              type: object
                              x-kubernetes-map-type: atomic
                            resourceFieldRef:
                              properties:
                                containerName:
                                  type: string
                                divisor:
                                  anyOf:
                                  - type: integer
                                  - type: string
                                  pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                  x-kubernetes-int-or-string: true
                                resource:
                                  type: string
                              required:
                              - resource
                              type: object
                              x-kubernetes-map-type: atomic
                            secretKeyRef:
                              properties:
                                key:
                                  type: string
                                name:
                                  default: ""
                                  type: string
                                optional:
                                  type: boolean
                              required:
                              - key
                              type: object
                              x-kubernetes-map-type: atomic
                          type: object
                      required:
                      - name
                      type: object
                    maxItems: 1024
                    type: array
                    x-kubernetes-validations:
                    - message: 'PODWRIGHT_* is reserved: rename the variable'
                      rule: self.all(e, !e.name.startsWith('PODWRIGHT_'))
                  envFrom:
                    items:
                      properties:
                        configMapRef:
                          properties:
                            name:
                              default: ""
                              type: string
                            optional:
                              type: boolean
                          type: object
                          x-kubernetes-map-type: atomic
                        prefix:
                          type: string
                        secretRef:
                          properties:
                            name:
                              default: ""
                              type: string
                            optional:
                              type: boolean
                          type: object
                          x-kubernetes-map-type: atomic
                      type: object
                    maxItems: 256
                    type: array
                  imagePullPolicy:
                    enum:
                    - ""
                    - Always
                    - IfNotPresent
                    - Never
                    type: string
                  imagePullSecrets:
                    items:
                      properties:
                        name:
                          default: ""
                          type: string
                      type: object
                      x-kubernetes-map-type: atomic
                    maxItems: 64
                    type: array
                  initContainers:
                    items:
                      properties:
                        args:
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        command:
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        env:
                          items:
                            properties:
                              name:
                                type: string
                              value:
                                type: string
                              valueFrom:
                                properties:
                                  configMapKeyRef:
                                    properties:
                                      key:
                                        type: string
                                      name:
                                        default: ""
                                        type: string
                                      optional:
                                        type: boolean
                                    required:
                                    - key
                                    type: object
                                    x-kubernetes-map-type: atomic
                                  fieldRef:
                                    properties:
                                      apiVersion:
                                        type: string
                                      fieldPath:
                                        type: string
                                    required:
                                    - fieldPath
                                    type: object
                                    x-kubernetes-map-type: atomic
                                  fileKeyRef:
                                    properties:
                                      key:
                                        type: string
                                      optional:
                                        default: false
                                        type: boolean
                                      path:
                                        type: string
                                      volumeName:
                                        type: string
                                    required:
                                    - key
                                    - path
                                    - volumeName
                                    type: object
                                    x-kubernetes-map-type: atomic
                                  resourceFieldRef:
                                    properties:
                                      containerName:
                                        type: string
                                      divisor:
                                        anyOf:
                                        - type: integer
                                        - type: string
                                        pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                        x-kubernetes-int-or-string: true
                                      resource:
                                        type: string
                                    required:
                                    - resource
                                    type: object
                                    x-kubernetes-map-type: atomic
                                  secretKeyRef:
                                    properties:
                                      key:
                                        type: string
                                      name:
                                        default: ""
                                        type: string
                                      optional:
                                        type: boolean
                                    required:
                                    - key
                                    type: object
                                    x-kubernetes-map-type: atomic
                                type: object
                            required:
                            - name
                            type: object
                          type: array
                          x-kubernetes-list-map-keys:
                          - name
                          x-kubernetes-list-type: map
                        envFrom:
                          items:
                            properties:
                              configMapRef:
                                properties:
                                  name:
                                    default: ""
                                    type: string
                                  optional:
                                    type: boolean
                                type: object
                                x-kubernetes-map-type: atomic
                              prefix:
                                type: string
                              secretRef:
                                properties:
                                  name:
                                    default: ""
                                    type: string
                                  optional:
                                    type: boolean
                                type: object
                                x-kubernetes-map-type: atomic
                            type: object
                          type: array
                          x-kubernetes-list-type: atomic
                        image:
                          type: string
                        imagePullPolicy:
                          type: string
                        lifecycle:
                          properties:
                            postStart:
                              properties:
                                exec:
                                  properties:
                                    command:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  type: object
                                httpGet:
                                  properties:
                                    host:
                                      type: string
                                    httpHeaders:
                                      items:
                                        properties:
                                          name:
                                            type: string
                                          value:
                                            type: string
                                        required:
                                        - name
                                        - value
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    path:
                                      type: string
                                    port:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      x-kubernetes-int-or-string: true
                                    protocol:
                                      type: string
                                    scheme:
                                      type: string
                                  required:
                                  - port
                                  type: object
                                sleep:
                                  properties:
                                    seconds:
                                      format: int64
                                      type: integer
                                  required:
                                  - seconds
                                  type: object
                                tcpSocket:
                                  properties:
                                    host:
                                      type: string
                                    port:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      x-kubernetes-int-or-string: true
                                  required:
                                  - port
                                  type: object
                              type: object
                            preStop:
                              properties:
                                exec:
                                  properties:
                                    command:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  type: object
                                httpGet:
                                  properties:
                                    host:
                                      type: string
                                    httpHeaders:
                                      items:
                                        properties:
                                          name:
                                            type: string
                                          value:
                                            type: string
                                        required:
                                        - name
                                        - value
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    path:
                                      type: string
                                    port:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      x-kubernetes-int-or-string: true
                                    protocol:
                                      type: string
                                    scheme:
                                      type: string
                                  required:
                                  - port
                                  type: object
                                sleep:
                                  properties:
                                    seconds:
                                      format: int64
                                      type: integer
                                  required:
                                  - seconds
                                  type: object
                                tcpSocket:
                                  properties:
                                    host:
                                      type: string
                                    port:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      x-kubernetes-int-or-string: true
                                  required:
                                  - port
                                  type: object
                              type: object
                            stopSignal:
                              type: string
                          type: object
                        livenessProbe:
                          properties:
                            exec:
                              properties:
                                command:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                              type: object
                            failureThreshold:
                              format: int32
                              type: integer
                            grpc:
                              properties:
                                mode:
                                  type: string
                                port:
                                  format: int32
                                  type: integer
                                service:
                                  default: ""
                                  type: string
                              required:
                              - port
                              type: object
                            httpGet:
                              properties:
                                host:
                                  type: string
                                httpHeaders:
                                  items:
                                    properties:
                                      name:
                                        type: string
                                      value:
                                        type: string
                                    required:
                                    - name
                                    - value
                                    type: object
                                  type: array
                                  x-kubernetes-list-type: atomic
                                path:
                                  type: string
                                port:
                                  anyOf:
                                  - type: integer
                                  - type: string
                                  x-kubernetes-int-or-string: true
                                protocol:
                                  type: string
                                scheme:
                                  type: string
                              required:
                              - port
                              type: object
                            initialDelaySeconds:
                              format: int32
                              type: integer
                            periodSeconds:
                              format: int32
                              type: integer
                            successThreshold:
                              format: int32
                              type: integer
                            tcpSocket:
                              properties:
                                host:
                                  type: string
                                port:
                                  anyOf:
                                  - type: integer
                                  - type: string
                                  x-kubernetes-int-or-string: true
                              required:
                              - port
                              type: object
                            terminationGracePeriodSeconds:
                              format: int64
                              type: integer
                            timeoutSeconds:
                              format: int32
                              type: integer
                          type: object
                        name:
                          type: string
                        ports:
                          items:
                            properties:
                              containerPort:
                                format: int32
                                type: integer
                              hostIP:
                                type: string
                              hostPort:
                                format: int32
                                type: integer
                              name:
                                type: string
                              protocol:
                                default: TCP
                                type: string
                            required:
                            - containerPort
                            type: object
                          type: array
                          x-kubernetes-list-map-keys:
                          - containerPort
                          - protocol
                          x-kubernetes-list-type: map
                        readinessProbe:
                          properties:
                            exec:
                              properties:
                                command:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                              type: object
                            failureThreshold:
                              format: int32
                              type: integer
                            grpc:
                              properties:
                                mode:
                                  type: string
                                port:
                                  format: int32
                                  type: integer
                                service:
                                  default: ""
                                  type: string
                              required:
                              - port
                              type: object
                            httpGet:
                              properties:
                                host:
                                  type: string
                                httpHeaders:
                                  items:
                                    properties:
                                      name:
                                        type: string
                                      value:
                                        type: string
                                    required:
                                    - name
                                    - value
                                    type: object
                                  type: array
                                  x-kubernetes-list-type: atomic
                                path:
                                  type: string
                                port:
                                  anyOf:
                                  - type: integer
                                  - type: string
                                  x-kubernetes-int-or-string: true
                                protocol:
                                  type: string
                                scheme:
                                  type: string
                              required:
                              - port
                              type: object
                            initialDelaySeconds:
                              format: int32
                              type: integer
                            periodSeconds:
                              format: int32
                              type: integer
                            successThreshold:
                              format: int32
                              type: integer
                            tcpSocket:
                              properties:
                                host:
                                  type: string
                                port:
                                  anyOf:
                                  - type: integer
                                  - type: string
                                  x-kubernetes-int-or-string: true
                              required:
                              - port
                              type: object
                            terminationGracePeriodSeconds:
                              format: int64
                              type: integer
                            timeoutSeconds:
                              format: int32
                              type: integer
                          type: object
                        resizePolicy:
                          items:
                            properties:
                              resourceName:
                                type: string
                              restartPolicy:
                                type: string
                            required:
                            - resourceName
                            - restartPolicy
                            type: object
                          type: array
                          x-kubernetes-list-type: atomic
                        resources:
                          properties:
                            claims:
                              items:
                                properties:
                                  name:
                                    type: string
                                  request:
                                    type: string
                                required:
                                - name
                                type: object
                              type: array
                              x-kubernetes-list-map-keys:
                              - name
                              x-kubernetes-list-type: map
                            limits:
                              additionalProperties:
                                anyOf:
                                - type: integer
                                - type: string
                                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                x-kubernetes-int-or-string: true
                              type: object
                            requests:
                              additionalProperties:
                                anyOf:
                                - type: integer
                                - type: string
                                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                x-kubernetes-int-or-string: true
                              type: object
                          type: object
                        restartPolicy:
                          type: string
                        restartPolicyRules:
                          items:
                            properties:
                              action:
                                type: string
                              exitCodes:
                                properties:
                                  operator:
                                    type: string
                                  values:
                                    items:
                                      format: int32
                                      type: integer
                                    type: array
                                    x-kubernetes-list-type: set
                                required:
                                - operator
                                type: object
                            required:
                            - action
                            type: object
                          type: array
                          x-kubernetes-list-type: atomic
                        securityContext:
                          properties:
                            allowPrivilegeEscalation:
                              type: boolean
                            appArmorProfile:
                              properties:
                                localhostProfile:
                                  type: string
                                type:
                                  type: string
                              required:
                              - type
                              type: object
                            capabilities:
                              properties:
                                add:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                drop:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                              type: object
                            privileged:
                              type: boolean
                            procMount:
                              type: string
                            readOnlyRootFilesystem:
                              type: boolean
                            runAsGroup:
                              format: int64
                              type: integer
                            runAsNonRoot:
                              type: boolean
                            runAsUser:
                              format: int64
                              type: integer
                            seLinuxOptions:
                              properties:
                                level:
                                  type: string
                                role:
                                  type: string
                                type:
                                  type: string
                                user:
                                  type: string
                              type: object
                            seccompProfile:
                              properties:
                                localhostProfile:
                                  type: string
                                type:
                                  type: string
                              required:
                              - type
                              type: object
                            windowsOptions:
                              properties:
                                gmsaCredentialSpec:
                                  type: string
                                gmsaCredentialSpecName:
                                  type: string
                                hostProcess:
                                  type: boolean
                                runAsUserName:
                                  type: string
                              type: object
                          type: object
                        startupProbe:
                          properties:
                            exec:
                              properties:
                                command:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                              type: object
                            failureThreshold:
                              format: int32
                              type: integer
                            grpc:
                              properties:
                                mode:
                                  type: string
                                port:
                                  format: int32
                                  type: integer
                                service:
                                  default: ""
                                  type: string
                              required:
                              - port
                              type: object
                            httpGet:
                              properties:
                                host:
                                  type: string
                                httpHeaders:
                                  items:
                                    properties:
                                      name:
                                        type: string
                                      value:
                                        type: string
                                    required:
                                    - name
                                    - value
                                    type: object
                                  type: array
                                  x-kubernetes-list-type: atomic
                                path:
                                  type: string
                                port:
                                  anyOf:
                                  - type: integer
                                  - type: string
                                  x-kubernetes-int-or-string: true
                                protocol:
                                  type: string
                                scheme:
                                  type: string
                              required:
                              - port
                              type: object
                            initialDelaySeconds:
                              format: int32
                              type: integer
                            periodSeconds:
                              format: int32
                              type: integer
                            successThreshold:
                              format: int32
                              type: integer
                            tcpSocket:
                              properties:
                                host:
                                  type: string
                                port:
                                  anyOf:
                                  - type: integer
                                  - type: string
                                  x-kubernetes-int-or-string: true
                              required:
                              - port
                              type: object
                            terminationGracePeriodSeconds:
                              format: int64
                              type: integer
                            timeoutSeconds:
                              format: int32
                              type: integer
                          type: object
                        stdin:
                          type: boolean
                        stdinOnce:
                          type: boolean
                        terminationMessagePath:
                          type: string
                        terminationMessagePolicy:
                          type: string
                        tty:
                          type: boolean
                        volumeDevices:
                          items:
                            properties:
                              devicePath:
                                type: string
                              name:
                                type: string
                            required:
                            - devicePath
                            - name
                            type: object
                          type: array
                          x-kubernetes-list-map-keys:
                          - devicePath
                          x-kubernetes-list-type: map
                        volumeMounts:
                          items:
                            properties:
                              bindMountOptions:
                                items:
                                  type: string
                                type: array
                                x-kubernetes-list-type: set
                              mountPath:
                                type: string
                              mountPropagation:
                                type: string
                              name:
                                type: string
                              readOnly:
                                type: boolean
                              recursiveReadOnly:
                                type: string
                              subPath:
                                type: string
                              subPathExpr:
                                type: string
                            required:
                            - mountPath
                            - name
                            type: object
                          type: array
                          x-kubernetes-list-map-keys:
                          - mountPath
                          x-kubernetes-list-type: map
                        workingDir:
                          type: string
                      required:
                      - name
                      type: object
                    maxItems: 64
                    type: array
                    x-kubernetes-validations:
                    - message: give each init container an image
                      rule: self.all(c, has(c.image) && size(c.image) > 0)
                  labels:
                    additionalProperties:
                      type: string
                    maxProperties: 1024
                    type: object
                  liveSecrets:
                    type: boolean
                  nodeSelector:
                    additionalProperties:
                      type: string
                    maxProperties: 1024
                    type: object
                  priorityClassName:
                    maxLength: 253
                    pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$
                    type: string
                  probes:
                    properties:
                      liveness:
                        properties:
                          failureThreshold:
                            format: int32
                            minimum: 0
                            type: integer
                          periodSeconds:
                            format: int32
                            minimum: 0
                            type: integer
                          timeoutSeconds:
                            format: int32
                            minimum: 0
                            type: integer
                        type: object
                      readiness:
                        properties:
                          failureThreshold:
                            format: int32
                            minimum: 0
                            type: integer
                          periodSeconds:
                            format: int32
                            minimum: 0
                            type: integer
                          timeoutSeconds:
                            format: int32
                            minimum: 0
                            type: integer
                        type: object
                      startup:
                        properties:
                          failureThreshold:
                            format: int32
                            minimum: 0
                            type: integer
                          periodSeconds:
                            format: int32
                            minimum: 0
                            type: integer
                          timeoutSeconds:
                            format: int32
                            minimum: 0
                            type: integer
                        type: object
                    type: object
                  resources:
                    properties:
                      claims:
                        items:
                          properties:
                            name:
                              type: string
                            request:
                              type: string
                          required:
                          - name
                          type: object
                        type: array
                        x-kubernetes-list-map-keys:
                        - name
                        x-kubernetes-list-type: map
                      limits:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-int-or-string: true
                        type: object
                      requests:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-int-or-string: true
                        type: object
                    type: object
                  securityContext:
                    properties:
                      appArmorProfile:
                        properties:
                          localhostProfile:
                            type: string
                          type:
                            type: string
                        required:
                        - type
                        type: object
                      fsGroup:
                        format: int64
                        type: integer
                      fsGroupChangePolicy:
                        type: string
                      runAsGroup:
                        format: int64
                        type: integer
                      runAsNonRoot:
                        type: boolean
                      runAsUser:
                        format: int64
                        type: integer
                      seLinuxChangePolicy:
                        type: string
                      seLinuxOptions:
                        properties:
                          level:
                            type: string
                          role:
                            type: string
                          type:
                            type: string
                          user:
                            type: string
                        type: object
                      seccompProfile:
                        properties:
                          localhostProfile:
                            type: string
                          type:
                            type: string
                        required:
                        - type
                        type: object
                      supplementalGroups:
                        items:
                          format: int64
                          type: integer
                        type: array
                        x-kubernetes-list-type: atomic
                      supplementalGroupsPolicy:
                        type: string
                      sysctls:
                        items:
                          properties:
                            name:
                              type: string
                            value:
                              type: string
                          required:
                          - name
                          - value
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      windowsOptions:
                        properties:
                          gmsaCredentialSpec:
                            type: string
                          gmsaCredentialSpecName:
                            type: string
                          hostProcess:
                            type: boolean
                          runAsUserName:
                            type: string
                        type: object
                    type: object
                  serviceAccountName:
                    maxLength: 253
                    pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$
                    type: string
                  spread:
                    enum:
                    - ""
                    - Preferred
                    - Required
                    type: string
                  terminationGracePeriodSeconds:
                    format: int64
                    minimum: 0
                    type: integer
                  tolerations:
                    items:
                      properties:
                        effect:
                          type: string
                        key:
                          type: string
                        operator:
                          type: string
                        tolerationSeconds:
                          format: int64
                          type: integer
                        value:
                          type: string
                      type: object
                    maxItems: 256
                    type: array
                  topologySpreadConstraints:
                    items:
                      properties:
                        labelSelector:
                          properties:
                            matchExpressions:
                              items:
                                properties:
                                  key:
                                    type: string
                                  operator:
                                    type: string
                                  values:
                                    items:
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: atomic
                                required:
                                - key
                                - operator
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            matchLabels:
                              additionalProperties:
                                type: string
                              type: object
                          type: object
                          x-kubernetes-map-type: atomic
                        matchLabelKeys:
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        maxSkew:
                          format: int32
                          type: integer
                        minDomains:
                          format: int32
                          type: integer
                        nodeAffinityPolicy:
                          type: string
                        nodeTaintsPolicy:
                          type: string
                        topologyKey:
                          type: string
                        whenUnsatisfiable:
                          type: string
                      required:
                      - maxSkew
                      - topologyKey
                      - whenUnsatisfiable
                      type: object
                    maxItems: 64
                    type: array
                  volumeMounts:
                    items:
                      properties:
                        bindMountOptions:
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: set
                        mountPath:
                          type: string
                        mountPropagation:
                          type: string
                        name:
                          type: string
                        readOnly:
                          type: boolean
                        recursiveReadOnly:
                          type: string
                        subPath:
                          type: string
                        subPathExpr:
                          type: string
                      required:
                      - mountPath
                      - name
                      type: object
                    maxItems: 256
                    type: array
                  volumes:
                    items:
                      properties:
                        awsElasticBlockStore:
                          properties:
                            fsType:
                              type: string
                            partition:
                              format: int32
                              type: integer
                            readOnly:
                              type: boolean
                            volumeID:
                              type: string
                          required:
                          - volumeID
                          type: object
                        azureDisk:
                          properties:
                            cachingMode:
                              type: string
                            diskName:
                              type: string
                            diskURI:
                              type: string
                            fsType:
                              default: ext4
                              type: string
                            kind:
                              type: string
                            readOnly:
                              default: false
                              type: boolean
                          required:
                          - diskName
                          - diskURI
                          type: object
                        azureFile:
                          properties:
                            readOnly:
                              type: boolean
                            secretName:
                              type: string
                            shareName:
                              type: string
                          required:
                          - secretName
                          - shareName
                          type: object
                        cephfs:
                          properties:
                            monitors:
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                            path:
                              type: string
                            readOnly:
                              type: boolean
                            secretFile:
                              type: string
                            secretRef:
                              properties:
                                name:
                                  default: ""
                                  type: string
                              type: object
                              x-kubernetes-map-type: atomic
                            user:
                              type: string
                          required:
                          - monitors
                          type: object
                        cinder:
                          properties:
                            fsType:
                              type: string
                            readOnly:
                              type: boolean
                            secretRef:
                              properties:
                                name:
                                  default: ""
                                  type: string
                              type: object
                              x-kubernetes-map-type: atomic
                            volumeID:
                              type: string
                          required:
                          - volumeID
                          type: object
                        configMap:
                          properties:
                            defaultMode:
                              format: int32
                              type: integer
                            defaultUser:
                              format: int64
                              type: integer
                            items:
                              items:
                                properties:
                                  key:
                                    type: string
                                  mode:
                                    format: int32
                                    type: integer
                                  path:
                                    type: string
                                  user:
                                    format: int64
                                    type: integer
                                required:
                                - key
                                - path
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            name:
                              default: ""
                              type: string
                            optional:
                              type: boolean
                          type: object
                          x-kubernetes-map-type: atomic
                        csi:
                          properties:
                            driver:
                              type: string
                            fsType:
                              type: string
                            nodePublishSecretRef:
                              properties:
                                name:
                                  default: ""
                                  type: string
                              type: object
                              x-kubernetes-map-type: atomic
                            readOnly:
                              type: boolean
                            volumeAttributes:
                              additionalProperties:
                                type: string
                              type: object
                          required:
                          - driver
                          type: object
                        downwardAPI:
                          properties:
                            defaultMode:
                              format: int32
                              type: integer
                            defaultUser:
                              format: int64
                              type: integer
                            items:
                              items:
                                properties:
                                  fieldRef:
                                    properties:
                                      apiVersion:
                                        type: string
                                      fieldPath:
                                        type: string
                                    required:
                                    - fieldPath
                                    type: object
                                    x-kubernetes-map-type: atomic
                                  mode:
                                    format: int32
                                    type: integer
                                  path:
                                    type: string
                                  resourceFieldRef:
                                    properties:
                                      containerName:
                                        type: string
                                      divisor:
                                        anyOf:
                                        - type: integer
                                        - type: string
                                        pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                        x-kubernetes-int-or-string: true
                                      resource:
                                        type: string
                                    required:
                                    - resource
                                    type: object
                                    x-kubernetes-map-type: atomic
                                  user:
                                    format: int64
                                    type: integer
                                required:
                                - path
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                          type: object
                        emptyDir:
                          properties:
                            medium:
                              type: string
                            mode:
                              format: int32
                              type: integer
                            sizeLimit:
                              anyOf:
                              - type: integer
                              - type: string
                              pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                              x-kubernetes-int-or-string: true
                          type: object
                        ephemeral:
                          properties:
                            volumeClaimTemplate:
                              properties:
                                metadata:
                                  properties:
                                    annotations:
                                      additionalProperties:
                                        type: string
                                      type: object
                                    finalizers:
                                      items:
                                        type: string
                                      type: array
                                    labels:
                                      additionalProperties:
                                        type: string
                                      type: object
                                    name:
                                      type: string
                                    namespace:
                                      type: string
                                  type: object
                                spec:
                                  properties:
                                    accessModes:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    dataSource:
                                      properties:
                                        apiGroup:
                                          type: string
                                        kind:
                                          type: string
                                        name:
                                          type: string
                                      required:
                                      - kind
                                      - name
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    dataSourceRef:
                                      properties:
                                        apiGroup:
                                          type: string
                                        kind:
                                          type: string
                                        name:
                                          type: string
                                        namespace:
                                          type: string
                                      required:
                                      - kind
                                      - name
                                      type: object
                                    resources:
                                      properties:
                                        limits:
                                          additionalProperties:
                                            anyOf:
                                            - type: integer
                                            - type: string
                                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                            x-kubernetes-int-or-string: true
                                          type: object
                                        requests:
                                          additionalProperties:
                                            anyOf:
                                            - type: integer
                                            - type: string
                                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                            x-kubernetes-int-or-string: true
                                          type: object
                                      type: object
                                    selector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    storageClassName:
                                      type: string
                                    volumeAttributesClassName:
                                      type: string
                                    volumeMode:
                                      type: string
                                    volumeName:
                                      type: string
                                  type: object
                              required:
                              - spec
                              type: object
                          type: object
                        fc:
                          properties:
                            fsType:
                              type: string
                            lun:
                              format: int32
                              type: integer
                            readOnly:
                              type: boolean
                            targetWWNs:
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                            wwids:
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          type: object
                        flexVolume:
                          properties:
                            driver:
                              type: string
                            fsType:
                              type: string
                            options:
                              additionalProperties:
                                type: string
                              type: object
                            readOnly:
                              type: boolean
                            secretRef:
                              properties:
                                name:
                                  default: ""
                                  type: string
                              type: object
                              x-kubernetes-map-type: atomic
                          required:
                          - driver
                          type: object
                        flocker:
                          properties:
                            datasetName:
                              type: string
                            datasetUUID:
                              type: string
                          type: object
                        gcePersistentDisk:
                          properties:
                            fsType:
                              type: string
                            partition:
                              format: int32
                              type: integer
                            pdName:
                              type: string
                            readOnly:
                              type: boolean
                          required:
                          - pdName
                          type: object
                        gitRepo:
                          properties:
                            directory:
                              type: string
                            repository:
                              type: string
                            revision:
                              type: string
                          required:
                          - repository
                          type: object
                        glusterfs:
                          properties:
                            endpoints:
                              type: string
                            path:
                              type: string
                            readOnly:
                              type: boolean
                          required:
                          - endpoints
                          - path
                          type: object
                        hostPath:
                          properties:
                            path:
                              type: string
                            type:
                              type: string
                          required:
                          - path
                          type: object
                        image:
                          properties:
                            pullPolicy:
                              type: string
                            reference:
                              type: string
                          type: object
                        iscsi:
                          properties:
                            chapAuthDiscovery:
                              type: boolean
                            chapAuthSession:
                              type: boolean
                            fsType:
                              type: string
                            initiatorName:
                              type: string
                            iqn:
                              type: string
                            iscsiInterface:
                              default: default
                              type: string
                            lun:
                              format: int32
                              type: integer
                            portals:
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                            readOnly:
                              type: boolean
                            secretRef:
                              properties:
                                name:
                                  default: ""
                                  type: string
                              type: object
                              x-kubernetes-map-type: atomic
                            targetPortal:
                              type: string
                          required:
                          - iqn
                          - lun
                          - targetPortal
                          type: object
                        name:
                          type: string
                        nfs:
                          properties:
                            path:
                              type: string
                            readOnly:
                              type: boolean
                            server:
                              type: string
                          required:
                          - path
                          - server
                          type: object
                        persistentVolumeClaim:
                          properties:
                            claimName:
                              type: string
                            readOnly:
                              type: boolean
                          required:
                          - claimName
                          type: object
                        photonPersistentDisk:
                          properties:
                            fsType:
                              type: string
                            pdID:
                              type: string
                          required:
                          - pdID
                          type: object
                        portworxVolume:
                          properties:
                            fsType:
                              type: string
                            readOnly:
                              type: boolean
                            volumeID:
                              type: string
                          required:
                          - volumeID
                          type: object
                        projected:
                          properties:
                            defaultMode:
                              format: int32
                              type: integer
                            defaultUser:
                              format: int64
                              type: integer
                            sources:
                              items:
                                properties:
                                  clusterTrustBundle:
                                    properties:
                                      labelSelector:
                                        properties:
                                          matchExpressions:
                                            items:
                                              properties:
                                                key:
                                                  type: string
                                                operator:
                                                  type: string
                                                values:
                                                  items:
                                                    type: string
                                                  type: array
                                                  x-kubernetes-list-type: atomic
                                              required:
                                              - key
                                              - operator
                                              type: object
                                            type: array
                                            x-kubernetes-list-type: atomic
                                          matchLabels:
                                            additionalProperties:
                                              type: string
                                            type: object
                                        type: object
                                        x-kubernetes-map-type: atomic
                                      name:
                                        type: string
                                      optional:
                                        type: boolean
                                      path:
                                        type: string
                                      signerName:
                                        type: string
                                      user:
                                        format: int64
                                        type: integer
                                    required:
                                    - path
                                    type: object
                                  configMap:
                                    properties:
                                      items:
                                        items:
                                          properties:
                                            key:
                                              type: string
                                            mode:
                                              format: int32
                                              type: integer
                                            path:
                                              type: string
                                            user:
                                              format: int64
                                              type: integer
                                          required:
                                          - key
                                          - path
                                          type: object
                                        type: array
                                        x-kubernetes-list-type: atomic
                                      name:
                                        default: ""
                                        type: string
                                      optional:
                                        type: boolean
                                    type: object
                                    x-kubernetes-map-type: atomic
                                  downwardAPI:
                                    properties:
                                      items:
                                        items:
                                          properties:
                                            fieldRef:
                                              properties:
                                                apiVersion:
                                                  type: string
                                                fieldPath:
                                                  type: string
                                              required:
                                              - fieldPath
                                              type: object
                                              x-kubernetes-map-type: atomic
                                            mode:
                                              format: int32
                                              type: integer
                                            path:
                                              type: string
                                            resourceFieldRef:
                                              properties:
                                                containerName:
                                                  type: string
                                                divisor:
                                                  anyOf:
                                                  - type: integer
                                                  - type: string
                                                  pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                                  x-kubernetes-int-or-string: true
                                                resource:
                                                  type: string
                                              required:
                                              - resource
                                              type: object
                                              x-kubernetes-map-type: atomic
                                            user:
                                              format: int64
                                              type: integer
                                          required:
                                          - path
                                          type: object
                                        type: array
                                        x-kubernetes-list-type: atomic
                                    type: object
                                  podCertificate:
                                    properties:
                                      certificateChainPath:
                                        type: string
                                      credentialBundlePath:
                                        type: string
                                      keyPath:
                                        type: string
                                      keyType:
                                        type: string
                                      maxExpirationSeconds:
                                        format: int32
                                        type: integer
                                      signerName:
                                        type: string
                                      user:
                                        format: int64
                                        type: integer
                                      userAnnotations:
                                        additionalProperties:
                                          type: string
                                        type: object
                                    required:
                                    - keyType
                                    - signerName
                                    type: object
                                  secret:
                                    properties:
                                      items:
                                        items:
                                          properties:
                                            key:
                                              type: string
                                            mode:
                                              format: int32
                                              type: integer
                                            path:
                                              type: string
                                            user:
                                              format: int64
                                              type: integer
                                          required:
                                          - key
                                          - path
                                          type: object
                                        type: array
                                        x-kubernetes-list-type: atomic
                                      name:
                                        default: ""
                                        type: string
                                      optional:
                                        type: boolean
                                    type: object
                                    x-kubernetes-map-type: atomic
                                  serviceAccountToken:
                                    properties:
                                      audience:
                                        type: string
                                      expirationSeconds:
                                        format: int64
                                        type: integer
                                      path:
                                        type: string
                                      user:
                                        format: int64
                                        type: integer
                                    required:
                                    - path
                                    type: object
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                          type: object
                        quobyte:
                          properties:
                            group:
                              type: string
                            readOnly:
                              type: boolean
                            registry:
                              type: string
                            tenant:
                              type: string
                            user:
                              type: string
                            volume:
                              type: string
                          required:
                          - registry
                          - volume
                          type: object
                        rbd:
                          properties:
                            fsType:
                              type: string
                            image:
                              type: string
                            keyring:
                              default: /etc/ceph/keyring
                              type: string
                            monitors:
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                            pool:
                              default: rbd
                              type: string
                            readOnly:
                              type: boolean
                            secretRef:
                              properties:
                                name:
                                  default: ""
                                  type: string
                              type: object
                              x-kubernetes-map-type: atomic
                            user:
                              default: admin
                              type: string
                          required:
                          - image
                          - monitors
                          type: object
                        scaleIO:
                          properties:
                            fsType:
                              default: xfs
                              type: string
                            gateway:
                              type: string
                            protectionDomain:
                              type: string
                            readOnly:
                              type: boolean
                            secretRef:
                              properties:
                                name:
                                  default: ""
                                  type: string
                              type: object
                              x-kubernetes-map-type: atomic
                            sslEnabled:
                              type: boolean
                            storageMode:
                              default: ThinProvisioned
                              type: string
                            storagePool:
                              type: string
                            system:
                              type: string
                            volumeName:
                              type: string
                          required:
                          - gateway
                          - secretRef
                          - system
                          type: object
                        secret:
                          properties:
                            defaultMode:
                              format: int32
                              type: integer
                            defaultUser:
                              format: int64
                              type: integer
                            items:
                              items:
                                properties:
                                  key:
                                    type: string
                                  mode:
                                    format: int32
                                    type: integer
                                  path:
                                    type: string
                                  user:
                                    format: int64
                                    type: integer
                                required:
                                - key
                                - path
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            optional:
                              type: boolean
                            secretName:
                              type: string
                          type: object
                        storageos:
                          properties:
                            fsType:
                              type: string
                            readOnly:
                              type: boolean
                            secretRef:
                              properties:
                                name:
                                  default: ""
                                  type: string
                              type: object
                              x-kubernetes-map-type: atomic
                            volumeName:
                              type: string
                            volumeNamespace:
                              type: string
                          type: object
                        vsphereVolume:
                          properties:
                            fsType:
                              type: string
                            storagePolicyID:
                              type: string
                            storagePolicyName:
                              type: string
                            volumePath:
                              type: string
                          required:
                          - volumePath
                          type: object
                      required:
                      - name
                      type: object
                    maxItems: 256
                    type: array
                type: object
              postgres:
                properties:
                  allowPlaintext:
                    type: boolean
                  asynchronous:
                    type: boolean
                  backupCompression:
                    enum:
                    - ""
                    - none
                    - gzip
                    - bzip2
                    - lz4
                    - zstd
                    type: string
                  backupOptions:
                    items:
                      maxLength: 4096
                      type: string
                    maxItems: 64
                    type: array
                  backupParallelism:
                    format: int32
                    maximum: 999
                    minimum: 0
                    type: integer
                  backupTool:
                    enum:
                    - ""
                    - pgbackrest
                    - barman-cloud
                    type: string
                  connections:
                    items:
                      properties:
                        database:
                          maxLength: 63
                          type: string
                        direct:
                          type: boolean
                        name:
                          maxLength: 20
                          pattern: ^[a-z0-9]+$
                          type: string
                        replicas:
                          type: boolean
                        role:
                          maxLength: 63
                          type: string
                      required:
                      - name
                      type: object
                    maxItems: 64
                    type: array
                  dataDirectory:
                    maxLength: 255
                    type: string
                  database:
                    maxLength: 63
                    type: string
                    x-kubernetes-validations:
                    - message: 'this name is reserved: choose another'
                      rule: '!(self in [''postgres'', ''template0'', ''template1''])'
                  databases:
                    items:
                      properties:
                        drop:
                          type: boolean
                        dropExtensions:
                          items:
                            maxLength: 63
                            type: string
                          maxItems: 256
                          type: array
                        extensions:
                          items:
                            maxLength: 63
                            type: string
                          maxItems: 256
                          type: array
                        name:
                          maxLength: 63
                          minLength: 1
                          type: string
                        owner:
                          maxLength: 63
                          type: string
                        schemas:
                          items:
                            properties:
                              drop:
                                type: boolean
                              name:
                                maxLength: 63
                                minLength: 1
                                type: string
                              owner:
                                maxLength: 63
                                type: string
                            required:
                            - name
                            type: object
                          maxItems: 256
                          type: array
                      required:
                      - name
                      type: object
                    maxItems: 256
                    type: array
                  hba:
                    items:
                      maxLength: 4096
                      type: string
                    maxItems: 1024
                    type: array
                  initdb:
                    properties:
                      encoding:
                        maxLength: 63
                        type: string
                      icuLocale:
                        maxLength: 255
                        type: string
                      locale:
                        maxLength: 63
                        type: string
                      sql:
                        items:
                          maxLength: 131072
                          type: string
                        maxItems: 64
                        type: array
                    type: object
                  logFormat:
                    enum:
                    - ""
                    - Text
                    - JSON
                    type: string
                  maxFailoverLag:
                    anyOf:
                    - type: integer
                    - type: string
                    pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                    x-kubernetes-int-or-string: true
                  metrics:
                    properties:
                      image:
                        maxLength: 1024
                        type: string
                      maxBackupAgeHours:
                        format: int32
                        minimum: 0
                        type: integer
                      noAlerts:
                        type: boolean
                      resources:
                        properties:
                          claims:
                            items:
                              properties:
                                name:
                                  type: string
                                request:
                                  type: string
                              required:
                              - name
                              type: object
                            type: array
                            x-kubernetes-list-map-keys:
                            - name
                            x-kubernetes-list-type: map
                          limits:
                            additionalProperties:
                              anyOf:
                              - type: integer
                              - type: string
                              pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                              x-kubernetes-int-or-string: true
                            type: object
                          requests:
                            additionalProperties:
                              anyOf:
                              - type: integer
                              - type: string
                              pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                              x-kubernetes-int-or-string: true
                            type: object
                        type: object
                    type: object
                  owner:
                    maxLength: 63
                    type: string
                    x-kubernetes-validations:
                    - message: 'this name is reserved: choose another'
                      rule: '!(self in [''postgres'', ''replicator'', ''public'',
                        ''none'']) && !self.startsWith(''pg_'')'
                  pooler:
                    properties:
                      config:
                        additionalProperties:
                          type: string
                        maxProperties: 64
                        type: object
                      image:
                        maxLength: 1024
                        type: string
                      instances:
                        format: int32
                        maximum: 100
                        minimum: 0
                        type: integer
                      maxClients:
                        format: int32
                        minimum: 0
                        type: integer
                      metrics:
                        properties:
                          resources:
                            properties:
                              claims:
                                items:
                                  properties:
                                    name:
                                      type: string
                                    request:
                                      type: string
                                  required:
                                  - name
                                  type: object
                                type: array
                                x-kubernetes-list-map-keys:
                                - name
                                x-kubernetes-list-type: map
                              limits:
                                additionalProperties:
                                  anyOf:
                                  - type: integer
                                  - type: string
                                  pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                  x-kubernetes-int-or-string: true
                                type: object
                              requests:
                                additionalProperties:
                                  anyOf:
                                  - type: integer
                                  - type: string
                                  pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                  x-kubernetes-int-or-string: true
                                type: object
                            type: object
                        type: object
                      mode:
                        enum:
                        - ""
                        - Transaction
                        - Session
                        type: string
                      placement:
                        properties:
                          affinity:
                            properties:
                              nodeAffinity:
                                properties:
                                  preferredDuringSchedulingIgnoredDuringExecution:
                                    items:
                                      properties:
                                        preference:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      type: string
                                                    type: array
                                                    x-kubernetes-list-type: atomic
                                                required:
                                                - key
                                                - operator
                                                type: object
                                              type: array
                                              x-kubernetes-list-type: atomic
                                            matchFields:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      type: string
                                                    type: array
                                                    x-kubernetes-list-type: atomic
                                                required:
                                                - key
                                                - operator
                                                type: object
                                              type: array
                                              x-kubernetes-list-type: atomic
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        weight:
                                          format: int32
                                          type: integer
                                      required:
                                      - preference
                                      - weight
                                      type: object
                                    type: array
                                    x-kubernetes-list-type: atomic
                                  requiredDuringSchedulingIgnoredDuringExecution:
                                    properties:
                                      nodeSelectorTerms:
                                        items:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      type: string
                                                    type: array
                                                    x-kubernetes-list-type: atomic
                                                required:
                                                - key
                                                - operator
                                                type: object
                                              type: array
                                              x-kubernetes-list-type: atomic
                                            matchFields:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      type: string
                                                    type: array
                                                    x-kubernetes-list-type: atomic
                                                required:
                                                - key
                                                - operator
                                                type: object
                                              type: array
                                              x-kubernetes-list-type: atomic
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        type: array
                                        x-kubernetes-list-type: atomic
                                    required:
                                    - nodeSelectorTerms
                                    type: object
                                    x-kubernetes-map-type: atomic
                                type: object
                              podAffinity:
                                properties:
                                  preferredDuringSchedulingIgnoredDuringExecution:
                                    items:
                                      properties:
                                        podAffinityTerm:
                                          properties:
                                            labelSelector:
                                              properties:
                                                matchExpressions:
                                                  items:
                                                    properties:
                                                      key:
                                                        type: string
                                                      operator:
                                                        type: string
                                                      values:
                                                        items:
                                                          type: string
                                                        type: array
                                                        x-kubernetes-list-type: atomic
                                                    required:
                                                    - key
                                                    - operator
                                                    type: object
                                                  type: array
                                                  x-kubernetes-list-type: atomic
                                                matchLabels:
                                                  additionalProperties:
                                                    type: string
                                                  type: object
                                              type: object
                                              x-kubernetes-map-type: atomic
                                            matchLabelKeys:
                                              items:
                                                type: string
                                              type: array
                                              x-kubernetes-list-type: atomic
                                            mismatchLabelKeys:
                                              items:
                                                type: string
                                              type: array
                                              x-kubernetes-list-type: atomic
                                            namespaceSelector:
                                              properties:
                                                matchExpressions:
                                                  items:
                                                    properties:
                                                      key:
                                                        type: string
                                                      operator:
                                                        type: string
                                                      values:
                                                        items:
                                                          type: string
                                                        type: array
                                                        x-kubernetes-list-type: atomic
                                                    required:
                                                    - key
                                                    - operator
                                                    type: object
                                                  type: array
                                                  x-kubernetes-list-type: atomic
                                                matchLabels:
                                                  additionalProperties:
                                                    type: string
                                                  type: object
                                              type: object
                                              x-kubernetes-map-type: atomic
                                            namespaces:
                                              items:
                                                type: string
                                              type: array
                                              x-kubernetes-list-type: atomic
                                            topologyKey:
                                              type: string
                                          required:
                                          - topologyKey
                                          type: object
                                        weight:
                                          format: int32
                                          type: integer
                                      required:
                                      - podAffinityTerm
                                      - weight
                                      type: object
                                    type: array
                                    x-kubernetes-list-type: atomic
                                  requiredDuringSchedulingIgnoredDuringExecution:
                                    items:
                                      properties:
                                        labelSelector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      type: string
                                                    type: array
                                                    x-kubernetes-list-type: atomic
                                                required:
                                                - key
                                                - operator
                                                type: object
                                              type: array
                                              x-kubernetes-list-type: atomic
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              type: object
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        matchLabelKeys:
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        mismatchLabelKeys:
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        namespaceSelector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      type: string
                                                    type: array
                                                    x-kubernetes-list-type: atomic
                                                required:
                                                - key
                                                - operator
                                                type: object
                                              type: array
                                              x-kubernetes-list-type: atomic
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              type: object
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        namespaces:
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        topologyKey:
                                          type: string
                                      required:
                                      - topologyKey
                                      type: object
                                    type: array
                                    x-kubernetes-list-type: atomic
                                type: object
                              podAntiAffinity:
                                properties:
                                  preferredDuringSchedulingIgnoredDuringExecution:
                                    items:
                                      properties:
                                        podAffinityTerm:
                                          properties:
                                            labelSelector:
                                              properties:
                                                matchExpressions:
                                                  items:
                                                    properties:
                                                      key:
                                                        type: string
                                                      operator:
                                                        type: string
                                                      values:
                                                        items:
                                                          type: string
                                                        type: array
                                                        x-kubernetes-list-type: atomic
                                                    required:
                                                    - key
                                                    - operator
                                                    type: object
                                                  type: array
                                                  x-kubernetes-list-type: atomic
                                                matchLabels:
                                                  additionalProperties:
                                                    type: string
                                                  type: object
                                              type: object
                                              x-kubernetes-map-type: atomic
                                            matchLabelKeys:
                                              items:
                                                type: string
                                              type: array
                                              x-kubernetes-list-type: atomic
                                            mismatchLabelKeys:
                                              items:
                                                type: string
                                              type: array
                                              x-kubernetes-list-type: atomic
                                            namespaceSelector:
                                              properties:
                                                matchExpressions:
                                                  items:
                                                    properties:
                                                      key:
                                                        type: string
                                                      operator:
                                                        type: string
                                                      values:
                                                        items:
                                                          type: string
                                                        type: array
                                                        x-kubernetes-list-type: atomic
                                                    required:
                                                    - key
                                                    - operator
                                                    type: object
                                                  type: array
                                                  x-kubernetes-list-type: atomic
                                                matchLabels:
                                                  additionalProperties:
                                                    type: string
                                                  type: object
                                              type: object
                                              x-kubernetes-map-type: atomic
                                            namespaces:
                                              items:
                                                type: string
                                              type: array
                                              x-kubernetes-list-type: atomic
                                            topologyKey:
                                              type: string
                                          required:
                                          - topologyKey
                                          type: object
                                        weight:
                                          format: int32
                                          type: integer
                                      required:
                                      - podAffinityTerm
                                      - weight
                                      type: object
                                    type: array
                                    x-kubernetes-list-type: atomic
                                  requiredDuringSchedulingIgnoredDuringExecution:
                                    items:
                                      properties:
                                        labelSelector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      type: string
                                                    type: array
                                                    x-kubernetes-list-type: atomic
                                                required:
                                                - key
                                                - operator
                                                type: object
                                              type: array
                                              x-kubernetes-list-type: atomic
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              type: object
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        matchLabelKeys:
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        mismatchLabelKeys:
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        namespaceSelector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      type: string
                                                    type: array
                                                    x-kubernetes-list-type: atomic
                                                required:
                                                - key
                                                - operator
                                                type: object
                                              type: array
                                              x-kubernetes-list-type: atomic
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              type: object
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        namespaces:
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        topologyKey:
                                          type: string
                                      required:
                                      - topologyKey
                                      type: object
                                    type: array
                                    x-kubernetes-list-type: atomic
                                type: object
                            type: object
                          nodeSelector:
                            additionalProperties:
                              type: string
                            maxProperties: 1024
                            type: object
                          priorityClassName:
                            maxLength: 253
                            type: string
                          tolerations:
                            items:
                              properties:
                                effect:
                                  type: string
                                key:
                                  type: string
                                operator:
                                  type: string
                                tolerationSeconds:
                                  format: int64
                                  type: integer
                                value:
                                  type: string
                              type: object
                            maxItems: 256
                            type: array
                          topologySpreadConstraints:
                            items:
                              properties:
                                labelSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      type: object
                                  type: object
                                  x-kubernetes-map-type: atomic
                                matchLabelKeys:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                maxSkew:
                                  format: int32
                                  type: integer
                                minDomains:
                                  format: int32
                                  type: integer
                                nodeAffinityPolicy:
                                  type: string
                                nodeTaintsPolicy:
                                  type: string
                                topologyKey:
                                  type: string
                                whenUnsatisfiable:
                                  type: string
                              required:
                              - maxSkew
                              - topologyKey
                              - whenUnsatisfiable
                              type: object
                            maxItems: 64
                            type: array
                        type: object
                      replicas:
                        type: boolean
                      resources:
                        properties:
                          claims:
                            items:
                              properties:
                                name:
                                  type: string
                                request:
                                  type: string
                              required:
                              - name
                              type: object
                            type: array
                            x-kubernetes-list-map-keys:
                            - name
                            x-kubernetes-list-type: map
                          limits:
                            additionalProperties:
                              anyOf:
                              - type: integer
                              - type: string
                              pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                              x-kubernetes-int-or-string: true
                            type: object
                          requests:
                            additionalProperties:
                              anyOf:
                              - type: integer
                              - type: string
                              pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                              x-kubernetes-int-or-string: true
                            type: object
                        type: object
                      size:
                        format: int32
                        minimum: 0
                        type: integer
                    type: object
                  port:
                    format: int32
                    maximum: 65535
                    minimum: 0
                    type: integer
                    x-kubernetes-validations:
                    - message: use a port from 1024 to 65535 other than 8008
                      rule: self == 0 || self >= 1024 && self != 8008
                  restrictSuperuser:
                    type: boolean
                  roles:
                    items:
                      properties:
                        attributes:
                          items:
                            enum:
                            - createdb
                            - createrole
                            - replication
                            - bypassrls
                            - superuser
                            type: string
                          maxItems: 5
                          type: array
                        connectionLimit:
                          format: int32
                          minimum: 0
                          type: integer
                        drop:
                          type: boolean
                        generatePassword:
                          type: boolean
                        inRoles:
                          items:
                            maxLength: 63
                            type: string
                          maxItems: 64
                          type: array
                        login:
                          type: boolean
                        name:
                          maxLength: 63
                          minLength: 1
                          type: string
                        password:
                          properties:
                            key:
                              maxLength: 253
                              pattern: ^[-A-Za-z0-9_.]+$
                              type: string
                            name:
                              maxLength: 253
                              pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                              type: string
                          required:
                          - key
                          - name
                          type: object
                      required:
                      - name
                      type: object
                    maxItems: 256
                    type: array
                  secondBackupOptions:
                    items:
                      maxLength: 4096
                      type: string
                    maxItems: 64
                    type: array
                  slots:
                    items:
                      properties:
                        database:
                          maxLength: 63
                          type: string
                        name:
                          maxLength: 63
                          pattern: ^[a-z0-9_]+$
                          type: string
                        plugin:
                          maxLength: 63
                          type: string
                      required:
                      - name
                      type: object
                    maxItems: 64
                    type: array
                  sourceTool:
                    enum:
                    - ""
                    - pgbackrest
                    - barman-cloud
                    type: string
                  synchronous:
                    properties:
                      preferAvailability:
                        type: boolean
                      standbys:
                        format: int32
                        minimum: 0
                        type: integer
                    type: object
                  timings:
                    properties:
                      loopWaitSeconds:
                        format: int32
                        minimum: 0
                        type: integer
                      primaryStartTimeoutSeconds:
                        format: int32
                        minimum: 0
                        type: integer
                      retryTimeoutSeconds:
                        format: int32
                        minimum: 0
                        type: integer
                      ttlSeconds:
                        format: int32
                        minimum: 0
                        type: integer
                    type: object
                  useEndpoints:
                    type: boolean
                type: object
                x-kubernetes-validations:
                - message: useEndpoints cannot change
                  rule: (has(self.useEndpoints) && self.useEndpoints) == (has(oldSelf.useEndpoints)
                    && oldSelf.useEndpoints)
              primary:
                format: int32
                maximum: 999
                minimum: 0
                type: integer
              rebuild:
                properties:
                  id:
                    format: int64
                    minimum: 1
                    type: integer
                  member:
                    format: int32
                    maximum: 999
                    minimum: 0
                    type: integer
                required:
                - id
                - member
                type: object
              restore:
                properties:
                  archive:
                    maxLength: 255
                    pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                    type: string
                  cluster:
                    maxLength: 253
                    pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$
                    type: string
                  enabled:
                    type: boolean
                  id:
                    format: int64
                    minimum: 0
                    type: integer
                  options:
                    items:
                      maxLength: 4096
                      minLength: 1
                      type: string
                    maxItems: 256
                    type: array
                  repository:
                    properties:
                      azure:
                        properties:
                          account:
                            maxLength: 63
                            pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                            type: string
                          accountKey:
                            properties:
                              key:
                                maxLength: 253
                                pattern: ^[-A-Za-z0-9_.]+$
                                type: string
                              name:
                                maxLength: 253
                                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                type: string
                            required:
                            - key
                            - name
                            type: object
                          ca:
                            properties:
                              key:
                                maxLength: 253
                                pattern: ^[-A-Za-z0-9_.]+$
                                type: string
                              name:
                                maxLength: 253
                                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                type: string
                            required:
                            - key
                            - name
                            type: object
                          caSecretName:
                            maxLength: 253
                            pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$
                            type: string
                          container:
                            maxLength: 63
                            pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                            type: string
                          endpoint:
                            maxLength: 512
                            pattern: ^(https?://[^\s/]+/?|[^\s/]*)$
                            type: string
                          path:
                            maxLength: 4096
                            type: string
                          pathStyle:
                            type: boolean
                          secretName:
                            maxLength: 253
                            pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$
                            type: string
                          workloadIdentity:
                            type: boolean
                        required:
                        - account
                        - container
                        type: object
                        x-kubernetes-validations:
                        - message: 'use either workloadIdentity, or a key: secretName
                            or accountKey'
                          rule: (has(self.workloadIdentity) && self.workloadIdentity)
                            != (has(self.secretName) && size(self.secretName) > 0
                            || has(self.accountKey))
                      encryptionKey:
                        properties:
                          key:
                            maxLength: 253
                            pattern: ^[-A-Za-z0-9_.]+$
                            type: string
                          name:
                            maxLength: 253
                            pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                            type: string
                        required:
                        - key
                        - name
                        type: object
                      gcs:
                        properties:
                          bucket:
                            maxLength: 255
                            pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
                            type: string
                          ca:
                            properties:
                              key:
                                maxLength: 253
                                pattern: ^[-A-Za-z0-9_.]+$
                                type: string
                              name:
                                maxLength: 253
                                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                type: string
                            required:
                            - key
                            - name
                            type: object
                          caSecretName:
                            maxLength: 253
                            pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$
                            type: string
                          endpoint:
                            maxLength: 512
                            pattern: ^(https?://[^\s/]+/?|[^\s/]*)$
                            type: string
                          keyFile:
                            properties:
                              key:
                                maxLength: 253
                                pattern: ^[-A-Za-z0-9_.]+$
                                type: string
                              name:
                                maxLength: 253
                                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                type: string
                            required:
                            - key
                            - name
                            type: object
                          path:
                            maxLength: 4096
                            type: string
                          secretName:
                            maxLength: 253
                            pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$
                            type: string
                          workloadIdentity:
                            type: boolean
                        required:
                        - bucket
                        type: object
                        x-kubernetes-validations:
                        - message: 'use either workloadIdentity, or a key: secretName
                            or keyFile'
                          rule: (has(self.workloadIdentity) && self.workloadIdentity)
                            != (has(self.secretName) && size(self.secretName) > 0
                            || has(self.keyFile))
                      s3:
                        properties:
                          accessKey:
                            properties:
                              key:
                                maxLength: 253
                                pattern: ^[-A-Za-z0-9_.]+$
                                type: string
                              name:
                                maxLength: 253
                                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                type: string
                            required:
                            - key
                            - name
                            type: object
                          bucket:
                            maxLength: 255
                            pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
                            type: string
                          ca:
                            properties:
                              key:
                                maxLength: 253
                                pattern: ^[-A-Za-z0-9_.]+$
                                type: string
                              name:
                                maxLength: 253
                                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                type: string
                            required:
                            - key
                            - name
                            type: object
                          caSecretName:
                            maxLength: 253
                            pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$
                            type: string
                          endpoint:
                            maxLength: 512
                            pattern: ^(https?://[^\s/]+/?|[^\s/]*)$
                            type: string
                          path:
                            maxLength: 4096
                            type: string
                          pathStyle:
                            type: boolean
                          region:
                            maxLength: 255
                            pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                            type: string
                          secretKey:
                            properties:
                              key:
                                maxLength: 253
                                pattern: ^[-A-Za-z0-9_.]+$
                                type: string
                              name:
                                maxLength: 253
                                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                type: string
                            required:
                            - key
                            - name
                            type: object
                          secretName:
                            maxLength: 253
                            pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$
                            type: string
                          workloadIdentity:
                            type: boolean
                        required:
                        - bucket
                        type: object
                        x-kubernetes-validations:
                        - message: 'use either workloadIdentity, or keys: secretName,
                            or accessKey and secretKey'
                          rule: 'has(self.workloadIdentity) && self.workloadIdentity
                            ? !(has(self.secretName) && size(self.secretName) > 0
                            || has(self.accessKey) || has(self.secretKey)) : has(self.secretName)
                            && size(self.secretName) > 0 || has(self.accessKey) &&
                            has(self.secretKey)'
                      volume:
                        properties:
                          accessMode:
                            enum:
                            - ""
                            - ReadWriteMany
                            - ReadWriteOnce
                            type: string
                          claimName:
                            maxLength: 253
                            pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$
                            type: string
                          nfs:
                            properties:
                              path:
                                type: string
                              readOnly:
                                type: boolean
                              server:
                                type: string
                            required:
                            - path
                            - server
                            type: object
                          path:
                            maxLength: 4096
                            type: string
                          size:
                            allOf:
                            - pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            - pattern: ^\+?([0-9.]*[1-9][0-9.]*[A-Za-z].*|[0-9.]{7,})$
                            anyOf:
                            - type: integer
                            - type: string
                            x-kubernetes-int-or-string: true
                          storageClassName:
                            maxLength: 253
                            pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$
                            type: string
                        type: object
                        x-kubernetes-validations:
                        - message: set one of claimName, nfs, size
                          rule: '[has(self.claimName) && size(self.claimName) > 0,
                            has(self.nfs), has(self.size)].filter(x, x).size() ==
                            1'
                    type: object
                    x-kubernetes-validations:
                    - message: set one of s3, gcs, azure, volume
                      rule: '[has(self.s3), has(self.gcs), has(self.azure), has(self.volume)].filter(x,
                        x).size() == 1'
                  skipCheck:
                    type: boolean
                  target:
                    properties:
                      backupID:
                        maxLength: 255
                        pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                        type: string
                      exclusive:
                        type: boolean
                      immediate:
                        type: boolean
                      lsn:
                        maxLength: 17
                        pattern: ^([0-9A-Fa-f]{1,8}/[0-9A-Fa-f]{1,8})?$
                        type: string
                      name:
                        maxLength: 1024
                        type: string
                      time:
                        maxLength: 64
                        type: string
                        x-kubernetes-validations:
                        - message: use a date, a time and a zone, as in 2030-03-04T05:06:07Z
                          rule: size(self) == 0 || self.matches(r'^\d{4}-\d\d-\d\d[Tt
                            ]\d\d:\d\d:\d\d(\.\d+)? ?([Zz]|UTC|[-+][\d:]+)$')
                      timeline:
                        maxLength: 10
                        pattern: ^(latest|current|[1-9][0-9]*)?$
                        type: string
                      transaction:
                        maxLength: 20
                        pattern: ^([1-9][0-9]*)?$
                        type: string
                    type: object
                    x-kubernetes-validations:
                    - message: set at most one of time, lsn, transaction, name, immediate
                      rule: '[has(self.time) && size(self.time) > 0, has(self.lsn)
                        && size(self.lsn) > 0, has(self.transaction) && size(self.transaction)
                        > 0, has(self.name) && size(self.name) > 0, has(self.immediate)
                        && self.immediate].filter(x, x).size() <= 1'
                    - message: a transaction or a name needs backupID
                      rule: has(self.backupID) && size(self.backupID) > 0 || !(has(self.transaction)
                        && size(self.transaction) > 0 || has(self.name) && size(self.name)
                        > 0)
                type: object
                x-kubernetes-validations:
                - message: an enabled restore needs an id of 1 or more
                  rule: '!(has(self.enabled) && self.enabled) || has(self.id) && self.id
                    > 0'
                - message: cluster cannot be combined with repository or archive
                  rule: '!(has(self.cluster) && size(self.cluster) > 0) || !has(self.repository)
                    && !(has(self.archive) && size(self.archive) > 0)'
                - message: 'a new PVC holds no backup: name the existing one in claimName'
                  rule: '!has(self.repository) || !has(self.repository.volume) ||
                    !has(self.repository.volume.size)'
              rollout:
                properties:
                  holdPrimary:
                    type: boolean
                  paused:
                    type: boolean
                  restartID:
                    maxLength: 1024
                    type: string
                  skipTrial:
                    type: boolean
                  window:
                    properties:
                      duration:
                        maxLength: 32
                        pattern: ^([0-9.]+[hms])+$
                        type: string
                      start:
                        maxLength: 1024
                        minLength: 1
                        type: string
                      timeZone:
                        maxLength: 255
                        pattern: ^([A-Z][-+A-Za-z0-9_]*(/[A-Z][-+A-Za-z0-9_]*)*)?$
                        type: string
                    required:
                    - duration
                    - start
                    type: object
                type: object
              scaleOut:
                properties:
                  backupID:
                    maxLength: 255
                    pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                    type: string
                  keptClaims:
                    enum:
                    - ""
                    - Reuse
                    - Replace
                    type: string
                  method:
                    enum:
                    - ""
                    - Auto
                    - Empty
                    - Snapshot
                    - Backup
                    type: string
                  retryID:
                    maxLength: 1024
                    type: string
                  snapshotClassName:
                    maxLength: 253
                    pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$
                    type: string
                type: object
              secretName:
                maxLength: 253
                pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$
                type: string
              services:
                properties:
                  all:
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        maxProperties: 1024
                        type: object
                      externalTrafficPolicy:
                        enum:
                        - ""
                        - Cluster
                        - Local
                        type: string
                      headless:
                        type: boolean
                      internalTrafficPolicy:
                        enum:
                        - ""
                        - Cluster
                        - Local
                        type: string
                      ipFamilies:
                        items:
                          enum:
                          - IPv4
                          - IPv6
                          type: string
                        maxItems: 2
                        type: array
                      ipFamilyPolicy:
                        enum:
                        - ""
                        - SingleStack
                        - PreferDualStack
                        - RequireDualStack
                        type: string
                      labels:
                        additionalProperties:
                          type: string
                        maxProperties: 1024
                        type: object
                      loadBalancerClass:
                        maxLength: 317
                        minLength: 1
                        type: string
                      loadBalancerSourceRanges:
                        items:
                          maxLength: 128
                          pattern: '[0-9a-fA-F:]/[0-9]'
                          type: string
                        maxItems: 1024
                        type: array
                      nodePort:
                        format: int32
                        maximum: 65535
                        minimum: 0
                        type: integer
                      type:
                        enum:
                        - ""
                        - ClusterIP
                        - NodePort
                        - LoadBalancer
                        type: string
                    type: object
                    x-kubernetes-validations:
                    - message: headless needs the type ClusterIP; nodePort and externalTrafficPolicy
                        need NodePort or LoadBalancer
                      rule: 'has(self.type) && self.type in [''NodePort'', ''LoadBalancer'']
                        ? !(has(self.headless) && self.headless) : !(has(self.nodePort)
                        && self.nodePort != 0) && !(has(self.externalTrafficPolicy)
                        && size(self.externalTrafficPolicy) > 0)'
                    - message: loadBalancerClass and loadBalancerSourceRanges need
                        the type LoadBalancer
                      rule: has(self.type) && self.type == 'LoadBalancer' || !has(self.loadBalancerClass)
                        && !(has(self.loadBalancerSourceRanges) && size(self.loadBalancerSourceRanges)
                        > 0)
                  perMember:
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        maxProperties: 1024
                        type: object
                      externalTrafficPolicy:
                        enum:
                        - ""
                        - Cluster
                        - Local
                        type: string
                      headless:
                        type: boolean
                      internalTrafficPolicy:
                        enum:
                        - ""
                        - Cluster
                        - Local
                        type: string
                      ipFamilies:
                        items:
                          enum:
                          - IPv4
                          - IPv6
                          type: string
                        maxItems: 2
                        type: array
                      ipFamilyPolicy:
                        enum:
                        - ""
                        - SingleStack
                        - PreferDualStack
                        - RequireDualStack
                        type: string
                      labels:
                        additionalProperties:
                          type: string
                        maxProperties: 1024
                        type: object
                      loadBalancerClass:
                        maxLength: 317
                        minLength: 1
                        type: string
                      loadBalancerSourceRanges:
                        items:
                          maxLength: 128
                          pattern: '[0-9a-fA-F:]/[0-9]'
                          type: string
                        maxItems: 1024
                        type: array
                      nodePort:
                        format: int32
                        maximum: 65535
                        minimum: 0
                        type: integer
                      type:
                        enum:
                        - ""
                        - ClusterIP
                        - NodePort
                        - LoadBalancer
                        type: string
                    type: object
                    x-kubernetes-validations:
                    - message: headless needs the type ClusterIP; nodePort and externalTrafficPolicy
                        need NodePort or LoadBalancer
                      rule: 'has(self.type) && self.type in [''NodePort'', ''LoadBalancer'']
                        ? !(has(self.headless) && self.headless) : !(has(self.nodePort)
                        && self.nodePort != 0) && !(has(self.externalTrafficPolicy)
                        && size(self.externalTrafficPolicy) > 0)'
                    - message: loadBalancerClass and loadBalancerSourceRanges need
                        the type LoadBalancer
                      rule: has(self.type) && self.type == 'LoadBalancer' || !has(self.loadBalancerClass)
                        && !(has(self.loadBalancerSourceRanges) && size(self.loadBalancerSourceRanges)
                        > 0)
                  primary:
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        maxProperties: 1024
                        type: object
                      externalTrafficPolicy:
                        enum:
                        - ""
                        - Cluster
                        - Local
                        type: string
                      headless:
                        type: boolean
                      internalTrafficPolicy:
                        enum:
                        - ""
                        - Cluster
                        - Local
                        type: string
                      ipFamilies:
                        items:
                          enum:
                          - IPv4
                          - IPv6
                          type: string
                        maxItems: 2
                        type: array
                      ipFamilyPolicy:
                        enum:
                        - ""
                        - SingleStack
                        - PreferDualStack
                        - RequireDualStack
                        type: string
                      labels:
                        additionalProperties:
                          type: string
                        maxProperties: 1024
                        type: object
                      loadBalancerClass:
                        maxLength: 317
                        minLength: 1
                        type: string
                      loadBalancerSourceRanges:
                        items:
                          maxLength: 128
                          pattern: '[0-9a-fA-F:]/[0-9]'
                          type: string
                        maxItems: 1024
                        type: array
                      nodePort:
                        format: int32
                        maximum: 65535
                        minimum: 0
                        type: integer
                      type:
                        enum:
                        - ""
                        - ClusterIP
                        - NodePort
                        - LoadBalancer
                        type: string
                    type: object
                    x-kubernetes-validations:
                    - message: headless needs the type ClusterIP; nodePort and externalTrafficPolicy
                        need NodePort or LoadBalancer
                      rule: 'has(self.type) && self.type in [''NodePort'', ''LoadBalancer'']
                        ? !(has(self.headless) && self.headless) : !(has(self.nodePort)
                        && self.nodePort != 0) && !(has(self.externalTrafficPolicy)
                        && size(self.externalTrafficPolicy) > 0)'
                    - message: loadBalancerClass and loadBalancerSourceRanges need
                        the type LoadBalancer
                      rule: has(self.type) && self.type == 'LoadBalancer' || !has(self.loadBalancerClass)
                        && !(has(self.loadBalancerSourceRanges) && size(self.loadBalancerSourceRanges)
                        > 0)
                  replicas:
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        maxProperties: 1024
                        type: object
                      externalTrafficPolicy:
                        enum:
                        - ""
                        - Cluster
                        - Local
                        type: string
                      headless:
                        type: boolean
                      internalTrafficPolicy:
                        enum:
                        - ""
                        - Cluster
                        - Local
                        type: string
                      ipFamilies:
                        items:
                          enum:
                          - IPv4
                          - IPv6
                          type: string
                        maxItems: 2
                        type: array
                      ipFamilyPolicy:
                        enum:
                        - ""
                        - SingleStack
                        - PreferDualStack
                        - RequireDualStack
                        type: string
                      labels:
                        additionalProperties:
                          type: string
                        maxProperties: 1024
                        type: object
                      loadBalancerClass:
                        maxLength: 317
                        minLength: 1
                        type: string
                      loadBalancerSourceRanges:
                        items:
                          maxLength: 128
                          pattern: '[0-9a-fA-F:]/[0-9]'
                          type: string
                        maxItems: 1024
                        type: array
                      nodePort:
                        format: int32
                        maximum: 65535
                        minimum: 0
                        type: integer
                      type:
                        enum:
                        - ""
                        - ClusterIP
                        - NodePort
                        - LoadBalancer
                        type: string
                    type: object
                    x-kubernetes-validations:
                    - message: headless needs the type ClusterIP; nodePort and externalTrafficPolicy
                        need NodePort or LoadBalancer
                      rule: 'has(self.type) && self.type in [''NodePort'', ''LoadBalancer'']
                        ? !(has(self.headless) && self.headless) : !(has(self.nodePort)
                        && self.nodePort != 0) && !(has(self.externalTrafficPolicy)
                        && size(self.externalTrafficPolicy) > 0)'
                    - message: loadBalancerClass and loadBalancerSourceRanges need
                        the type LoadBalancer
                      rule: has(self.type) && self.type == 'LoadBalancer' || !has(self.loadBalancerClass)
                        && !(has(self.loadBalancerSourceRanges) && size(self.loadBalancerSourceRanges)
                        > 0)
                type: object
              sidecars:
                items:
                  properties:
                    container:
                      properties:
                        args:
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        command:
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        env:
                          items:
                            properties:
                              name:
                                type: string
                              value:
                                type: string
                              valueFrom:
                                properties:
                                  configMapKeyRef:
                                    properties:
                                      key:
                                        type: string
                                      name:
                                        default: ""
                                        type: string
                                      optional:
                                        type: boolean
                                    required:
                                    - key
                                    type: object
                                    x-kubernetes-map-type: atomic
                                  fieldRef:
                                    properties:
                                      apiVersion:
                                        type: string
                                      fieldPath:
                                        type: string
                                    required:
                                    - fieldPath
                                    type: object
                                    x-kubernetes-map-type: atomic
                                  fileKeyRef:
                                    properties:
                                      key:
                                        type: string
                                      optional:
                                        default: false
                                        type: boolean
                                      path:
                                        type: string
                                      volumeName:
                                        type: string
                                    required:
                                    - key
                                    - path
                                    - volumeName
                                    type: object
                                    x-kubernetes-map-type: atomic
                                  resourceFieldRef:
                                    properties:
                                      containerName:
                                        type: string
                                      divisor:
                                        anyOf:
                                        - type: integer
                                        - type: string
                                        pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                        x-kubernetes-int-or-string: true
                                      resource:
                                        type: string
                                    required:
                                    - resource
                                    type: object
                                    x-kubernetes-map-type: atomic
                                  secretKeyRef:
                                    properties:
                                      key:
                                        type: string
                                      name:
                                        default: ""
                                        type: string
                                      optional:
                                        type: boolean
                                    required:
                                    - key
                                    type: object
                                    x-kubernetes-map-type: atomic
                                type: object
                            required:
                            - name
                            type: object
                          type: array
                          x-kubernetes-list-map-keys:
                          - name
                          x-kubernetes-list-type: map
                        envFrom:
                          items:
                            properties:
                              configMapRef:
                                properties:
                                  name:
                                    default: ""
                                    type: string
                                  optional:
                                    type: boolean
                                type: object
                                x-kubernetes-map-type: atomic
                              prefix:
                                type: string
                              secretRef:
                                properties:
                                  name:
                                    default: ""
                                    type: string
                                  optional:
                                    type: boolean
                                type: object
                                x-kubernetes-map-type: atomic
                            type: object
                          type: array
                          x-kubernetes-list-type: atomic
                        image:
                          type: string
                        imagePullPolicy:
                          type: string
                        lifecycle:
                          properties:
                            postStart:
                              properties:
                                exec:
                                  properties:
                                    command:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  type: object
                                httpGet:
                                  properties:
                                    host:
                                      type: string
                                    httpHeaders:
                                      items:
                                        properties:
                                          name:
                                            type: string
                                          value:
                                            type: string
                                        required:
                                        - name
                                        - value
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    path:
                                      type: string
                                    port:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      x-kubernetes-int-or-string: true
                                    protocol:
                                      type: string
                                    scheme:
                                      type: string
                                  required:
                                  - port
                                  type: object
                                sleep:
                                  properties:
                                    seconds:
                                      format: int64
                                      type: integer
                                  required:
                                  - seconds
                                  type: object
                                tcpSocket:
                                  properties:
                                    host:
                                      type: string
                                    port:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      x-kubernetes-int-or-string: true
                                  required:
                                  - port
                                  type: object
                              type: object
                            preStop:
                              properties:
                                exec:
                                  properties:
                                    command:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  type: object
                                httpGet:
                                  properties:
                                    host:
                                      type: string
                                    httpHeaders:
                                      items:
                                        properties:
                                          name:
                                            type: string
                                          value:
                                            type: string
                                        required:
                                        - name
                                        - value
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    path:
                                      type: string
                                    port:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      x-kubernetes-int-or-string: true
                                    protocol:
                                      type: string
                                    scheme:
                                      type: string
                                  required:
                                  - port
                                  type: object
                                sleep:
                                  properties:
                                    seconds:
                                      format: int64
                                      type: integer
                                  required:
                                  - seconds
                                  type: object
                                tcpSocket:
                                  properties:
                                    host:
                                      type: string
                                    port:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      x-kubernetes-int-or-string: true
                                  required:
                                  - port
                                  type: object
                              type: object
                            stopSignal:
                              type: string
                          type: object
                        livenessProbe:
                          properties:
                            exec:
                              properties:
                                command:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                              type: object
                            failureThreshold:
                              format: int32
                              type: integer
                            grpc:
                              properties:
                                mode:
                                  type: string
                                port:
                                  format: int32
                                  type: integer
                                service:
                                  default: ""
                                  type: string
                              required:
                              - port
                              type: object
                            httpGet:
                              properties:
                                host:
                                  type: string
                                httpHeaders:
                                  items:
                                    properties:
                                      name:
                                        type: string
                                      value:
                                        type: string
                                    required:
                                    - name
                                    - value
                                    type: object
                                  type: array
                                  x-kubernetes-list-type: atomic
                                path:
                                  type: string
                                port:
                                  anyOf:
                                  - type: integer
                                  - type: string
                                  x-kubernetes-int-or-string: true
                                protocol:
                                  type: string
                                scheme:
                                  type: string
                              required:
                              - port
                              type: object
                            initialDelaySeconds:
                              format: int32
                              type: integer
                            periodSeconds:
                              format: int32
                              type: integer
                            successThreshold:
                              format: int32
                              type: integer
                            tcpSocket:
                              properties:
                                host:
                                  type: string
                                port:
                                  anyOf:
                                  - type: integer
                                  - type: string
                                  x-kubernetes-int-or-string: true
                              required:
                              - port
                              type: object
                            terminationGracePeriodSeconds:
                              format: int64
                              type: integer
                            timeoutSeconds:
                              format: int32
                              type: integer
                          type: object
                        name:
                          type: string
                        ports:
                          items:
                            properties:
                              containerPort:
                                format: int32
                                type: integer
                              hostIP:
                                type: string
                              hostPort:
                                format: int32
                                type: integer
                              name:
                                type: string
                              protocol:
                                default: TCP
                                type: string
                            required:
                            - containerPort
                            type: object
                          type: array
                          x-kubernetes-list-map-keys:
                          - containerPort
                          - protocol
                          x-kubernetes-list-type: map
                        readinessProbe:
                          properties:
                            exec:
                              properties:
                                command:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                              type: object
                            failureThreshold:
                              format: int32
                              type: integer
                            grpc:
                              properties:
                                mode:
                                  type: string
                                port:
                                  format: int32
                                  type: integer
                                service:
                                  default: ""
                                  type: string
                              required:
                              - port
                              type: object
                            httpGet:
                              properties:
                                host:
                                  type: string
                                httpHeaders:
                                  items:
                                    properties:
                                      name:
                                        type: string
                                      value:
                                        type: string
                                    required:
                                    - name
                                    - value
                                    type: object
                                  type: array
                                  x-kubernetes-list-type: atomic
                                path:
                                  type: string
                                port:
                                  anyOf:
                                  - type: integer
                                  - type: string
                                  x-kubernetes-int-or-string: true
                                protocol:
                                  type: string
                                scheme:
                                  type: string
                              required:
                              - port
                              type: object
                            initialDelaySeconds:
                              format: int32
                              type: integer
                            periodSeconds:
                              format: int32
                              type: integer
                            successThreshold:
                              format: int32
                              type: integer
                            tcpSocket:
                              properties:
                                host:
                                  type: string
                                port:
                                  anyOf:
                                  - type: integer
                                  - type: string
                                  x-kubernetes-int-or-string: true
                              required:
                              - port
                              type: object
                            terminationGracePeriodSeconds:
                              format: int64
                              type: integer
                            timeoutSeconds:
                              format: int32
                              type: integer
                          type: object
                        resizePolicy:
                          items:
                            properties:
                              resourceName:
                                type: string
                              restartPolicy:
                                type: string
                            required:
                            - resourceName
                            - restartPolicy
                            type: object
                          type: array
                          x-kubernetes-list-type: atomic
                        resources:
                          properties:
                            claims:
                              items:
                                properties:
                                  name:
                                    type: string
                                  request:
                                    type: string
                                required:
                                - name
                                type: object
                              type: array
                              x-kubernetes-list-map-keys:
                              - name
                              x-kubernetes-list-type: map
                            limits:
                              additionalProperties:
                                anyOf:
                                - type: integer
                                - type: string
                                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                x-kubernetes-int-or-string: true
                              type: object
                            requests:
                              additionalProperties:
                                anyOf:
                                - type: integer
                                - type: string
                                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                x-kubernetes-int-or-string: true
                              type: object
                          type: object
                        restartPolicy:
                          type: string
                        restartPolicyRules:
                          items:
                            properties:
                              action:
                                type: string
                              exitCodes:
                                properties:
                                  operator:
                                    type: string
                                  values:
                                    items:
                                      format: int32
                                      type: integer
                                    type: array
                                    x-kubernetes-list-type: set
                                required:
                                - operator
                                type: object
                            required:
                            - action
                            type: object
                          type: array
                          x-kubernetes-list-type: atomic
                        securityContext:
                          properties:
                            allowPrivilegeEscalation:
                              type: boolean
                            appArmorProfile:
                              properties:
                                localhostProfile:
                                  type: string
                                type:
                                  type: string
                              required:
                              - type
                              type: object
                            capabilities:
                              properties:
                                add:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                drop:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                              type: object
                            privileged:
                              type: boolean
                            procMount:
                              type: string
                            readOnlyRootFilesystem:
                              type: boolean
                            runAsGroup:
                              format: int64
                              type: integer
                            runAsNonRoot:
                              type: boolean
                            runAsUser:
                              format: int64
                              type: integer
                            seLinuxOptions:
                              properties:
                                level:
                                  type: string
                                role:
                                  type: string
                                type:
                                  type: string
                                user:
                                  type: string
                              type: object
                            seccompProfile:
                              properties:
                                localhostProfile:
                                  type: string
                                type:
                                  type: string
                              required:
                              - type
                              type: object
                            windowsOptions:
                              properties:
                                gmsaCredentialSpec:
                                  type: string
                                gmsaCredentialSpecName:
                                  type: string
                                hostProcess:
                                  type: boolean
                                runAsUserName:
                                  type: string
                              type: object
                          type: object
                        startupProbe:
                          properties:
                            exec:
                              properties:
                                command:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                              type: object
                            failureThreshold:
                              format: int32
                              type: integer
                            grpc:
                              properties:
                                mode:
                                  type: string
                                port:
                                  format: int32
                                  type: integer
                                service:
                                  default: ""
                                  type: string
                              required:
                              - port
                              type: object
                            httpGet:
                              properties:
                                host:
                                  type: string
                                httpHeaders:
                                  items:
                                    properties:
                                      name:
                                        type: string
                                      value:
                                        type: string
                                    required:
                                    - name
                                    - value
                                    type: object
                                  type: array
                                  x-kubernetes-list-type: atomic
                                path:
                                  type: string
                                port:
                                  anyOf:
                                  - type: integer
                                  - type: string
                                  x-kubernetes-int-or-string: true
                                protocol:
                                  type: string
                                scheme:
                                  type: string
                              required:
                              - port
                              type: object
                            initialDelaySeconds:
                              format: int32
                              type: integer
                            periodSeconds:
                              format: int32
                              type: integer
                            successThreshold:
                              format: int32
                              type: integer
                            tcpSocket:
                              properties:
                                host:
                                  type: string
                                port:
                                  anyOf:
                                  - type: integer
                                  - type: string
                                  x-kubernetes-int-or-string: true
                              required:
                              - port
                              type: object
                            terminationGracePeriodSeconds:
                              format: int64
                              type: integer
                            timeoutSeconds:
                              format: int32
                              type: integer
                          type: object
                        stdin:
                          type: boolean
                        stdinOnce:
                          type: boolean
                        terminationMessagePath:
                          type: string
                        terminationMessagePolicy:
                          type: string
                        tty:
                          type: boolean
                        volumeDevices:
                          items:
                            properties:
                              devicePath:
                                type: string
                              name:
                                type: string
                            required:
                            - devicePath
                            - name
                            type: object
                          type: array
                          x-kubernetes-list-map-keys:
                          - devicePath
                          x-kubernetes-list-type: map
                        volumeMounts:
                          items:
                            properties:
                              bindMountOptions:
                                items:
                                  type: string
                                type: array
                                x-kubernetes-list-type: set
                              mountPath:
                                type: string
                              mountPropagation:
                                type: string
                              name:
                                type: string
                              readOnly:
                                type: boolean
                              recursiveReadOnly:
                                type: string
                              subPath:
                                type: string
                              subPathExpr:
                                type: string
                            required:
                            - mountPath
                            - name
                            type: object
                          type: array
                          x-kubernetes-list-map-keys:
                          - mountPath
                          x-kubernetes-list-type: map
                        workingDir:
                          type: string
                      required:
                      - name
                      type: object
                    defaultEnv:
                      items:
                        properties:
                          name:
                            type: string
                          value:
                            type: string
                          valueFrom:
                            properties:
                              configMapKeyRef:
                                properties:
                                  key:
                                    type: string
                                  name:
                                    default: ""
                                    type: string
                                  optional:
                                    type: boolean
                                required:
                                - key
                                type: object
                                x-kubernetes-map-type: atomic
                              fieldRef:
                                properties:
                                  apiVersion:
                                    type: string
                                  fieldPath:
                                    type: string
                                required:
                                - fieldPath
                                type: object
                                x-kubernetes-map-type: atomic
                              fileKeyRef:
                                properties:
                                  key:
                                    type: string
                                  optional:
                                    default: false
                                    type: boolean
                                  path:
                                    type: string
                                  volumeName:
                                    type: string
                                required:
                                - key
                                - path
                                - volumeName
                                type: object
                                x-kubernetes-map-type: atomic
                              resourceFieldRef:
                                properties:
                                  containerName:
                                    type: string
                                  divisor:
                                    anyOf:
                                    - type: integer
                                    - type: string
                                    pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                    x-kubernetes-int-or-string: true
                                  resource:
                                    type: string
                                required:
                                - resource
                                type: object
                                x-kubernetes-map-type: atomic
                              secretKeyRef:
                                properties:
                                  key:
                                    type: string
                                  name:
                                    default: ""
                                    type: string
                                  optional:
                                    type: boolean
                                required:
                                - key
                                type: object
                                x-kubernetes-map-type: atomic
                            type: object
                        required:
                        - name
                        type: object
                      maxItems: 1024
                      type: array
                    inheritEnv:
                      type: boolean
                    inheritMounts:
                      type: boolean
                    members:
                      type: boolean
                    shared:
                      items:
                        properties:
                          mountPath:
                            maxLength: 4096
                            pattern: ^/
                            type: string
                          name:
                            maxLength: 63
                            pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                            type: string
                        required:
                        - mountPath
                        - name
                        type: object
                      maxItems: 64
                      type: array
                    tasks:
                      items:
                        properties:
                          args:
                            items:
                              maxLength: 131072
                              type: string
                            maxItems: 1024
                            type: array
                          env:
                            items:
                              properties:
                                name:
                                  type: string
                                value:
                                  type: string
                                valueFrom:
                                  properties:
                                    configMapKeyRef:
                                      properties:
                                        key:
                                          type: string
                                        name:
                                          default: ""
                                          type: string
                                        optional:
                                          type: boolean
                                      required:
                                      - key
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    fieldRef:
                                      properties:
                                        apiVersion:
                                          type: string
                                        fieldPath:
                                          type: string
                                      required:
                                      - fieldPath
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    fileKeyRef:
                                      properties:
                                        key:
                                          type: string
                                        optional:
                                          default: false
                                          type: boolean
                                        path:
                                          type: string
                                        volumeName:
                                          type: string
                                      required:
                                      - key
                                      - path
                                      - volumeName
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    resourceFieldRef:
                                      properties:
                                        containerName:
                                          type: string
                                        divisor:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                          x-kubernetes-int-or-string: true
                                        resource:
                                          type: string
                                      required:
                                      - resource
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    secretKeyRef:
                                      properties:
                                        key:
                                          type: string
                                        name:
                                          default: ""
                                          type: string
                                        optional:
                                          type: boolean
                                      required:
                                      - key
                                      type: object
                                      x-kubernetes-map-type: atomic
                                  type: object
                              required:
                              - name
                              type: object
                            maxItems: 1024
                            type: array
                          name:
                            enum:
                            - switchover
                            - reconfigure
                            - backup
                            - check
                            - restore
                            - discard
                            - clone
                            - verify
                            - trial
                            - join
                            - started
                            - leave
                            - inspect
                            - rehearsal
                            - upgrade
                            - role
                            - import
                            type: string
                        required:
                        - name
                        type: object
                      maxItems: 64
                      type: array
                  required:
                  - container
                  type: object
                maxItems: 64
                type: array
                x-kubernetes-validations:
                - message: give each sidecar an image
                  rule: self.all(s, has(s.container.image) && size(s.container.image)
                    > 0)
              standby:
                properties:
                  archive:
                    maxLength: 255
                    pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                    type: string
                  host:
                    maxLength: 253
                    type: string
                  port:
                    format: int32
                    maximum: 65535
                    minimum: 0
                    type: integer
                  repository:
                    properties:
                      azure:
                        properties:
                          account:
                            maxLength: 63
                            pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                            type: string
                          accountKey:
                            properties:
                              key:
                                maxLength: 253
                                pattern: ^[-A-Za-z0-9_.]+$
                                type: string
                              name:
                                maxLength: 253
                                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                type: string
                            required:
                            - key
                            - name
                            type: object
                          ca:
                            properties:
                              key:
                                maxLength: 253
                                pattern: ^[-A-Za-z0-9_.]+$
                                type: string
                              name:
                                maxLength: 253
                                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                type: string
                            required:
                            - key
                            - name
                            type: object
                          caSecretName:
                            maxLength: 253
                            pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$
                            type: string
                          container:
                            maxLength: 63
                            pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                            type: string
                          endpoint:
                            maxLength: 512
                            pattern: ^(https?://[^\s/]+/?|[^\s/]*)$
                            type: string
                          path:
                            maxLength: 4096
                            type: string
                          pathStyle:
                            type: boolean
                          secretName:
                            maxLength: 253
                            pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$
                            type: string
                          workloadIdentity:
                            type: boolean
                        required:
                        - account
                        - container
                        type: object
                        x-kubernetes-validations:
                        - message: 'use either workloadIdentity, or a key: secretName
                            or accountKey'
                          rule: (has(self.workloadIdentity) && self.workloadIdentity)
                            != (has(self.secretName) && size(self.secretName) > 0
                            || has(self.accountKey))
                      encryptionKey:
                        properties:
                          key:
                            maxLength: 253
                            pattern: ^[-A-Za-z0-9_.]+$
                            type: string
                          name:
                            maxLength: 253
                            pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                            type: string
                        required:
                        - key
                        - name
                        type: object
                      gcs:
                        properties:
                          bucket:
                            maxLength: 255
                            pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
                            type: string
                          ca:
                            properties:
                              key:
                                maxLength: 253
                                pattern: ^[-A-Za-z0-9_.]+$
                                type: string
                              name:
                                maxLength: 253
                                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                type: string
                            required:
                            - key
                            - name
                            type: object
                          caSecretName:
                            maxLength: 253
                            pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$
                            type: string
                          endpoint:
                            maxLength: 512
                            pattern: ^(https?://[^\s/]+/?|[^\s/]*)$
                            type: string
                          keyFile:
                            properties:
                              key:
                                maxLength: 253
                                pattern: ^[-A-Za-z0-9_.]+$
                                type: string
                              name:
                                maxLength: 253
                                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                type: string
                            required:
                            - key
                            - name
                            type: object
                          path:
                            maxLength: 4096
                            type: string
                          secretName:
                            maxLength: 253
                            pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$
                            type: string
                          workloadIdentity:
                            type: boolean
                        required:
                        - bucket
                        type: object
                        x-kubernetes-validations:
                        - message: 'use either workloadIdentity, or a key: secretName
                            or keyFile'
                          rule: (has(self.workloadIdentity) && self.workloadIdentity)
                            != (has(self.secretName) && size(self.secretName) > 0
                            || has(self.keyFile))
                      s3:
                        properties:
                          accessKey:
                            properties:
                              key:
                                maxLength: 253
                                pattern: ^[-A-Za-z0-9_.]+$
                                type: string
                              name:
                                maxLength: 253
                                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                type: string
                            required:
                            - key
                            - name
                            type: object
                          bucket:
                            maxLength: 255
                            pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
                            type: string
                          ca:
                            properties:
                              key:
                                maxLength: 253
                                pattern: ^[-A-Za-z0-9_.]+$
                                type: string
                              name:
                                maxLength: 253
                                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                type: string
                            required:
                            - key
                            - name
                            type: object
                          caSecretName:
                            maxLength: 253
                            pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$
                            type: string
                          endpoint:
                            maxLength: 512
                            pattern: ^(https?://[^\s/]+/?|[^\s/]*)$
                            type: string
                          path:
                            maxLength: 4096
                            type: string
                          pathStyle:
                            type: boolean
                          region:
                            maxLength: 255
                            pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                            type: string
                          secretKey:
                            properties:
                              key:
                                maxLength: 253
                                pattern: ^[-A-Za-z0-9_.]+$
                                type: string
                              name:
                                maxLength: 253
                                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                type: string
                            required:
                            - key
                            - name
                            type: object
                          secretName:
                            maxLength: 253
                            pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$
                            type: string
                          workloadIdentity:
                            type: boolean
                        required:
                        - bucket
                        type: object
                        x-kubernetes-validations:
                        - message: 'use either workloadIdentity, or keys: secretName,
                            or accessKey and secretKey'
                          rule: 'has(self.workloadIdentity) && self.workloadIdentity
                            ? !(has(self.secretName) && size(self.secretName) > 0
                            || has(self.accessKey) || has(self.secretKey)) : has(self.secretName)
                            && size(self.secretName) > 0 || has(self.accessKey) &&
                            has(self.secretKey)'
                      volume:
                        properties:
                          accessMode:
                            enum:
                            - ""
                            - ReadWriteMany
                            - ReadWriteOnce
                            type: string
                          claimName:
                            maxLength: 253
                            pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$
                            type: string
                          nfs:
                            properties:
                              path:
                                type: string
                              readOnly:
                                type: boolean
                              server:
                                type: string
                            required:
                            - path
                            - server
                            type: object
                          path:
                            maxLength: 4096
                            type: string
                          size:
                            allOf:
                            - pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            - pattern: ^\+?([0-9.]*[1-9][0-9.]*[A-Za-z].*|[0-9.]{7,})$
                            anyOf:
                            - type: integer
                            - type: string
                            x-kubernetes-int-or-string: true
                          storageClassName:
                            maxLength: 253
                            pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$
                            type: string
                        type: object
                        x-kubernetes-validations:
                        - message: set one of claimName, nfs, size
                          rule: '[has(self.claimName) && size(self.claimName) > 0,
                            has(self.nfs), has(self.size)].filter(x, x).size() ==
                            1'
                    type: object
                    x-kubernetes-validations:
                    - message: set one of s3, gcs, azure, volume
                      rule: '[has(self.s3), has(self.gcs), has(self.azure), has(self.volume)].filter(x,
                        x).size() == 1'
                  rewind:
                    type: boolean
                  takeOver:
                    type: boolean
                type: object
                x-kubernetes-validations:
                - message: set host, repository or both
                  rule: has(self.host) && size(self.host) > 0 || has(self.repository)
              tls:
                properties:
                  issuer:
                    properties:
                      dnsNames:
                        items:
                          maxLength: 253
                          type: string
                        maxItems: 64
                        type: array
                      group:
                        maxLength: 253
                        type: string
                      kind:
                        maxLength: 63
                        type: string
                      name:
                        maxLength: 253
                        pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                        type: string
                    required:
                    - name
                    type: object
                  secretName:
                    maxLength: 253
                    pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$
                    type: string
                type: object
              upgrade:
                properties:
                  id:
                    format: int64
                    minimum: 1
                    type: integer
                  withoutBackup:
                    type: boolean
                required:
                - id
                type: object
              volumes:
                items:
                  properties:
                    accessModes:
                      items:
                        enum:
                        - ReadWriteOnce
                        - ReadWriteOncePod
                        - ReadWriteMany
                        - ReadOnlyMany
                        type: string
                      maxItems: 16
                      type: array
                    claimNames:
                      items:
                        maxLength: 253
                        minLength: 1
                        type: string
                      maxItems: 1000
                      type: array
                    maxSize:
                      allOf:
                      - pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                      - pattern: ^\+?([0-9.]*[1-9][0-9.]*[A-Za-z].*|[0-9.]{7,})$
                      anyOf:
                      - type: integer
                      - type: string
                      x-kubernetes-int-or-string: true
                    mountPath:
                      maxLength: 4096
                      pattern: ^(/|$)
                      type: string
                    name:
                      maxLength: 20
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                      type: string
                    size:
                      allOf:
                      - pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                      - pattern: ^\+?([0-9.]*[1-9][0-9.]*[A-Za-z].*|[0-9.]{7,})$
                      anyOf:
                      - type: integer
                      - type: string
                      x-kubernetes-int-or-string: true
                    storageClassName:
                      maxLength: 253
                      pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$
                      type: string
                  required:
                  - name
                  - size
                  type: object
                maxItems: 64
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
            required:
            - image
            type: object
            x-kubernetes-validations:
            - message: add the volume data
              rule: has(self.volumes) && self.volumes.exists(v, v.name == 'data')
            - message: the volume wal holds data, and cannot be added or removed
              rule: (has(self.volumes) && self.volumes.exists(v, v.name == 'wal'))
                == (has(oldSelf.volumes) && oldSelf.volumes.exists(v, v.name == 'wal'))
            - message: postgres.useEndpoints cannot change
              rule: self.?postgres.?useEndpoints.orValue(false) == oldSelf.?postgres.?useEndpoints.orValue(false)
            - message: a restore needs a repository of its own, or backup
              rule: has(self.backup) || !has(self.restore) || !has(self.restore.enabled)
                || !self.restore.enabled || has(self.restore.repository)
            - message: 'bootstrap.cluster is looked up in the repository of backup:
                set that too'
              rule: has(self.backup) || !has(self.bootstrap) || !(has(self.bootstrap.cluster)
                && size(self.bootstrap.cluster) > 0)
          status:
            default:
              observedGeneration: -1
            properties:
              backups:
                properties:
                  latest:
                    format: date-time
                    type: string
                  restorableFrom:
                    format: date-time
                    type: string
                  restorableUntil:
                    format: date-time
                    type: string
                type: object
              conditions:
                items:
                  properties:
                    lastTransitionTime:
                      format: date-time
                      type: string
                    message:
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              lastValidSpec:
                type: string
              members:
                format: int32
                type: integer
              noDefaultTLS:
                type: boolean
              observedGeneration:
                format: int64
                type: integer
              phase:
                type: string
              primary:
                type: string
              ready:
                format: int32
                type: integer
              recordedPods:
                additionalProperties:
                  type: string
                type: object
              state:
                properties:
                  adopted:
                    type: boolean
                  backup:
                    properties:
                      base:
                        type: string
                      requestID:
                        type: string
                    type: object
                  changeover:
                    type: boolean
                  clone:
                    properties:
                      method:
                        enum:
                        - ""
                        - Auto
                        - Empty
                        - Snapshot
                        - Backup
                        type: string
                      reason:
                        type: string
                      snapshot:
                        type: string
                    type: object
                  kinds:
                    type: string
                  nodes:
                    type: string
                  restore:
                    properties:
                      id:
                        format: int64
                        type: integer
                      member:
                        format: int32
                        type: integer
                      message:
                        type: string
                      phase:
                        enum:
                        - Checking
                        - Stopping
                        - Restoring
                        - Starting
                        - Rejoining
                        - Complete
                        - Failed
                        - Abandoned
                        type: string
                      reached:
                        type: string
                    type: object
                  stopping:
                    properties:
                      member:
                        format: int32
                        type: integer
                      resourceVersion:
                        type: string
                      uid:
                        type: string
                    required:
                    - member
                    type: object
                type: object
              tenantRulesMet:
                type: boolean
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
