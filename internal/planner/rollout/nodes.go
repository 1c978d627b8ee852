package rollout

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

// Queries asks for the nodes that the last plan saw members on. A list of all nodes can be very long.
func Queries(c *resolve.Resolved, state *model.State) []plan.Query {
	if !c.Environment.WatchNodes || state.Nodes == "" {
		return nil
	}
	return []plan.Query{{APIVersion: "v1", Kind: "Node", Names: strings.Fields(state.Nodes)}}
}

// readNodes returns the nodes that have been asked for, and saves which to ask for next.
func (r rollout) readNodes() map[string]*corev1.Node {
	queries := Queries(r.Cluster, &r.plan.State)
	r.plan.State.Nodes = ""
	if !r.Cluster.Environment.WatchNodes {
		return nil
	}
	nodes := map[string]*corev1.Node{}
	for _, query := range queries {
		for _, name := range query.Names {
			nodes[name] = nil
		}
		for _, node := range observed.Find[corev1.Node](r.View, query) {
			nodes[node.Name] = node
		}
	}
	var names []string
	for _, m := range r.Members {
		name := string(m.ReplicaNode)
		if m.HasPod() {
			name = cmp.Or(m.Pod.Spec.NodeName, name)
		}
		if name == "" {
			continue
		}
		names = append(names, name)
		if _, read := nodes[name]; !read {
			r.plan.Wait(plan.ReasonReadingNodes, "the next plan reads the nodes that members have moved to")
		}
	}
	slices.Sort(names)
	r.plan.State.Nodes = strings.Join(slices.Compact(names), " ")
	return nodes
}
