package converge

import (
	"bytes"
	"reflect"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// layout is what the walk needs to know of a struct type.
type layout struct {
	fields []structField
	name   int // index of the string field called "name", or -1
}

type structField struct {
	index int
	name  string // in JSON; empty when inlined
}

var layouts sync.Map // reflect.Type to *layout

func layoutOf(t reflect.Type) *layout {
	if cached, ok := layouts.Load(t); ok {
		return cached.(*layout)
	}
	l := &layout{name: -1}
	for i := range t.NumField() {
		f := t.Field(i)
		name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		if !f.IsExported() || name == "-" || f.Type == reflect.TypeFor[metav1.TypeMeta]() {
			continue
		}
		if name == "name" && f.Type.Kind() == reflect.String {
			l.name = i
		}
		l.fields = append(l.fields, structField{i, name})
	}
	layouts.Store(t, l)
	return l
}

func (c comparison) typedObject(live, desired reflect.Value) difference {
	var metadata difference
	for _, f := range layoutOf(desired.Type()).fields {
		l, d := live.Field(f.index), desired.Field(f.index)
		if f.name == "metadata" {
			metadata = c.typedMetadata(l, d)
		} else if compared(f.name) && !d.IsZero() {
			if diff := c.typed(f.name, l, d); diff.found {
				return diff.under("." + f.name)
			}
		}
	}
	return metadata
}

func (c comparison) typedMetadata(live, desired reflect.Value) difference {
	for _, f := range layoutOf(desired.Type()).fields {
		if writtenMetadata(f.name) {
			if diff := c.typed(f.name, live.Field(f.index), desired.Field(f.index)); diff.found {
				return diff.under(".metadata." + f.name)
			}
		}
	}
	return difference{}
}

// writtenMetadata reports whether a field of metadata is one that a client
// writes and can later change.
func writtenMetadata(name string) bool {
	return name == "labels" || name == "annotations" || name == "ownerReferences" || name == "finalizers"
}

// typed compares two values of one type, from the field called name.
func (c comparison) typed(name string, live, desired reflect.Value) difference {
	switch desired.Kind() {
	case reflect.Pointer:
		if desired.IsNil() || live.IsNil() {
			return differs(!desired.IsNil())
		}
		return c.typed(name, live.Elem(), desired.Elem())
	case reflect.Struct:
		return c.typedStruct(live, desired)
	case reflect.Map:
		return c.typedMap(name, live, desired)
	case reflect.Slice:
		return c.typedSlice(name, live, desired)
	case reflect.String:
		return differs(live.String() != desired.String())
	case reflect.Interface:
		return differs(!reflect.DeepEqual(live.Interface(), desired.Interface()))
	default:
		return differs(!live.Equal(desired))
	}
}

func (c comparison) typedStruct(live, desired reflect.Value) difference {
	switch desired.Type() {
	case reflect.TypeFor[resource.Quantity]():
		// Cmp may change a quantity's form, so it gets copies.
		l, d := live.Interface().(resource.Quantity), desired.Interface().(resource.Quantity)
		return differs(l.Cmp(d) != 0)
	case reflect.TypeFor[intstr.IntOrString]():
		return differs(!live.Equal(desired))
	case reflect.TypeFor[metav1.Time](), reflect.TypeFor[metav1.MicroTime]():
		return difference{}
	}
	for _, f := range layoutOf(desired.Type()).fields {
		// A zero field is not sent, and the server may default it.
		if d := desired.Field(f.index); !d.IsZero() {
			if diff := c.typed(f.name, live.Field(f.index), d); diff.found {
				if f.name == "" {
					return diff
				}
				return diff.under("." + f.name)
			}
		}
	}
	return difference{}
}

func (c comparison) typedMap(name string, live, desired reflect.Value) difference {
	if desired.Len() == 0 {
		return difference{}
	}
	var first firstKey
	if d, ok := desired.Interface().(map[string]string); ok {
		l := live.Interface().(map[string]string)
		for key, want := range d {
			have, ok := l[key]
			first.add(key, differs(!ok || have != want))
		}
	} else {
		for it := desired.MapRange(); it.Next(); {
			key, diff := it.Key(), differs(true)
			if have := live.MapIndex(key); have.IsValid() {
				diff = c.typed("", have, it.Value())
			}
			first.add(key.String(), diff)
		}
	}
	if first.found {
		return first.under("[" + first.key + "]")
	}
	return differs(c.wholeMap(name) && live.Len() != desired.Len())
}

// firstKey keeps the difference under the least key, so that the result does
// not depend on the order in which a map is walked.
type firstKey struct {
	difference
	key string
}

func (f *firstKey) add(key string, diff difference) {
	if diff.found && (!f.found || key < f.key) {
		*f = firstKey{diff, key}
	}
}

func (c comparison) typedSlice(name string, live, desired reflect.Value) difference {
	element := desired.Type().Elem()
	if element.Kind() == reflect.Uint8 {
		return differs(!bytes.Equal(live.Bytes(), desired.Bytes()))
	}
	if desired.Len() == 0 {
		return difference{}
	}
	nameField := -1
	if element.Kind() == reflect.Struct {
		nameField = layoutOf(element).name
	}
	nameIn := func(elements reflect.Value, i int) string {
		if nameField < 0 {
			return ""
		}
		return elements.Index(i).Field(nameField).String()
	}
	return list{
		live: live.Len(), desired: desired.Len(),
		whole:    c.wholeList(name, element.Kind() != reflect.Struct),
		name:     func(i int) string { return nameIn(desired, i) },
		liveName: func(i int) string { return nameIn(live, i) },
		compare:  func(l, d int) difference { return c.typed("", live.Index(l), desired.Index(d)) },
	}.difference()
}
