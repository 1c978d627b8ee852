package simulate

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/internal/invalid"
	"github.com/podwright/podwright/internal/sim"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
)

// Change is what [Rehearse] plays.
type Change struct {
	// Old is the cluster as it runs, with its engine. Nil makes it a first install.
	Old *model.Cluster
	// New is what it is changed to, with its engine. Nil deletes the cluster.
	New *model.Cluster
	// Primary is the Pod that is the primary now. By default that is the one that a new cluster begins with.
	Primary string
	// Workload defaults to Pods, under an operator. With StatefulSet, the objects of [podwright.Render] are applied and pruned.
	Workload podwright.Workload
}

func (change Change) latest() *model.Cluster { return cmp.Or(change.New, change.Old) }

// ErrOld marks an error of [Rehearse] that is about the old cluster, and not the new one.
var ErrOld = errors.New("the old cluster cannot be simulated")

// Rehearse settles the old cluster, changes it, and tells what an operator or a StatefulSet does until nothing
// moves any more. Every member is healthy, every Job succeeds, and the window opens when a change waits for it.
func Rehearse(change Change) (rehearsal Rehearsal, err error) {
	if change.latest() == nil {
		return Rehearsal{}, field.Required(field.NewPath("old"), "pass the cluster as it runs, as it is to be, or both")
	}
	edits := change.Old != nil && change.New != nil
	if edits {
		if err := checkSuccessor(change.Old, change.New); err != nil {
			return Rehearsal{}, err
		}
	}
	switch change.Workload {
	case "", podwright.Pods:
		rehearsal, err = rehearseOperator(change)
	case podwright.StatefulSet:
		rehearsal, err = rehearseStatefulSet(change)
	default:
		err = field.NotSupported(field.NewPath("workload"), change.Workload, []podwright.Workload{podwright.Pods, podwright.StatefulSet})
	}
	if err != nil || !edits {
		return rehearsal, err
	}
	for _, drop := range change.New.Engine.Drops {
		if !slices.Contains(change.Old.Engine.Drops, drop) {
			rehearsal.say("the members drop the %s", drop)
			rehearsal.Drops = append(rehearsal.Drops, drop)
		}
	}
	rehearsal.Notes = append(rehearsal.Notes, unforeseen(change)...)
	return rehearsal, nil
}

func rehearseOperator(change Change) (Rehearsal, error) {
	s, err := begin(change)
	if err != nil {
		return Rehearsal{}, err
	}
	r := newRecorder(s)
	s.Witness = r.record
	watch := func() bool { r.notePrimary(); return false }
	for s.Settle(watch); s.Err() == nil && s.AwaitWindow(); s.Settle(watch) {
		r.say("the rest waits until spec.rollout.window opens")
	}
	if s.Err() == nil {
		return r.finish(), nil
	}
	if change.Old != nil && change.New != nil {
		// A plan cannot tell every such change from the objects.
		if err := invalid.Error(model.ValidateUpdate(change.Old, change.New, nil)); err != nil {
			return Rehearsal{}, err
		}
	}
	return Rehearsal{}, fmt.Errorf("the rehearsal broke one of the simulator's rules: %w", s.Err())
}

// begin returns a simulation in which the change has been made, and no plan has seen it.
func begin(change Change) (*sim.Sim, error) {
	if change.Old == nil {
		if err := invalid.Error(model.Validate(change.New, nil)); err != nil {
			return nil, err
		}
		return open(change.New, sameEngine)
	}
	s, err := establish(change.Old, change.Primary)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrOld, err)
	}
	// The other site has done its part, as every Job's success implies.
	s.Do("yield")
	if change.New == nil {
		s.Do("delete")
		return s, nil
	}
	return s, changeTo(s, change.New)
}

func changeTo(s *sim.Sim, cluster *model.Cluster) error {
	return s.Change("change", func(c *model.Cluster) { *c = *inNamespace(cluster) })
}

func checkSuccessor(old, changed *model.Cluster) error {
	fieldErrs := model.Validate(changed, nil)
	was, now := model.Default(old), model.Default(changed)
	for _, id := range [][3]string{{"name", was.Name, now.Name}, {"namespace", was.Namespace, now.Namespace}} {
		if id[1] != id[2] {
			fieldErrs = append(fieldErrs, field.Invalid(field.NewPath("metadata", id[0]), id[2],
				fmt.Sprintf("this makes another cluster, which starts without the data: keep %q", id[1])))
		}
	}
	if len(fieldErrs) > 0 {
		return invalid.Error(fieldErrs)
	}
	return workable(changed)
}

// sameEngine keeps a cluster's engine through hibernation, although its preset is not at hand.
func sameEngine(c *model.Cluster) (engine model.Engine, err error) {
	if engine = c.Engine; engine.MadeFor != "" {
		engine.MadeFor, err = model.Fingerprint(c)
	}
	return engine, err
}

// establish returns a cluster that has run, even if it now hibernates.
func establish(cluster *model.Cluster, primary string) (*sim.Sim, error) {
	if err := invalid.Error(model.Validate(cluster, nil)); err != nil {
		return nil, err
	}
	if primary != "" && cluster.Engine.Primary.By == model.ByNone {
		return nil, field.Invalid(field.NewPath("primary"), primary, "this engine has no primary: name none")
	}
	awake := cluster.DeepCopy()
	awake.Spec.Hibernate = false
	s, err := open(awake, sameEngine)
	if err != nil {
		return nil, err
	}
	s.Settle(nil)
	if primary = cmp.Or(primary, s.Result.Primary); primary != s.Result.Primary {
		number, isMember := naming.MemberOf(cluster.Name, primary)
		if !isMember || !s.Do(sim.Step("failover "+strconv.Itoa(int(number)))) {
			return nil, field.Invalid(field.NewPath("primary"), primary,
				"name the Pod of a member that may lead, such as "+s.Result.Primary+"; where spec.primary names the primary, only that one")
		}
		s.Settle(nil)
	}
	if cluster.Spec.Hibernate {
		s.Do("hibernate")
		s.Settle(nil)
	}
	return s, s.Err()
}
