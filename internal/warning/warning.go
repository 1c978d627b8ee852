// Package warning finds what is valid in a cluster but cannot be meant: a field that does nothing, or two
// that cannot work together. These are no errors, since such a cluster may be running and must be looked after.
package warning

import (
	"reflect"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

// All returns the engine's warnings, and those that hold for any engine, as remarks.
func All(c *resolve.Resolved) []plan.Note {
	var notes []plan.Note
	for _, warnings := range [][]model.Warning{c.Engine.Warnings, unused(c), conflicts(c)} {
		for _, warning := range warnings {
			reason := plan.ReasonNoEffect
			if warning.Conflict {
				reason = plan.ReasonSettingsConflict
			}
			notes = append(notes, plan.Note{Status: plan.Settled, Reason: reason, Field: warning.Field, Message: warning.Message})
		}
	}
	return notes
}

func conflicts(c *resolve.Resolved) []model.Warning {
	switch repository := ptr.Deref(c.Spec.Backup, model.Backup{}).Repository; {
	case repository.Volume != nil && repository.Volume.AccessMode == corev1.ReadWriteOnce && c.Engine.Archives && c.Members > 1 && build.ServedPVC(c) == "":
		return []model.Warning{{
			Field: "spec.backup.repository.volume.accessMode", Conflict: true,
			Message: "every member mounts the repository, so all must run on one node: use ReadWriteMany, or an object store",
		}}
	case repository.Volume != nil && repository.Volume.Size != nil && c.Spec.Bootstrap != nil && c.Spec.Bootstrap.Resume && c.Spec.Backup.SecondRepository == nil:
		return []model.Warning{{
			Field: "spec.bootstrap.resume", Conflict: true,
			Message: "the only repository is a PVC, which is lost with the namespace, and the cluster then begins empty: use an object store, or add a secondRepository",
		}}
	case repository.S3 != nil && strings.HasSuffix(repository.S3.Endpoint, ".invalid"):
		return []model.Warning{{
			Field: "spec.backup.repository.s3.endpoint", Conflict: true,
			Message: "this is a placeholder, so no backup can succeed: name your own bucket and its endpoint, or remove the endpoint for Amazon's",
		}}
	}
	return nil
}

// unused returns the fields of the spec that nothing reads.
func unused(c *resolve.Resolved) []model.Warning {
	var found []model.Warning
	warnIf := func(holds bool, field, message string) {
		if holds {
			found = append(found, model.Warning{Field: field, Message: message})
		}
	}
	spec := &c.Spec
	mayCloneBy := func(method model.CloneMethod) bool {
		return spec.ScaleOut.Method == model.CloneAuto || spec.ScaleOut.Method == method
	}
	warnIf(spec.ScaleOut.SnapshotClassName != "" && !mayCloneBy(model.CloneSnapshot), "spec.scaleOut.snapshotClassName",
		"this method takes no snapshot: remove the class, or set the method Snapshot")
	warnIf(spec.ScaleOut.BackupID != "" && !mayCloneBy(model.CloneBackup), "spec.scaleOut.backupID",
		"this method reads no backup: remove the ID, or set the method Backup")
	warnIf(spec.Rebuild != nil && *spec.Rebuild.Member >= c.Members, "spec.rebuild.member", "there is no such member, since they count from 0: name another with a higher id, or remove spec.rebuild")
	warnIf(spec.Rollout.SkipTrial && !c.Has(model.TaskTrial), "spec.rollout.skipTrial", "this engine has no trial to skip: remove it")
	warnIf(c.Members == 1 && !reflect.ValueOf(spec.Services.Replicas).IsZero(), "spec.services.replicas",
		"there is no replica, so this Service leads nowhere: raise spec.members, or remove it")
	if policy := spec.NetworkPolicy; policy != nil {
		warnIf(len(policy.Monitors) > 0 && len(build.MetricsPorts(c)) == 0, "spec.networkPolicy.monitors",
			"no port's name starts with metrics, so these Pods reach nothing: turn the engine's metrics on, or remove them")
	}
	if backup := spec.Backup; backup != nil && backup.Schedule == "" && backup.RequestID == "" {
		const nothingExpires = "old backups and logs are deleted only after a new backup, and none is scheduled: set spec.backup.schedule"
		warnIf(backup.Keep > 0, "spec.backup.keep", nothingExpires)
		warnIf(backup.KeepDays > 0, "spec.backup.keepDays", nothingExpires)
	}
	return found
}
