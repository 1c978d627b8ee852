package restore

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/internal/fill"
	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/workload"
	"github.com/podwright/podwright/plan"
)

// finish records that a Job has succeeded. For a restore in place that takes three reconciles, each of which
// sees the result of the last: the target is Restored, the older data goes, and the target is released.
func (d *decider) finish() Decision {
	if bootstrapped := inState(d.target, fill.Bootstrapping); len(bootstrapped) > 0 {
		return d.hold(Wait, bootstrapID, "the bootstrap has succeeded", d.annotate(bootstrapped, fill.Record{LastRestore: d.lastID}, "it has been filled")...)
	}
	id := fill.RecordOf(inState(d.target, fill.Restoring, fill.Restored)[0]).LastRestore
	if len(inState(d.target, fill.Restoring)) > 0 {
		record := fill.Record{State: fill.Restored, LastRestore: id}
		return d.hold(Wait, id, purposeOf(id)+" has succeeded", d.annotate(d.target, record, "it has been restored")...)
	}
	if len(d.others) > 0 {
		actions := d.stopSets()
		for _, pvc := range d.others {
			actions = append(actions, fill.Delete(kind.PVC, pvc, "it holds the data from before "+purposeOf(id))...)
		}
		return d.hold(Wait, id, "waiting for PVC "+d.others[0].Name+", which holds the old data, to be deleted", d.confirmed(actions)...)
	}
	return d.hold(Wait, id, purposeOf(id)+" has succeeded", d.annotate(d.target, fill.Record{LastRestore: d.lastID}, "no older data is left")...)
}

// halfRestored returns the PVCs that a restore in place has written to and has not released.
func (d *decider) halfRestored() []*corev1.PersistentVolumeClaim {
	return inState(d.all, fill.Restoring, fill.Restored, fill.RestoreFailed)
}

// stayFailed keeps the members down, and leaves the choice between the backup and the other members' data to a person.
func (d *decider) stayFailed() Decision {
	half := d.halfRestored()
	id := fill.RecordOf(half[0]).LastRestore
	message := purposeOf(id) + " did not finish; ask again with a higher ID"
	// A Job that failed early has left the data whole, and there may be no other copy.
	if len(inState(d.others, fill.Filled)) > 0 {
		message += ", or delete PVC " + half[0].Name + " to go on with the other members' data"
	}
	failed := d.endedJob(id, workload.JobFailed)
	if failed != nil {
		message += ": " + workload.FailureOf(failed, d.Pods)
	}
	// The PVCs say so before the Job goes, or the ID could pass for one that is under way.
	actions := slices.Concat(d.annotate(half, fill.Record{State: fill.RestoreFailed, LastRestore: d.lastID}, "the restore did not finish"), d.recordID())
	if len(actions) == 0 {
		// A failed Job stays for its log, until its Pods are what keeps a PVC from being deleted.
		actions = d.confirmed(slices.Concat(d.stopSets(), d.removeJobs(failed)))
	}
	return d.hold(Failed, id, message, actions...)
}

// dropBootstrap deletes what a withdrawn bootstrap has left, unless a member may be writing to it.
func (d *decider) dropBootstrap() Decision {
	left := inState(d.all, fill.Bootstrapping)
	if slices.ContainsFunc(d.sets, wantsMembers) {
		return d.hold(Failed, bootstrapID, "a member was started before the bootstrap had filled PVC "+left[0].Name+
			": remove the annotation "+fill.StateKey+" to keep its data, or scale the StatefulSet to zero to have it deleted", d.confirmed(d.removeJobs(nil))...)
	}
	var actions []plan.Action
	for _, pvc := range left {
		actions = append(actions, fill.Delete(kind.PVC, pvc, "the bootstrap was withdrawn")...)
	}
	return d.hold(Wait, bootstrapID, "deleting the PVCs of the withdrawn bootstrap", slices.Concat(actions, d.removeJobs(nil))...)
}

// rest is the decision when no restore is under way.
func (d *decider) rest() Decision {
	decision := Decision{Status: d.outcome(), Actions: d.recordID()}
	decision.LastID = d.lastID
	for _, job := range d.jobs {
		purpose := fill.RequestOf(job).Purpose
		if restores := purpose == purposeOf(bootstrapID) || strings.HasPrefix(purpose, restorePrefix); restores {
			decision.Actions = append(decision.Actions, fill.Delete(kind.Job, job, "the restore is over")...)
		}
	}
	return decision
}

// outcome says what has become of the restore that is asked for. It says Done only of one that was seen to succeed.
func (d *decider) outcome() Status {
	id, ignored := int64(bootstrapID), "the bootstrap is ignored, since the cluster has data or members"
	switch {
	case d.request.InPlace != nil:
		id = d.request.ID
		ignored = purposeOf(id) + " does nothing, since its ID has been used: a new restore needs a higher one"
	case d.request.Bootstrap == nil:
		return Status{Step: Nothing}
	}
	// The status may outlive the data that it speaks of.
	stored := d.request.Status.Step == Done && d.request.Status.ID == id && len(d.all) > 0
	if stored || d.endedJob(id, workload.JobComplete) != nil {
		return Status{Step: Done, ID: id, Message: purposeOf(id) + " has succeeded"}
	}
	return Status{Step: Nothing, Message: ignored}
}

// recordID writes the last ID on every member's PVCs, so that it outlives both the status and any one member.
func (d *decider) recordID() []plan.Action {
	return d.annotate(inState(d.all, fill.Filled), fill.Record{LastRestore: d.lastID}, purposeOf(d.lastID)+" must not run again")
}

// annotate writes a record on those of the PVCs that exist and lack it.
func (d *decider) annotate(pvcs []*corev1.PersistentVolumeClaim, record fill.Record, reason string) []plan.Action {
	var actions []plan.Action
	for _, pvc := range pvcs {
		if pvc != nil && fill.RecordOf(pvc) != record {
			actions = append(actions, fill.Annotate(pvc, record, reason))
		}
	}
	return actions
}

// confirmed makes actions depend on the target's PVCs being as they were observed. A stale view of a restore
// that has since finished would otherwise stop the members again, or delete their new PVCs.
func (d *decider) confirmed(actions []plan.Action) []plan.Action {
	if len(actions) == 0 {
		return nil
	}
	var confirmations []plan.Action
	for _, pvc := range d.target {
		if pvc != nil {
			confirmations = append(confirmations, fill.Confirm(kind.PVC, pvc))
		}
	}
	return append(confirmations, actions...)
}

func (d *decider) hold(step Step, id int64, message string, actions ...plan.Action) Decision {
	return Decision{Status: Status{Step: step, ID: id, LastID: d.lastID, Message: message}, Hold: true, Actions: actions}
}
