package hash

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// maxDepth is far beyond any API value, so reaching it means a cycle.
const maxDepth = 2000

var errCycle = errors.New("it contains a cycle, or is nested too deeply")

// appendDynamic encodes a value whose type is known only now.
func appendDynamic(out []byte, v reflect.Value, depth int) ([]byte, error) {
	if !v.IsValid() {
		return append(out, markNull), nil
	}
	return appendValue(out, layoutOf(v.Type()), v, depth)
}

func appendValue(out []byte, l *layout, v reflect.Value, depth int) ([]byte, error) {
	if l.err != nil {
		return nil, l.err
	}
	if depth++; depth > maxDepth {
		return nil, errCycle
	}
	switch l.form {
	case formString:
		return appendString(out, v.String()), nil
	case formBool:
		return appendBool(out, v.Bool()), nil
	case formInt:
		return appendInt(out, v.Int()), nil
	case formUint:
		return appendUint(out, v.Uint()), nil
	case formFloat:
		return appendFloat(out, v.Float()), nil
	case formNumber:
		return appendNumber(out, v.String())
	case formBytes:
		return appendString(out, v.Bytes()), nil
	case formPointer:
		if v.IsNil() {
			return append(out, markNull), nil
		}
		return appendValue(out, l.elem, v.Elem(), depth)
	case formInterface:
		return appendDynamic(out, v.Elem(), depth)
	case formStruct:
		out, err := appendFields(append(out, markStruct), l.fields, v, depth)
		return append(out, markEnd), err
	case formList:
		return appendList(out, l.elem, v, depth)
	case formMap:
		return appendMap(out, l.elem, v, depth)
	case formStringMap:
		return appendStringMap(out, v.Interface().(map[string]string)), nil
	case formResourceList:
		return appendResourceList(out, v.Interface().(corev1.ResourceList)), nil
	case formQuantity:
		return appendQuantity(out, valueOf[resource.Quantity](v)), nil
	case formIntOrString:
		return appendIntOrString(out, valueOf[intstr.IntOrString](v)), nil
	case formUnstructured:
		return appendDynamic(out, reflect.ValueOf(valueOf[unstructured.Unstructured](v).Object), depth)
	default:
		plain, err := marshaled(v)
		if err != nil {
			return nil, err
		}
		return appendDynamic(out, reflect.ValueOf(plain), depth)
	}
}

// valueOf is v.Interface().(T) without the allocation.
func valueOf[T any](v reflect.Value) T {
	if v.CanAddr() {
		return *v.Addr().Interface().(*T)
	}
	return v.Interface().(T)
}

// appendFields encodes the fields of the struct v that are not empty. Most
// fields of an API type are, so this loop is the hot path.
func appendFields(out []byte, fields []fieldLayout, v reflect.Value, depth int) ([]byte, error) {
	for i := range fields {
		f := &fields[i]
		owner := v
		if f.parent != nil {
			if owner = embeddedIn(v, f.parent); !owner.IsValid() {
				continue
			}
		}
		value := owner.Field(f.index)
		switch f.form {
		case formPointer, formInterface:
			if value.IsNil() {
				continue
			}
		case formString:
			if s := value.String(); s != "" {
				out = appendString(append(out, f.tag[:]...), s)
			}
			continue
		case formList, formBytes, formMap, formStringMap, formResourceList:
			if value.Len() == 0 {
				continue
			}
		case formMarshaler:
			if value.IsZero() {
				continue
			}
		}
		start := len(out)
		var err error
		if out, err = appendValue(append(out, f.tag[:]...), f.layout, value, depth); err != nil {
			return nil, inField(f.name, err)
		}
		if f.form != formPointer && f.form != formInterface && isZero(out[start+tagSize:]) {
			out = out[:start]
		}
	}
	return out, nil
}

// embeddedIn returns the struct embedded in v at path, or the zero Value if a
// pointer on the way is nil.
func embeddedIn(v reflect.Value, path []int) reflect.Value {
	for _, index := range path {
		if v = v.Field(index); v.Kind() == reflect.Pointer {
			if v = v.Elem(); !v.IsValid() {
				break
			}
		}
	}
	return v
}

func inField(name string, err error) error {
	if errors.Is(err, errCycle) {
		return err // its path would be maxDepth names long
	}
	return fmt.Errorf("%s: %w", name, err)
}

func appendList(out []byte, elem *layout, v reflect.Value, depth int) ([]byte, error) {
	out = append(out, markList)
	for i := range v.Len() {
		var err error
		if out, err = appendValue(out, elem, v.Index(i), depth); err != nil {
			return nil, err
		}
	}
	return append(out, markEnd), nil
}

func appendMap(out []byte, elem *layout, v reflect.Value, depth int) ([]byte, error) {
	entries := make(map[string]reflect.Value, v.Len())
	for iter := v.MapRange(); iter.Next(); {
		if value := iter.Value(); elem.form != formInterface || !isAbsent(value.Elem()) {
			entries[keyText(iter.Key())] = value
		}
	}
	out = append(out, markMap)
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		var err error
		if out, err = appendValue(appendString(out, key), elem, entries[key], depth); err != nil {
			return nil, inField(key, err)
		}
	}
	return append(out, markEnd), nil
}

// isAbsent reports whether an untyped map's value is null or [].
func isAbsent(v reflect.Value) bool {
	return !v.IsValid() || v.Kind() == reflect.Slice && v.Len() == 0 || v.Kind() == reflect.Pointer && v.IsNil()
}

func keyText(key reflect.Value) string {
	switch {
	case key.CanInt():
		return fmt.Sprint(key.Int())
	case key.CanUint():
		return fmt.Sprint(key.Uint())
	default:
		return key.String()
	}
}

func appendStringMap(out []byte, m map[string]string) []byte {
	var buffer [16]string
	out = append(out, markMap)
	for _, key := range sortedKeys(buffer[:0], m) {
		out = appendString(appendString(out, key), m[key])
	}
	return append(out, markEnd)
}

func appendResourceList(out []byte, m corev1.ResourceList) []byte {
	var buffer [8]corev1.ResourceName
	out = append(out, markMap)
	for _, key := range sortedKeys(buffer[:0], m) {
		out = appendQuantity(appendString(out, key), m[key])
	}
	return append(out, markEnd)
}

func sortedKeys[K ~string, V any](keys []K, m map[K]V) []K {
	for key := range m {
		keys = append(keys, key)
	}
	slices.Sort(keys)
	return keys
}
