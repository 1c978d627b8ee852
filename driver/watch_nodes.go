package driver

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// drainChanged leaves out a Node's heartbeats, and new Nodes, which have no members.
var drainChanged = predicate.Funcs{
	CreateFunc: func(event.CreateEvent) bool { return false },
	UpdateFunc: func(e event.UpdateEvent) bool {
		old, updated := e.ObjectOld.(*corev1.Node), e.ObjectNew.(*corev1.Node)
		return !equality.Semantic.DeepEqual(old.Spec, updated.Spec) || !old.DeletionTimestamp.Equal(updated.DeletionTimestamp)
	},
}

// onNode returns the resources that have a Pod on a Node.
func (w *watches) onNode(ctx context.Context, node client.Object) []reconcile.Request {
	var pods corev1.PodList
	if err := w.manager.GetCache().List(ctx, &pods, client.HasLabels{w.keys.Cluster}, client.UnsafeDisableDeepCopy); err != nil {
		log.FromContext(ctx).Error(err, "cannot find the Pods of a changed Node", "node", node.GetName())
	}
	var requests []reconcile.Request
	for i := range pods.Items {
		if pod := &pods.Items[i]; pod.Spec.NodeName == node.GetName() {
			requests = append(requests, w.owners(ctx, pod)...)
		}
	}
	return requests
}
