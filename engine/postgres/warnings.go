package postgres

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/engine/internal/preset"
)

// warn reports what is valid but cannot be meant. It takes a valid cluster, and all of its shared settings.
func (b *builder) warn(all map[string]string) {
	spec, given := &b.cluster.Spec, preset.SettingsOf(&b.cluster.Spec)
	b.warnOfMemory(given, &spec.Pod.Resources)
	for i, group := range spec.Groups {
		b.warnOfMemory(given.With(group.Config, groupsPath.Index(i).Child("config")), cmp.Or(group.Pod.Resources, &spec.Pod.Resources))
	}
	b.warnOfWAL(given)
	b.warnOfConnections(all, given)
	b.warnOfLibraries(given)
	b.warnOfUnusedOptions(all, given)
	if commit := given["synchronous_commit"]; !b.options.Asynchronous && choiceError(strings.ToLower(commit.Value), "off", "false", "no", "0", "local") == "" {
		preset.Conflict(&b.engine, commit.Path, "no commit waits for a replica, so a failover can lose the last ones: remove this, or set engine.postgres.asynchronous if that is meant")
	}
	if b.options.Metrics != nil {
		preset.Metrics(*b.options.Metrics).Warn(b.cluster, &b.engine, optionsPath.Child("metrics"))
	}
}

// bytesOf reads a size, whose plain number counts in the setting's own unit. It returns 0 for anything else.
func bytesOf(value string, unit float64) float64 {
	if hasUnit := strings.HasSuffix(value, "B"); !hasUnit {
		return megabytes(value) * unit
	}
	return megabytes(value) * (1 << 20)
}

func (b *builder) warnOfMemory(given preset.Settings, resources *corev1.ResourceRequirements) {
	hugePages := asksForHugePages(resources)
	if setting := given["huge_pages"]; strings.EqualFold(setting.Value, "on") && !hugePages {
		preset.Conflict(&b.engine, setting.Path, "the Pod has no limit for huge pages, so PostgreSQL cannot start: add one such as hugepages-2Mi to its resources, or remove this")
	}
	limit := resources.Limits.Memory()
	for _, each := range []struct {
		name string
		unit float64
	}{{"shared_buffers", 8 << 10}, {"work_mem", 1 << 10}, {"maintenance_work_mem", 1 << 10}} {
		setting := given[each.name]
		outsideTheLimit := each.name == "shared_buffers" && hugePages
		if !limit.IsZero() && !outsideTheLimit && bytesOf(setting.Value, each.unit) >= limit.AsApproximateFloat64() {
			preset.Conflict(&b.engine, setting.Path, fmt.Sprintf("%s does not fit in the memory limit of %s, so PostgreSQL is killed once it uses that much: lower this, or raise the limit", setting.Value, limit))
		}
	}
}

func (b *builder) warnOfWAL(given preset.Settings) {
	volume := cmp.Or(b.volume(walVolume), b.volume(dataVolume))
	for _, name := range []string{"max_wal_size", "wal_keep_size", "max_slot_wal_keep_size"} {
		if setting := given[name]; volume != nil && setting.Path != nil && bytesOf(setting.Value, 1<<20) >= b.smallest(volume) {
			preset.Conflict(&b.engine, setting.Path, fmt.Sprintf("%s of WAL does not fit in the volume %s, and PostgreSQL stops when that is full: lower this, or enlarge the volume", setting.Value, volume.Name))
		}
	}
}

func (b *builder) warnOfConnections(all map[string]string, given preset.Settings) {
	count := func(name, fallback string) int64 {
		n, _ := strconv.ParseInt(cmp.Or(all[name], fallback), 10, 32) // PostgreSQL refuses what is no number.
		return n
	}
	open := count("max_connections", "") - count("superuser_reserved_connections", "3") - count("reserved_connections", "0")
	if reserved := cmp.Or(given["reserved_connections"].Path, given["superuser_reserved_connections"].Path); open <= 0 {
		preset.Conflict(&b.engine, reserved, "the reserved connections leave none of max_connections, so PostgreSQL cannot start: lower this, or raise max_connections")
		return
	}
	pooler := b.options.Pooler
	if pooler == nil {
		return
	}
	instances, size := int64(cmp.Or(pooler.Instances, defaultInstances)), int64(cmp.Or(pooler.Size, defaultPoolSize))
	byRole, byDatabase := b.primaryPools()
	each := min(mostConnections(byRole, size, pooler.Config["max_user_connections"]), mostConnections(byDatabase, size, pooler.Config["max_db_connections"]))
	if need := instances * each; need > open {
		preset.Conflict(&b.engine, optionsPath.Child("pooler", "size"), fmt.Sprintf(
			"the pools may open %d connections, as instances (%d) times %d, with up to size (%d) for each pair of role and database, and max_connections leaves %d: lower this, or raise max_connections",
			need, instances, each, size, open))
	}
}

