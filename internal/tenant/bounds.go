package tenant

import (
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright/model"
)

// Bounds is a generated table of what the markers of a CRD allow. For each field, as "package.Type.Field", it has the
// greatest size, and the greatest length of a text in a list. Zero is no bound.
type Bounds map[string][2]int

// CheckSpec is [Bounds.Check] for a cluster's spec.
func CheckSpec(cluster *model.Cluster) field.ErrorList {
	return Bounds(specBounds).Check(cluster, reflect.ValueOf(&cluster.Spec), field.NewPath("spec"))
}

// Check holds what a tenant has written to the bounds that a CRD would. A cluster file or a Go value passes
// no API server, and the work of a plan grows with these sizes. It accepts anything if the cluster's spec is trusted.
func (all Bounds) Check(cluster *model.Cluster, value reflect.Value, path *field.Path) field.ErrorList {
	if cluster.Environment.Tenant == nil {
		return nil
	}
	fieldErrs := all.exceeded(value, 0, 0, path)
	return fieldErrs[:min(len(fieldErrs), maxErrors)]
}

func (all Bounds) exceeded(v reflect.Value, size, itemLength int, path *field.Path) (fieldErrs field.ErrorList) {
	switch v = reflect.Indirect(v); v.Kind() {
	case reflect.String:
		if size > 0 && utf8.RuneCountInString(v.String()) > size {
			return field.ErrorList{field.TooLong(path, nil, size)}
		}
	case reflect.Slice, reflect.Map:
		if size > 0 && v.Len() > size {
			return field.ErrorList{field.TooMany(path, v.Len(), size)}
		}
		return all.exceededByEntries(v, itemLength, path)
	case reflect.Struct:
		// Kubernetes' own types have no markers.
		if !strings.Contains(v.Type().PkgPath(), "/podwright/") {
			return nil
		}
		for i := range v.NumField() {
			declared, at := v.Type().Field(i), path
			if name, _, _ := strings.Cut(declared.Tag.Get("json"), ","); name != "" {
				at = path.Child(name)
			}
			if !v.Field(i).IsZero() {
				bound := all[v.Type().String()+"."+declared.Name]
				fieldErrs = append(fieldErrs, all.exceeded(v.Field(i), bound[0], bound[1], at)...)
			}
		}
	}
	return fieldErrs
}

func (all Bounds) exceededByEntries(v reflect.Value, length int, path *field.Path) (fieldErrs field.ErrorList) {
	if length == 0 && v.Type().Elem().Kind() != reflect.Struct {
		return nil
	}
	if v.Kind() == reflect.Slice {
		for i := range v.Len() {
			fieldErrs = append(fieldErrs, all.exceeded(v.Index(i), length, 0, path.Index(i))...)
		}
		return fieldErrs
	}
	keys := v.MapKeys()
	slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
	for _, key := range keys {
		fieldErrs = append(fieldErrs, all.exceeded(v.MapIndex(key), length, 0, path.Key(key.String()))...)
	}
	return fieldErrs
}
