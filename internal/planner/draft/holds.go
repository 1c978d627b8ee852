package draft

import "github.com/podwright/podwright/internal/planner/observed"

// memberPlan is what the plan has for one member, beside its actions.
type memberPlan struct {
	held, deferred bool
	// records are to be written on its PVCs before the steps' actions run, for the reason of the first.
	records []observed.Annotation
	reason  string
}

func (p *Plan) of(m *observed.Member) *memberPlan { return &p.members[m.Number] }

// Hold tells later steps not to create, start, stop or annotate anything of a member.
func (p *Plan) Hold(m *observed.Member) { p.of(m).held = true }

// Release undoes [Plan.Hold].
func (p *Plan) Release(m *observed.Member) { p.of(m).held = false }

// Held reports whether an earlier step holds a member.
func (p *Plan) Held(m *observed.Member) bool { return p.of(m).held }

// HoldAll holds every member.
func (p *Plan) HoldAll() {
	p.allHeld = true
	for _, m := range p.view.Members {
		p.Hold(m)
	}
}

// AllHeld reports whether a step has called [Plan.HoldAll].
func (p *Plan) AllHeld() bool { return p.allHeld }

// Defer says that a member gets its data only after a rollout, which therefore must not wait for it.
func (p *Plan) Defer(m *observed.Member) { p.of(m).deferred = true }

// Deferred reports whether a step has called [Plan.Defer] for a member.
func (p *Plan) Deferred(m *observed.Member) bool { return p.of(m).deferred }
