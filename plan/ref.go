package plan

import (
	"reflect"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
)

// Object is a Kubernetes object, typed or Unstructured. It has the same
// methods as controller-runtime's client.Object.
type Object interface {
	metav1.Object
	runtime.Object
}

// Ref names an object.
type Ref struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace,omitempty"`
	Name       string `json:"name"`
	// UID, when set, is a precondition: the action must not reach another
	// object that has taken the name.
	UID types.UID `json:"uid,omitempty"`
	// ResourceVersion, when set, is a precondition: the action must not reach
	// an object that has changed since it was observed.
	ResourceVersion string `json:"resourceVersion,omitempty"`
}

// RefOf returns a reference to obj, with its UID if it has one. It leaves out
// the resource version, which every status update changes.
//
// Clients return typed objects without apiVersion and kind. For the types of
// k8s.io/api, both are then taken from the Go type.
func RefOf(obj Object) Ref {
	if isNil(obj) {
		return Ref{}
	}
	apiVersion, kind := kindOf(obj).ToAPIVersionAndKind()
	return Ref{APIVersion: apiVersion, Kind: kind, Namespace: obj.GetNamespace(), Name: obj.GetName(), UID: obj.GetUID()}
}

// GroupKind returns the object's kind without its version. An object stays the
// same object when it is read or written through another version.
func (r Ref) GroupKind() schema.GroupKind {
	return schema.FromAPIVersionAndKind(r.APIVersion, r.Kind).GroupKind()
}

// String returns the kind and name, as in "Pod store/shop-0".
func (r Ref) String() string {
	if r.Namespace == "" {
		return r.Kind + " " + r.Name
	}
	return r.Kind + " " + r.Namespace + "/" + r.Name
}

func isNil(obj Object) bool {
	v := reflect.ValueOf(obj)
	return !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil()
}

// kindOf reads the Go type instead of a runtime.Scheme, which would link every
// API group into every importer.
func kindOf(obj Object) schema.GroupVersionKind {
	gvk := obj.GetObjectKind().GroupVersionKind()
	t := reflect.TypeOf(obj)
	if _, untyped := obj.(runtime.Unstructured); untyped || gvk.Kind != "" || t.Kind() != reflect.Pointer {
		return gvk
	}
	gvk.Kind = t.Elem().Name()
	if path, ok := strings.CutPrefix(t.Elem().PkgPath(), "k8s.io/api/"); ok {
		folder, version, _ := strings.Cut(path, "/")
		gvk.Group, gvk.Version = groupOf(folder), version
	}
	return gvk
}

// groupOf returns the API group that a folder of k8s.io/api holds.
func groupOf(folder string) string {
	switch folder {
	case "core":
		return ""
	case "apps", "autoscaling", "batch", "extensions", "policy":
		return folder
	case "rbac":
		return "rbac.authorization.k8s.io"
	case "flowcontrol":
		return "flowcontrol.apiserver.k8s.io"
	case "apiserverinternal":
		return "internal.apiserver.k8s.io"
	}
	return folder + ".k8s.io"
}
