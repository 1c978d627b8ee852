package draft

import (
	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/plan"
)

// Precondition is an empty patch that succeeds only while its object is as it was seen. A Create has no precondition of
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

func appendPreconditions(entries []entry, preconditions []Precondition) []entry {
	for _, precondition := range preconditions {
		entries = append(entries, entry{Action: plan.Action(precondition), precondition: true})
	}
	return entries
}
