package driver

import (
	"context"
	"slices"
	"strings"
	"sync"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/podwright/podwright/internal/workload"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/plan"
)

// byLabel indexes resources by the value of their cluster label, which for a long name is a shortened one.
const byLabel = "podwright.cluster"

// watches watches each kind from the first time that a plan asks for it. So it needs no list of kinds,
// and no right that the models in use do not need.
type watches struct {
	manager    manager.Manager
	controller controller.Controller
	queue      *queue
	// kind is the resource's.
	kind schema.GroupVersionKind
	keys naming.Keys

	mutex   sync.Mutex
	watched map[schema.GroupVersionKind]bool
}

// blank returns an empty resource. The cache holds them untyped: a typed informer fails as a whole if one of them
// does not decode, and a CRD admits values that Go does not.
func (w *watches) blank() *unstructured.Unstructured {
	resource := &unstructured.Unstructured{}
	resource.SetGroupVersionKind(w.kind)
	return resource
}

// start watches the resources themselves.
func (w *watches) start() error {
	w.watched = map[schema.GroupVersionKind]bool{}
	err := w.manager.GetFieldIndexer().IndexField(context.Background(), w.blank(), byLabel, func(obj client.Object) []string {
		return []string{naming.Base(obj.GetName())}
	})
	if err != nil {
		return err
	}
	return w.controller.Watch(source.Kind(w.manager.GetCache(), client.Object(w.blank()), w.enqueue(itself)))
}

// add leaves out the kinds that the cache does not hold anyway, and those that a server may lack.
func (w *watches) add(queries []plan.Query) error {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for _, q := range queries {
		kind := schema.FromAPIVersionAndKind(q.APIVersion, q.Kind)
		if w.watched[kind] || q.Optional || q.Kind == "Secret" || !w.manager.GetScheme().Recognizes(kind) {
			continue
		}
		obj := empty[client.Object](observer{Driver: &Driver{Client: w.manager.GetClient()}}, kind, &unstructured.Unstructured{})
		var err error
		if _, isNode := obj.(*corev1.Node); isNode {
			err = w.controller.Watch(source.Kind(w.manager.GetCache(), obj, w.enqueue(w.onNode), drainChanged))
		} else if q.Namespace != "" {
			err = w.controller.Watch(source.Kind(w.manager.GetCache(), obj, w.enqueue(w.owners)))
		}
		if err != nil {
			return err
		}
		w.watched[kind] = true
	}
	return nil
}

// enqueue is handler.EnqueueRequestsFromMapFunc, which also wakes the resources for a change that cannot wait for a backoff.
func (w *watches) enqueue(find handler.MapFunc) handler.EventHandler {
	plain := handler.EnqueueRequestsFromMapFunc(find)
	wake := func(ctx context.Context, obj client.Object, lostMember bool) {
		for _, request := range find(ctx, obj) {
			w.queue.wake(request, lostMember)
		}
	}
	return handler.Funcs{
		CreateFunc: plain.Create,
		UpdateFunc: func(ctx context.Context, e event.UpdateEvent, q workqueue.TypedRateLimitingInterface[reconcile.Request]) {
			if w.cannotWait(e.ObjectOld, e.ObjectNew) {
				wake(ctx, e.ObjectNew, w.healthOf(e.ObjectNew).ended)
			}
			plain.Update(ctx, e, q)
		},
		DeleteFunc: func(ctx context.Context, e event.DeleteEvent, q workqueue.TypedRateLimitingInterface[reconcile.Request]) {
			if w.healthOf(e.Object).member {
				wake(ctx, e.Object, true)
			}
			plain.Delete(ctx, e, q)
		},
	}
}

// cannotWait picks the changes that the operator's own writes do not cause: a user's edit, a drain, and a member's health.
func (w *watches) cannotWait(old, updated client.Object) bool {
	switch updated.(type) {
	case *unstructured.Unstructured:
		return old.GetGeneration() != updated.GetGeneration()
	case *corev1.Node:
		return true
	}
	return w.healthOf(old) != w.healthOf(updated)
}

// memberHealth is zero for anything but a member's Pod.
type memberHealth struct {
	member, ready, ended bool
	role                 string
}

func (w *watches) healthOf(obj client.Object) memberHealth {
	pod, isPod := obj.(*corev1.Pod)
	if !isPod || pod.Labels[w.keys.Component] != naming.ComponentMember {
		return memberHealth{}
	}
	return memberHealth{
		member: true, role: pod.Labels[w.keys.Role],
		ready: slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
			return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
		}),
		ended: workload.Ended(pod),
	}
}

func itself(_ context.Context, resource client.Object) []reconcile.Request {
	return []reconcile.Request{{NamespacedName: client.ObjectKeyFromObject(resource)}}
}

func (w *watches) owners(ctx context.Context, obj client.Object) []reconcile.Request {
	owner := metav1.GetControllerOfNoCopy(obj)
	if owner != nil && schema.FromAPIVersionAndKind(owner.APIVersion, owner.Kind).GroupKind() == w.kind.GroupKind() {
		return []reconcile.Request{{NamespacedName: client.ObjectKey{Namespace: obj.GetNamespace(), Name: owner.Name}}}
	}
	// Claims have no owner, and Jobs and their Pods may have another. An agent's lock has the label too, but changes all the time.
	base := obj.GetLabels()[w.keys.Cluster]
	switch obj.(type) {
	case *corev1.PersistentVolumeClaim, *batchv1.Job:
	case *corev1.Pod:
		if end := strings.LastIndex(obj.GetName(), "-"); base == "" && end > 0 {
			// Someone else's Pod may have a member's name, and the members must then lose their right over it.
			base = obj.GetName()[:end]
		}
	default:
		return nil
	}
	return w.labelled(ctx, obj.GetNamespace(), base)
}

func (w *watches) labelled(ctx context.Context, namespace, base string) []reconcile.Request {
	list := &unstructured.UnstructuredList{}
	list.SetGroupVersionKind(w.kind.GroupVersion().WithKind(w.kind.Kind + "List"))
	if err := w.manager.GetCache().List(ctx, list, client.InNamespace(namespace), client.MatchingFields{byLabel: base}); err != nil {
		log.FromContext(ctx).Error(err, "cannot find the resource of a changed object", "namespace", namespace, "cluster", base)
	}
	var requests []reconcile.Request
	for i := range list.Items {
		requests = append(requests, itself(ctx, &list.Items[i])...)
	}
	return requests
}
