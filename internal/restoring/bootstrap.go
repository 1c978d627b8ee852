package restoring

import (
	"github.com/podwright/podwright/internal/job"
	"github.com/podwright/podwright/internal/step"
	"github.com/podwright/podwright/model"
)

// bootstrap fills the first member of a new cluster, and reports whether the others must wait for it.
func (r restorer) bootstrap() bool {
	m := r.find(func(m *step.Member) bool { return r.fills(m, forBootstrap) })
	spec := r.C.Spec.Bootstrap
	// A member that has a Pod may have made a database that nobody has seen yet.
	inUse := r.some(func(other *step.Member) bool { return other.Pod != nil || other != m && holdsData(other) })
	if spec == nil || inUse {
		if m != nil {
			// The rollout reports the half-filled claims.
			r.Remove(jobName(r.C, model.TaskRestore), "the bootstrap is no longer wanted")
		}
		return false
	}
	defer r.holdAll()
	if m == nil {
		m = r.firstMember()
	}
	switch {
	case r.some(isHeld):
	case len(spec.Snapshot) > 0:
		r.fromSnapshots(m)
	default:
		r.fromBackup(m)
	}
	return true
}

func (r restorer) fromBackup(m *step.Member) {
	request, err := Bootstrap(r.C, m.Number)
	reason := "spec.bootstrap fills " + m.Name
	if r.Fail(err) || r.Jobs[request.Name] != nil && !r.fills(m, forBootstrap) || !r.reserve(m, request, r.withLineage(step.Edits{}), reason) {
		// A Job that outlived its claims is being removed.
		return
	}
	switch phase, why := r.run(m, request, reason); phase {
	case job.Failed:
		r.BlockOn("BootstrapFailed", "spec.bootstrap", "the bootstrap failed; correct it, or delete Job "+request.Name+" to try again: "+why)
	case job.Complete:
		r.finishBootstrap(m)
	case job.Running:
	}
}

// finishBootstrap gives the other members plain claims first. Without any, they would look like a
// scale-out, and wait to be cloned from a cluster that has no backup of its own yet.
func (r restorer) finishBootstrap(first *step.Member) {
	for _, m := range r.Members {
		if m.Wanted && m != first {
			r.CreateClaims(m, step.Empty, "member "+m.Name+" copies its data from "+first.Name)
		}
	}
	r.release(first, "the bootstrap has finished")
}
