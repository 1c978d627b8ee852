package restoring

import (
	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/internal/planner/safety"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

// rejoin empties the members that a restore or an upgrade has left behind, once a primary runs on the data that
// replaces theirs. It reports whether the cluster has yet to come back.
func (r restorer) rejoin() bool {
	waiting := false
	for _, m := range r.Members {
		outdated, returning := safety.MustDiscard(r.View, m), safety.ReturnsAfterLeaving(r.View, m)
		switch keepsData := !outdated && !returning; {
		case r.plan.Held(m):
		case r.releaseStaged(m):
			r.plan.Hold(m)
			waiting = true
		case outdated && m.HasPod():
			r.plan.Hold(m)
			r.plan.Stop(m, "its data is not that of the last restore or upgrade")
		case returning && m.HasPod():
			// The membership step stops it.
		case outdated && r.dropUnfilledClone(m):
			r.plan.Hold(m)
		case keepsData || !m.Wanted:
			r.plan.RemoveJob(r.MemberJobName(model.TaskDiscard, m), "the member has nothing to discard")
		default:
			allowed := safety.MayDiscard(r.View, m)
			r.plan.Hold(m)
			r.discardOrWait(m, allowed)
			waiting = waiting || !allowed
		}
	}
	return waiting
}

func (r restorer) discardOrWait(m *observed.Member, allowed bool) {
	switch {
	case !r.Some(r.HasCurrentData):
		// The rollout reports it.
	case !r.Cluster.Has(model.TaskDiscard):
		r.plan.Block(plan.ReasonOutdatedData, "", "the data of "+m.Name+" is not the cluster's current data, and the engine has no discard task: delete its PVCs")
	case allowed && r.plan.AwaitsDeadNodes(m):
	case allowed:
		r.discard(m)
	case r.Hibernates():
	case r.Peers():
		r.plan.Wait(plan.ReasonDiscardWaiting, m.Name+" keeps what it has until "+r.Awaited())
	default:
		r.plan.Wait(plan.ReasonDiscardWaiting, m.Name+" keeps what it has until another member is the primary")
	}
}

func (r restorer) discard(m *observed.Member) {
	request := build.JobRequest{
		Task: model.TaskDiscard, Name: r.MemberJobName(model.TaskDiscard, m), Member: m.Number,
		ID: observed.Request{For: observed.ForDiscard, Detail: text(r.RestoreID)}.ID(),
	}
	reason := m.Name + " discards its data, to copy the primary's"
	// A clone that the restore overtook would fill the PVCs with the old data.
	if !r.plan.RemoveJob(r.MemberJobName(model.TaskClone, m), reason) {
		return
	}
	// The ID of an abandoned restore must not pass for the cluster's lineage.
	if !r.reserve(m, request, reason, observed.RestoreID(r.RestoreID)) {
		return
	}
	switch outcome := r.run(m, request, reason); {
	case outcome.Failed:
		r.plan.Block(plan.ReasonDiscardFailed, "", m.Name+" could not discard its old data; delete Job "+request.Name+" to try again: "+outcome.Why)
	case outcome.Complete:
		r.plan.Annotate(m, "its old data is gone", observed.Empty, observed.Request{}, observed.Term(0), observed.Behind, r.Membership)
	}
}
