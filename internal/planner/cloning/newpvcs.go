package cloning

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/planner/draft"
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/internal/planner/safety"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

func (c *cloner) whyNewPVCs(m *observed.Member) string {
	switch {
	case c.IsAskedToRebuild(m):
		return "spec.rebuild asks for it"
	case c.NeedsRebuild(m):
		return "its Node is gone, and spec.claims.whenNodeLost is Delete"
	}
	return "its class or size is not the spec's, and spec.claims.whenChanged is Delete"
}

// CheckRefill runs before any step stops a member for new PVCs, and blocks if those could then not be filled.
//
//guard:return breaks TestCases/a method that cannot refill
func CheckRefill(v *observed.View, p *draft.Plan) {
	for _, m := range v.Members {
		if !v.NeedsNewPVCs(m) || !m.WasFilled() {
			continue
		}
		c := &cloner{View: v, plan: p, fresh: []*observed.Member{m}}
		if c.source = c.chooseSource(m); c.source == nil {
			return
		}
		if pvc := c.tooSmall(m); pvc != nil {
			p.Block(plan.ReasonClaimsInUse, "spec.volumes", "no PVC is replaced, because the data of "+c.source.Name+" may not fit into "+
				pvc.Spec.Resources.Requests.Storage().String()+": raise the volume's size or maxSize, or set spec.claims.whenChanged to Retain")
			p.CannotRefill = true
			return
		}
		if choice := c.choose(); choice.field != "" {
			p.Block(plan.ReasonCloneMethodUnusable, choice.field, "no PVC is replaced, because "+choice.reason)
			p.CannotRefill = true
			return
		}
	}
}

// tooSmall returns a PVC that a member would get, and that could not hold what its source says that it uses.
//
//guard:return nil breaks TestCases/no PVC is replaced by one that
func (c *cloner) tooSmall(m *observed.Member) *corev1.PersistentVolumeClaim {
	for i, volume := range c.Cluster.Volumes {
		usage := c.UsageOf(c.source, i)
		if !volume.Data || usage.Bytes == 0 || usage.IsShared(c.source.PVCs[i]) {
			continue
		}
		pvc := c.plan.NewPVC(m, i)
		if pvc == nil {
			continue
		}
		size := pvc.Spec.Resources.Requests.Storage()
		// A member may round its percentage down to a multiple of 5.
		mayUse := usage.Bytes / 100 * int64(usage.UsedPercent+5)
		if shrinks := size.Cmp(observed.SizeOf(c.source.PVCs[i])) < 0; shrinks && size.Value() < mayUse {
			return pvc
		}
	}
	return nil
}

// isStoppedForNewPVCs reports whether a member's data PVCs are due to be replaced, and the rollout has stopped its Pod.
// Deleting them under the Pod would let it be promoted on doomed PVCs. If this ceases to hold, the rollout starts it again.
//
//guard:return c.isDueForNewPVCs(m) breaks TestNextDeletesAClaimToMoveIt
func (c *cloner) isStoppedForNewPVCs(m *observed.Member) bool {
	return !m.HasPod() && c.isDueForNewPVCs(m)
}

func (c *cloner) isDueForNewPVCs(m *observed.Member) bool {
	asked := c.ReplacesPVCs() || c.NeedsRebuild(m)
	if !asked || !m.Wanted || !m.HasDataPVC() {
		return false
	}
	if allGoing := !slices.ContainsFunc(m.DataPVCs, func(pvc *corev1.PersistentVolumeClaim) bool { return !observed.Deleting(pvc) }); allGoing {
		return true
	}
	return m.Data != observed.Filling && !c.plan.CannotRefill && safety.MayReplacePVCs(c.View, m) && !c.UsedByJob(m)
}

// replacePVCs deletes a member's data PVCs, after which it is a new member.
func (c *cloner) replacePVCs(m *observed.Member) {
	c.plan.Hold(m)
	c.startsOver = true
	c.set(m, model.CloneNotStarted, "", "its PVCs are being replaced: "+c.whyNewPVCs(m))
	if safety.MayReplacePVCs(c.View, m) {
		if c.plan.AwaitsDeadNodes(m) {
			return
		}
		// If the primary has changed since, this member may have the only copy.
		c.plan.RequireUnchanged(m)
		c.plan.Require(c.plan.Unchanged(kind.Pod, c.Server.Pod))
	}
	c.plan.ReplaceDataPVCs(m, c.whyNewPVCs(m))
}
