---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.19.0
  name: stores.stores.example.com
spec:
  group: stores.example.com
  names:
    kind: Store
    listKind: StoreList
    plural: stores
    singular: store
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.restore.step
      name: Restore
      type: string
    - jsonPath: .status.scaling
      name: Scaling
      type: string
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
              backups:
                type: string
              bootstrap:
                type: string
              image:
                type: string
              replicas:
                format: int32
                type: integer
              restore:
                type: string
              restoreID:
                format: int64
                type: integer
            required:
            - backups
            - image
            - replicas
            type: object
          status:
            properties:
              message:
                type: string
              restore:
                properties:
                  id:
                    format: int64
                    type: integer
                  lastID:
                    format: int64
                    type: integer
                  message:
                    type: string
                  step:
                    type: string
                type: object
              scaling:
                type: string
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
