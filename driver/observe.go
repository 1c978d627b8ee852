package driver

import (
	"context"
	"errors"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

// Observe answers the queries from Live, or from Client if there is none. Kinds
// in the client's scheme come back typed, and others as Unstructured.
func (d *Driver) Observe(ctx context.Context, queries []plan.Query) (plan.Observation, error) {
	// A caller's own planner may be waiting for a kind.
	forgetful := &Driver{Client: d.Client, Live: d.Live}
	return observer{Driver: forgetful, reader: d.live()}.observe(ctx, queries)
}

type observer struct {
	*Driver
	reader  client.Reader
	untyped bool
	excuse  func(plan.Query, error) bool
}

func (o observer) observe(ctx context.Context, queries []plan.Query) (plan.Observation, error) {
	observation := make(plan.Observation, len(queries))
	for i, q := range queries {
		// A component makes its own kinds, and waits for them.
		remembers := q.Optional && !o.untyped
		if remembers && o.lacks(q.APIVersion, q.Kind) {
			observation[i] = plan.Answer{Query: q, Unserved: true}
			continue
		}
		objects, err := o.answer(ctx, q)
		if remembers && meta.IsNoMatchError(err) {
			o.noteLacking(q.APIVersion, q.Kind)
		}
		if apierrors.IsForbidden(err) && o.excuse != nil && o.excuse(q, err) {
			observation[i] = plan.Answer{Query: q, Unserved: true}
			continue
		}
		// A list is NotFound when its CRD has gone since the client learnt of it.
		if unserved := meta.IsNoMatchError(err) || apierrors.IsNotFound(err); err != nil && (!unserved || !q.Optional) {
			return nil, fmt.Errorf("fetch %s: %w", q, err)
		}
		observation[i] = plan.Answer{Query: q, Objects: objects, Unserved: err != nil}
	}
	return observation, nil
}

func (o observer) answer(ctx context.Context, q plan.Query) ([]plan.Object, error) {
	gvk := schema.FromAPIVersionAndKind(q.APIVersion, q.Kind)
	if q.AnyVersion && len(q.Names) > 0 {
		var err error
		if gvk, err = o.served(ctx, gvk, client.ObjectKey{Namespace: q.Namespace, Name: q.Names[0]}); err != nil {
			return nil, err
		}
	}
	if err := o.checkScope(gvk, q.Namespace); err != nil {
		return nil, err
	}
	listed := q.All || len(q.Selector) > 0
	if gvk.GroupKind() == (schema.GroupKind{Kind: "Secret"}) {
		// One read through a cache would load every Secret that it may see.
		if listed {
			return nil, errors.New("the driver never lists Secrets")
		}
		o.reader, o.untyped = o.live(), true
	}
	var objects []plan.Object
	if listed {
		var err error
		if objects, err = o.list(ctx, gvk, q); err != nil || q.All {
			return objects, err
		}
	}
	found := make(map[string]bool, len(objects))
	for _, obj := range objects {
		found[obj.GetName()] = true
	}
	for _, name := range q.Names {
		if found[name] {
			continue
		}
		obj := empty[client.Object](o, gvk, &unstructured.Unstructured{})
		if err := o.reader.Get(ctx, client.ObjectKey{Namespace: q.Namespace, Name: name}, obj); err == nil {
			objects = append(objects, obj)
		} else if !apierrors.IsNotFound(err) {
			return nil, err
		}
	}
	return objects, nil
}

// checkScope keeps a missing namespace from meaning all of them, and a
// needless one from hiding every object.
func (o observer) checkScope(gvk schema.GroupVersionKind, namespace string) error {
	switch namespaced, known := o.namespaced(gvk); {
	case known && namespaced && namespace == "":
		return errors.New("the kind needs a namespace, and none is given")
	case known && !namespaced && namespace != "":
		return errors.New("the kind is cluster-scoped, but a namespace is given")
	}
	return nil
}

// namespaced leaves an unknown kind for the read itself to report.
func (d *Driver) namespaced(gvk schema.GroupVersionKind) (namespaced, known bool) {
	mapping, err := d.Client.RESTMapper().RESTMapping(gvk.GroupKind(), gvk.Version)
	return err == nil && mapping.Scope.Name() == meta.RESTScopeNameNamespace, err == nil
}

func (o observer) list(ctx context.Context, gvk schema.GroupVersionKind, q plan.Query) ([]plan.Object, error) {
	list := empty[client.ObjectList](o, gvk.GroupVersion().WithKind(gvk.Kind+"List"), &unstructured.UnstructuredList{})
	options := []client.ListOption{client.InNamespace(q.Namespace)}
	if !q.All {
		options = append(options, client.MatchingLabels(q.Selector))
	}
	if err := o.reader.List(ctx, list, options...); err != nil {
		return nil, err
	}
	var objects []plan.Object
	err := meta.EachListItem(list, func(item runtime.Object) error {
		obj, ok := item.(plan.Object)
		if !ok {
			return fmt.Errorf("a %T has no metadata", item)
		}
		objects = append(objects, obj)
		return nil
	})
	return objects, err
}

// empty returns a value to read a kind into: typed if the scheme knows it, since
// that is what a cache holds, and otherwise the fallback.
func empty[T runtime.Object](o observer, gvk schema.GroupVersionKind, fallback T) T {
	if !o.untyped {
		if obj, err := o.Client.Scheme().New(gvk); err == nil {
			if typed, ok := obj.(T); ok {
				fallback = typed
			}
		}
	}
	fallback.GetObjectKind().SetGroupVersionKind(gvk)
	return fallback
}

// replaceObjects returns an observation with what replace makes of each object. It changes no answer in place.
func replaceObjects(observed plan.Observation, replace func(plan.Query, plan.Object) plan.Object) plan.Observation {
	replaced := slices.Clone(observed)
	for i, answer := range observed {
		replaced[i].Objects = make([]plan.Object, len(answer.Objects))
		for j, obj := range answer.Objects {
			replaced[i].Objects[j] = replace(answer.Query, obj)
		}
	}
	return replaced
}

// objectsOf returns the observed objects of a kind. One that answers two queries comes twice.
func objectsOf(observed plan.Observation, k *kind.Kind) []plan.Object {
	var objects []plan.Object
	for _, answer := range observed {
		if answer.Query.Kind == k.Name && answer.Query.APIVersion == k.APIVersion {
			objects = append(objects, answer.Objects...)
		}
	}
	return objects
}

// listOwn returns the objects of a kind that have the cluster's label.
func (d *Driver) listOwn(ctx context.Context, reader client.Reader, cluster *model.Cluster, k *kind.Kind) ([]plan.Object, error) {
	return observer{Driver: d, reader: reader}.answer(ctx, plan.Query{
		APIVersion: k.APIVersion, Kind: k.Name, Namespace: cluster.Namespace, Selector: cluster.LabelKeys().ClusterSelector(cluster.Name),
	})
}
