// Package quantity guards the decoding of quantities that anyone may have written. resource.ParseQuantity takes
// minutes and gigabytes for 1e-1000000000, and cannot be interrupted.
package quantity

import (
	"cmp"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/api/resource"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

var (
	quantityType = reflect.TypeFor[resource.Quantity]()
	shape        = regexp.MustCompile(`^[-+]?(\d{1,30}(\.\d{0,30})?|\.\d{1,30})([eE][-+]?\d{1,2}|[a-zA-Z]{0,2})$`)
)

// Parse is resource.ParseQuantity with a bound on the length and the exponent.
func Parse(text string) (_ resource.Quantity, ok bool) {
	if !shape.MatchString(text) {
		return resource.Quantity{}, false
	}
	amount, err := resource.ParseQuantity(text)
	return amount, err == nil
}

// DropBad makes JSON values safe to decode into a t. It sets to null each text that would be read
// as a quantity and that [Parse] refuses, and returns a fault for each, in a stable order.
func DropBad(values any, t reflect.Type) field.ErrorList {
	var s search
	s.visit(values, t, nil)
	slices.SortFunc(s.fieldErrs, func(a, b *field.Error) int { return strings.Compare(a.Field, b.Field) })
	return s.fieldErrs
}

type search struct{ fieldErrs field.ErrorList }

// visit reports whether the value itself must go.
func (s *search) visit(value any, t reflect.Type, path *field.Path) (bad bool) {
	t = indirect(t)
	switch value := value.(type) {
	case string:
		if t != quantityType {
			return false
		}
		if _, ok := Parse(strings.TrimSpace(value)); !ok {
			s.fieldErrs = append(s.fieldErrs, field.Invalid(path, value[:min(len(value), 100)], "use a Kubernetes quantity such as 10Gi, 10G or 500m"))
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

// knownFields holds the result of [fieldTypes] for each type.
var knownFields sync.Map

// entryOf returns the type and the path of an entry of a map or a struct. The type is nil if there is no such entry.
func entryOf(t reflect.Type, key string, path *field.Path) (reflect.Type, *field.Path) {
	if t.Kind() == reflect.Map {
		return t.Elem(), path.Key(key)
	}
	return fieldTypes(t)[key], path.Child(key)
}

// fieldTypes returns the types of a struct's fields by their names in JSON, and nothing for any other type.
func fieldTypes(t reflect.Type) map[string]reflect.Type {
	if t = indirect(t); t.Kind() != reflect.Struct {
		return nil
	}
	if known, ok := knownFields.Load(t); ok {
		return known.(map[string]reflect.Type)
	}
	types, own := map[string]reflect.Type{}, map[string]reflect.Type{}
	for i := range t.NumField() {
		f := t.Field(i)
		if name, _, _ := strings.Cut(f.Tag.Get("json"), ","); name == "" && f.Anonymous {
			maps.Copy(types, fieldTypes(f.Type))
		} else {
			own[cmp.Or(name, f.Name)] = f.Type
		}
	}
	maps.Copy(types, own)
	knownFields.Store(t, types)
	return types
}

func indirect(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return indirect(t.Elem())
	}
	return t
}

// Unmarshal is json.Unmarshal for an object or a list that anyone may have written. It is case sensitive, as the API server is.
// If the only faults are quantities, target has the rest of the object.
func Unmarshal(text []byte, target any) error {
	var values any
	if err := utiljson.Unmarshal(text, &values); err != nil {
		return err
	}
	fieldErrs := DropBad(values, reflect.TypeOf(target))
	if len(fieldErrs) > 0 {
		text, _ = utiljson.Marshal(values) // They came from JSON.
	}
	if err := utiljson.Unmarshal(text, target); err != nil {
		return err
	}
	return fieldErrs.ToAggregate()
}
