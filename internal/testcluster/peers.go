package testcluster

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/model"
)

// Peers returns a cluster with backups, on an engine whose members are peers. The forms are:
//
//	quorum      no primary, started together, with join and leave, and a restore that fills every member
//	replicaset  an elected primary and a quorum, started from one member, with join and leave
//	static      like quorum, with neither join nor leave
//	any         no primary and no quorum, started from one member
func Peers(form string) *model.Cluster {
	cluster := WithTasks(Custom(model.ByNone))
	e := &cluster.Engine
	e.Mounts = append(e.Mounts, model.Mount{Volume: "wal", Path: "/wal", Optional: true})
	e.Quorum = form != "any"
	if form == "replicaset" {
		e.Primary.By, e.Primary.External = model.ByLabel, true
	} else {
		delete(e.Tasks, model.TaskSwitchover)
	}
	if form == "quorum" || form == "static" {
		restore := e.Tasks[model.TaskRestore]
		e.Start, restore.EveryMember = model.StartTogether, true
		e.Tasks[model.TaskRestore] = restore
		delete(e.Tasks, model.TaskClone)
	}
	if form == "quorum" || form == "replicaset" {
		for _, task := range []model.TaskName{model.TaskJoin, model.TaskLeave} {
			e.Tasks[task] = model.Task{Container: corev1.Container{Command: []string{"admin", string(task)}}}
		}
	}
	return cluster
}
