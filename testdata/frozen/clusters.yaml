# Cluster files that every release must load, and render with the lines of identities.txt.
apiVersion: podwright.dev/v1
kind: Cluster
metadata: {name: smallest}
engine: {postgres: {}}
spec:
  members: 1
  image: registry.example/postgres-ha:17
  volumes: [{name: data, size: 1Gi}]
---
apiVersion: podwright.dev/v1
kind: Cluster
metadata: {name: ledger, namespace: payments}
engine:
  postgres: {database: ledger, owner: bookkeeper, port: 5433, synchronous: {standbys: 1}, hba: [hostssl all all 10.0.0.0/8 scram-sha-256]}
spec:
  members: 2
  image: registry.example/postgres-ha:17
  labels: {team: payments}
  config: {max_connections: 300, wal_compression: on}
  volumes: [{name: data, size: 200Gi, storageClassName: fast}, {name: wal, size: 30Gi}]
  tls: {secretName: ledger-tls}
  pod:
    resources: {requests: {cpu: 2, memory: 8Gi}, limits: {memory: 8Gi}}
    env: [{name: TZ, value: UTC}]
    tolerations: [{key: database, operator: Exists}]
  sidecars:
    - {container: {name: metrics, image: registry.example/exporter:1}, inheritEnv: true, inheritMounts: true}
  backup:
    repository: {s3: {bucket: backups, path: /ledger, endpoint: s3.example, region: north, secretName: s3, caSecretName: s3-ca}}
    schedule: "0 3 * * *"
  overlays:
    - target: {kind: Pod}
      operations: [{op: add, path: /spec/dnsPolicy, value: ClusterFirst}]
---
apiVersion: podwright.dev/v1
kind: Cluster
metadata: {name: 7eleven.eu, namespace: store}
engine: {postgres: {useEndpoints: true, backupTool: barman-cloud}}
environment: {openShift: true, labelDomain: example.com, dnsDomain: corp.local}
spec:
  members: 1
  image: registry.example/postgres-ha:15
  volumes: [{name: data, size: 1Gi}]
  backup:
    repository: {azure: {account: acme, container: backups, secretName: azure}}
---
apiVersion: podwright.dev/v1
kind: Cluster
metadata: {name: archive, namespace: store}
engine: {postgres: {}}
spec:
  members: 1
  image: registry.example/postgres-ha:17
  volumes: [{name: data, size: 1Gi}]
  backup:
    repository: {gcs: {bucket: backups, secretName: gcs}}
---
apiVersion: podwright.dev/v1
kind: Cluster
metadata: {name: cache, namespace: store}
engine: {valkey: {labellerImage: registry.example/curl:8}}
spec:
  members: 2
  image: registry.example/valkey:8
  config: {maxmemory: 512mb}
  volumes: [{name: data, size: 4Gi}]
  tls: {secretName: cache-tls}
  backup:
    repository: {volume: {size: 10Gi}}
---
apiVersion: podwright.dev/v1
kind: Cluster
metadata: {name: own, namespace: store}
engine:
  custom:
    name: store
    template: {spec: {containers: [{name: database, command: [serve]}]}}
    ports: [{name: client, port: 7000}]
    mounts: [{volume: data, path: /data}]
    credentials: [{key: password, env: STORE_PASSWORD}]
    configFile: settings
    primary: {by: Caller}
spec:
  members: 2
  primary: 1
  image: registry.example/store:1
  config: {size: 2}
  volumes: [{name: data, size: 1Gi}]
---
apiVersion: podwright.dev/v1
kind: Cluster
metadata: {name: grouped, namespace: store}
engine: {postgres: {}}
environment: {watchNodes: true, tenant: {}}
spec:
  image: registry.example/postgres-ha:17
  volumes: [{name: data, size: 1Gi}]
  pod: {spread: Required}
  services: {all: {}, perMember: {}}
  groups:
    - name: reports
      members: [2]
      neverPrimary: true
      pod: {resources: {requests: {memory: 16Gi}}, nodeSelector: {pool: analytics}}
      volumes: [{name: data, size: 2Gi}]
      config: {work_mem: 256MB, recovery_min_apply_delay: 4h}
