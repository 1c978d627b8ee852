package restoring

import (
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/planner/draft"
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

// restore advances a restore that is due, up to the point where one member holds the new data.
func (r restorer) restore() {
	m := r.target()
	request, err := build.RestoreRequest(r.Cluster, m.Number)
	if r.plan.Fail(err) {
		return
	}
	*r.state = model.RestoreState{ID: r.asked}
	if m != r.cheapestTarget() {
		r.state.Member = ptr.To(m.Number)
	}
	m = r.nextToFill(m, &request)
	switch {
	case !r.checked(m, request) || r.blockOnUnfitTarget(m):
		r.state.Phase = model.RestoreChecking
		r.plan.RemoveJob(request.Name, earlierRequest)
		r.rejoin()
		return
	case !r.stopAndReserve(m, request):
		r.state.Phase = model.RestoreStopping
	default:
		r.state.Phase = model.RestoreRestoring
		r.replaceData(m, request)
	}
	r.plan.HoldAll()
}

func (r restorer) title() string { return "restore " + text(r.asked) }

// checked reports whether the engine has found that the restore can succeed. A mistyped target must cost no downtime.
// The finished Job is the record of that.
//
//guard:return true breaks TestRestore/a failed check stops nobody
func (r restorer) checked(m *observed.Member, request build.JobRequest) bool {
	skipped := r.Cluster.Spec.Restore.SkipCheck || !r.Cluster.Has(model.TaskCheck)
	if skipped || r.hasNothingToLose(m) || reservedFor(m, request.ID) {
		return true
	}
	request.Task, request.Name = model.TaskCheck, r.JobName(model.TaskCheck)
	if r.Jobs[request.Name] != nil || r.Available() {
		return r.plan.RunJob(request, r.title()+" is checked before anything stops").Complete
	}
	message := "the restore is checked once " + r.Awaited() + "; set spec.restore.skipCheck for a cluster that stays down"
	if r.Hibernates() {
		r.plan.Block(plan.ReasonCheckNeedsPrimary, "spec.hibernate", message)
	} else {
		r.plan.Wait(plan.ReasonCheckNeedsPrimary, message)
	}
	return false
}

// hasNothingToLose reports whether the cluster is stopped, and either an earlier attempt left it so or it has no data.
func (r restorer) hasNothingToLose(target *observed.Member) bool {
	begunElsewhere := r.fillsAll() && r.halfRestored() != nil
	spoilt := target.FillsFor(observed.ForRestore) || begunElsewhere || !r.Some(r.HasCurrentData)
	mayServe := func(m *observed.Member) bool { return m.HasPod() && !r.RefusesToCreate(m) }
	return spoilt && !r.Some(mayServe)
}

// stopAndReserve reports whether every member and Job has stopped, and the target is then reserved.
func (r restorer) stopAndReserve(target *observed.Member, request build.JobRequest) bool {
	if r.Some(r.plan.Held) {
		r.plan.Wait(plan.ReasonRestoreWaiting, "the restore goes on once nobody else's object is in the way")
		return false
	}
	reason := r.title() + " stops the cluster"
	jobsGone := r.plan.StopJobs(r.JobName(model.TaskRestore), reason)
	annotations := []observed.Annotation{observed.RestoreID(r.asked)}
	if r.HasCurrentData(target) && !r.Peers() {
		annotations = append(annotations, observed.Untouched{Is: true, RestoreID: target.RestoreID, FromSnapshot: target.Request == observed.BootstrapBySnapshot})
	}
	return r.stopMembers(target, reason) && jobsGone && r.reserve(target, request, r.title()+" replaces its data", annotations...)
}

// releaseUntouched gives a member its data back, if a restore ended between reserving its PVCs and asking for its Job.
// It reports whether there is such a member.
func (r restorer) releaseUntouched() bool {
	m := r.First(func(m *observed.Member) bool { return m.Untouched.Is && m.FillsFor(observed.ForRestore) })
	if m == nil {
		return false
	}
	var stage observed.Request
	if m.Untouched.FromSnapshot {
		stage = observed.BootstrapBySnapshot
	}
	r.plan.Annotate(m, "the restore is over, and has not touched its data", observed.Filled, stage, observed.Untouched{},
		observed.RestoreID(m.Untouched.RestoreID), observed.ClosedRestoreID(max(m.RestoreID, m.ClosedRestoreID)))
	r.plan.HoldAll()
	return true
}

// stopMembers reports whether no member has a Pod. One that ran on could take writes, and be elected with the old data.
//
//guard:return r.plan.StopAll(reason) || true breaks TestCases/a restore touches nothing
func (r restorer) stopMembers(target *observed.Member, reason string) bool {
	if r.mustStopBeforeReplicas(target) {
		r.plan.ForgetLastPod(target)
		r.plan.Stop(target, reason)
		return false
	}
	return r.plan.StopAll(reason)
}

// mustStopBeforeReplicas is for a named primary that is about to be overwritten. No replica can take over from it,
// so it can go first and hand them its last writes, which are then still there if the restore is abandoned.
//
//guard:return false breaks TestCases/a named primary hands
func (r restorer) mustStopBeforeReplicas(target *observed.Member) bool {
	return r.CallerNamesPrimary() && target.HasPod() && target == r.LastPrimary
}

func (r restorer) replaceData(m *observed.Member, request build.JobRequest) {
	if deletions := r.plan.AgentObjectDeletions("the agent's record of the old data must not outlive it"); len(deletions) > 0 {
		r.plan.RequireUnchanged(m)
		r.plan.Do(deletions...)
		return
	}
	if isRestored(r.run(m, request, r.title()+" replaces the data of "+m.Name)) && r.stage(m, request) {
		r.keepWhatWasReached(request)
		r.release(m, observed.ForRestore, request.ID, r.title()+" has finished")
	}
}

// isRestored asks for the Job's own word. Until then the PVCs may hold anything.
//
//guard:return !outcome.Failed breaks TestCases/a scaled-away PVC does not lead
func isRestored(outcome draft.Outcome) bool { return outcome.Complete }
