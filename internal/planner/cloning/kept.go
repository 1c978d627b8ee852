package cloning

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/internal/planner/safety"
	"github.com/podwright/podwright/model"
)

// follow looks after a member whose PVCs are not being filled: it annotates those that a scale-in leaves,
// applies the policy to those that return, and reports on a released member until it has been ready.
func (c *cloner) follow(m *observed.Member) {
	switch {
	case !m.Wanted:
		hasGone := !m.HasPod() && !c.InMembership(m)
		if hasGone && m.Data == observed.Filled && c.Cluster.Spec.Claims.WhenScaled != model.Delete {
			c.plan.Annotate(m, "a scale-in has left it", observed.CloneKept)
		}
	case m.Request == observed.CloneKept || c.wasScaledAwayUnseen(m):
		c.reuseOrReplacePVCs(m)
	case !hasStage(m) || m.Data == observed.Broken:
	case m.Ready() && m.Data == observed.Filled:
		c.plan.Annotate(m, "the member has joined", observed.Request{})
	case m.Request == observed.CloneReused:
		c.set(m, model.CloneReused, "", reusing)
	case m.Request == observed.CloneByEngine:
		c.set(m, model.CloneInProgress, model.CloneEmpty, "the engine copies the data when the member starts")
	case m.Request == observed.CloneBySnapshot:
		c.set(m, model.CloneReady, model.CloneSnapshot, "")
	default:
		c.set(m, model.CloneReady, model.CloneBackup, "")
	}
}

const reusing = "it starts on the PVCs that a scale-in left, and the engine catches up"

// wasScaledAwayUnseen reports whether a member has data, and was scaled away while its StatefulSet's owner did not call.
func (c *cloner) wasScaledAwayUnseen(m *observed.Member) bool {
	outsideSet := c.replicas > 0 && m.Number >= c.replicas
	return outsideSet && !hasStage(m) && m.Data != observed.Empty
}

func (c *cloner) reuseOrReplacePVCs(m *observed.Member) {
	switch replace := safety.ReplacesKeptPVCs(c.View, m); {
	case !replace && m.Data == observed.Broken:
		// The rollout reports it.
	case !replace:
		c.plan.Annotate(m, "the member is back, and keeps its data", observed.CloneReused)
		c.set(m, model.CloneReused, "", reusing)
	case !safety.MayReplaceKeptPVCs(c.View, m, c.source):
		c.plan.Hold(m)
		c.awaitSource("", m)
	case c.plan.AwaitsDeadNodes(m):
		c.plan.Hold(m)
	default:
		c.plan.Hold(m)
		// The data PVCs bear the annotation, so they go last.
		others := slices.DeleteFunc(slices.Clone(m.PVCs), func(pvc *corev1.PersistentVolumeClaim) bool { return slices.Contains(m.DataPVCs, pvc) })
		c.plan.DeletePVCs(m, slices.Concat(others, m.LeftoverPVCs, m.DataPVCs), "a scale-in left it, and spec.scaleOut.keptClaims is Replace")
		c.set(m, model.CloneNotStarted, "", "the PVCs that a scale-in left are being deleted")
	}
}
