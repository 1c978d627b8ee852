package rollout

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/plan"
)

// removalTaints are what a cordon, the cluster autoscaler and Karpenter, before and from 1.0, put on a node that is to be emptied.
var removalTaints = []string{corev1.TaintNodeUnschedulable, "ToBeDeletedByClusterAutoscaler", "karpenter.sh/disruption", "karpenter.sh/disrupted"}

func isDraining(node *corev1.Node) bool {
	if node == nil {
		return false
	}
	tainted := slices.ContainsFunc(node.Spec.Taints, func(taint corev1.Taint) bool { return slices.Contains(removalTaints, taint.Key) })
	return node.Spec.Unschedulable || observed.Deleting(node) || tainted
}

// isLastingCandidate reports whether a switchover candidate is ready on a node that is known not to be drained,
// and so would not have to hand over again.
func (r rollout) isLastingCandidate(m *observed.Member) bool {
	if !r.isCandidate(m) || !m.Ready() {
		return false
	}
	node, read := r.nodes[m.Pod.Spec.NodeName]
	return read && !isDraining(node)
}

// evacuate takes the primary's role off a node that is being emptied, and reports whether that is under way.
// It stops no Pod, and so goes ahead while the rollout is paused.
func (r rollout) evacuate() bool {
	if r.Primary == nil || r.plan.Held(r.Primary) || !isDraining(r.nodes[r.Primary.Pod.Spec.NodeName]) {
		return false
	}
	where := "the primary " + r.Primary.Name + " is on node " + r.Primary.Pod.Spec.NodeName + ", which is being drained"
	switch {
	case !r.canHandOver():
		r.plan.Remark(plan.ReasonNodeDraining, "", where+", and cannot hand over: it stops when it is evicted")
	case r.Cluster.Spec.Rollout.HoldPrimary:
		r.blockOnHeldPrimary(where + ": switch it over, or release it")
	case !r.Some(r.isLastingCandidate):
		r.plan.Wait(plan.ReasonNodeDraining, where+": it hands over once another member is ready on a node that stays")
	default:
		r.switchOver(change{Member: r.Primary})
		return true
	}
	return false
}
