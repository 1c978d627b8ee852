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

// appendValue encodes v. It is the only function that recurses: the compiler moves a buffer to the
// heap if it passes through functions that call each other.
func appendValue(out []byte, l *layout, v reflect.Value, depth int) ([]byte, error) {
	if depth++; depth > maxDepth {
		return nil, errCycle
	}
	err := l.err
	if err != nil {
		return nil, err
	}
	switch l.form {
	case formStruct:
		out = append(out, markStruct)
		for i := range l.fields {
			f := &l.fields[i]
			value, set := f.in(v)
			if !set {
				continue
			}
			start := len(out)
			if out, err = appendValue(append(out, f.tag[:]...), f.layout, value, depth); err != nil {
				return nil, inField(f.name, err)
			}
			if f.omits(out[start+tagSize:]) {
				out = out[:start]
			}
		}
	case formList:
		out = append(out, markList)
		for i := range v.Len() {
			if out, err = appendValue(out, l.elem, v.Index(i), depth); err != nil {
				return nil, err
			}
		}
	case formMap:
		out = append(out, markMap)
		entries := entriesOf(v, l.elem)
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			if out, err = appendValue(appendString(out, key), l.elem, entries[key], depth); err != nil {
				return nil, inField(key, err)
			}
		}
	case formPointer, formInterface, formUnstructured, formMarshaler:
		if l, v, err = content(l, v); err != nil || !v.IsValid() {
			return append(out, markNull), err
		}
		return appendValue(out, l, v, depth)
	default:
		return appendLeaf(out, l.form, v)
	}
	return append(out, markEnd), nil
}

// content returns the value that v stands for, which is the zero Value for nil.
func content(l *layout, v reflect.Value) (*layout, reflect.Value, error) {
	switch l.form {
	case formPointer:
		return l.elem, v.Elem(), nil
	case formInterface:
		v = v.Elem()
	case formUnstructured:
		v = reflect.ValueOf(valueOf[unstructured.Unstructured](v).Object)
	default:
		plain, err := marshaled(v)
		if err != nil {
			return nil, reflect.Value{}, err
		}
		v = reflect.ValueOf(plain)
	}
	if !v.IsValid() {
		return nil, v, nil
	}
	return layoutOf(v.Type()), v, nil
}

func appendLeaf(out []byte, f form, v reflect.Value) ([]byte, error) {
	switch f {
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
	case formBytes:
		return appendString(out, v.Bytes()), nil
	case formStringMap:
		return appendStringMap(out, v.Interface().(map[string]string)), nil
	case formResourceList:
		return appendResourceList(out, v.Interface().(corev1.ResourceList)), nil
	case formQuantity:
		return appendQuantity(out, valueOf[resource.Quantity](v)), nil
	case formIntOrString:
		return appendIntOrString(out, valueOf[intstr.IntOrString](v)), nil
	default:
		return appendNumber(out, v.String())
	}
}

// valueOf is v.Interface().(T) without the allocation.
func valueOf[T any](v reflect.Value) T {
	if v.CanAddr() {
		return *v.Addr().Interface().(*T)
	}
	return v.Interface().(T)
}

// in returns the field's value in the struct v, and false if it is plainly empty. Most fields of an
// API type are, so this is the hot path.
func (f *fieldLayout) in(v reflect.Value) (reflect.Value, bool) {
	if f.parent != nil {
		if v = embeddedIn(v, f.parent); !v.IsValid() {
			return v, false
		}
	}
	v = v.Field(f.index)
	switch f.form {
	case formPointer, formInterface:
		return v, !v.IsNil()
	case formString:
		return v, v.String() != ""
	case formList, formBytes, formMap, formStringMap, formResourceList:
		return v, v.Len() > 0
	case formMarshaler:
		return v, !v.IsZero()
	default:
		return v, true
	}
}

// omits reports whether a value with this encoding is left out of its struct.
func (f *fieldLayout) omits(encoded []byte) bool {
	return f.form != formPointer && f.form != formInterface && isZero(encoded)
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

// entriesOf returns the entries of a map that count, by the text of their keys.
func entriesOf(v reflect.Value, elem *layout) map[string]reflect.Value {
	entries := make(map[string]reflect.Value, v.Len())
	for iter := v.MapRange(); iter.Next(); {
		if value := iter.Value(); elem.form != formInterface || !isAbsent(value.Elem()) {
			entries[keyText(iter.Key())] = value
		}
	}
	return entries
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
	var buffer [32]string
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
