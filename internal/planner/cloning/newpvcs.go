package cloning

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/internal/planner/safety"
	"github.com/podwright/podwright/model"
)

const otherClassOrSize = "its class or size is not the spec's, and spec.claims.whenChanged is Delete"

// isStoppedForNewPVCs reports whether a member's data PVCs are due to be replaced, and the rollout has stopped its Pod.
// Deleting them under the Pod would let it be promoted on doomed PVCs. If this ceases to hold, the rollout starts it again.
//
//guard:return c.isDueForNewPVCs(m) breaks TestNextDeletesAClaimToMoveIt
func (c *cloner) isStoppedForNewPVCs(m *observed.Member) bool {
	return !m.HasPod() && c.isDueForNewPVCs(m)
}

func (c *cloner) isDueForNewPVCs(m *observed.Member) bool {
	if !c.ReplacesPVCs() || !m.Wanted || !m.HasDataPVC() {
		return false
	}
	if allGoing := !slices.ContainsFunc(m.DataPVCs, func(pvc *corev1.PersistentVolumeClaim) bool { return !observed.Deleting(pvc) }); allGoing {
		return true
	}
	return m.Data != observed.Filling && safety.MayReplacePVCs(c.View, m) && !c.UsedByJob(m)
}

// replacePVCs deletes a member's data PVCs, after which it is a new member.
func (c *cloner) replacePVCs(m *observed.Member) {
	c.plan.Hold(m)
	c.startsOver = true
	if safety.MayReplacePVCs(c.View, m) {
		// If the primary has changed since, this member may have the only copy.
		c.plan.RequireUnchanged(m)
		c.plan.Require(c.plan.Unchanged(kind.Pod, c.Server.Pod))
	}
	c.plan.ReplaceDataPVCs(m, otherClassOrSize)
	c.set(m, model.CloneNotStarted, "", "its claims are being replaced: "+otherClassOrSize)
}
