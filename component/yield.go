package component

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright/internal/converge"
	"github.com/podwright/podwright/internal/jsonpatch"
	"github.com/podwright/podwright/plan"
)

// Field names a field of every object of a kind, or of those with a name.
type Field struct {
	// +optional

	// Group is an API group without a version. The core group is empty, or "core".
	Group string `json:"group,omitempty"`
	Kind  string `json:"kind"`
	Name  string `json:"name,omitempty"`
	// Path is a JSON pointer, such as /webhooks/*/clientConfig/caBundle. In a list, a step is an item's name, or * for all items.
	Path string `json:"path"`
}

func (f Field) steps() []string { return jsonpatch.Steps(f.Path) }

func (f Field) validate(path *field.Path, m marks) field.ErrorList {
	var fieldErrs field.ErrorList
	if f.Kind == "" {
		fieldErrs = append(fieldErrs, field.Required(path.Child("kind"), "name a kind, such as Deployment"))
	}
	steps := f.steps()
	if !strings.HasPrefix(f.Path, "/") || slices.Contains(steps, "") || steps[len(steps)-1] == "*" {
		return append(fieldErrs, field.Invalid(path.Child("path"), f.Path, "use a JSON pointer that ends in a field, such as /spec/replicas"))
	}
	last := steps[len(steps)-1]
	if steps[0] == "apiVersion" || steps[0] == "kind" || steps[0] == "metadata" && (len(steps) != 3 || m.labels[last] != "" || last == m.hashKey || last == m.frozen) {
		fieldErrs = append(fieldErrs, field.Invalid(path.Child("path"), f.Path, "this identifies the object: of its metadata, name one label or annotation of your own"))
	}
	return fieldErrs
}

// yield gives a stamped object the live values of the fields that are left to others. Leaving them out of
// an apply would instead remove those that nobody else has written yet.
func (p *planner) yield(w wanted, live plan.Object) error {
	kind := w.ref.GroupKind()
	for _, f := range p.LeftToOthers {
		if live == nil || f.Kind != kind.Kind || f.Group != kind.Group && f.Group+kind.Group != "core" || f.Name != "" && f.Name != w.ref.Name {
			continue
		}
		fields, err := converge.Fields(live)
		if err != nil {
			return err
		}
		adopt(w.obj.Object, fields, f.steps())
	}
	return nil
}

// adopt copies what live has at a path over what desired has there. A part that live lacks altogether stays as rendered.
func adopt(desired, live any, steps []string) {
	switch desired := desired.(type) {
	case map[string]any:
		fields, exists := live.(map[string]any)
		_, rendered := desired[steps[0]]
		switch value, has := fields[steps[0]]; {
		case !exists || !rendered:
		case len(steps) > 1:
			adopt(desired[steps[0]], value, steps[1:])
		case has:
			desired[steps[0]] = runtime.DeepCopyJSONValue(value)
		default:
			delete(desired, steps[0])
		}
	case []any:
		items, _ := live.([]any)
		for i, item := range desired {
			name := nameOf(item)
			if name != "" {
				i = slices.IndexFunc(items, func(other any) bool { return nameOf(other) == name })
			}
			if (steps[0] == "*" || steps[0] == name) && len(steps) > 1 && i >= 0 && i < len(items) {
				adopt(item, items[i], steps[1:])
			}
		}
	}
}

func nameOf(item any) string {
	fields, _ := item.(map[string]any)
	return text(fields, "name")
}
