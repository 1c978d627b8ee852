package converge

import (
	"encoding/json"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/podwright/podwright/plan"
)

// untouched reports whether our apply still owns every desired field of live.
//
// Whoever edits or removes a field takes it from its owner. So if the stamp is
// ours and the fields are too, what differs is the server's doing: a rounded
// quantity, say, or an image that a webhook pointed at a mirror. Applying
// again would change nothing, for ever.
func untouched(live, desired plan.Object, key string) bool {
	fields, err := Fields(desired)
	if err != nil {
		return false
	}
	c, found := comparison{builtIn: isBuiltIn(plan.RefOf(desired))}, false
	for _, entry := range live.GetManagedFields() {
		if entry.Operation != metav1.ManagedFieldsOperationApply || entry.Subresource != "" || entry.FieldsV1 == nil {
			continue
		}
		var owned map[string]any
		if raw, err := entry.FieldsV1.MarshalJSON(); err != nil || json.Unmarshal(raw, &owned) != nil {
			return false
		}
		// The manager's name is the caller's choice, so ours is known by the stamp.
		// Someone who applies an edited copy holds the stamp too.
		if _, stamped, _ := unstructured.NestedFieldNoCopy(owned, "f:metadata", "f:annotations", "f:"+key); stamped {
			if found = c.ownsObject(owned, fields); !found {
				return false
			}
		}
	}
	return found
}

func (c comparison) ownsObject(owned, desired map[string]any) bool {
	written, metadata := map[string]any{}, map[string]any{}
	for name, value := range desired {
		if compared(name) {
			written[name] = value
		}
	}
	all, _ := desired["metadata"].(map[string]any)
	for name, value := range all {
		if writtenMetadata(name) {
			metadata[name] = value
		}
	}
	written["metadata"] = metadata
	return c.owns(owned, written)
}

// owns reports whether a node of a FieldsV1 tree covers a value. A node without
// children stands for a scalar, or for a map or list that is owned whole.
func (c comparison) owns(node map[string]any, value any) bool {
	if len(node) == 0 {
		// Where there is no schema, it may also be a map whose fields were all taken.
		_, isMap := value.(map[string]any)
		return c.builtIn || !isMap || isBlank(value)
	}
	switch value := value.(type) {
	case map[string]any:
		for name, field := range value {
			child, ok := node["f:"+name].(map[string]any)
			if ok && !c.owns(child, field) || !ok && !isBlank(field) {
				return false
			}
		}
	case []any:
		for _, element := range value {
			if !c.ownsElement(node, element) {
				return false
			}
		}
	}
	return true
}

// ownsElement looks for a list element, which the tree names by its key fields
// ("k:") or, in a set, by its value ("v:").
func (c comparison) ownsElement(node map[string]any, element any) bool {
	fields, _ := element.(map[string]any)
	for label, child := range node {
		var id any
		kind, encoded, _ := strings.Cut(label, ":")
		if json.Unmarshal([]byte(encoded), &id) != nil {
			continue
		}
		if kind == "v" && sameScalar(id, element) {
			return true
		}
		keys, _ := id.(map[string]any)
		children, _ := child.(map[string]any)
		if kind == "k" && hasKeys(fields, keys) && c.owns(children, element) {
			return true
		}
	}
	return false
}

// hasKeys lets a key be missing, since the server defaults a port's protocol.
func hasKeys(fields, keys map[string]any) bool {
	for name, key := range keys {
		if value, ok := fields[name]; ok && !sameScalar(key, value) {
			return false
		}
	}
	return true
}

func isBlank(value any) bool {
	switch value := value.(type) {
	case map[string]any:
		for _, field := range value {
			if !isBlank(field) {
				return false
			}
		}
		return true
	case []any:
		return len(value) == 0
	}
	return value == nil
}
