package helm

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"text/template"
	"time"

	"github.com/podwright/podwright/plan"
)

// repeatable replaces the template functions whose variation two renders in a
// row could miss: the clock, and the order of a small map.
func repeatable(now time.Time) template.FuncMap {
	return template.FuncMap{
		"now": func() time.Time { return now },
		"keys": func(dicts ...map[string]any) []string {
			keys := []string{}
			for _, dict := range dicts {
				keys = append(keys, slices.Sorted(maps.Keys(dict))...)
			}
			return keys
		},
		"values": func(dict map[string]any) []any {
			values := []any{}
			for _, key := range slices.Sorted(maps.Keys(dict)) {
				values = append(values, dict[key])
			}
			return values
		},
	}
}

// settle deals with the objects that a second render gives differently. Applied
// on every reconcile, they would change a password each time. Refusing the random
// functions outright would not do: charts call them for defaults that go unused.
func (r *Release) settle(again Release, keepFirst bool) error {
	if len(r.Objects) != len(again.Objects) {
		return errors.New("the chart gives a different number of objects on each render")
	}
	var fieldErrs []error
	var random []randomObject
	for i, obj := range r.Objects {
		switch ref := plan.RefOf(obj); {
		case ref != plan.RefOf(again.Objects[i]):
			fieldErrs = append(fieldErrs, fmt.Errorf("%s has a different name on each render, so it could not be found again", ref))
		case reflect.DeepEqual(obj, again.Objects[i]):
		case keepFirst:
			random = append(random, newRandomObject(obj, again.Objects[i]))
		default:
			fieldErrs = append(fieldErrs, fmt.Errorf("%s differs on each render, as with randAlphaNum, genCA or now: "+
				"pass the value in Values, or set KeepFirstRandom to create the object once and never update it", ref))
		}
	}
	for i, set := range sets(random) {
		r.createOnly(random[i].Object, set)
	}
	return errors.Join(fieldErrs...)
}
