// Package converge decides whether a live object is still what was asked for,
// and builds the actions that make it so. Clusters use it for everything but
// their Pods, and components for all of their objects.
package converge

import (
	"fmt"
	"maps"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/podwright/podwright/hash"
	"github.com/podwright/podwright/plan"
)

// Stamp sets the annotation key to the digest of obj without that annotation.
// A field that has left the desired object shows only in this stamp, since in
// the live object it looks like a server's default.
func Stamp(obj plan.Object, key string) error {
	annotations := maps.Clone(obj.GetAnnotations())
	if _, stamped := annotations[key]; stamped {
		delete(annotations, key)
		if len(annotations) == 0 {
			annotations = nil
		}
		obj.SetAnnotations(annotations)
	}
	subject, err := withoutSecretValues(obj)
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

// withoutSecretValues keeps a Secret's keys and drops its values: a digest of a
// short password can be reversed by guessing, and annotations are shown where
// data is not. Current compares the values themselves.
func withoutSecretValues(obj plan.Object) (plan.Object, error) {
	if !isCore(plan.RefOf(obj), "Secret") {
		return obj, nil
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
