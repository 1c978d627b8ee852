package simulate

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright/internal/invalid"
	"github.com/podwright/podwright/internal/sim"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
)

// Change is what [Rehearse] plays.
type Change struct {
	// Old is the cluster as it runs, with its engine.
	Old *model.Cluster
	// New is what it is changed to, with its engine. Nil deletes the cluster.
	New *model.Cluster
	// Primary is the Pod that is the primary now. By default that is the one that a new cluster begins with.
	Primary string
}

// ErrOld marks an error of [Rehearse] that is about the old cluster, and not the new one.
var ErrOld = errors.New("the old cluster cannot be simulated")

// Rehearse settles the old cluster, changes it, and tells what an operator does until nothing moves any more.
// Every member is healthy, and every Job succeeds.
func Rehearse(change Change) (Rehearsal, error) {
	if change.Old == nil {
		return Rehearsal{}, field.Required(field.NewPath("old"), "pass the cluster as it runs")
	}
	var refused field.ErrorList
	if change.New != nil {
		if err := checkSuccessor(change.Old, change.New); err != nil {
			return Rehearsal{}, err
		}
		refused = model.ValidateUpdate(change.Old, change.New, nil)
	}
	s, err := establish(change.Old, change.Primary)
	if err != nil {
		return Rehearsal{}, fmt.Errorf("%w: %w", ErrOld, err)
	}
	// The other site has done its part, as every Job's success implies.
	s.Do("yield")
	r := newRecorder(s)
	s.Witness = r.record
	if change.New == nil {
		s.Do("delete")
	} else if err := s.Change("change", func(c *model.Cluster) { *c = *inNamespace(change.New) }); err != nil {
		return Rehearsal{}, err
	}
	s.Settle(func() bool { r.notePrimary(); return false })
	switch {
	case s.Err() == nil:
		return r.finish(), nil
	case len(refused) > 0:
		// A plan cannot tell every such change from the objects.
		return Rehearsal{}, invalid.Error(refused)
	}
	return Rehearsal{}, fmt.Errorf("the rehearsal broke one of the simulator's rules: %w", s.Err())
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
