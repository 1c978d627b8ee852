package build

import (
	"slices"
	"strconv"

	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
)

// PDBs returns the disruption budgets that let a drain take one of so many members at a time. Led says
// that one of them is a ready primary. There is none for a single member or a quorum of two, where any
// pdb would either block every drain or protect nothing.
func PDBs(c *resolve.Resolved, members int32, led bool) ([]*policyv1.PodDisruptionBudget, error) {
	if members < 2 || c.Engine.Quorum && members == 2 {
		return nil, nil
	}
	needed, selector := members-1, &metav1.LabelSelector{MatchLabels: c.Selector()}
	var pdbs []*policyv1.PodDisruptionBudget
	if holdsPrimary(c) {
		// A drain evicts as soon as it has cordoned, which leaves no time for a switchover.
		role := c.Engine.Primary.PrimaryRole
		pdbs = append(pdbs, pdb(c, naming.PrimaryBudget(c.Name), 1, &metav1.LabelSelector{MatchLabels: c.RoleSelector(role)}))
		// A Pod under two budgets can never be evicted.
		selector.MatchExpressions = []metav1.LabelSelectorRequirement{{Key: c.Keys.Role, Operator: metav1.LabelSelectorOpNotIn, Values: []string{role}}}
		if led {
			needed--
		}
	}
	all := pdb(c, c.Base, needed, selector)
	if needed != members-1 {
		metav1.SetMetaDataAnnotation(&all.ObjectMeta, c.Private.Counted, strconv.Itoa(int(members)))
	}
	pdbs = append(pdbs, all)
	for i := range pdbs {
		var err error
		if pdbs[i], err = resolve.Finish(c, pdbs[i]); err != nil {
			return nil, err
		}
	}
	return pdbs, nil
}

// Counted returns the number of members that a live budget was made for.
func Counted(c *resolve.Resolved, live *policyv1.PodDisruptionBudget) int32 {
	if counted, err := strconv.ParseInt(live.Annotations[c.Private.Counted], 10, 32); err == nil {
		return int32(counted)
	}
	return ptr.Deref(live.Spec.MinAvailable, intstr.IntOrString{}).IntVal + 1
}

// holdsPrimary reports whether a plan takes the primary's role off a node that is drained.
func holdsPrimary(c *resolve.Resolved) bool {
	if !c.Environment.WatchNodes || !c.Has(model.TaskSwitchover) || c.Engine.Primary.By == model.ByCaller {
		return false
	}
	// The only member that may lead has nobody to hand over to, and would hold its node for ever.
	return len(slices.DeleteFunc(c.Wanted(), c.NeverPrimary)) > 1
}

func pdb(c *resolve.Resolved, name string, needed int32, selector *metav1.LabelSelector) *policyv1.PodDisruptionBudget {
	return &policyv1.PodDisruptionBudget{
		TypeMeta:   kind.PDB.Type(),
		ObjectMeta: c.Meta(kind.PDB, name),
		Spec: policyv1.PodDisruptionBudgetSpec{
			// maxUnavailable needs a controller with a scale, and blocks every eviction of a bare Pod.
			MinAvailable: ptr.To(intstr.FromInt32(needed)),
			Selector:     selector,
			// A member that never becomes ready must not hold its node.
			UnhealthyPodEvictionPolicy: ptr.To(policyv1.AlwaysAllow),
		},
	}
}
