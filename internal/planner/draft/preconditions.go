package draft

import (
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/plan"
)

// Precondition is a patch, mostly an empty one, that succeeds only while its object is as it was seen. A Create has no precondition of
// its own, so a stale view could otherwise start a Job on a running member, or a member on half-restored data.
type Precondition plan.Action

// Require makes the rest of the plan depend on preconditions.
func (p *Plan) Require(preconditions ...Precondition) {
	p.main = appendPreconditions(p.main, preconditions)
}

// RequireUnchanged makes the rest of the plan depend on [Plan.UnchangedPVCs].
func (p *Plan) RequireUnchanged(m *observed.Member) { p.Require(p.UnchangedPVCs(m)...) }

// UnchangedPVCs returns preconditions on a member's data PVCs, and on those that a restore would have changed first.
//
//guard:return nil breaks TestCases/a stale view starts no member
func (p *Plan) UnchangedPVCs(member *observed.Member) []Precondition {
	var preconditions []Precondition
	for _, m := range p.view.Members {
		if m != member && m != p.view.LastPrimary && m.Data != observed.Filling {
			continue
		}
		for _, pvc := range m.DataPVCs {
			if pvc.ResourceVersion != "" {
				preconditions = append(preconditions, p.Unchanged(kind.PVC, pvc))
			}
		}
	}
	return preconditions
}

// Unchanged returns the precondition on one object.
func (p *Plan) Unchanged(k *kind.Kind, live plan.Object) Precondition {
	return Precondition(AsSeen(p.Patch(k, live, "go on only if it is as it was seen", nil, nil), live))
}

// PrimaryStays returns the precondition for a replica that must not be left alone. It also annotates the primary's Pod,
// so that [Plan.StopAll] knows of the replica even from a view that lacks its Pod.
func (p *Plan) PrimaryStays() Precondition {
	pod, key := p.view.Primary.Pod, p.view.Cluster.Private.ReplicaStarting
	if pod.Annotations[key] != "" {
		return p.Unchanged(kind.Pod, pod)
	}
	edits := Edits{key: ptr.To("true")}
	return Precondition(AsSeen(p.Patch(kind.Pod, pod, "a replica starts beside it, if it is as it was seen", nil, edits), pod))
}

func appendPreconditions(entries []entry, preconditions []Precondition) []entry {
	for _, precondition := range preconditions {
		entries = append(entries, entry{Action: plan.Action(precondition), precondition: true})
	}
	return entries
}
