// Package valkey is the preset for Valkey 8 or Redis 7, with replication and failover by Sentinel.
//
// [Engine] reads a cluster and returns the [model.Engine] that runs it. docs/valkey.md lists the
// defaults, and the programs that the images must hold.
package valkey

import (
	"embed"
	"io/fs"
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright/internal/invalid"
	"github.com/podwright/podwright/model"
)

const filesDir = "/podwright/files"

//go:embed scripts/*.sh
var scripts embed.FS

// Engine returns the engine for a cluster, whose own Engine field it ignores. Call it again whenever
// the cluster changes. Faults are reported under engine.valkey and spec.
func Engine(cluster *model.Cluster, options Options) (model.Engine, error) {
	if cluster == nil {
		return model.Engine{}, invalid.Error(field.ErrorList{field.Required(field.NewPath("cluster"), "pass the cluster that the engine is for")})
	}
	madeFor, err := model.Fingerprint(cluster)
	if err != nil {
		return model.Engine{}, err
	}
	cluster = model.Default(cluster)
	config, configFaults := configFile(cluster.Spec.Config)
	if faults := slices.Concat(options.validate(), validateSpec(&cluster.Spec), configFaults); len(faults) > 0 {
		return model.Engine{}, invalid.Error(faults)
	}
	scripts, err := readScripts()
	if err != nil {
		return model.Engine{}, err
	}
	return model.Engine{
		Name:     "valkey",
		MadeFor:  madeFor,
		Template: corev1.PodTemplateSpec{Spec: memberPod(cluster, options)},
		Ports:    []model.Port{{Name: "valkey", Port: serverPort, AppProtocol: "redis"}},
		Mounts:   []model.Mount{{Volume: dataVolume, Path: dataMount}},
		Scripts:  scripts,
		Files:    map[string]string{"server.conf": config},
		Rules:    labellerRules(cluster.Name),
		Credentials: []model.Credential{
			// The client reads this variable, so a bare valkey-cli works in a member.
			{Key: "password", Env: "REDISCLI_AUTH"},
			{Key: replicationKey, Env: replicationEnv},
		},
		Primary: model.Primary{By: model.ByLabel},
		// The server drops a half-written command at the end of its log.
		SnapshotSafe: true,
		Tasks:        tasks(),
	}, nil
}

// tasks has no clone, since a new replica copies from the primary by itself.
func tasks() map[model.TaskName]model.Task {
	tasks := map[model.TaskName]model.Task{}
	for _, name := range []model.TaskName{model.TaskSwitchover, model.TaskBackup, model.TaskCheck, model.TaskRestore, model.TaskDiscard} {
		tasks[name] = model.Task{Container: corev1.Container{Command: script(string(name))}}
	}
	return tasks
}

func script(name string) []string { return []string{filesDir + "/" + name + ".sh"} }

func readScripts() (map[string]string, error) {
	texts := map[string]string{}
	err := fs.WalkDir(scripts, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := scripts.ReadFile(name)
		texts[path.Base(name)] = string(text)
		return err
	})
	return texts, err
}
