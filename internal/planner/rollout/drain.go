package rollout

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

// removalTaints are what a cordon, the cluster autoscaler and Karpenter, before and from 1.0, put on a node that is to be emptied.
var removalTaints = []string{corev1.TaintNodeUnschedulable, "ToBeDeletedByClusterAutoscaler", "karpenter.sh/disruption", "karpenter.sh/disrupted"}

// Queries asks for the nodes that the last plan saw members on. A list of all nodes can be very long.
func Queries(c *resolve.Resolved, state *model.State) []plan.Query {
	if !c.Environment.WatchNodes || state.Nodes == "" {
		return nil
	}
	return []plan.Query{{APIVersion: "v1", Kind: "Node", Names: strings.Fields(state.Nodes)}}
}

// readNodes returns, for each node that has been asked for, whether it is being emptied. It saves which to ask for next.
func (r rollout) readNodes() map[string]bool {
	queries := Queries(r.Cluster, &r.plan.State)
	r.plan.State.Nodes = ""
	if !r.Cluster.Environment.WatchNodes {
		return nil
	}
	draining := map[string]bool{}
	for _, query := range queries {
		for _, name := range query.Names {
			draining[name] = false
		}
		for _, node := range observed.Find[corev1.Node](r.View, query) {
			draining[node.Name] = node.Spec.Unschedulable || observed.Deleting(node) ||
				slices.ContainsFunc(node.Spec.Taints, func(taint corev1.Taint) bool { return slices.Contains(removalTaints, taint.Key) })
		}
	}
	var names []string
	for _, m := range r.Members {
		if !m.HasPod() || m.Pod.Spec.NodeName == "" {
			continue
		}
		names = append(names, m.Pod.Spec.NodeName)
		if _, read := draining[m.Pod.Spec.NodeName]; !read {
			r.plan.Wait(plan.ReasonReadingNodes, "the next plan reads the nodes that members have moved to")
		}
	}
	slices.Sort(names)
	r.plan.State.Nodes = strings.Join(slices.Compact(names), " ")
	return draining
}

// isLastingCandidate reports whether a switchover candidate is ready on a node that is known not to be drained,
// and so would not have to hand over again.
func (r rollout) isLastingCandidate(m *observed.Member) bool {
	if !r.isCandidate(m) || !m.Ready() {
		return false
	}
	draining, read := r.draining[m.Pod.Spec.NodeName]
	return read && !draining
}

// evacuate takes the primary's role off a node that is being emptied, and reports whether that is under way.
// It stops no Pod, and so goes ahead while the rollout is paused.
func (r rollout) evacuate() bool {
	if r.Primary == nil || r.plan.Held(r.Primary) || !r.draining[r.Primary.Pod.Spec.NodeName] {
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
