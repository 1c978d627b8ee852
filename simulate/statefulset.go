package simulate

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/internal/cost"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/plan"
)

// applier turns the effects of applying rendered objects into a [Rehearsal].
type applier struct {
	Rehearsal
	keys naming.Keys
	// primary is empty once it has stopped, since nothing says who takes over.
	primary string
	// staying is the number of members that run both before and after the change.
	staying int
}

// rehearseStatefulSet applies the objects of the new cluster over those of the old one, and prunes the rest.
func rehearseStatefulSet(change Change) (Rehearsal, error) {
	was, err := renderSet(change.Old)
	if err != nil {
		return Rehearsal{}, fmt.Errorf("%w: %w", ErrOld, err)
	}
	now, err := renderSet(change.New)
	if err != nil {
		return Rehearsal{}, err
	}
	a := &applier{Rehearsal: newRehearsal(), keys: change.latest().LabelKeys()}
	if change.Old != nil && change.New != nil {
		if err := a.consultPlanner(change); err != nil {
			return Rehearsal{}, err
		}
	}
	for _, obj := range now {
		var old plan.Object
		if i := slices.IndexFunc(was, func(other plan.Object) bool { return plan.RefOf(other) == plan.RefOf(obj) }); i >= 0 {
			old = was[i]
			was = slices.Delete(was, i, i+1)
		}
		a.apply(old, obj)
	}
	for _, obj := range was {
		a.apply(obj, nil)
	}
	if change.New != nil {
		warnings, err := podwright.Warnings(change.New)
		if err != nil {
			return Rehearsal{}, err
		}
		a.Notes = append(a.Notes, warnings...)
	}
	a.Status = plan.New(nil, a.Notes).Status
	return a.Rehearsal, nil
}

func renderSet(cluster *model.Cluster) ([]plan.Object, error) {
	if cluster == nil {
		return nil, nil
	}
	// Only the API server knows this address, and it stays the same.
	leader := &corev1.Service{Spec: corev1.ServiceSpec{ClusterIP: "192.0.2.1", ClusterIPs: []string{"192.0.2.1"}}}
	return podwright.Render(cluster, podwright.Options{Workload: podwright.StatefulSet, LeaderService: leader})
}

// consultPlanner finds the primary, and the changes that an operator would refuse for the data's sake. A set refuses few of those.
func (a *applier) consultPlanner(change Change) error {
	s, err := establish(change.Old, change.Primary)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrOld, err)
	}
	a.primary = s.Result.Primary
	if !change.New.Spec.Hibernate {
		a.staying = min(len(s.MemberPods()), int(*model.Default(change.New).Spec.Members))
	}
	if err := changeTo(s, change.New); err != nil {
		return err
	}
	s.Do("run 1")
	var fields []string
	for _, fieldErr := range model.ValidateUpdate(change.Old, change.New, nil) {
		fields = append(fields, fieldErr.Field)
	}
	for _, note := range s.Result.Notes {
		if note.Reason == plan.ReasonChangeRefused {
			fields = append(fields, note.Field)
		}
	}
	slices.Sort(fields)
	for _, field := range slices.Compact(fields) {
		a.block(plan.ReasonChangeRefused, field, "a running cluster cannot take this change, and without an operator nothing holds it back: undo it")
	}
	return nil
}

func (a *applier) block(reason, field, message string) {
	if note := (plan.Note{Status: plan.Blocked, Reason: reason, Field: field, Message: message}); !slices.Contains(a.Notes, note) {
		a.Notes = append(a.Notes, note)
	}
}

// apply records the change of one object, of which either version may be nil.
func (a *applier) apply(was, now plan.Object) {
	effects := cost.Of(was, now, a.keys)
	refused := len(effects) > 0 && effects[0].Kind == cost.Refusal
	switch before, after := plan.RefOf(was), plan.RefOf(now); {
	case refused, reflect.DeepEqual(was, now):
	case was == nil:
		a.say("%s %s is created", after.Kind, after.Name)
	case now != nil:
		a.say("%s %s is written", after.Kind, after.Name)
	case before.Kind != pvcKind:
		a.say("%s %s is deleted", before.Kind, before.Name)
	}
	for _, effect := range effects {
		if effect.To.Kind == "Pod" {
			a.member(effect)
		} else {
			a.other(effect)
		}
	}
}

func (a *applier) member(effect cost.Effect) {
	pod := effect.To.Name
	switch effect.Kind {
	case cost.Start:
		a.say("%s starts", pod)
	case cost.Stop:
		a.say("%s stops", pod)
		a.Stops = append(a.Stops, pod)
		a.failOver(pod, a.staying > 0)
	case cost.Restart:
		a.say("%s restarts: it differs in %s", pod, a.plainly(effect.Field))
		a.Restarts = append(a.Restarts, pod)
		a.failOver(pod, a.staying > 1)
	case cost.Held:
		a.block(plan.ReasonRolloutPaused, "spec.rollout.paused", "the Pod template has changed, and the set leaves running Pods as they are")
	}
}

func (a *applier) failOver(pod string, possible bool) {
	if pod == a.primary && possible {
		a.say("the others have to fail over, since a StatefulSet stops the primary %s without a switchover", pod)
		a.primary = ""
		a.Switchovers++
	}
}

func (a *applier) plainly(field string) string {
	field = strings.TrimPrefix(field, "spec.template.")
	switch {
	case strings.Contains(field, a.keys.Restart):
		return readAtStart
	case strings.Contains(field, a.keys.Settings):
		return "its settings"
	}
	return field
}

func (a *applier) other(effect cost.Effect) {
	object := effect.To.Kind + " " + effect.To.Name
	switch effect.Kind {
	case cost.Refusal:
		a.say("the change to %s is refused", object)
		a.block(plan.ReasonChangeRefused, "", fmt.Sprintf("the API server does not let %s of %s change: undo it, or make that object again by hand", effect.Field, object))
	case cost.Deletion:
		a.say("%s is deleted", object)
		a.DeletedClaims = append(a.DeletedClaims, effect.To.Name)
	case cost.Restart:
		a.say("the Pods of %s are replaced: they differ in %s", object, a.plainly(effect.Field))
	case cost.Resize:
		a.say("%s grows, if its storage class allows it", object)
	}
}
