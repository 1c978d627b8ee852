apiVersion: v1
data:
  backup-options.sh: |
    compression= parallelism=0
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
          "ssl": "on",
          "ssl_cert_file": "/podwright/tls/tls.crt",
          "ssl_key_file": "/podwright/tls/tls.key",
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
    max_connections = '200'
    max_locks_per_transaction = '64'
    max_prepared_transactions = '0'
    max_replication_slots = '32'
    max_wal_senders = '32'
    max_worker_processes = '8'
    wal_level = 'replica'
  settings.conf: |
    max_connections = '200'
    max_locks_per_transaction = '64'
    max_prepared_transactions = '0'
    max_replication_slots = '32'
    max_slot_wal_keep_size = '683MB'
    max_wal_senders = '32'
    max_wal_size = '512MB'
    max_worker_processes = '8'
    podwright.revision = 'b255a86369e205e69904af28c1d61cb0'
    wal_compression = 'on'
    wal_keep_size = '256MB'
    wal_level = 'replica'
  shared.json: |
    {"ttl":30,"loop_wait":10,"retry_timeout":10,"maximum_lag_on_failover":1048576,"check_timeline":true,"failsafe_mode":true,"synchronous_mode":true,"synchronous_mode_strict":false,"synchronous_node_count":1,"postgresql":{"use_slots":true,"use_pg_rewind":true,"pg_hba":["local all postgres peer","local replication replicator peer map=podwright","host replication replicator all scram-sha-256","hostssl all postgres all scram-sha-256","hostnossl all all all reject","local all all scram-sha-256","hostssl all all all scram-sha-256"],"parameters":{"max_connections":"200","max_locks_per_transaction":"64","max_prepared_transactions":"0","max_replication_slots":"32","max_slot_wal_keep_size":"683MB","max_wal_senders":"32","max_wal_size":"512MB","max_worker_processes":"8","podwright.revision":"b255a86369e205e69904af28c1d61cb0","wal_compression":"on","wal_keep_size":"256MB","wal_level":"replica"}}}
  source-tool: pgbackrest
kind: ConfigMap
metadata:
  annotations:
    kustomize.toolkit.fluxcd.io/substitute: disabled
    podwright.dev/digest: v1-c5f01174f32e60bf0a47d575e888eee7
  labels:
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: podwright
    app.kubernetes.io/name: postgres
    podwright.dev/cluster: shop
  name: shop-files
  namespace: store
