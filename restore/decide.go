package restore

import (
	"slices"
	"strconv"
	"strings"

	batchv1 "k8s.io/api/batch/v1"

	"github.com/podwright/podwright/internal/fill"
	"github.com/podwright/podwright/internal/invalid"
	"github.com/podwright/podwright/internal/workload"
)

// Decide says what comes next in a bootstrap or a restore in place. Call it at the start of every reconcile,
// also when no restore is asked for. Store the status, run the actions, and stop there if the decision says Hold.
//
// It records its progress in annotations on the PVCs, so a crash or a lost status repeats no finished restore,
// and lets no member start on half a restore. If the Job changes before it has finished, the restore starts again.
// An ID whose Job has succeeded or failed never runs again, and so may stay in the spec.
//
// A restore in place gives up the cluster's data. Once its Job has succeeded, the other members' data PVCs
// are deleted, because a member with the old data could be elected and undo the restore.
//
// On an error, keep the stored status and end the reconcile.
func Decide(request Request) (Decision, error) {
	digests, errs := request.validate()
	if len(errs) > 0 {
		return Decision{}, invalid.Error(errs)
	}
	d := decider{cluster: readCluster(&request), request: &request}
	d.lastID = d.highestUsedID()

	succeeded, inPlaceDue, bootstrapDue := d.succeeded(), d.inPlaceDue(), d.bootstrapDue()
	if succeeded || inPlaceDue || bootstrapDue {
		if errs := request.checkTargetStartsFirst(); len(errs) > 0 {
			return Decision{}, invalid.Error(errs)
		}
		if pvc := d.doubtful; pvc != nil {
			return d.hold(Wait, request.Status.ID, "PVC "+pvc.Name+" has a member's name but not the labels of its StatefulSet's selector: "+
				"if the restore may delete it, add those labels or list it in OtherClaims, and otherwise leave it out of Claims"), nil
		}
		if pvc := d.unaccounted(); pvc != nil {
			return d.hold(Wait, request.Status.ID, "PVC "+pvc.Name+" may hold another member's data, which could undo the restore: "+
				"pass its StatefulSet, created with no replicas if need be, or list it in OtherClaims, or leave it out of Claims"), nil
		}
	}
	switch {
	case succeeded:
		return d.finish(), nil
	case inPlaceDue:
		return d.advance(attempt{request.InPlace, request.ID, digests.inPlace}), nil
	case len(d.halfRestored()) > 0:
		return d.stayFailed(), nil
	case bootstrapDue:
		return d.advance(attempt{request.Bootstrap, bootstrapID, digests.bootstrap}), nil
	case len(inState(d.all, fill.Bootstrapping)) > 0:
		return d.dropBootstrap(), nil
	}
	return d.rest(), nil
}

// bootstrapID stands for a bootstrap wherever a restore in place has its ID.
const bootstrapID = 0

const restorePrefix = "restore "

// purposeOf returns the text that marks the Job of a restore, and that names the restore in messages.
func purposeOf(id int64) string {
	if id == bootstrapID {
		return "bootstrap"
	}
	return restorePrefix + strconv.FormatInt(id, 10)
}

// idOf returns the ID in the purpose of a restore in place, and 0 for any other purpose.
func idOf(purpose string) int64 {
	id, _ := strconv.ParseInt(strings.TrimPrefix(purpose, restorePrefix), 10, 64) // Text that is no number reads as 0.
	return id
}

type decider struct {
	*cluster
	request *Request
	// lastID is the highest ID that has been used.
	lastID int64
}

// highestUsedID never counts the ID that is asked for until a PVC does. The status is stored before the
// actions run, so after a crash it would close a restore that never started.
func (d *decider) highestUsedID() int64 {
	status := d.request.Status
	id := status.LastID
	// A withdrawn ID is used up, or reverting a commit would restore a cluster that has long moved on.
	if !d.asksFor(status.ID) {
		id = max(id, status.ID)
	}
	for _, pvc := range d.all {
		id = max(id, fill.RecordOf(pvc).LastRestore)
	}
	for _, job := range d.jobs {
		// If the status is lost, a Job that never started is the only record of its ID.
		request := fill.RequestOf(job)
		if unstarted := request.PVCs == ""; unstarted && len(d.all) > 0 && !d.asksFor(idOf(request.Purpose)) {
			id = max(id, idOf(request.Purpose))
		}
	}
	return id
}

func (d *decider) asksFor(id int64) bool { return d.request.InPlace != nil && d.request.ID == id }

// endedJob returns the Job of a restore if it has reached a phase on the target's PVCs, whatever its options were.
func (d *decider) endedJob(id int64, phase workload.JobPhase) *batchv1.Job {
	for _, job := range d.jobs {
		if fill.RequestOf(job).Purpose == purposeOf(id) && workload.PhaseOf(job) == phase && d.filling(job) {
			return job
		}
	}
	return nil
}

// succeeded reports whether a Job has filled the target, and that has yet to be recorded in full.
// It comes before all else, so that no change to the request runs a finished restore again.
func (d *decider) succeeded() bool {
	if len(inState(d.target, fill.Bootstrapping)) > 0 {
		return d.endedJob(bootstrapID, workload.JobComplete) != nil
	}
	if restoring := inState(d.target, fill.Restoring); len(restoring) > 0 {
		return d.endedJob(fill.RecordOf(restoring[0]).LastRestore, workload.JobComplete) != nil
	}
	// Without all of the restored PVCs, the other members hold the only whole data.
	whole := !slices.Contains(d.target, nil) && !slices.ContainsFunc(d.target, deleting)
	return whole && len(inState(d.target, fill.Restored)) > 0
}

// inPlaceDue reports whether the restore in place has a new ID, or has started and not ended.
func (d *decider) inPlaceDue() bool {
	id := d.request.ID
	if d.request.InPlace == nil || id < d.lastID {
		return false
	}
	started := d.targetHas(fill.Record{State: fill.Restoring, LastRestore: id})
	failed := d.targetHas(fill.Record{State: fill.RestoreFailed, LastRestore: id}) || d.endedJob(id, workload.JobFailed) != nil
	underWay := started && !failed
	return id > d.lastID || underWay
}

// bootstrapDue reports whether a bootstrap has begun, or has nothing to overwrite. It may stay in the spec for ever.
func (d *decider) bootstrapDue() bool {
	if d.request.Bootstrap == nil {
		return false
	}
	unborn := len(d.all) == 0 && !d.disturbed(nil)
	return unborn || len(inState(d.target, fill.Bootstrapping)) > 0
}
