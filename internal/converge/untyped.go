package converge

import (
	"fmt"
	"reflect"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
)

func (c comparison) object(live, desired map[string]any) difference {
	var first firstKey
	for name, want := range desired {
		if compared(name) {
			first.add(name, c.value(name, live[name], want))
		}
	}
	if first.found {
		return first.under("." + first.key)
	}
	have, _ := live["metadata"].(map[string]any)
	metadata, _ := desired["metadata"].(map[string]any)
	for name, want := range metadata {
		if writtenMetadata(name) {
			first.add(name, c.value(name, have[name], want))
		}
	}
	return first.under(".metadata." + first.key)
}

// value compares two JSON values from the field called name. Without Go types
// to say what is a quantity or a map, it goes by the names that Kubernetes uses.
func (c comparison) value(name string, live, desired any) difference {
	switch want := desired.(type) {
	case nil:
		return difference{}
	case map[string]any:
		have, ok := live.(map[string]any)
		if !ok && live != nil {
			return differs(true)
		}
		return c.fields(name, have, want)
	case []any:
		have, _ := live.([]any)
		return c.elements(name, have, want)
	}
	if sameScalar(live, desired) {
		return difference{}
	}
	switch name {
	case "sizeLimit", "divisor", "averageValue":
		return differs(!sameQuantity(live, desired))
	}
	// The server drops most zero values, and fills in some of them.
	zero := reflect.ValueOf(desired).IsZero()
	return differs(!zero || live != nil && !defaultedWhenZero(name, desired))
}

func (c comparison) fields(name string, live, desired map[string]any) difference {
	var first firstKey
	texts, quantities := holdsTexts(name), holdsQuantities(name)
	for key, want := range desired {
		_, isText := want.(string)
		switch have := live[key]; {
		case texts && isText:
			first.add(key, differs(!sameScalar(have, want)))
		case quantities && sameQuantity(have, want):
		default:
			first.add(key, c.value(key, have, want))
		}
	}
	if first.found {
		// A selector is a map in a Service and a struct in a workload.
		if quantities || texts && first.key != "matchLabels" && first.key != "matchExpressions" {
			return first.under("[" + first.key + "]")
		}
		return first.under("." + first.key)
	}
	if len(desired) > 0 && c.wholeMap(name) {
		for key := range live {
			if _, wanted := desired[key]; !wanted {
				return differs(true)
			}
		}
	}
	return difference{}
}

func (c comparison) elements(name string, live, desired []any) difference {
	if len(desired) == 0 {
		return difference{}
	}
	_, objects := desired[0].(map[string]any)
	return list{
		live: len(live), desired: len(desired),
		whole:    c.wholeList(name, !objects),
		name:     func(i int) string { return nameOf(desired[i]) },
		liveName: func(i int) string { return nameOf(live[i]) },
		compare: func(l, d int) difference {
			if text, ok := desired[d].(string); ok {
				return differs(!sameScalar(live[l], text))
			}
			return c.value("", live[l], desired[d])
		},
	}.difference()
}

func nameOf(element any) string {
	fields, _ := element.(map[string]any)
	name, _ := fields["name"].(string)
	return name
}

// holdsTexts reports whether the field is a map of strings, in which an empty
// string is a value like any other.
func holdsTexts(name string) bool {
	switch name {
	case "labels", "annotations", "data", "binaryData", "selector", "matchLabels", "nodeSelector":
		return true
	}
	return false
}

func holdsQuantities(name string) bool {
	switch name {
	case "limits", "requests", "hard", "capacity", "overhead", "max", "min", "default", "defaultRequest":
		return true
	}
	return false
}

func defaultedWhenZero(name string, zero any) bool {
	switch name {
	case "nodePort", "healthCheckNodePort", "targetPort", "timeoutSeconds", "periodSeconds", "successThreshold", "failureThreshold":
		return true
	case "value", "storageClassName":
		return false
	}
	return zero == ""
}

// sameScalar takes 1 and 1.0 for the same number, as JSON does.
func sameScalar(live, desired any) bool {
	switch want := desired.(type) {
	case string, bool:
		return live == want
	case int64:
		return live == want || live == float64(want)
	case float64:
		have, whole := live.(int64)
		return live == want || whole && float64(have) == want
	}
	return reflect.DeepEqual(live, desired)
}

func sameQuantity(live, desired any) bool {
	if sameScalar(live, desired) {
		return true
	}
	have, ok := quantity(live)
	want, wantOK := quantity(desired)
	return ok && wantOK && have.Cmp(want) == 0
}

func quantity(value any) (resource.Quantity, bool) {
	text := fmt.Sprint(value)
	// A huge exponent would take a number of that many digits to compare.
	if i := strings.IndexAny(text, "eE"); i >= 0 && len(text)-i > len("e+99") {
		return resource.Quantity{}, false
	}
	q, err := resource.ParseQuantity(text)
	return q, err == nil
}
