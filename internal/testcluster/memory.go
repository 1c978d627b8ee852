package testcluster

import (
	"cmp"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"time"
)

// WalkValue visits a value and everything that it reaches, with string keys in order. It leaves out strings'
// bytes and times' zones, which cannot be changed, and does not end on a cycle. The path holds the steps
// to the visited value, and is reused.
func WalkValue(v reflect.Value, path []string, visit func(reflect.Value, []string)) {
	if !v.IsValid() || v.Type() == reflect.TypeFor[*time.Location]() {
		return
	}
	visit(v, path)
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		WalkValue(v.Elem(), path, visit)
	case reflect.Struct:
		for i := range v.NumField() {
			WalkValue(v.Field(i), append(path, v.Type().Field(i).Name), visit)
		}
	case reflect.Slice, reflect.Array:
		for i := 0; i < v.Len() && v.Type().Elem().Kind() != reflect.Uint8; i++ {
			WalkValue(v.Index(i), append(path, strconv.Itoa(i)), visit)
		}
	case reflect.Map:
		keys := v.MapKeys()
		slices.SortFunc(keys, func(a, b reflect.Value) int { return cmp.Compare(a.String(), b.String()) })
		for _, key := range keys {
			WalkValue(v.MapIndex(key), append(path, key.String()), visit)
		}
	default:
	}
}

type region struct {
	start, end uintptr
	input      bool
	path       []string
}

// SharedMemory names two places that use the same memory, one in output and the other in input or elsewhere in
// output. It returns nothing if there are none. A slice counts up to its capacity, where append writes.
func SharedMemory(input, output any) string {
	regions := append(regionsOf(input, "input"), regionsOf(output, "output")...)
	defer runtime.KeepAlive([]any{input, output})
	slices.SortFunc(regions, func(a, b region) int { return cmp.Compare(a.start, b.start) })
	for i, a := range regions {
		for _, b := range regions[i+1:] {
			if b.start >= a.end {
				break
			}
			if !a.input || !b.input {
				return fmt.Sprintf("%v and %v share memory", a.path, b.path)
			}
		}
	}
	return ""
}

func regionsOf(value any, name string) []region {
	var regions []region
	WalkValue(reflect.ValueOf(value), append(make([]string, 0, 32), name), func(v reflect.Value, path []string) {
		var size uintptr
		switch v.Kind() {
		case reflect.Pointer:
			size = v.Type().Elem().Size()
		case reflect.Slice:
			size = uintptr(v.Cap()) * v.Type().Elem().Size() //nolint:gosec // A capacity is not negative.
		case reflect.Map:
			size = 1
		default:
		}
		if size > 0 && !v.IsNil() {
			regions = append(regions, region{v.Pointer(), v.Pointer() + size, name == "input", slices.Clone(path)})
		}
	})
	return regions
}
