package driver

import (
	"context"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// promptClient is a manager's client that never waits for its cache. The informer of a kind that the operator may not
// list never syncs, and a read through it would block for ever. Until it has synced, the server answers, or refuses.
type promptClient struct {
	client.Client
	informers cache.Informers
	live      client.Reader
}

func (c promptClient) Get(ctx context.Context, key client.ObjectKey, obj client.Object, options ...client.GetOption) error {
	return c.readerFor(ctx, obj).Get(ctx, key, obj, options...)
}

func (c promptClient) List(ctx context.Context, list client.ObjectList, options ...client.ListOption) error {
	return c.readerFor(ctx, list).List(ctx, list, options...)
}

func (c promptClient) readerFor(ctx context.Context, obj runtime.Object) client.Reader {
	gvk, err := c.GroupVersionKindFor(obj)
	if _, untyped := obj.(runtime.Unstructured); untyped || err != nil {
		return c.live
	}
	gvk.Kind = strings.TrimSuffix(gvk.Kind, "List")
	informer, err := c.informers.GetInformerForKind(ctx, gvk, cache.BlockUntilSynced(false))
	if err != nil || !informer.HasSynced() {
		return c.live
	}
	return c.Client
}
