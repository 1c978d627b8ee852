package build

import (
	"maps"
	"reflect"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/quantity"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/plan"
)

// More returns the objects that no member needs from Podwright itself: those that the engine lists, the
// applications' connection details, the Certificate and the NetworkPolicy.
func More(c *resolve.Resolved) ([]plan.Object, error) {
	objects, err := MoreUnfinished(c)
	if err != nil {
		return nil, err
	}
	return finishAll(c, objects)
}

// MoreUnfinished returns those objects before their overlays and stamps, which change no kind or name.
func MoreUnfinished(c *resolve.Resolved) ([]plan.Object, error) {
	var listed []plan.Object
	for i, source := range c.Engine.Objects {
		obj, err := listedObject(c, source.JSON)
		if err != nil {
			return nil, field.Invalid(objectsPath().Index(i), field.OmitValueType{}, err.Error())
		}
		listed = append(listed, obj)
	}
	own := connections(c)
	if tls := c.Spec.TLS; tls != nil && tls.Issuer != nil {
		own = append(own, certificate(c, listed))
	}
	if c.Spec.NetworkPolicy != nil {
		own = append(own, networkPolicy(c))
	}
	for i, obj := range listed {
		k := KindOf(obj)
		same := func(other plan.Object) bool { return other.GetName() == obj.GetName() && KindOf(other).Is(k) }
		if slices.ContainsFunc(listed[:i], same) || slices.ContainsFunc(own, same) || k.Names != nil && slices.Contains(k.Names(c.Naming()), obj.GetName()) {
			return nil, field.Invalid(objectsPath().Index(i).Child("metadata", "name"), obj.GetName(), "the cluster has another "+k.Name+" of this name: choose another")
		}
	}
	return append(own, listed...), nil
}

func objectsPath() *field.Path { return field.NewPath("engine", "objects") }

// KindOf returns the row of an object that was built here.
func KindOf(obj plan.Object) *kind.Kind {
	return kind.Of(obj.GetObjectKind().GroupVersionKind().ToAPIVersionAndKind())
}

func listedObject(c *resolve.Resolved, text []byte) (plan.Object, error) {
	untyped := &unstructured.Unstructured{}
	if err := utiljson.Unmarshal(text, &untyped.Object); err != nil {
		return nil, err
	}
	delete(untyped.Object, "status")
	k, name := KindOf(untyped), untyped.GetName()
	meta := c.Meta(k, name)
	resolve.Add(&meta, untyped.GetLabels(), untyped.GetAnnotations())
	setMeta(untyped, &meta)
	obj := typeOf(k)
	if obj == nil {
		return untyped, nil
	}
	if fieldErrs := quantity.DropBad(untyped.Object, reflect.TypeOf(obj)); len(fieldErrs) > 0 {
		return nil, fieldErrs[0]
	}
	if err := runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(untyped.Object, obj, true); err != nil {
		return nil, err
	}
	if deployment, ok := obj.(*appsv1.Deployment); ok {
		return obj, completeDeployment(c, deployment)
	}
	return obj, nil
}

// typeOf returns an empty object for the kinds whose fields a guard or the tenants' policy reads, and otherwise nil.
func typeOf(k *kind.Kind) plan.Object {
	switch k {
	case kind.ConfigMap:
		return &corev1.ConfigMap{}
	case kind.Service:
		return &corev1.Service{}
	case kind.PDB:
		return &policyv1.PodDisruptionBudget{}
	case kind.CronJob:
		return &batchv1.CronJob{}
	case kind.Deployment:
		return &appsv1.Deployment{}
	case kind.NetworkPolicy:
		return &networkingv1.NetworkPolicy{}
	}
	return nil
}

// setMeta replaces all of an object's metadata, so that nothing is left of a server that it was read from.
func setMeta(obj *unstructured.Unstructured, meta *metav1.ObjectMeta) {
	delete(obj.Object, "metadata")
	obj.SetName(meta.Name)
	obj.SetNamespace(meta.Namespace)
	obj.SetLabels(meta.Labels)
	obj.SetAnnotations(meta.Annotations)
	obj.SetOwnerReferences(meta.OwnerReferences)
}

func connections(c *resolve.Resolved) []plan.Object {
	var objects []plan.Object
	for i := range c.Engine.Connections {
		connection, data := &c.Engine.Connections[i], map[string]string{}
		maps.Copy(data, connection.Values)
		maps.Copy(data, connection.URLs)
		objects = append(objects, &corev1.ConfigMap{
			TypeMeta:   kind.ConfigMap.Type(),
			ObjectMeta: c.Meta(kind.ConfigMap, naming.Connection(c.Name, connection.Name)),
			Data:       data,
		})
	}
	return objects
}
