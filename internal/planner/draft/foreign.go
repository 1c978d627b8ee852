package draft

import (
	"fmt"

	"github.com/podwright/podwright/internal/converge"
	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/plan"
)

// ReportForeign blocks on someone else's object that stands where one of the cluster's should be.
func (p *Plan) ReportForeign(k *kind.Kind, name string) {
	remedy := "remove it, or give the cluster another name"
	if k == kind.PVC && name != naming.RepositoryClaim(p.view.Cluster.Name) {
		remedy = "if it holds this cluster's data, take it over with spec.adopt; if not, give the cluster or the PVC another name"
	}
	p.Block(plan.ReasonForeignObject, "", fmt.Sprintf("%s %s belongs to someone else, and is neither adopted nor deleted: %s", k.Name, name, remedy))
}

// ReportForeignMembers is [Plan.ReportForeign] for whatever has the name of a member's Pod or PVC.
func (p *Plan) ReportForeignMembers() {
	for _, object := range p.view.Foreign {
		p.ReportForeign(object.Kind, object.Name)
	}
}

// AgentObjectDeletions returns the actions that delete the agent's objects. They hold its lock, so running them is safe only
// while no member runs.
func (p *Plan) AgentObjectDeletions(reason string) []plan.Action {
	var actions []plan.Action
	for _, query := range observed.AgentQueries(p.view.Cluster) {
		for _, obj := range p.view.Objects(query) {
			if p.isOurAgents(obj) {
				actions = append(actions, converge.Delete(obj, query.APIVersion, query.Kind, reason))
			} else {
				p.Remark(plan.ReasonForeignObject, "", fmt.Sprintf("%s %s lacks the cluster's label, and is left alone", query.Kind, obj.GetName()))
			}
		}
	}
	return actions
}

// isOurAgents keeps a plan from deleting another database's lock that happens to have the name.
//
//guard:return true breaks TestNextTearsDownOnlyWhatIsOurs
func (p *Plan) isOurAgents(obj plan.Object) bool { return p.view.HasClusterLabel(obj) }
