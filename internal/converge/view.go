package converge

import (
	"fmt"
	"reflect"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/podwright/podwright/plan"
)

// As returns obj as a *T. A *T is returned as it is, not copied, so the result
// is for reading only. Any other object is converted, if its kind is T's name:
// a caller's scheme may have its own type for a custom resource.
func As[T any](obj plan.Object) (*T, error) {
	if typed, ok := any(obj).(*T); ok && typed != nil {
		return typed, nil
	}
	ref, kind := plan.RefOf(obj), reflect.TypeFor[T]().Name()
	if ref.Kind != kind {
		return nil, fmt.Errorf("observed object %q is a %T, not a %s", ref, obj, kind)
	}
	fields, err := Fields(obj)
	if err != nil {
		return nil, err
	}
	typed := new(T)
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(fields, typed); err != nil {
		return nil, fmt.Errorf("read observed %s: %w", ref, err)
	}
	return typed, nil
}

// Fields returns obj as JSON values. An Unstructured's own map is returned, not
// a copy, so the result is for reading only.
func Fields(obj plan.Object) (map[string]any, error) {
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(obj)
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", plan.RefOf(obj), err)
	}
	return fields, nil
}

func isCore(ref plan.Ref, kind string) bool {
	return ref.Kind == kind && ref.APIVersion == "v1"
}

// isBuiltIn reports whether Kubernetes itself defines ref's kind. Only then is
// it known which fields an apply replaces and which it merges.
func isBuiltIn(ref plan.Ref) bool {
	group, _, grouped := strings.Cut(ref.APIVersion, "/")
	return !grouped || !strings.Contains(group, ".") || strings.HasSuffix(group, ".k8s.io")
}
