// Package converge decides whether a live object is still what was asked for,
// and builds the actions that make it so. Clusters use it for everything but
// their Pods, and components for all of their objects.
package converge

import (
	"fmt"
	"maps"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/podwright/podwright/hash"
	"github.com/podwright/podwright/plan"
)

// AnnotateHash sets the annotation key to the digest of obj without that annotation.
// A field that has left the desired object shows only in this stamp, since in
// the live object it looks like a server's default.
func AnnotateHash(obj plan.Object, key string) error {
	annotations := maps.Clone(obj.GetAnnotations())
	if _, ok := annotations[key]; ok {
		delete(annotations, key)
		if len(annotations) == 0 {
			annotations = nil
		}
		obj.SetAnnotations(annotations)
	}
	subject, err := hashedPart(obj)
	if err != nil {
		return err
	}
	digest, err := hash.Of(subject)
	if err != nil {
		return fmt.Errorf("stamp %s: %w", plan.RefOf(obj), err)
	}
	if annotations == nil {
		annotations = make(map[string]string, 1)
	}
	annotations[key] = string(digest)
	obj.SetAnnotations(annotations)
	return nil
}

// hashesValues reports whether an object's stamp covers the values of its data. If it has only their
// keys, [Current] compares the values themselves.
//
// A Secret's stay out because a digest of a short password can be reversed by guessing, and annotations
// are shown where data is not. Those of a typed ConfigMap, which holds an engine's scripts, would take
// longer to digest than a whole cluster takes to render.
func hashesValues(obj plan.Object) bool {
	_, isFiles := obj.(*corev1.ConfigMap)
	return !isFiles && !isCore(plan.RefOf(obj), "Secret")
}

// hashedPart returns the part of an object that its stamp covers.
func hashedPart(obj plan.Object) (plan.Object, error) {
	if hashesValues(obj) {
		return obj, nil
	}
	if files, ok := obj.(*corev1.ConfigMap); ok {
		keys := *files
		keys.Data = make(map[string]string, len(files.Data))
		for key := range files.Data {
			keys.Data[key] = ""
		}
		return &keys, nil
	}
	fields, err := Fields(obj)
	if err != nil {
		return nil, err
	}
	fields = maps.Clone(fields)
	for _, name := range []string{"data", "stringData"} {
		values, _ := fields[name].(map[string]any)
		keys := make(map[string]any, len(values))
		for key := range values {
			keys[key] = true
		}
		fields[name] = keys
	}
	return &unstructured.Unstructured{Object: fields}, nil
}

// annotation reads one annotation without the copy of them all that
// Unstructured.GetAnnotations makes.
func annotation(obj plan.Object, key string) string {
	if u, ok := obj.(*unstructured.Unstructured); ok {
		value, _, _ := unstructured.NestedString(u.Object, "metadata", "annotations", key)
		return value
	}
	return obj.GetAnnotations()[key]
}
