package health

import (
	"fmt"
	"time"

	"github.com/podwright/podwright/internal/planner/draft"
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/plan"
)

const (
	// nodePatience is how long a node may be silent before a person is asked. Kubernetes evicts its Pods after as long.
	nodePatience = 5 * time.Minute
	// schedulingPatience leaves an autoscaler time to add a node.
	schedulingPatience = 15 * time.Minute
)

// reportLostNodes blocks on a member that has been without a working node for long. It does no more, since a node that
// is silent may only be cut off, with its member running.
func reportLostNodes(v *observed.View, p *draft.Plan) {
	for _, m := range v.Members {
		if !m.HasPod() {
			continue
		}
		rebuild := fmt.Sprintf("if its volumes are tied to that node, set spec.rebuild to member %d with a higher id, which copies its data again", m.Number)
		if !v.Available() {
			rebuild = "no primary serves, so keep its PVCs, which may hold the only copy of some writes"
		}
		switch {
		case p.HasLasted(observed.SilentSince(m.Pod), nodePatience):
			p.Block(plan.ReasonNodeLost, "", "node "+m.Pod.Spec.NodeName+" has not reported on Pod "+m.Name+" for five minutes: "+
				"bring it back, or make sure that the machine is off and delete the Node; "+rebuild)
		case m.HoldsData() && p.HasLasted(observed.UnschedulableSince(m.Pod), schedulingPatience):
			p.Block(plan.ReasonNodeLost, "", "no node has been found for Pod "+m.Name+" in 15 minutes: add one, or bring back the one that it had; "+rebuild)
		}
	}
}
