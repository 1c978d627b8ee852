package decode

import (
	"reflect"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/api/resource"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Quantity is resource.ParseQuantity for text that anyone may have written. That function takes minutes
// and gigabytes for 1e-1000000000, and cannot be interrupted.
func Quantity(text string) (_ resource.Quantity, ok bool) {
	if !quantityShape.MatchString(text) {
		return resource.Quantity{}, false
	}
	amount, err := resource.ParseQuantity(text)
	return amount, err == nil
}

// DropBadQuantities makes JSON values safe to decode into a t. It sets to null each text that would be read
// as a quantity and that [Quantity] refuses, and returns a fault for each, in a stable order.
func DropBadQuantities(values any, t reflect.Type) field.ErrorList {
	var s quantitySearch
	s.visit(values, t, nil)
	slices.SortFunc(s.faults, func(a, b *field.Error) int { return strings.Compare(a.Field, b.Field) })
	return s.faults
}

type quantitySearch struct{ faults field.ErrorList }

// visit reports whether the value itself must go.
func (s *quantitySearch) visit(value any, t reflect.Type, path *field.Path) (bad bool) {
	t = Indirect(t)
	switch value := value.(type) {
	case string:
		if t != quantityType {
			return false
		}
		if _, err := quantity(strings.TrimSpace(value)); err != nil {
			s.faults = append(s.faults, field.Invalid(path, value[:min(len(value), 100)], err.Error()))
			return true
		}
	case []any:
		if t.Kind() != reflect.Slice {
			return false
		}
		for i, item := range value {
			if s.visit(item, t.Elem(), path.Index(i)) {
				value[i] = nil
			}
		}
	case map[string]any:
		for key, item := range value {
			if inner, at := entryOf(t, key, path); inner != nil && s.visit(item, inner, at) {
				value[key] = nil
			}
		}
	}
	return false
}

// knownFields holds the result of [Fields] for each type.
var knownFields sync.Map

// entryOf returns the type and the path of an entry of a map or a struct. The type is nil if there is no such entry.
func entryOf(t reflect.Type, key string, path *field.Path) (reflect.Type, *field.Path) {
	if t.Kind() == reflect.Map {
		return t.Elem(), path.Key(key)
	}
	fields, known := knownFields.Load(t)
	if !known {
		fields, _ = knownFields.LoadOrStore(t, Fields(t))
	}
	return fieldType(fields.([]Field), key), path.Child(key)
}

// Untrusted is json.Unmarshal for an object or a list that anyone may have written. It is case sensitive, as the API server is.
// If the only faults are quantities, target has the rest of the object.
func Untrusted(text []byte, target any) error {
	var values any
	if err := utiljson.Unmarshal(text, &values); err != nil {
		return err
	}
	faults := DropBadQuantities(values, reflect.TypeOf(target))
	if len(faults) > 0 {
		text, _ = utiljson.Marshal(values) // They came from JSON.
	}
	if err := utiljson.Unmarshal(text, target); err != nil {
		return err
	}
	return faults.ToAggregate()
}
