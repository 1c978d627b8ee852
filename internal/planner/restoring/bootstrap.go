package restoring

import (
	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/planner/world"
	"github.com/podwright/podwright/model"
)

// startAfresh deletes what an agent remembers of a cluster whose claims are all gone, since it would
// wait for that data for ever. It reports whether the members must wait for that.
func (r restorer) startAfresh() bool {
	const reason = "the data that it speaks of is gone"
	if r.Founded() || r.Some(isHeld) || r.Some(func(m *world.Member) bool { return m.Pod != nil && (hasClaim(m) || m.Ready()) }) {
		return false
	}
	reset := r.AgentObjects(reason)
	if len(reset) == 0 {
		return false
	}
	if r.StopAll("its claims are gone") {
		r.Do(reset...)
	}
	r.HoldAll()
	return true
}

// bootstrap fills the first member of a new cluster, and reports whether the others must wait for it.
func (r restorer) bootstrap() bool {
	m := r.First(func(m *world.Member) bool { return m.Fills(world.ForBootstrap) })
	spec := r.C.Spec.Bootstrap
	ran := r.MayHaveRun()
	if ran && !r.Founded() && !r.Some((*world.Member).HasPod) && r.blockOnUnseenData() {
		return true
	}
	inUse := r.Some(func(other *world.Member) bool {
		return other.Pod != nil || !other.Fills(world.ForBootstrap) && (ran || other.HoldsData() || other.Standing != world.Leading)
	})
	if spec != nil && inUse && r.Origin.For != world.ForBootstrap {
		r.Remark("BootstrapIgnored", "spec.bootstrap", "spec.bootstrap fills only a cluster that has no claims in use, and does nothing here: spec.restore replaces data")
	}
	if spec == nil && r.C.Standby == nil || inUse {
		if m != nil {
			// The rollout reports the half-filled claims.
			r.Remove(jobName(r.C, model.TaskRestore), "the bootstrap is no longer wanted")
		}
		if m != nil && m.Ready() {
			r.Mark(m, "they were reserved from a view that lacked the member's Pod", world.Empty, world.Request{})
		}
		return false
	}
	defer r.HoldAll()
	if m == nil {
		m = r.firstMember()
	}
	switch {
	case r.Some(isHeld):
	case r.C.Standby == nil && len(spec.Snapshot) > 0:
		r.fromSnapshots(m)
	default:
		r.fromBackup(m)
	}
	return true
}

// blockOnUnseenData holds a cluster whose spec names a source, and reports whether it does. Storage may bind a claim
// before any Pod asks for it, so filling the claims might destroy a database, and starting on them might make an empty one.
func (r restorer) blockOnUnseenData() bool {
	field := "spec.bootstrap"
	if r.C.Spec.Standby != nil {
		field = "spec.standby"
	} else if r.C.Spec.Bootstrap == nil {
		return false
	}
	r.BlockOn("ClaimsMayHoldData", field, "the members' claims are bound, and may hold a database that was never seen ready: "+
		"delete them to have "+field+" fill new ones, or remove it to start on whatever they hold")
	r.HoldAll()
	return true
}

func (r restorer) fromBackup(m *world.Member) {
	request, err := build.BootstrapRequest(r.C, m.Number)
	begun := m.Fills(world.ForBootstrap)
	m = r.inTurn(m, &request)
	field := "spec.bootstrap"
	if r.C.Standby != nil {
		field = "spec.standby"
	}
	reason := field + " fills " + m.Name
	if r.Fail(err) || r.Jobs[request.Name] != nil && !begun || !r.reserve(m, request, reason) {
		// A Job that outlived its claims is being removed.
		return
	}
	switch phase, why := r.run(m, request, reason); phase {
	case world.JobFailed:
		r.BlockOn("BootstrapFailed", field, "the bootstrap failed; correct it, or delete Job "+request.Name+" to try again: "+why)
	case world.JobComplete:
		if r.stage(m, request) {
			r.finishBootstrap(m, request.ID)
		}
	case world.JobRunning:
	}
}

// finishBootstrap gives the other members plain claims first. Without any, they would look like a
// scale-out, and wait to be cloned from a cluster that has no backup of its own yet.
func (r restorer) finishBootstrap(first *world.Member, requestID string) {
	for _, m := range r.Members {
		if m.Wanted && m != first {
			r.CreateClaims(m, "member "+m.Name+" copies its data from "+first.Name, world.Empty)
		}
	}
	r.release(first, world.ForBootstrap, requestID, "the bootstrap has finished")
}
