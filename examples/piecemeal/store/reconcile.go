package store

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/podwright/podwright/driver"
	"github.com/podwright/podwright/plan"
)

const fieldManager = "store-operator"

// Reconciler looks after stores.
type Reconciler struct{ Client client.Client }

// existing holds the store's StatefulSet, if there is one, and the other objects of its namespace.
type existing struct {
	sets   []appsv1.StatefulSet
	claims corev1.PersistentVolumeClaimList
	jobs   batchv1.JobList
	pods   corev1.PodList
}

// Reconcile takes one step. It stores the status before it runs any action.
func (r Reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	s := &Store{}
	if err := r.Client.Get(ctx, request.NamespacedName, s); err != nil || s.DeletionTimestamp != nil {
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}
	live, err := r.read(ctx, request.NamespacedName)
	if err != nil {
		return reconcile.Result{}, err
	}
	status, actions, err := s.next(live)
	if err == nil && status != s.Status {
		s.Status = status
		err = r.Client.Status().Update(ctx, s)
	}
	if err == nil {
		err = (&driver.Driver{Client: r.Client, FieldManager: fieldManager}).Run(ctx, actions...)
	}
	switch {
	case errors.Is(err, driver.ErrStale):
		return reconcile.Result{RequeueAfter: time.Second}, nil
	case err != nil || status.Scaling == string(plan.Settled):
		return reconcile.Result{}, err
	}
	// Nothing watches the PVCs.
	return reconcile.Result{RequeueAfter: 5 * time.Second}, nil
}

func (r Reconciler) read(ctx context.Context, key client.ObjectKey) (existing, error) {
	var live existing
	var set appsv1.StatefulSet
	err := r.Client.Get(ctx, key, &set)
	if err == nil {
		live.sets = append(live.sets, set)
	}
	in := client.InNamespace(key.Namespace)
	err = errors.Join(client.IgnoreNotFound(err), r.Client.List(ctx, &live.claims, in), r.Client.List(ctx, &live.jobs, in), r.Client.List(ctx, &live.pods, in))
	return live, err
}

// next returns the status to store, and the writes to make after that. It does no I/O.
func (s *Store) next(live existing) (Status, []plan.Action, error) {
	if len(live.sets) == 0 {
		// No member starts before the two decisions below allow it.
		return Status{Restore: s.Status.Restore}, []plan.Action{apply(s.statefulSet(0), "")}, nil
	}
	decision, err := s.decideRestore(live)
	status := Status{Restore: decision.Status}
	if err != nil || decision.Hold {
		return status, decision.Actions, err
	}
	services, err := s.services()
	if err != nil {
		return status, nil, err
	}
	actions := decision.Actions
	for _, service := range services {
		actions = append(actions, apply(service, ""))
	}
	scaling, err := s.planScaling(live)
	if err != nil {
		return status, nil, err
	}
	status.Scaling = string(scaling.Status)
	for _, note := range scaling.Notes {
		status.Message = strings.TrimPrefix(status.Message+"; "+note.Message, "; ")
	}
	// The count was worked out for this version of the set.
	set := apply(s.statefulSet(scaling.Replicas), live.sets[0].ResourceVersion)
	return status, slices.Concat(actions, scaling.Actions, []plan.Action{set}), nil
}

func apply(obj plan.Object, resourceVersion string) plan.Action {
	action := plan.Action{Verb: plan.Apply, Ref: plan.RefOf(obj), Object: obj, Reason: "the store needs it"}
	action.Ref.ResourceVersion = resourceVersion
	return action
}
