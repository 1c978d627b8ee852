package podwright

import (
	"maps"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright/internal/invalid"
	"github.com/podwright/podwright/internal/planner"
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/internal/planner/refusal"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

// Input is what [Queries] and [Next] work from.
type Input struct {
	// Cluster is what is wanted.
	Cluster *model.Cluster
	// Compiled takes the place of Cluster, and saves most of the work while the model stays the same.
	// If both are set, each call compares them, and fails unless they match.
	Compiled *Compiled
	// State is that of the previous result. The zero value is always safe.
	State model.State
	// Observed answers the queries. [Queries] ignores it.
	Observed plan.Observation
	// Deleting tears the cluster down. The plan is Settled once only kept PVCs are left.
	Deleting bool
	// Invalid is for a second try, after a first has failed on a fault in the spec. Set it to that error's text.
	// The plan is then Blocked with it, and only brings members back as the Pods that their PVCs record.
	// A teardown goes ahead, even without an engine, and keeps the PVCs.
	Invalid string
	// Now is the present time, since a plan reads no clock. With it, a wait that has lasted too long becomes Blocked,
	// and a check that is too old is made again. If it is zero, neither happens. Package driver sets it.
	// Under a spec.rollout.window it is needed, and must be in the window's timeZone if that is set.
	Now time.Time
}

// Result is what to do next, and how the cluster stands.
type Result struct {
	plan.Plan
	// State must be saved before any action runs.
	State model.State `json:"state"`
	// Conditions say more than the plan's status does. They have no time.
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// Members lists the wanted members, and any other that still has a Pod.
	Members []MemberStatus `json:"members,omitempty"`
	// Primary is the name of the ready primary's Pod, if there is one.
	Primary string `json:"primary,omitempty"`
	// Available says that the cluster can serve: it has a primary, a majority or a ready member, whichever its engine needs.
	Available bool `json:"available,omitempty"`
	// Ready is the number of ready members.
	Ready int32 `json:"ready"`
	// Backups says when the last good backup ended, and what can be restored.
	Backups model.Backups `json:"backups,omitzero"`
	// LookAgainAt is when to plan again even if no object has changed. It is zero if there is no such time, as always without [Input.Now].
	LookAgainAt time.Time `json:"lookAgainAt,omitzero"`
}

// MemberStatus is how one member stands.
type MemberStatus struct {
	// Name is its Pod's name.
	Name string `json:"name"`
	// Ready says that its Pod runs and passes its probes.
	Ready bool `json:"ready"`
	// Clone says how far a new member has come with its data, until it has been ready.
	Clone model.CloneStatus `json:"clone,omitzero"`
}

// Queries returns the objects to fetch for [Next]. Fetch them in this order.
func Queries(input Input) ([]plan.Query, error) {
	c, err := input.resolve()
	if err != nil {
		return nil, err
	}
	queries := planner.Queries(c, &input.State)
	for i := range queries {
		queries[i].Selector, queries[i].Names = maps.Clone(queries[i].Selector), slices.Clone(queries[i].Names)
	}
	return queries, nil
}

// Next plans the next actions. An operator answers the [Queries], calls Next, saves the state, runs
// the actions in order until one fails that is not optional, and repeats. It may crash anywhere in that loop, since a phase
// advances only on what is observed. A query without an answer is an error.
func Next(input Input) (Result, error) {
	c, err := input.resolve()
	if err == nil && !input.Deleting && input.Invalid == "" {
		err = admitSpec(c)
	}
	if err != nil {
		return Result{}, err
	}
	view, err := observed.Read(c, input.Observed, input.Now)
	if err != nil {
		return Result{}, err
	}
	planned, err := planner.Next(view, &input.State, input.Deleting, input.Invalid)
	if err == nil {
		err = admitActions(planned.View, planned.Actions)
	}
	if err != nil {
		return Result{}, err
	}
	if input.Compiled != nil {
		for i := range planned.Actions {
			action := &planned.Actions[i]
			action.Object, action.Replacement = copyOf(action.Object), copyOf(action.Replacement)
		}
	}
	return resultOf(planned), nil
}

func (input Input) resolve() (*resolve.Resolved, error) {
	cluster, compiled := input.Cluster, input.Compiled
	if compiled != nil {
		if err := compiled.check(); err != nil {
			return nil, err
		}
		if cluster != nil && !compiled.Matches(cluster) {
			return nil, invalid.Error(field.ErrorList{field.Forbidden(field.NewPath("compiled"), "this was compiled from another model than cluster: compile that again")})
		}
		cluster = compiled.source
	}
	switch {
	case input.Invalid != "" && cluster != nil:
		return refusal.Salvage(cluster, input.Deleting, input.Invalid)
	case compiled != nil:
		return compiled.resolved, nil
	}
	return resolve.Cluster(cluster)
}

func resultOf(planned planner.Result) Result {
	view := planned.View
	result := Result{
		Plan: planned.Plan, State: planned.State, Conditions: planned.Conditions, Available: view.Available(), Backups: planned.Backups, LookAgainAt: planned.LookAgainAt,
	}
	if view.Primary != nil {
		result.Primary = view.Primary.Name
	}
	for _, m := range view.Members {
		if m.Active() {
			result.Members = append(result.Members, MemberStatus{Name: m.Name, Ready: m.Ready(), Clone: planned.Clones[m.Number]})
		}
		if m.Ready() {
			result.Ready++
		}
	}
	return result
}
