// Package postgres is the preset for PostgreSQL 15 to 18 under Patroni 3.0.2 or later.
//
// [Engine] reads a cluster and returns the [model.Engine] that runs it. docs/postgres.md lists the
// defaults, and the programs that the image must hold.
package postgres

import (
	"errors"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright/engine/internal/preset"
	"github.com/podwright/podwright/internal/invalid"
	"github.com/podwright/podwright/model"
)

const (
	superuser  = "postgres"
	replicator = "replicator"

	portName = "postgres"
	apiPort  = 8008

	dataVolume = "data"
	walVolume  = "wal"

	filesDir  = preset.FilesDir
	tlsDir    = "/podwright/tls"
	dataMount = "/pgdata"
	walMount  = "/pgwal"
	// The root of a volume may hold lost+found, which PostgreSQL's tools refuse.
	walDir = walMount + "/wal"
	// runDir holds the socket and whatever else a container writes for itself.
	runDir = "/tmp/postgresql"
	// passFile is written by the scripts. Patroni 4 points replicas at its own file, so that is this one too.
	passFile = runDir + "/pgpass"
)

// builder collects the engine, and the faults found on the way.
type builder struct {
	// cluster and options have their defaults, but may be invalid.
	cluster *model.Cluster
	options Options

	engine model.Engine
	// fixed holds the PostgreSQL settings that a feature needs, and that spec.config may not set.
	fixed map[string]string
	// defaults holds the PostgreSQL settings that spec.config may override.
	defaults map[string]string
	// toolEnv tells a container the backup tool, and its options for each repository.
	toolEnv   []corev1.EnvVar
	fieldErrs field.ErrorList
}

// Engine returns the engine for a cluster, whose own Engine field it ignores. Call it again whenever
// the cluster changes. Faults are reported under engine.postgres and spec.config.
func Engine(cluster *model.Cluster, options Options) (model.Engine, error) {
	cluster, engine, err := preset.Begin("postgres", cluster, scripts)
	if err != nil {
		return model.Engine{}, err
	}
	engine.SnapshotSafe, engine.LiveSecrets, engine.Declarations = true, true, map[string]string{}
	// The cluster's own methods say which certificate it has, and go by its engine.
	engine.OptionalTLS, cluster.Engine.OptionalTLS = cluster.Environment.Encrypt, cluster.Environment.Encrypt
	engine.Reports = preset.Reports(cluster)
	if cluster.Spec.Backup != nil {
		engine.Reports = append(engine.Reports, "Archiving")
	}
	b := &builder{cluster: cluster, options: options.withDefaults(), engine: engine, fixed: map[string]string{}, defaults: map[string]string{}}
	b.validateOptions()
	b.warnOfShadowedHBA()
	b.addMember()
	b.addAPICertificate()
	b.addAgent()
	b.addTasks()
	b.addAdoption()
	b.addBackups()
	b.addMoves()
	b.addLogFormat()
	b.addConnections()
	b.addSlots()
	b.addOptionalScripts()
	// Features that add settings come before this line.
	settings, groups := b.settings(), b.groupSettings()
	b.reportSlots(settings)
	if len(b.fieldErrs) > 0 {
		return model.Engine{}, invalid.Error(b.fieldErrs)
	}
	b.warn(settings)
	if err := b.addFiles(settings); err != nil {
		return model.Engine{}, err
	}
	if err := b.addGroupFiles(groups); err != nil {
		return model.Engine{}, err
	}
	if err := errors.Join(b.addDeclarations(), b.addInitDB(), b.addPooler(), b.addRepositoryServer(), b.addMetrics()); err != nil {
		return model.Engine{}, err
	}
	return b.engine, nil
}

func (b *builder) refuse(path *field.Path, value any, remedy string) {
	b.fieldErrs = append(b.fieldErrs, field.Invalid(path, value, remedy))
}

func (b *builder) addTasks() {
	b.engine.Tasks = map[model.TaskName]model.Task{
		model.TaskSwitchover:  b.task("switchover.sh"),
		model.TaskReconfigure: b.task("reconfigure.sh"),
		model.TaskTrial:       b.task("trial.sh"),
	}
}

// task returns a task that runs one script, with the variables that lib.sh needs.
func (b *builder) task(script string) model.Task {
	return model.Task{Container: corev1.Container{Command: []string{filesDir + "/" + script}, Env: b.scriptEnv()}}
}

// volume returns the spec's volume of that name, or nil.
func (b *builder) volume(name string) *model.Volume {
	for i, volume := range b.cluster.Spec.Volumes {
		if volume.Name == name {
			return &b.cluster.Spec.Volumes[i]
		}
	}
	return nil
}
