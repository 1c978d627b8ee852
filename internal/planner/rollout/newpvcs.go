package rollout

import (
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/internal/planner/safety"
	"github.com/podwright/podwright/plan"
)

const whenChangedField = "spec.claims.whenChanged"

// stopsForNewPVCs reports whether a running member is next to stop for new PVCs. Once its Pod is gone, the
// cloning step deletes the old ones. The primary only hands over, and is then due as a replica.
func (r rollout) stopsForNewPVCs(m *observed.Member) bool {
	if r.plan.CannotRefill {
		return false
	}
	if m != r.Primary {
		return safety.MayReplacePVCs(r.View, m)
	}
	return r.NeedsNewPVCs(m) && r.canHandOver() && r.allReady() && !r.SomeOther(m, r.NeedsNewPVCs)
}

// reportNewPVCs says why a member still has PVCs that are to be replaced.
func (r rollout) reportNewPVCs(m *observed.Member) {
	path, withdraw := whenChangedField, "set "+whenChangedField+" to Retain"
	if r.IsAskedToRebuild(m) {
		path, withdraw = "spec.rebuild", "remove spec.rebuild"
	}
	block := func(message string) { r.plan.Block(plan.ReasonClaimsInUse, path, message+", or "+withdraw) }
	goesFirst := func(other *observed.Member) bool {
		down := other.Wanted && !other.Ready()
		return r.NeedsNewPVCs(other) || down
	}
	switch {
	case !r.NeedsNewPVCs(m) || r.plan.CannotRefill:
	case r.Hibernates():
		r.plan.Remark(plan.ReasonReplacingClaims, path, "PVCs are replaced when the cluster wakes")
	case r.Paused():
		r.blockOnPause("PVCs are to be replaced")
	case r.Cluster.Members == 1:
		block("the PVCs of " + m.Name + " hold the only copy of the data: raise spec.members")
	case r.Cluster.Members == 2 && r.Cluster.Engine.Quorum:
		block("the majority of two members needs the PVCs of " + m.Name + ": raise spec.members to 3")
	case m == r.Primary && !r.canHandOver() && !r.SomeOther(m, goesFirst):
		block("only the PVCs of the primary " + m.Name + " are left to replace, and it cannot hand over: make another member the primary")
	case safety.AwaitsWindow(r.View, m):
		r.plan.AwaitWindow("replacing the PVCs")
	default:
		r.plan.Wait(plan.ReasonReplacingClaims, "the PVCs of "+m.Name+" are replaced in their turn, while every other member is ready")
	}
}