---
apiVersion: podwright.dev/v1
kind: Cluster
metadata: {name: locks, namespace: store}
engine:
  custom:
    name: store
    template: {spec: {containers: [{name: database, command: [serve]}]}}
    ports: [{name: client, port: 7000}]
    mounts: [{volume: data, path: /data}]
    primary: {by: None}
    start: Together
    quorum: true
    tasks: {join: {container: {command: [join]}}, leave: {container: {command: [leave]}}}
spec:
  image: registry.example/store:1
  volumes: [{name: data, size: 1Gi}]
---
apiVersion: podwright.dev/v1
kind: Cluster
metadata: {name: taken, namespace: store}
names:
  primaryService: taken
  replicaService: taken-repl
  peerService: taken-headless
  managedBy: store-operator
  selector: {app: taken}
  roleLabel: role
engine: {postgres: {dataDirectory: pgroot/data}}
spec:
  members: 2
  image: registry.example/postgres-ha:17
  volumes: [{name: data, size: 1Gi, claimNames: [pgdata-taken-0]}]
  credentials: {owner-password: {name: taken-app, key: password}}
---
apiVersion: podwright.dev/v1
kind: Cluster
metadata: {name: served, namespace: store}
engine:
  postgres:
    roles:
      - {name: reporting, password: {name: reporting-login, key: password}, inRoles: [pg_read_all_data]}
    databases:
      - {name: search, owner: reporting, extensions: [pg_trgm], schemas: [{name: staging}]}
    connections:
      - {name: web}
      - {name: reports, role: reporting, database: search, replicas: true}
    pooler: {replicas: true}
    metrics: {}
    logFormat: JSON
spec:
  image: registry.example/postgres-ha:17
  volumes: [{name: data, size: 20Gi}]
  tls: {secretName: served-tls, issuer: {name: store-ca}}
  networkPolicy:
    clients: [{podSelector: {matchLabels: {app: web}}}]
    monitors: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: monitoring}}}]
---
apiVersion: podwright.dev/v1
kind: Cluster
metadata: {name: watched, namespace: store}
engine: {valkey: {metrics: {}}}
spec:
  members: 2
  image: registry.example/valkey:8
  volumes: [{name: data, size: 1Gi}]
---
apiVersion: podwright.dev/v1
kind: Cluster
metadata: {name: encrypted, namespace: store}
engine:
  postgres: {}
environment: {encrypt: true}
spec:
  members: 2
  image: registry.example/postgres:17
  volumes: [{name: data, size: 1Gi}]
---
apiVersion: podwright.dev/v1
kind: Cluster
metadata: {name: twice, namespace: store}
engine:
  postgres:
    backupOptions: [--compress-level=1]
    secondBackupOptions: [--repo1-s3-kms-key-id=backups]
spec:
  members: 2
  image: registry.example/postgres:17
  volumes: [{name: data, size: 1Gi}]
  backup:
    repository: {volume: {size: 10Gi, accessMode: ReadWriteOnce}}
    secondRepository:
      s3: {bucket: spare, path: /twice, secretName: spare-s3}
      encryptionKey: {name: spare-passphrase, key: passphrase}
    schedule: "0 3 * * 0"
    differentialSchedule: "0 3 * * 3"
---
apiVersion: podwright.dev/v1
kind: Cluster
metadata: {name: unattended, namespace: store}
engine:
  postgres:
    roles: [{name: jobs, generatePassword: true}, {name: app_reader}]
    connections: [{name: reader, role: app_reader}]
    pooler:
      config: {query_wait_timeout: "60"}
      placement: {nodeSelector: {workload: web}, tolerations: [{key: web, operator: Exists}], priorityClassName: high}
      metrics: {}
spec:
  members: 2
  image: registry.example/postgres-ha:17
  volumes: [{name: data, size: 10Gi, maxSize: 100Gi}]
  rollout: {window: {start: "0 2 * * 6", duration: 3h, timeZone: Europe/Berlin}}
---
apiVersion: podwright.dev/v1
kind: Cluster
metadata: {name: bucketed, namespace: store}
engine: {valkey: {labellerImage: registry.example/curl:8}}
spec:
  members: 1
  image: registry.example/valkey:8
  volumes: [{name: data, size: 1Gi}]
  backup:
    repository: {s3: {bucket: backups, secretName: s3}}
    schedule: "0 3 * * *"
