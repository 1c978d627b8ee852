package clone

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright/internal/planner/cloning"
	"github.com/podwright/podwright/internal/planner/draft"
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/internal/planner/recording"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

// Input is what [Queries] and [Next] work from.
type Input struct {
	// Cluster is the one that the StatefulSet was rendered from, with the wanted count in spec.members.
	Cluster *model.Cluster
	// Replicas is the StatefulSet's spec.replicas, freshly read. It is at least 1.
	Replicas int32
	// State is that of the previous result. The zero value is always safe.
	State model.CloneState
	// Observed answers the queries. [Queries] ignores it.
	Observed plan.Observation
}

// Result is what to do next, and how far the StatefulSet may grow.
type Result struct {
	plan.Plan
	// State must be saved before any action runs.
	State model.CloneState `json:"state"`
	// Replicas is the count to give the StatefulSet now. Every member below it may start.
	Replicas int32 `json:"replicas"`
	// Members holds the status of each new member, by its Pod's name, until it has been ready.
	Members map[string]model.CloneStatus `json:"members,omitempty"`
	// Conditions say more than the plan's status does. They have no time.
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

// Queries returns the objects to fetch for [Next]. Fetch them in this order.
func Queries(input Input) ([]plan.Query, error) {
	c, err := resolve.Cluster(input.Cluster)
	if err != nil {
		return nil, err
	}
	return slices.Concat(cloning.Queries(c, &model.State{Clone: input.State}), observed.Queries(c)), nil
}

// Next prepares the PVCs that a StatefulSet from podwright.Render picks up when it grows, and says
// when to raise its count. Run it in the same loop as podwright.Next until the plan is Settled, and set
// the StatefulSet's replicas to those of each result. It never writes to the StatefulSet.
func Next(input Input) (Result, error) {
	c, err := resolve.Cluster(input.Cluster)
	if err != nil {
		return Result{}, err
	}
	if input.Replicas < 1 {
		return Result{}, field.Invalid(field.NewPath("replicas"), input.Replicas, "there is no member to clone: start the StatefulSet first")
	}
	v, err := observed.ReadStatefulSet(c, input.Observed)
	if err != nil {
		return Result{}, err
	}
	p := draft.New(v, &model.State{Clone: input.State})
	// The set's owner keeps the ConfigMap current.
	p.FilesCurrent = true
	p.ReportForeignMembers()
	recording.Step(v, p)
	statuses := cloning.StepBeside(v, p, input.Replicas)
	p.ReportStuckJobs()
	result := Result{State: p.State.Clone, Conditions: p.Conditions, Replicas: replicas(v, p, input.Replicas)}
	for _, m := range v.Members {
		status, isNew := statuses[m.Number]
		if !isNew {
			continue
		}
		if result.Members == nil {
			result.Members = map[string]model.CloneStatus{}
		}
		result.Members[m.Name] = status
		if !p.Held(m) {
			p.Wait(plan.ReasonMemberNotReady, "waiting for the StatefulSet's Pod "+m.Name+" to be ready")
		}
	}
	if result.Plan, err = p.Finish(); err != nil {
		return Result{}, err
	}
	return result, nil
}

// replicas returns the safe count.
func replicas(v *observed.View, p *draft.Plan, current int32) int32 {
	count := safeCount(current, v.Cluster.Members, func(number int32) bool { return mayStart(v, p, v.Member(number), current) })
	if count == v.Cluster.Members && current < count {
		p.Wait(plan.ReasonRaiseReplicas, "the StatefulSet can be raised to spec.members")
	}
	return count
}

// mayStart reports whether the count may cover a new member. If not, the plan says why.
func mayStart(v *observed.View, p *draft.Plan, m *observed.Member, current int32) bool {
	switch {
	case p.Held(m):
		return false
	case m.HoldsData() && !v.HasCurrentData(m):
		p.Block(plan.ReasonUnusableClaims, "", "the PVCs of "+m.Name+" are not a whole set of current data: delete them")
		return false
	case m.HasDataPVC() || !slices.ContainsFunc(v.Cluster.Volumes, func(volume resolve.Volume) bool { return volume.Data }):
		return true
	}
	// Nothing is cloned where the cluster seems to have no data. That is true only if its PVCs are all in sight.
	unseen := v.First(func(other *observed.Member) bool { return other.Number < current && !other.HasDataPVC() })
	if unseen != nil {
		p.Wait(plan.ReasonCloneWaiting, "the count stays until "+unseen.Name+" has PVCs with the cluster's label; for a StatefulSet of your own, use clone.Volumes")
	}
	return unseen == nil
}
