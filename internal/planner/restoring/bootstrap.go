package restoring

import (
	"cmp"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/internal/planner/safety"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

// startAfresh deletes what an agent remembers of a cluster whose PVCs are all gone, since it would
// wait for that data for ever. It reports whether the members must wait for that.
func (r restorer) startAfresh() bool {
	if !safety.MayForgetAgentState(r.View) {
		return false
	}
	deletions := r.plan.AgentObjectDeletions("the data that it speaks of is gone")
	if len(deletions) == 0 {
		return false
	}
	if !r.Some(r.plan.Held) && r.plan.StopAll("its PVCs are gone") {
		r.plan.Do(deletions...)
	}
	r.plan.HoldAll()
	return true
}

// bootstrap fills the first member of a new cluster, and reports whether the others must wait for it.
func (r restorer) bootstrap() bool {
	spec, allowed := r.Cluster.Spec.Bootstrap, safety.MayBootstrap(r.View)
	if r.neitherFillNorStartIsSafe() {
		r.blockOnUnseenData()
		return true
	}
	if r.makeWayForResume() {
		return true
	}
	if spec != nil && !spec.Resume && !allowed && r.Origin.For != observed.ForBootstrap {
		r.plan.Remark(plan.ReasonBootstrapIgnored, "spec.bootstrap", "spec.bootstrap fills only a cluster that has no PVCs in use, and does nothing here: spec.restore replaces data")
	}
	if hasSource := spec != nil || r.Cluster.Standby != nil; !hasSource || !allowed {
		r.callOffBootstrap()
		return false
	}
	r.state.Reached = ""
	switch m := cmp.Or(r.Bootstrapping(), r.firstMember()); {
	case r.Some(r.plan.Held):
	case !r.Electable(m) && r.Jobs[r.JobName(model.TaskRestore)] == nil:
		r.plan.Block(plan.ReasonPrimaryBarred, "spec.groups", "the bootstrap has reserved the PVCs of "+m.Name+", which would make it the primary: "+
			"turn neverPrimary off for its group, or delete its PVCs")
	case r.Cluster.Standby == nil && len(spec.Snapshot) > 0:
		r.fromSnapshots(m)
	default:
		r.fromBackup(m)
	}
	r.plan.HoldAll()
	return true
}

// neitherFillNorStartIsSafe is for a spec that names a source, beside PVCs that are bound and count as empty. Storage may bind
// a PVC before any Pod asks for it, so filling them might destroy a database, and starting on them might make an empty one.
//
//guard:return false breaks TestCases/bound PVCs start no empty database
func (r restorer) neitherFillNorStartIsSafe() bool {
	namesSource := r.Cluster.Spec.Bootstrap != nil || r.Cluster.Spec.Standby != nil
	return namesSource && r.MayHoldUnseenData() && !r.EverHadData() && !r.Some((*observed.Member).HasPod)
}

func (r restorer) blockOnUnseenData() {
	path := sourceField(r.Cluster.Spec.Standby)
	r.plan.Block(plan.ReasonClaimsMayHoldData, path, "the members' PVCs are bound, and may hold a database that was never seen ready: "+
		"delete them to have "+path+" fill new ones, or remove it to start on whatever they hold")
	r.plan.HoldAll()
}

func sourceField(standby *model.Standby) string {
	if standby != nil {
		return "spec.standby"
	}
	return "spec.bootstrap"
}

// callOffBootstrap leaves half-filled PVCs for the rollout to report.
func (r restorer) callOffBootstrap() {
	m := r.Bootstrapping()
	if m == nil {
		return
	}
	r.plan.RemoveJob(r.JobName(model.TaskRestore), "the bootstrap is no longer wanted")
	if m.Ready() {
		r.plan.Annotate(m, "they were reserved from a view that lacked the member's Pod", observed.Empty, observed.Request{})
	}
}

func (r restorer) fromBackup(m *observed.Member) {
	request, err := build.BootstrapRequest(r.Cluster, m.Number)
	// Such a Job has outlived its PVCs, and is being removed.
	orphanedJob := r.Jobs[request.Name] != nil && !m.FillsFor(observed.ForBootstrap)
	m = r.nextToFill(m, &request)
	path := sourceField(r.Cluster.Standby)
	reason := path + " fills " + m.Name
	if r.resumes() {
		path = resumeField
		reason = path + " fills " + m.Name + ", once the repository answers and nobody else writes to the archive: the Job's log says what it waits for"
	}
	if r.plan.Fail(err) || orphanedJob || !r.reserve(m, request, reason) {
		return
	}
	switch outcome := r.run(m, request, reason); {
	case outcome.Failed:
		r.plan.Block(plan.ReasonBootstrapFailed, path, "the bootstrap failed; correct it, or delete Job "+request.Name+" to try again: "+outcome.Why)
	case outcome.Complete && r.stage(m, request):
		r.keepWhatWasReached(request)
		r.finishBootstrap(m, request.ID)
	}
}

// finishBootstrap gives the other members plain PVCs first. Without any, they would look like a
// scale-out, and wait to be cloned from a cluster that has no backup of its own yet.
func (r restorer) finishBootstrap(first *observed.Member, requestID string) {
	for _, m := range r.Members {
		if m.Wanted && m != first {
			r.plan.CreatePVCs(m, "member "+m.Name+" copies its data from "+first.Name, observed.Empty)
		}
	}
	r.release(first, observed.ForBootstrap, requestID, "the bootstrap has finished")
}