// primaryPools counts the pairs of a role and a database that are known to go through the primary's pool, each with its own connections.
func (b *builder) primaryPools() (byRole, byDatabase map[string]int64) {
	type pair struct{ role, database string }
	pairs := map[pair]bool{}
	for _, c := range b.options.Connections {
		if !c.Direct && !c.Replicas {
			pairs[pair{cmp.Or(c.Role, b.options.Owner), cmp.Or(c.Database, b.options.Database)}] = true
		}
	}
	if len(pairs) == 0 {
		pairs[pair{b.options.Owner, b.options.Database}] = true
	}
	byRole, byDatabase = map[string]int64{}, map[string]int64{}
	for p := range pairs {
		byRole[p.role]++
		byDatabase[p.database]++
	}
	return byRole, byDatabase
}

// mostConnections returns what one PgBouncer may open, given a limit for each role or database. To PgBouncer, 0 is no limit.
func mostConnections(pools map[string]int64, size int64, limit string) (sum int64) {
	most, err := strconv.ParseInt(limit, 10, 32)
	if err != nil || most <= 0 {
		most = math.MaxInt64
	}
	for _, count := range pools {
		sum += min(count*size, most)
	}
	return sum
}

// preloaded lists common libraries that work only if they are loaded at start, each with the prefix of its settings.
var preloaded = []struct{ library, prefix string }{{"pg_stat_statements", "pg_stat_statements."}, {"pg_cron", "cron."}, {"pgaudit", "pgaudit."}}

func (b *builder) warnOfLibraries(given preset.Settings) {
	for _, each := range preloaded {
		if strings.Contains(given["shared_preload_libraries"].Value, each.library) {
			continue
		}
		message := each.library + " works only if it is preloaded: list it in shared_preload_libraries in spec.config"
		for _, name := range slices.Sorted(maps.Keys(given)) {
			if strings.HasPrefix(name, each.prefix) {
				preset.NoEffect(&b.engine, given[name].Path, message)
			}
		}
		for i, database := range b.options.Databases {
			if j := slices.Index(database.Extensions, each.library); j >= 0 {
				preset.Conflict(&b.engine, optionsPath.Child("databases").Index(i).Child("extensions").Index(j), message)
			}
		}
	}
}

func (b *builder) warnOfUnusedOptions(all map[string]string, given preset.Settings) {
	if timeout := given["archive_timeout"]; timeout.Path != nil && all["archive_mode"] == "" {
		preset.NoEffect(&b.engine, timeout.Path, "nothing is archived: set spec.backup, or remove this")
	}
	if b.options.BackupCompression != "" && b.cluster.Spec.Backup == nil {
		preset.NoEffect(&b.engine, optionsPath.Child("backupCompression"), "nothing is backed up: set spec.backup, or remove this")
	}
	spec := &b.cluster.Spec
	if reads := spec.Bootstrap != nil || spec.Restore != nil || spec.Standby != nil; b.options.BackupTool != "" && spec.Backup == nil && !reads {
		preset.NoEffect(&b.engine, optionsPath.Child("backupTool"), "nothing is backed up: set spec.backup, or remove this")
	}
	parallel, _ := strconv.Atoi(given["max_parallel_workers"].Value) // PostgreSQL refuses what is no number.
	if workers, _ := strconv.Atoi(all["max_worker_processes"]); parallel > workers {
		preset.NoEffect(&b.engine, given["max_parallel_workers"].Path, fmt.Sprintf("parallel workers come out of the %d of max_worker_processes: raise that too", workers))
	}
	for i, role := range b.options.Roles {
		if role.ConnectionLimit != nil && !b.logsIn(role) {
			preset.NoEffect(&b.engine, optionsPath.Child("roles").Index(i).Child("connectionLimit"), "this role cannot log in, and its members do not inherit the limit: set it on those that log in")
		}
	}
}
