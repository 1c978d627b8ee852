package podwright_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/clusterfile"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/plan"
	"github.com/podwright/podwright/simulate"
)

func TestWarningsNameTheirField(t *testing.T) {
	const (
		postgres, valkey = "postgres: {}", "valkey: {}"

		gibibyte = "pod: {resources: {limits: {memory: 1Gi}}}, "
		backup   = "backup: {repository: {volume: {size: 1Gi}}, "
	)
	for _, c := range []struct{ engine, spec, want string }{
		{postgres, gibibyte + "config: {Shared_Buffers: 2GB}", "SettingsConflict spec.config[Shared_Buffers]"},
		{postgres, gibibyte + "config: {shared_buffers: 131072}", "SettingsConflict spec.config[shared_buffers]"},
		{postgres, gibibyte + "config: {shared_buffers: 131071, work_mem: 65536}", ""},
		{postgres, gibibyte + "config: {shared_buffers: 1.5GB}", "SettingsConflict spec.config[shared_buffers]"},
		{postgres, gibibyte + "config: {shared_buffers: 0.5GB, work_mem: '4096.5'}", ""},
		{postgres, "config: {shared_buffers: 2GB}", ""},
		{postgres, "pod: {resources: {limits: {memory: 1Gi, hugepages-2Mi: 3Gi}}}, config: {shared_buffers: 2GB, huge_pages: on}", ""},
		{postgres, "config: {huge_pages: on}", "SettingsConflict spec.config[huge_pages]"},
		{postgres, gibibyte + "groups: [{name: a, members: [2]}], config: {maintenance_work_mem: 1GB}", "SettingsConflict spec.config[maintenance_work_mem]"},
		{postgres, gibibyte + "groups: [{name: a, members: [2], config: {work_mem: 4GB}}]", "SettingsConflict spec.groups[0].config[work_mem]"},
		{postgres, "config: {shared_buffers: 2GB}, groups: [{name: a, members: [2], pod: {resources: {limits: {memory: 1Gi}}}}]", "SettingsConflict spec.config[shared_buffers]"},
		{postgres, "config: {max_wal_size: 16GB, max_slot_wal_keep_size: -1}", "SettingsConflict spec.config[max_wal_size]"},
		{postgres, "config: {superuser_reserved_connections: 100}", "SettingsConflict spec.config[superuser_reserved_connections]"},
		{postgres, "config: {synchronous_commit: off}", "SettingsConflict spec.config[synchronous_commit]"},
		{"postgres: {asynchronous: true}", "config: {synchronous_commit: off}", ""},
		{"postgres: {pooler: {size: 48}}", "", ""},
		{"postgres: {pooler: {size: 49}}", "", "SettingsConflict engine.postgres.pooler.size"},
		{"postgres: {pooler: {size: 49, config: {max_db_connections: 40}}}", "", ""},
		{"postgres: {pooler: {size: 400, config: {max_db_connections: 0}}}", "", "SettingsConflict engine.postgres.pooler.size"},
		{"postgres: {pooler: {size: 400, config: {max_db_connections: 500}}}", "", "SettingsConflict engine.postgres.pooler.size"},
		{"postgres: {pooler: {config: {max_db_connections: 20}}, connections: [{name: a}, {name: b, database: b}, {name: c, database: c}]}", "", "SettingsConflict engine.postgres.pooler.size"},
		{"postgres: {pooler: {config: {max_user_connections: 20}}, connections: [{name: a}, {name: b, database: b}, {name: c, database: c}]}", "", ""},
		{"postgres: {pooler: {}, connections: [{name: a}, {name: b, database: b}, {name: c, database: c}]}", "", "SettingsConflict engine.postgres.pooler.size"},
		{"postgres: {pooler: {}, connections: [{name: a}, {name: b, database: b}, {name: c, database: c, direct: true}]}", "", ""},
		{"postgres: {databases: [{name: app, extensions: [pg_trgm, pg_cron]}]}", "", "SettingsConflict engine.postgres.databases[0].extensions[1]"},
		{postgres, "config: {pg_stat_statements.max: 5000}", "NoEffect spec.config[pg_stat_statements.max]"},
		{postgres, "config: {pg_stat_statements.max: 5000, shared_preload_libraries: 'timescaledb,pg_stat_statements'}", ""},
		{postgres, "config: {archive_timeout: 60}", "NoEffect spec.config[archive_timeout]"},
		{postgres, backup + "}, config: {archive_timeout: 60}", ""},
		{postgres, "config: {max_parallel_workers: 16}", "NoEffect spec.config[max_parallel_workers]"},
		{"postgres: {backupCompression: zstd}", "", "NoEffect engine.postgres.backupCompression"},
		{"postgres: {backupTool: barman-cloud}", "", "NoEffect engine.postgres.backupTool"},
		{"postgres: {roles: [{name: readers, connectionLimit: 5}]}", "", "NoEffect engine.postgres.roles[0].connectionLimit"},
		{"postgres: {metrics: {}}", "networkPolicy: {}", "SettingsConflict engine.postgres.metrics"},
		{"valkey: {metrics: {maxBackupAgeHours: 3}}", "", "NoEffect engine.valkey.metrics.maxBackupAgeHours"},
		{valkey, gibibyte + "config: {maxmemory: 1GB}", "SettingsConflict spec.config[maxmemory]"},
		{valkey, gibibyte + "config: {maxmemory: 1g, maxmemory-policy: allkeys-lru}", ""},
		{valkey, "config: {maxmemory-policy: allkeys-lru}", "NoEffect spec.config[maxmemory-policy]"},
		{valkey, "config: {appendonly: no, appendfsync: always}", "NoEffect spec.config[appendfsync]"},
		{valkey, "config: {min-replicas-to-write: 3}", "SettingsConflict spec.config[min-replicas-to-write]"},
		{valkey, "config: {min-replicas-to-write: 2}", ""},
		{postgres, "scaleOut: {method: Empty, snapshotClassName: csi}", "NoEffect spec.scaleOut.snapshotClassName"},
		{postgres, "scaleOut: {method: Snapshot, backupID: first}", "NoEffect spec.scaleOut.backupID"},
		{postgres, "members: 1, services: {replicas: {type: LoadBalancer}}", "NoEffect spec.services.replicas"},
		{postgres, "networkPolicy: {monitors: [{podSelector: {}}]}", "NoEffect spec.networkPolicy.monitors"},
		{postgres, "backup: {repository: {volume: {size: 1Gi, accessMode: ReadWriteOnce}}}", ""},
		{valkey, "backup: {repository: {volume: {size: 1Gi, accessMode: ReadWriteOnce}}}", ""},
		{postgres, backup + "keepDays: 7}", "NoEffect spec.backup.keepDays"},
		{postgres, backup + "keep: 7, schedule: '@daily'}", ""},
	} {
		file := "{metadata: {name: shop}, engine: {" + c.engine + "}, spec: {image: db, volumes: [{name: data, size: 10Gi}], " + c.spec + "}}"
		documents, err := clusterfile.Load(clusterfile.File{Data: []byte(file)})
		if err != nil {
			t.Errorf("%s: %v", file, err)
			continue
		}
		var got []string
		for _, note := range testcluster.Must(podwright.Warnings(documents[0].Cluster)) {
			got = append(got, note.Reason+" "+note.Field)
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%s; %s: got %q, want %q", c.engine, c.spec, got, c.want)
		}
	}
}

func TestAPlanRemarksOnEachWarningAndSettles(t *testing.T) {
	cluster := testcluster.MariaDB()
	cluster.Spec.Rollout.SkipTrial = true
	want, result := testcluster.Must(podwright.Warnings(cluster)), simulate.New(t, cluster, nil).Settle()
	if len(want) != 1 || want[0].Field != "spec.rollout.skipTrial" || !slices.Contains(result.Notes, want[0]) || result.Status != plan.Settled {
		t.Errorf("the warnings are %v, and the plan is\n%s", want, result.Text())
	}
}
