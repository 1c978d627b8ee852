package postgres_test

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/podspec"
)

func bucket() *model.Location {
	return &model.Location{S3: &model.S3{Bucket: "backups", Region: "north", Access: model.Access{WorkloadIdentity: true}}}
}

// A feature lists the scripts that it needs, out of those that are named only under a condition.
// That is how start.sh names json_logs.py, and how a task that never runs names its command.
type feature struct {
	turnOn func(*model.Spec, *postgres.Options)
	needs  []string
}

var features = map[string]feature{
	"none": {turnOn: func(*model.Spec, *postgres.Options) {}},
	"backups": {func(s *model.Spec, _ *postgres.Options) {
		s.Backup = &model.Backup{Repository: *bucket(), VerifySchedule: "0 4 * * *"}
	}, []string{"repository.sh", "push.sh", "archiving.py", "backup.sh", "clone.sh", "check.sh", "restore.sh", "list-backups.sh", "pgbackrest.sh", "store_pgbackrest.py"}},
	"a ReadWriteOnce repository": {func(s *model.Spec, _ *postgres.Options) {
		s.Backup = &model.Backup{Repository: model.Location{Volume: &model.VolumeLocation{ClaimName: "backups", AccessMode: "ReadWriteOnce"}}}
	}, []string{"repository_server.py"}},
	"backups with barman-cloud": {func(s *model.Spec, o *postgres.Options) {
		s.Backup, o.BackupTool = &model.Backup{Repository: *bucket()}, postgres.BarmanCloud
	}, []string{"barman-cloud.sh", "store_barman.py"}},
	"a bootstrap from barman-cloud": {func(s *model.Spec, o *postgres.Options) {
		s.Bootstrap, o.SourceTool = &model.Bootstrap{Source: model.Source{Repository: bucket()}}, postgres.BarmanCloud
	}, []string{"restore.sh", "barman-cloud.sh", "store_barman.py"}},
	"a resume": {func(s *model.Spec, _ *postgres.Options) {
		s.Backup, s.Bootstrap = &model.Backup{Repository: *bucket()}, &model.Bootstrap{Resume: true}
	}, []string{"resume.sh", "survey.sh"}},
	"a second repository": {func(s *model.Spec, _ *postgres.Options) {
		s.Backup = &model.Backup{Repository: *bucket(), SecondRepository: bucket()}
		s.Backup.SecondRepository.S3.Bucket = "more"
	}, []string{"two-repositories.sh"}},
	"a restore": {func(s *model.Spec, _ *postgres.Options) {
		s.Restore = &model.Restore{Enabled: true, ID: 1, Source: model.Source{Repository: bucket()}}
	}, []string{"check.sh", "restore.sh", "pgbackrest.sh"}},
	"a standby": {func(s *model.Spec, _ *postgres.Options) {
		s.Standby, s.SecretName = &model.Standby{Repository: bucket(), Archive: "other"}, "other"
	}, []string{"following.py", "role.sh", "repository.sh", "push.sh", "pgbackrest.sh"}},
	"an upgrade":  {turnOn: func(s *model.Spec, _ *postgres.Options) { s.Upgrade = &model.Upgrade{ID: 1} }},
	"an adoption": {func(s *model.Spec, _ *postgres.Options) { s.Adopt = &model.Adopt{Primary: new(int32)} }, []string{"inspect.sh"}},
	"a pool":      {turnOn: func(_ *model.Spec, o *postgres.Options) { o.Pooler = &postgres.Pooler{} }},
	"a pool's exporter": {turnOn: func(_ *model.Spec, o *postgres.Options) {
		o.Pooler = &postgres.Pooler{Metrics: &postgres.PoolMetrics{}}
	}},
	"JSON logs":          {func(_ *model.Spec, o *postgres.Options) { o.LogFormat = postgres.LogJSON }, []string{"json_logs.py"}},
	"restrictSuperuser":  {func(_ *model.Spec, o *postgres.Options) { o.RestrictSuperuser = true }, []string{"admission.py"}},
	"roles and exporter": {turnOn: func(_ *model.Spec, o *postgres.Options) { o.Metrics = &postgres.Metrics{} }},
}

// conditional lists what a file names only where a feature is on. Each must be among some feature's needs.
var conditional = map[string][]string{
	"the engine":   {"backup.sh", "clone.sh", "check.sh", "restore.sh", "role.sh", "inspect.sh"},
	"start.sh":     {"json_logs.py", "admission.py"},
	"recovery.sh":  {"survey.sh"},
	"restore.sh":   {"resume.sh"},
	"push.sh":      {"two-repositories.sh"},
	"archiving.py": {"two-repositories.sh"},
	"wal.sh":       {"repository.sh", "push.sh"},
	"watch.py":     {"archiving.py", "following.py", "admission.py"},
	"archive.py":   {"store_pgbackrest.py", "store_barman.py"},
}

