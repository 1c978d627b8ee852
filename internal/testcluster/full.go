package testcluster

import (
	"sigs.k8s.io/yaml"

	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/engine/valkey"
)

// FullPostgres returns a PostgreSQL cluster with every feature that a StatefulSet can have.
func FullPostgres() Input[postgres.Options] {
	in := Input[postgres.Options]{Preset: postgres.Engine}
	err := yaml.UnmarshalStrict([]byte(`
options:
  roles:
    - {name: reporting, password: {name: reporting-login, key: password}, inRoles: [pg_read_all_data]}
    - {name: former}
  databases:
    - {name: search, owner: reporting, extensions: [pg_trgm], schemas: [{name: staging}]}
    - {name: scratch}
  slots: [{name: orders_cdc, database: app, plugin: pgoutput}]
  initdb: {locale: C.UTF-8, sql: ["CREATE TABLE orders (id bigint)"]}
  connections: [{name: web}]
  pooler: {replicas: true, config: {query_wait_timeout: "60"}}
  metrics: {}
  logFormat: JSON
  synchronous: {}
  restrictSuperuser: true
  hba: [hostssl all all 10.0.0.0/8 scram-sha-256]
spec:
  image: registry.example/postgres-ha:17
  config: {max_connections: "200", work_mem: 8MB}
  volumes: [{name: data, size: 10Gi}, {name: wal, size: 2Gi}]
  pod:
    resources: {requests: {cpu: 500m, memory: 1Gi}, limits: {memory: 1Gi}}
    env: [{name: TZ, value: UTC}]
  sidecars: [{container: {name: agent, image: registry.example/agent:1}}]
  tls: {secretName: shop-tls, issuer: {name: store-ca}}
  networkPolicy:
    clients: [{podSelector: {matchLabels: {app: web}}}]
    monitors: [{podSelector: {matchLabels: {app: prometheus}}}]
  backup:
    repository: {s3: {bucket: backups, secretName: shop-s3}}
    schedule: 0 3 * * 0
    incrementalSchedule: 0 3 * * 1-6
    verifySchedule: 0 9 * * 0
    keep: 4
`), &in)
	return Must(in, err)
}

// FullValkey does the same for Valkey.
func FullValkey() Input[valkey.Options] {
	in := Input[valkey.Options]{Preset: valkey.Engine}
	err := yaml.UnmarshalStrict([]byte(`
options: {labellerImage: registry.example/curl:8, metrics: {}}
spec:
  image: registry.example/valkey:8
  config: {maxmemory: 512mb}
  volumes: [{name: data, size: 4Gi}]
  pod: {resources: {limits: {memory: 1Gi}}}
  tls: {}
  backup: {repository: {volume: {size: 10Gi}}, schedule: 0 3 * * *}
`), &in)
	return Must(in, err)
}
