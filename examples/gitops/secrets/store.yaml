# podwright secrets clusters -o yaml lists these Secrets and their keys. With Orphan, a Secret outlives this file, as the data does.
apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata: {name: shop-credentials, namespace: store}
spec:
  secretStoreRef: {kind: ClusterSecretStore, name: company}
  target: {creationPolicy: Orphan}
  data:
    - {secretKey: owner-password, remoteRef: {key: store/shop, property: owner-password}}
    - {secretKey: patroni-password, remoteRef: {key: store/shop, property: patroni-password}}
    - {secretKey: replication-password, remoteRef: {key: store/shop, property: replication-password}}
    - {secretKey: superuser-password, remoteRef: {key: store/shop, property: superuser-password}}
---
apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata: {name: shop-s3, namespace: store}
spec:
  secretStoreRef: {kind: ClusterSecretStore, name: company}
  target: {creationPolicy: Orphan}
  data:
    - {secretKey: access-key, remoteRef: {key: store/backups, property: access-key}}
    - {secretKey: secret-key, remoteRef: {key: store/backups, property: secret-key}}
---
apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata: {name: cache-credentials, namespace: store}
spec:
  secretStoreRef: {kind: ClusterSecretStore, name: company}
  target: {creationPolicy: Orphan}
  data:
    - {secretKey: password, remoteRef: {key: store/cache, property: password}}
    - {secretKey: replication-password, remoteRef: {key: store/cache, property: replication-password}}
