package decode

import (
	"reflect"
	"slices"
	"strings"
)

// Ignored is the type of a field that may hold anything, and is not read.
type Ignored struct{}

// Field is a struct's field as JSON sees it.
type Field struct {
	// Name is the key.
	Name string
	// Optional says that the field is left out when it is empty.
	Optional bool
	// Owner is the struct that declares the field, perhaps an embedded one.
	Owner reflect.Type
	// Go is the declaration.
	Go reflect.StructField
}

// Fields returns the fields of a struct, with those of embedded structs in their place, and none for any other type.
func Fields(t reflect.Type) []Field {
	if t = Indirect(t); t.Kind() != reflect.Struct {
		return nil
	}
	var fields []Field
	for i := range t.NumField() {
		f := t.Field(i)
		name, options, _ := strings.Cut(f.Tag.Get("json"), ",")
		switch {
		case name == "" && f.Anonymous:
			fields = append(fields, Fields(f.Type)...)
		case name != "" && name != "-" && f.IsExported():
			fields = append(fields, Field{Name: name, Optional: strings.Contains(options, "omit"), Owner: t, Go: f})
		}
	}
	return fields
}

// Indirect returns the type behind any pointers.
func Indirect(t reflect.Type) reflect.Type {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return t
}

func fieldType(fields []Field, name string) reflect.Type {
	if i := slices.IndexFunc(fields, func(f Field) bool { return f.Name == name }); i >= 0 {
		return fields[i].Go.Type
	}
	return nil
}

// fieldsOf is Fields, remembered for the file.
func (f *file) fieldsOf(t reflect.Type) []Field {
	if f.layouts == nil {
		f.layouts = map[reflect.Type][]Field{}
	}
	if _, known := f.layouts[t]; !known {
		f.layouts[t] = Fields(t)
	}
	return f.layouts[t]
}
