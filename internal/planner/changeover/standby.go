package changeover

import (
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

// roleChange returns the promotion or demotion that the spec asks for, or nil.
func (c changer) roleChange() *change {
	wanted := c.Cluster.WantedStandby()
	if wantsStandby, isStandby := wanted != nil, c.Cluster.Standby != nil; wantsStandby == isStandby {
		return nil
	}
	next := &change{field: "spec.standby", check: build.RoleRequest(c.Cluster), perishable: true, commit: []observed.Annotation{observed.Follow(wanted)}}
	if wanted == nil {
		asked := ptr.Deref(c.Cluster.Spec.Standby, model.Standby{})
		next.commit = append(next.commit, observed.UsedWaivers{TakeOver: asked.TakeOver, Rewind: c.waivers.Rewind})
		next.id, next.what, next.refusal = "promotion", "the promotion", plan.ReasonPromotionRefused
		next.remedy = "put spec.standby back, with takeOver to give up the writes that have not arrived"
	} else {
		next.id, next.what, next.refusal = "demotion", "the change to a standby", plan.ReasonDemotionRefused
		next.remedy = "remove spec.standby, or set its rewind anew to give up the writes that the other cluster lacks"
	}
	if !c.Cluster.Has(next.check.Task) {
		c.plan.Block(next.refusal, next.field, "the PVCs are those of a standby, and the engine has no role task: use the engine that they were made with")
		return nil
	}
	return next
}
