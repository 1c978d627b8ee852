package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

// checkBelonging returns a note if nothing in an observed file belongs to the cluster, as is right before
// a first install. It returns an error instead if the file does not even describe the cluster's namespace.
func (o observed) checkBelonging(file string, cluster *model.Cluster, answers plan.Observation) ([]plan.Note, error) {
	// A StorageClass answers a query too, but is no cluster's.
	if slices.ContainsFunc(answers, func(a plan.Answer) bool { return a.Query.Namespace != "" && len(a.Objects) > 0 }) {
		return nil, nil
	}
	own := namespaceOf(cluster)
	nothing := fmt.Sprintf("nothing in %s belongs to the cluster %s/%s", file, own, cluster.Name)
	remedy := "give what kubectl get -n " + own + " -o yaml prints, or leave --observed out before a first install"
	switch {
	case o.namespaces[own]:
	case o.hasClusterFile:
		return nil, fmt.Errorf("%s, since it is a cluster file: %s", nothing, remedy)
	case len(o.namespaces) > 0:
		return nil, fmt.Errorf("%s, since its objects are in %s: %s", nothing, strings.Join(slices.Sorted(maps.Keys(o.namespaces)), ", "), remedy)
	}
	return []plan.Note{{Status: plan.Settled, Reason: "NothingObserved", Message: nothing + ", so the plan takes it that none of its objects exists"}}, nil
}
