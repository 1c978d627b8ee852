package converge

import (
	"bytes"
	"maps"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podwright/podwright/internal/jsonpatch"
	"github.com/podwright/podwright/plan"
)

// repair collects the changes that must come before an apply. An apply merges,
// so where an edit changed a port's number or an env variable's source, it would
// put ours beside the edited one, and the server would refuse the pair.
type repair struct {
	service bool
	// edited is false when only the model changed. An apply alone is then right,
	// and a patch would leave fields with a second owner that outlives ours.
	edited     bool
	operations []jsonpatch.Operation
}

func repairs(live, desired plan.Object, key string) ([]jsonpatch.Operation, error) {
	ref := plan.RefOf(desired)
	if !isBuiltIn(ref) {
		return nil, nil
	}
	have, err := Fields(live)
	if err != nil {
		return nil, err
	}
	want, err := Fields(desired)
	if err != nil {
		return nil, err
	}
	r := repair{service: isCore(ref, "Service"), edited: annotation(live, key) == annotation(desired, key) || specEdited(live)}
	if r.service && r.edited && hasSelector(live) && !hasSelector(desired) {
		r.operations = append(r.operations, jsonpatch.Operation{Op: "remove", Path: "/spec/selector"})
	}
	r.walk("/spec", "spec", have["spec"], want["spec"])
	return r.operations, nil
}

func specEdited(live plan.Object) bool {
	return slices.ContainsFunc(live.GetManagedFields(), func(entry metav1.ManagedFieldsEntry) bool {
		if entry.Operation != metav1.ManagedFieldsOperationUpdate || entry.Subresource != "" || entry.FieldsV1 == nil {
			return false
		}
		raw, err := entry.FieldsV1.MarshalJSON()
		return err == nil && bytes.Contains(raw, []byte(`"f:spec"`))
	})
}

func hasSelector(service plan.Object) bool { return !root(service).get("spec").get("selector").blank() }

// walk visits the field called name, or an element of it, at a JSON pointer.
func (r *repair) walk(pointer, name string, live, desired any) {
	switch want := desired.(type) {
	case []any:
		have, _ := live.([]any)
		for _, element := range want {
			// Only a Service's port has an identity without a name.
			if id := nodeOf(element).name(); id != "" || r.service {
				if i := slices.IndexFunc(have, func(e any) bool { return nodeOf(e).name() == id }); i >= 0 {
					r.walk(pointer+"/"+strconv.Itoa(i), name, have[i], element)
				}
			}
		}
	case map[string]any:
		have, ok := live.(map[string]any)
		if !ok || r.mend(pointer, name, have, want) {
			return
		}
		for _, key := range slices.Sorted(maps.Keys(want)) {
			r.walk(jsonpatch.Child(pointer, key), key, have[key], want[key])
		}
	}
}

// mend reports whether name is a field that it looks after.
func (r *repair) mend(pointer, name string, live, desired map[string]any) bool {
	switch name {
	case "ports":
		for _, key := range []string{"port", "containerPort", "protocol"} {
			want := desired[key]
			if key == "protocol" && (want == nil || want == "") {
				want = string(corev1.ProtocolTCP)
			}
			if r.edited && want != nil && live[key] != nil && !nodeOf(live[key]).equals(nodeOf(want)) {
				r.operations = append(r.operations, jsonpatch.Operation{Op: "replace", Path: pointer + "/" + key, Value: want})
			}
		}
	case "env", "volumes", "livenessProbe", "readinessProbe", "startupProbe":
		// Each holds one of several alternatives.
		if r.edited && lacksField(live, desired) && lacksField(desired, live) {
			r.operations = append(r.operations, jsonpatch.Operation{Op: "replace", Path: pointer, Value: desired})
		}
	case "strategy", "updateStrategy":
		// The defaults of a rolling update have no owner, so no apply removes them.
		if kind := desired["type"]; (kind == "Recreate" || kind == "OnDelete") && live["rollingUpdate"] != nil && live["type"] != kind {
			r.operations = append(r.operations, jsonpatch.Operation{Op: "replace", Path: pointer, Value: desired})
		}
	default:
		return false
	}
	return true
}

func lacksField(fields, other map[string]any) bool {
	for key, value := range other {
		if _, ok := fields[key]; !ok && value != nil && !nodeOf(value).equals(nodeOf(0)) {
			return true
		}
	}
	return false
}
