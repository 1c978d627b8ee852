agentObjects:
- kind: ConfigMap
  name: shop-ha-leader
- kind: ConfigMap
  name: shop-ha-config
- kind: ConfigMap
  name: shop-ha-failover
- kind: ConfigMap
  name: shop-ha-sync
credentials:
- env: SUPERUSER_PASSWORD
  key: superuser-password
- env: REPLICATION_PASSWORD
  key: replication-password
- env: OWNER_PASSWORD
  key: owner-password
- env: PATRONI_RESTAPI_PASSWORD
  key: patroni-password
declarations:
  backup-options.sh: |
    compression= parallelism=0
  source-tool: pgbackrest
files:
  patroni.json: |
    {
      "kubernetes": {
        "labels": {
          "podwright.dev/cluster": "shop",
          "podwright.dev/component": "member"
        },
        "scope_label": "podwright.dev/scope",
        "role_label": "podwright.dev/role",
        "leader_label_value": "master",
        "standby_leader_label_value": "master",
        "use_endpoints": false,
        "ports": [
          {
            "name": "postgres",
            "port": 5432
          }
        ]
      },
      "postgresql": {
        "listen": "*:5432",
        "data_dir": "/pgdata/data",
        "pgpass": "/tmp/postgresql/pgpass",
        "use_unix_socket": true,
        "use_unix_socket_repl": true,
        "authentication": {
          "replication": {
            "username": "replicator"
          },
          "superuser": {
            "username": "postgres"
          }
        },
        "callbacks": {
          "on_role_change": "/podwright/files/on-role.sh",
          "on_start": "/podwright/files/on-role.sh"
        },
        "create_replica_methods": [
          "copy"
        ],
        "copy": {
          "command": "/podwright/files/copy.sh"
        },
        "pg_ident": [
          "podwright postgres replicator"
        ],
        "parameters": {
          "ssl": "off",
          "unix_socket_directories": "/tmp/postgresql"
        }
      },
      "restapi": {
        "listen": "*:8008",
        "authentication": {
          "username": "patroni"
        }
      },
      "watchdog": {
        "mode": "off"
      }
    }
  restart.conf: |
    max_connections = '100'
    max_locks_per_transaction = '64'
    max_prepared_transactions = '0'
    max_replication_slots = '32'
    max_wal_senders = '32'
    max_worker_processes = '8'
    wal_level = 'replica'
liveFiles:
  settings.conf: |
    max_connections = '100'
    max_locks_per_transaction = '64'
    max_prepared_transactions = '0'
    max_replication_slots = '32'
    max_slot_wal_keep_size = '4096MB'
    max_wal_senders = '32'
    max_wal_size = '1024MB'
    max_worker_processes = '8'
    podwright.revision = '9ada1dc281dad6e894866e824f8c1b21'
    wal_keep_size = '1536MB'
    wal_level = 'replica'
  shared.json: |
    {"ttl":30,"loop_wait":10,"retry_timeout":10,"maximum_lag_on_failover":1048576,"check_timeline":true,"failsafe_mode":true,"synchronous_mode":true,"synchronous_mode_strict":false,"synchronous_node_count":1,"postgresql":{"use_slots":true,"use_pg_rewind":true,"pg_hba":["local all postgres peer","local replication replicator peer map=podwright","host replication replicator all scram-sha-256","host all postgres all scram-sha-256","local all all scram-sha-256","host all all all scram-sha-256"],"parameters":{"max_connections":"100","max_locks_per_transaction":"64","max_prepared_transactions":"0","max_replication_slots":"32","max_slot_wal_keep_size":"4096MB","max_wal_senders":"32","max_wal_size":"1024MB","max_worker_processes":"8","podwright.revision":"9ada1dc281dad6e894866e824f8c1b21","wal_keep_size":"1536MB","wal_level":"replica"}}}
liveSecrets: true
mounts:
- measured: true
  path: /pgdata
  volume: data
- measured: true
  optional: true
  path: /pgwal
  volume: wal
name: postgres
ports:
- appProtocol: postgresql
  name: postgres
  port: 5432
- appProtocol: http
  internal: true
  name: patroni
  port: 8008
primary:
  by: Label
  excludes: true
  primaryRole: master
  replicaRole: replica
reports:
- SecretsApplied
- Replicating
rules:
- apiGroups:
  - ""
  resources:
  - pods
  verbs:
  - list
  - watch
- apiGroups:
  - ""
  resourceNames:
  - shop-0
  - shop-1
  - shop-2
  - shop-3
  - shop-4
  - shop-5
  - shop-6
  - shop-7
  - shop-8
  - shop-9
  - shop-10
  - shop-11
  - shop-12
  - shop-13
  - shop-14
  - shop-15
  resources:
  - pods
  verbs:
  - get
  - patch
- apiGroups:
  - ""
  resources:
  - configmaps
  verbs:
  - list
  - watch
  - create
- apiGroups:
  - ""
  resourceNames:
  - shop-ha-leader
  - shop-ha-config
  - shop-ha-failover
  - shop-ha-sync
  resources:
  - configmaps
  verbs:
  - get
  - patch
snapshotSafe: true
tasks:
  backup:
    container:
      command:
      - /podwright/files/backup.sh
      env:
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
      - name: PODWRIGHT_REPOSITORY_TOOL
        value: pgbackrest
      name: ""
      resources: {}
    secondRepository: true
  check:
    container:
      command:
      - /podwright/files/check.sh
      env:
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
      - name: PODWRIGHT_REPOSITORY_TOOL
        value: pgbackrest
      - name: PODWRIGHT_SOURCE_TOOL
        value: pgbackrest
      name: ""
      resources: {}
  clone:
    container:
      command:
      - /podwright/files/clone.sh
      env:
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
      - name: PODWRIGHT_REPOSITORY_TOOL
        value: pgbackrest
      name: ""
      resources: {}
  discard:
    container:
      command:
      - /podwright/files/discard.sh
      env:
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
      name: ""
      resources: {}
  inspect:
    container:
      command:
      - /podwright/files/inspect.sh
      env:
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
      name: ""
      resources: {}
  reconfigure:
    container:
      command:
      - /podwright/files/reconfigure.sh
      env:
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
      name: ""
      resources: {}
  restore:
    container:
      command:
      - /podwright/files/restore.sh
      env:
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
      - name: PODWRIGHT_REPOSITORY_TOOL
        value: pgbackrest
      - name: PODWRIGHT_SOURCE_TOOL
        value: pgbackrest
      name: ""
      resources: {}
    resumes: true
  role:
    container:
      command:
      - /podwright/files/role.sh
      env:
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
      name: ""
      resources: {}
  switchover:
    container:
      command:
      - /podwright/files/switchover.sh
      env:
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
      name: ""
      resources: {}
  trial:
    container:
      command:
      - /podwright/files/trial.sh
      env:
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
      name: ""
      resources: {}
template:
  metadata:
    labels:
      podwright.dev/scope: shop-ha
  spec:
    containers:
    - command:
      - /podwright/files/start.sh
      env:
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
      livenessProbe:
        failureThreshold: 6
        httpGet:
          path: /liveness
          port: 8008
        periodSeconds: 10
        timeoutSeconds: 10
      name: postgres
      readinessProbe:
        failureThreshold: 4
        httpGet:
          path: /read-only?tag_ready=true
          port: 8008
        periodSeconds: 5
        timeoutSeconds: 10
      resources: {}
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
    terminationGracePeriodSeconds: 300
    volumes:
    - emptyDir:
        medium: Memory
      name: shm
