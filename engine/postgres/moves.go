package postgres

import (
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/model"
)

// imports reports whether the cluster's data comes from a running server, or from what a standby follows.
func (b *builder) imports() bool {
	spec := &b.cluster.Spec
	return spec.Standby != nil || spec.Bootstrap != nil && spec.Bootstrap.Server != nil
}

// addMoves adds the tasks of upgrades, standbys and imports. The role task is there without spec.standby too, since removing that needs it.
func (b *builder) addMoves() {
	_, source := b.tools()
	spec, path, tasks := &b.cluster.Spec, field.NewPath("spec"), b.engine.Tasks
	tasks[model.TaskRole] = b.task("role.sh")
	// As a declaration, it stays out of the digest of the members that follow an archive.
	b.engine.Declarations["source-tool"] = string(source)
	if spec.Upgrade != nil {
		upgrade := b.task("upgrade.sh")
		// The cluster is down meanwhile.
		upgrade.Retries = ptr.To[int32](0)
		tasks[model.TaskUpgrade], tasks[model.TaskRehearsal] = upgrade, b.task("rehearsal.sh")
	}
	if b.imports() {
		task := b.task("import.sh")
		task.Container.Env = append(task.Container.Env, b.toolEnv...)
		tasks[model.TaskImport] = task
	}
	if s := spec.Standby; s != nil && !s.TakeOver {
		b.engine.Reports = append(b.engine.Reports, "Following")
	}
	if s := spec.Standby; s != nil && s.Repository != nil {
		b.validateLocation(path.Child("standby", "repository"), s.Repository, source)
	}
	if spec.Bootstrap != nil && spec.Bootstrap.Server != nil {
		for i, name := range spec.Bootstrap.Server.Databases {
			if fieldErr := identifierError(name, "template0", "template1"); fieldErr != "" {
				b.refuse(path.Child("bootstrap", "server", "databases").Index(i), name, fieldErr)
			}
		}
	}
}
