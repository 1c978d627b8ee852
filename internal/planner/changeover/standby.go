package changeover

import (
	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/planner/world"
)

// holdRole keeps a standby a standby, and a primary a primary, and reports whether the spec wants the other.
// Only whom a standby follows changes at once, by a rollout.
func (p *Planner) holdRole() bool {
	switch wanted := p.C.Standby; {
	case p.takesOverWithoutData():
		p.C.Standby = p.C.OtherCluster()
	case p.inUse() && (wanted == nil) != (p.Following == ""):
		p.C.Standby = p.Following.Standby()
	default:
		return false
	}
	return true
}

// takesOverWithoutData reports whether the cluster has yet to get what it is to take over. It would otherwise begin empty.
func (p *Planner) takesOverWithoutData() bool {
	spec := &p.C.Spec
	if spec.Standby == nil || !spec.Standby.TakeOver || spec.Bootstrap != nil || spec.Restore != nil && spec.Restore.Enabled || p.inUse() {
		return false
	}
	return p.Some(func(m *world.Member) bool { return m.Fills(world.ForBootstrap) }) || !p.Founded()
}

// inUse reports whether a member has run, or holds data to run on. Any other cluster is free to become either.
func (p *Planner) inUse() bool {
	return p.MayHaveRun() || p.Some(func(m *world.Member) bool { return m.Data == world.Filled || m.Data == world.Broken || m.Pod != nil })
}

func (p *Planner) roleChange() *change {
	wanted := p.C.WantedStandby()
	if (wanted == nil) == (p.C.Standby == nil) {
		return nil
	}
	next := &change{field: "spec.standby", check: build.RoleRequest(p.C), marks: []world.Mark{world.Follow(wanted)}}
	if wanted == nil {
		next.id, next.what, next.refusal = "promotion", "the promotion", "PromotionRefused"
		next.remedy = "put spec.standby back, with takeOver to give up the writes that have not arrived"
	} else {
		next.id, next.what, next.refusal = "demotion", "the change to a standby", "DemotionRefused"
		next.remedy = "remove spec.standby, or set its rewind to give up the writes that the other cluster lacks"
	}
	if !p.C.Has(next.check.Task) {
		p.BlockOn(next.refusal, next.field, "the claims are those of a standby, and the engine has no role task: use the engine that they were made with")
		return nil
	}
	return next
}