var (
	fileName = regexp.MustCompile(`[\w-]+\.(?:sh|py|conf)\b`)
	imported = regexp.MustCompile(`(?m)^( *)(?:from|import) (\w+)`)
)

// needsOf returns the files that a text may call or import. An import at the top level is never under a condition.
func needsOf(name, text string) []string {
	needs := fileName.FindAllString(text, -1)
	var always []string
	for _, match := range imported.FindAllStringSubmatch(text, -1) {
		if indentation, module := match[1], match[2]+".py"; indentation == "" {
			always = append(always, module)
		} else {
			needs = append(needs, module)
		}
	}
	return append(slices.DeleteFunc(needs, func(need string) bool { return slices.Contains(conditional[name], need) }), always...)
}

func withFeature(t *testing.T, f feature) *model.Cluster {
	t.Helper()
	cluster, options := shop(), postgres.Options{}
	f.turnOn(&cluster.Spec, &options)
	cluster.Engine = mustEngine(t, cluster, options)
	return cluster
}

func filesOf(t *testing.T, cluster *model.Cluster) *corev1.ConfigMap {
	t.Helper()
	c, err := resolve.Cluster(cluster)
	if err != nil {
		t.Fatal(err)
	}
	files, err := build.ConfigMap(c)
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestNoShippedFileNeedsOneThatIsLeftOut(t *testing.T) {
	for name, f := range features {
		t.Run(name, func(t *testing.T) {
			cluster := withFeature(t, f)
			engine := cluster.Engine
			commands, err := json.Marshal(model.Engine{Template: engine.Template, Tasks: engine.Tasks, Sidecars: engine.Sidecars, Objects: engine.Objects})
			if err != nil {
				t.Fatal(err)
			}
			lingering, err := podspec.ConfigMap(cluster)
			if err != nil {
				t.Fatal(err)
			}
			for _, shipped := range []map[string]string{filesOf(t, cluster).Data, lingering.Data} {
				texts := maps.Clone(shipped)
				texts["the engine"], texts["the feature"] = string(commands), strings.Join(f.needs, " ")
				for file, text := range texts {
					for _, need := range needsOf(file, text) {
						if engine.Scripts[need] != "" && shipped[need] == "" {
							t.Errorf("%s needs %s, which is left out: see scripts_optional.go", file, need)
						}
					}
				}
			}
		})
	}
}

func TestEveryOptionalScriptHasAFeature(t *testing.T) {
	shipped, needed := map[string]string{}, []string{}
	for _, f := range features {
		maps.Copy(shipped, filesOf(t, withFeature(t, f)).Data)
		needed = append(needed, f.needs...)
	}
	for _, set := range withFeature(t, features["none"]).Engine.OptionalScripts {
		for _, name := range set.Names {
			if set.Used || shipped[name] == "" {
				t.Errorf("%s is in a default cluster, or in none of those in features", name)
			}
		}
	}
	for file, names := range conditional {
		for _, name := range names {
			if !slices.Contains(needed, name) {
				t.Errorf("%s names %s under a condition, and no feature needs it", file, name)
			}
		}
	}
}

func TestScriptsLeaveRoomInTheConfigMap(t *testing.T) {
	cluster := withFeature(t, features["none"])
	size := 0
	for _, text := range filesOf(t, cluster).Data {
		size += len(text)
	}
	if t.Logf("a default cluster's files have %d bytes", size); size > 132_000 {
		t.Error("want at most 132 KB: list what only a feature needs in scripts_optional.go")
	}
	lingering, err := podspec.ConfigMap(withFeature(t, features["a pool"]))
	if err != nil {
		t.Fatal(err)
	}
	text, err := json.Marshal(lingering.Data)
	if err != nil {
		t.Fatal(err)
	}
	// Client-side apply keeps this text in an annotation, where the settings need the rest of the 256 KiB.
	if t.Logf("those of a StatefulSet with a pool have %d bytes as JSON", len(text)); len(text) > 220<<10 {
		t.Error("want at most 220 KiB")
	}
	for name := range cluster.Engine.Scripts {
		if strings.HasPrefix(name, "test_") {
			t.Errorf("%s is shipped", name)
		}
	}
}
