package restore

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/hash"
	"github.com/podwright/podwright/internal/converge"
	"github.com/podwright/podwright/internal/fill"
	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/workload"
	"github.com/podwright/podwright/plan"
)

// attempt is a restore that is due, with the options that are asked for now.
type attempt struct {
	job     *batchv1.Job
	id      int64
	options hash.Digest
}

// unstarted is the request of the attempt's Job while it is suspended. The PVCs are added when it starts.
func (a attempt) unstarted() fill.Request {
	return fill.Request{Purpose: purposeOf(a.id), Options: a.options}
}

// advance takes an attempt up to the end of its Job.
//
// The Job is created suspended before any member stops, so that one which the API server refuses costs no outage.
func (d *decider) advance(a attempt) Decision {
	live := fill.Named(d.Jobs, a.job.Name)
	if live != nil && !slices.Contains(d.jobs, live) {
		return d.hold(Wait, a.id, "Job "+live.Name+" is not this cluster's restore: delete it, or give the restore's Job another name")
	}
	if !d.serves(live, a) {
		return d.replaceJob(a, live)
	}
	if fill.RequestOf(live) == a.unstarted() {
		return d.start(a, live)
	}
	if workload.PhaseOf(live) == workload.JobFailed {
		// A failed restore in place is no longer due, so this is a bootstrap.
		return d.hold(Failed, a.id, "the bootstrap failed; correct it, or delete Job "+live.Name+" to try again: "+workload.FailureOf(live, d.Pods))
	}
	if failure := d.StartFailureOf(live); failure != nil {
		return d.hold(Wait, a.id, "Job "+live.Name+" cannot start: "+failure.Message)
	}
	return d.hold(Wait, a.id, "Job "+live.Name+" is running")
}

// serves reports whether a Job, which may be nil, can still carry out an attempt.
func (d *decider) serves(job *batchv1.Job, a attempt) bool {
	if job == nil || job.DeletionTimestamp != nil {
		return false
	}
	request := fill.RequestOf(job)
	if request == a.unstarted() {
		return ptr.Deref(job.Spec.Suspend, false)
	}
	return request.Purpose == purposeOf(a.id) && request.Options == a.options && d.filling(job)
}

func (d *decider) replaceJob(a attempt, live *batchv1.Job) Decision {
	if live != nil {
		return d.hold(Prepare, a.id, "waiting for the earlier Job "+live.Name+" to go", d.confirmed(d.removeJobs(nil))...)
	}
	job := fill.NewJob(a.job, d.namespace, a.job.Name, a.unstarted())
	job.Spec.Suspend = ptr.To(true)
	create := converge.Create(job, "it waits, suspended, until the members have stopped")
	return d.hold(Prepare, a.id, "creating Job "+job.Name, d.confirmed([]plan.Action{create})...)
}

// start clears the way for a suspended Job, and then resumes it.
func (d *decider) start(a attempt, job *batchv1.Job) Decision {
	prepare := func(message string, actions ...plan.Action) Decision {
		return d.hold(Prepare, a.id, message, d.confirmed(actions)...)
	}
	if actions := slices.Concat(d.removeJobs(job), d.stopSets()); len(actions) > 0 {
		return prepare("stopping the members", actions...)
	}
	if pod := d.UserOf(d.names, job); pod != nil {
		return prepare("waiting for Pod " + pod.Name + " to stop")
	}
	if set := d.busySet(); set != nil {
		return prepare("waiting for StatefulSet " + set.Name + " to have no Pods")
	}
	// A running agent would make its lock again, so that goes only now.
	if len(d.request.Locks) > 0 {
		return prepare("removing the agent's record of the old data", d.removeLocks()...)
	}
	if i := slices.IndexFunc(d.target, deleting); i >= 0 {
		return prepare("waiting for PVC " + d.target[i].Name + " to be deleted")
	}

	record, reason := fill.Record{State: fill.Restoring, LastRestore: a.id}, purposeOf(a.id)+" fills it"
	if a.id == bootstrapID {
		record = fill.Record{State: fill.Bootstrapping, LastRestore: d.lastID}
	}
	var actions []plan.Action
	for _, set := range d.sets {
		actions = append(actions, fill.Confirm(kind.StatefulSet, set))
	}
	if slices.Contains(d.target, nil) {
		return d.hold(Prepare, a.id, "creating the PVCs", slices.Concat(actions, d.annotate(d.target, record, reason), d.createTarget(record, reason))...)
	}
	// Every PVC is patched, whether or not it changes: a stale view of a finished restore fails here.
	for _, pvc := range d.target {
		actions = append(actions, fill.Annotate(pvc, record, reason))
	}
	started := a.unstarted()
	started.PVCs = fill.Identify(d.target...)
	resume := fill.Patch(kind.Job, job, "the members have stopped", map[string]any{
		"metadata": map[string]any{"annotations": started.Annotations()},
		"spec":     map[string]any{"suspend": false},
	})
	return d.hold(Run, a.id, "starting Job "+job.Name, append(actions, resume)...)
}

func (d *decider) createTarget(record fill.Record, reason string) []plan.Action {
	var actions []plan.Action
	for i, live := range d.target {
		if live == nil {
			actions = append(actions, fill.Create(&d.request.Target[i], record, reason))
		}
	}
	return actions
}

func (d *decider) stopSets() []plan.Action {
	var actions []plan.Action
	for _, set := range d.sets {
		if !wantsMembers(set) {
			continue
		}
		spec := map[string]any{"replicas": 0}
		if policy := set.Spec.PersistentVolumeClaimRetentionPolicy; policy != nil && policy.WhenScaled == appsv1.DeletePersistentVolumeClaimRetentionPolicyType {
			// Kubernetes would otherwise delete all the data before the Job has shown that it can replace it.
			spec["persistentVolumeClaimRetentionPolicy"] = map[string]any{"whenScaled": appsv1.RetainPersistentVolumeClaimRetentionPolicyType}
		}
		actions = append(actions, fill.Patch(kind.StatefulSet, set, "no member may run during a restore", map[string]any{"spec": spec}))
	}
	return actions
}

func (d *decider) removeLocks() []plan.Action {
	var actions []plan.Action
	for _, lock := range d.request.Locks {
		ref := plan.RefOf(lock)
		actions = append(actions, fill.Delete(&kind.Kind{APIVersion: ref.APIVersion, Name: ref.Kind}, lock, "it describes the old data")...)
	}
	return actions
}

// removeJobs deletes the cluster's restore and clone Jobs, except one, which may be nil.
func (d *decider) removeJobs(except *batchv1.Job) []plan.Action {
	var actions []plan.Action
	for _, job := range d.jobs {
		if job != except {
			actions = append(actions, fill.Delete(kind.Job, job, "it was made for another request")...)
		}
	}
	return actions
}
