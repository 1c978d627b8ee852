// Package cost says what applying a changed object does to a running cluster. Golden's last line and a
// rehearsal of a StatefulSet both come from it. For a bare Pod it asks the comparison that the planner asks.
package cost

import (
	"errors"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/internal/converge"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/plan"
)

// Kind is a kind of effect.
type Kind int

// The kinds, from the gravest to the lightest.
const (
	// Refusal is a change that the API server does not make. It is then the object's only effect.
	Refusal Kind = iota
	// Deletion is that of a PVC, with its data.
	Deletion
	Stop
	Restart
	Resize
	Reload
	Start
	// Rescale is another number of a Deployment's Pods.
	Rescale
	// Held is a Pod that is out of date, and that its controller leaves running.
	Held
	// Unknown is a change to an object that cannot be read.
	Unknown
)

// Effect is one thing that happens.
type Effect struct {
	Kind Kind
	// To is the object that it happens to, which for a StatefulSet may be one of its Pods or PVCs.
	To plan.Ref
	// Field is the path of a field that causes it, if there is one.
	Field string
}

// Of returns the effects of going from one version of an object to another, in the order in which they happen.
// Either may be nil. An object that is no longer made is taken to be pruned, as Flux and Argo CD do.
func Of(was, now plan.Object, keys naming.Keys) []Effect {
	ref := plan.RefOf(now)
	if now == nil {
		ref = plan.RefOf(was)
	}
	effects, err := of(ref, was, now, keys)
	if err != nil {
		return []Effect{{Kind: Unknown, To: ref}}
	}
	return effects
}

func of(ref plan.Ref, was, now plan.Object, keys naming.Keys) ([]Effect, error) {
	if was != nil && now != nil {
		if field, err := converge.Immutable(was, now); err != nil || field != "" {
			return []Effect{{Refusal, ref, field}}, err
		}
	}
	switch ref.GroupKind().String() {
	case "StatefulSet.apps":
		return typed(was, now, func(was, now *appsv1.StatefulSet) ([]Effect, error) { return ofStatefulSet(ref, was, now) })
	case "PersistentVolumeClaim":
		return typed(was, now, func(was, now *corev1.PersistentVolumeClaim) ([]Effect, error) { return ofPVC(ref, was, now), nil })
	case "Pod":
		return running(ref, was, now, func(was, now *corev1.Pod) ([]Effect, error) { return ofPod(ref, was, now, keys) })
	case "Deployment.apps":
		return running(ref, was, now, func(was, now *appsv1.Deployment) ([]Effect, error) { return ofDeployment(ref, was, now) })
	case "DaemonSet.apps":
		return running(ref, was, now, func(was, now *appsv1.DaemonSet) ([]Effect, error) {
			return ofTemplate(ref, &was.Spec.Template, &now.Spec.Template)
		})
	}
	return nil, nil
}

// typed calls compare with the objects in their Go type, or with nil for one that is nil.
func typed[T any](was, now plan.Object, compare func(was, now *T) ([]Effect, error)) ([]Effect, error) {
	var both [2]*T
	var errs [2]error
	for i, obj := range []plan.Object{was, now} {
		if obj != nil {
			both[i], errs[i] = converge.As[T](obj)
		}
	}
	if err := errors.Join(errs[:]...); err != nil {
		return nil, err
	}
	return compare(both[0], both[1])
}

// running is [typed] for an object that starts when it is created, and stops when it is deleted.
func running[T any](ref plan.Ref, was, now plan.Object, compare func(was, now *T) ([]Effect, error)) ([]Effect, error) {
	switch {
	case was == nil:
		return []Effect{{Kind: Start, To: ref}}, nil
	case now == nil:
		return []Effect{{Kind: Stop, To: ref}}, nil
	}
	return typed(was, now, compare)
}
