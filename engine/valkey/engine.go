// Package valkey is the preset for Valkey 8 or Redis 7, with replication and failover by Sentinel.
//
// [Engine] reads a cluster and returns the [model.Engine] that runs it. docs/valkey.md lists the
// defaults, and the programs that the images must hold.
package valkey

import (
	"embed"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/engine/internal/preset"
	"github.com/podwright/podwright/internal/invalid"
	"github.com/podwright/podwright/model"
)

//go:embed scripts/*.sh
var embedded embed.FS

var scripts = preset.Load(embedded)

// Engine returns the engine for a cluster, whose own Engine field it ignores. Call it again whenever
// the cluster changes. Faults are reported under engine.valkey and spec.
func Engine(cluster *model.Cluster, options Options) (model.Engine, error) {
	cluster, engine, err := preset.Begin("valkey", cluster, scripts)
	if err != nil {
		return model.Engine{}, err
	}
	config, configErrors := configFile(cluster.Spec.Config)
	if fieldErrs := slices.Concat(options.validate(), validateSpec(&cluster.Spec), configErrors); len(fieldErrs) > 0 {
		return model.Engine{}, invalid.Error(fieldErrs)
	}
	engine.Template.Spec = memberPod(cluster, options)
	engine.Ports = []model.Port{{Name: "valkey", Port: serverPort, AppProtocol: "redis"}}
	engine.Mounts = []model.Mount{{Volume: dataVolume, Path: dataMount, Measured: true}}
	engine.Files = map[string]string{"server.conf": config}
	engine.Credentials = []model.Credential{
		// The client reads this variable, so a bare valkey-cli works in a member.
		{Key: "password", Env: "REDISCLI_AUTH"},
		{Key: replicationKey, Env: replicationEnv},
	}
	engine.LiveSecrets, engine.Reports = true, preset.Reports(cluster)
	engine.Primary = model.Primary{By: model.ByLabel, Labeller: &model.Labeller{File: roleFile, Image: options.LabellerImage, HandsOver: true}}
	// The server drops a half-written command at the end of its log.
	engine.SnapshotSafe = true
	engine.ComparesData, engine.TLSNeedsStop = true, true
	engine.Tasks = tasks()
	addS3(&cluster.Spec, options, &engine)
	warn(cluster, options, &engine)
	if options.Metrics != nil {
		if err := addMetrics(cluster, &engine, preset.Metrics(*options.Metrics)); err != nil {
			return model.Engine{}, err
		}
	}
	return engine, nil
}

// tasks has no clone, since a new replica copies from the primary by itself.
func tasks() map[model.TaskName]model.Task {
	tasks := map[model.TaskName]model.Task{}
	for _, name := range []model.TaskName{model.TaskSwitchover, model.TaskBackup, model.TaskCheck, model.TaskRestore, model.TaskDiscard, model.TaskTrial} {
		tasks[name] = model.Task{Container: corev1.Container{Command: preset.Command(string(name))}}
	}
	return tasks
}
