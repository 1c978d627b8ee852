package driver

import (
	"context"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/podwright/podwright/component"
	"github.com/podwright/podwright/plan"
)

// ComponentResult is the outcome of one turn for a component.
type ComponentResult struct {
	// Result is the last plan made. Its Phase is empty if none could be.
	component.Result
	// RequeueAfter is when to call again, or zero once there is nothing to wait for.
	RequeueAfter time.Duration
}

// Component runs one turn of the loop for a component, and fills in
// input.Observed itself. It asks the server which kinds are cluster-scoped.
//
// Objects are read by name and as Unstructured, which a manager's client does
// not cache by default. So a component's kinds need no list or watch permission.
func (d *Driver) Component(ctx context.Context, input component.Input, owner Owner[component.State]) (ComponentResult, error) {
	var result ComponentResult
	planned, requeue, err := loop[component.State]{
		Driver: d, owner: owner, state: input.State, untyped: true,
		queries: func() ([]plan.Query, error) {
			input.Component.ClusterScoped = slices.Concat(input.Component.ClusterScoped, d.clusterScoped(input.Component.Objects))
			return component.Queries(input)
		},
		next: func(observed plan.Observation) (_ step[component.State], err error) {
			input.Observed = observed
			result.Result, err = component.Next(input)
			available := metav1.Condition{Type: ConditionAvailable, Status: metav1.ConditionFalse, Reason: string(result.Phase), Message: result.Message}
			switch result.Phase {
			case component.PhaseAvailable:
				available.Status = metav1.ConditionTrue
			case component.PhaseUnmanaged:
				available.Status = metav1.ConditionUnknown
			}
			return step[component.State]{plan: result.Plan, state: result.State, conditions: []metav1.Condition{available}}, err
		},
	}.reconcileOnce(ctx)
	if !planned {
		result = ComponentResult{}
	}
	result.RequeueAfter = requeue
	if err == nil && result.RetryAfter > 0 {
		result.RequeueAfter = result.RetryAfter
	}
	return result, err
}

func (d *Driver) clusterScoped(objects []plan.Object) []schema.GroupKind {
	var kinds []schema.GroupKind
	seen := map[schema.GroupVersionKind]bool{}
	for _, obj := range objects {
		ref := plan.RefOf(obj)
		gvk := schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind)
		if seen[gvk] || gvk.Kind == "" {
			continue
		}
		seen[gvk] = true
		if namespaced, known := d.namespaced(gvk); known && !namespaced {
			kinds = append(kinds, gvk.GroupKind())
		}
	}
	return kinds
}
