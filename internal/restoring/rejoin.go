package restoring

import (
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/job"
	"github.com/podwright/podwright/internal/step"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
)

// outdated reports whether a member's claims must be emptied before it starts. That includes one
// that was never seen ready, which may hold a whole copy of the old data all the same.
func (r restorer) outdated(m *step.Member) bool {
	if m.Data == step.None || m.Data == step.Broken || !r.HasData() {
		return false
	}
	return m.RestoreID < r.Lineage || r.fills(m, forRestore) || r.fills(m, forDiscard)
}

// rejoin empties the members that a restore has left behind, once a primary runs on the data that
// replaces theirs. It reports whether the cluster has yet to come back.
func (r restorer) rejoin() bool {
	primary := r.Primary()
	serving, waiting := primary != nil && r.Current(primary), false
	for _, m := range r.Members {
		name := naming.MemberJob(r.C.Name, string(model.TaskDiscard), m.Number)
		switch outdated := r.outdated(m); {
		case m.Held:
		case outdated && m.Pod != nil:
			m.Held = true
			r.Stop(m, "its data is not that of the last restore")
		case !outdated || !m.Wanted:
			r.Remove(name, "the member has nothing to discard")
		default:
			m.Held, waiting = true, true
			r.discard(m, name, serving)
		}
	}
	return waiting && !serving
}

func (r restorer) discard(m *step.Member, name string, serving bool) {
	switch {
	case r.LastPrimary() == nil:
		r.BlockOn("NoUsableData", "spec.restore", "the claims of "+m.Name+" are half restored or outdated, and no other member has a copy: restore again with a higher ID")
		return
	case !r.C.Has(model.TaskDiscard):
		r.Block("OutdatedData", "the data of "+m.Name+" is not the cluster's current data, and the engine has no discard task: delete its claims")
		return
	case !serving && r.C.Spec.Hibernate:
		return
	case !serving:
		r.Wait("DiscardWaiting", m.Name+" keeps what it has until another member is the primary")
		return
	}
	request := job.Request{Task: model.TaskDiscard, Name: name, Member: m.Number, ID: forDiscard + text(r.Lineage)}
	reason := m.Name + " discards its data, to copy the primary's"
	// A clone that the restore overtook would fill the claims with the old data.
	if !r.Remove(naming.MemberJob(r.C.Name, string(model.TaskClone), m.Number), reason) {
		return
	}
	// The ID of an abandoned restore must not pass for the cluster's lineage.
	if !r.reserve(m, request, step.Edits{r.C.Keys.RestoreID: ptr.To(text(r.Lineage))}, reason) {
		return
	}
	switch phase, why := r.run(m, request, reason); phase {
	case job.Failed:
		r.Block("DiscardFailed", m.Name+" could not discard its old data; delete Job "+name+" to try again: "+why)
	case job.Complete:
		r.Mark(m, "its old data is gone", step.Edits{r.C.Keys.Data: ptr.To(string(step.Empty)), r.C.Keys.Request: nil, r.C.Keys.Term: nil})
	case job.Running:
	}
}
