package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Query asks for objects of one kind: those that Selector or All picks,
// together with those called Names. Names reveal a foreign object that stands
// where one of ours should go, which a selector would miss.
type Query struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	// Namespace is empty for a cluster-scoped kind.
	Namespace string `json:"namespace,omitempty"`
	// Selector picks the objects that have all of these labels. An empty one picks none.
	Selector map[string]string `json:"selector,omitempty"`
	// All picks every object of the kind in the namespace.
	All bool `json:"all,omitempty"`
	// Names picks objects by name, whatever their labels.
	Names []string `json:"names,omitempty"`
	// Optional makes a kind that the server does not serve count as having no objects.
	Optional bool `json:"optional,omitempty"`
	// AnyVersion says that APIVersion may have been retired. Answer through another version of the kind, if it has.
	AnyVersion bool `json:"anyVersion,omitempty"`
}

// String describes the query for an error message.
func (q Query) String() string {
	text := q.APIVersion + " " + q.Kind
	if q.Namespace != "" {
		text += " in " + q.Namespace
	}
	var picks []string
	if q.All {
		picks = append(picks, "all")
	} else if len(q.Selector) > 0 {
		picks = append(picks, "labelled "+labels.Set(q.Selector).String())
	}
	if len(q.Names) > 0 {
		picks = append(picks, "named "+strings.Join(q.Names, ", "))
	}
	return text + " (" + strings.Join(picks, " or ") + ")"
}

// Answer holds the objects that a query found, in any order. They may be
// typed, with or without apiVersion and kind, or Unstructured.
type Answer struct {
	Query   Query    `json:"query"`
	Objects []Object `json:"objects"`
	// Unserved says that the query was Optional, and that the server does not have its kind.
	Unserved bool `json:"unserved,omitempty"`
}

// Observation is the answers to a planner's queries.
type Observation []Answer

// Observe answers every query from one list that holds everything there is.
// It ignores API versions within a group, and a query without a namespace
// picks from all of them. The answers point at the given objects, not at copies.
func Observe(queries []Query, objects []Object) Observation {
	type place struct {
		kind      schema.GroupKind
		namespace string
	}
	index := map[place][]Object{}
	for _, obj := range objects {
		if isNil(obj) {
			continue
		}
		anywhere := place{kind: kindOf(obj).GroupKind()}
		index[anywhere] = append(index[anywhere], obj)
		if here := (place{anywhere.kind, obj.GetNamespace()}); here != anywhere {
			index[here] = append(index[here], obj)
		}
	}
	observation := make(Observation, len(queries))
	for i, q := range queries {
		kind := schema.FromAPIVersionAndKind(q.APIVersion, q.Kind).GroupKind()
		observation[i] = Answer{Query: q, Objects: q.pick(index[place{kind, q.Namespace}])}
		observation[i].Query.Selector, observation[i].Query.Names = maps.Clone(q.Selector), slices.Clone(q.Names)
	}
	return observation
}

// Find returns the objects that q picks, once each and sorted by name. They are
// the observation's own objects, not copies.
//
// "Absent" differs from "did not look", so it is an error if no answer covers
// q. An answer to another selector, or to fewer names, does not cover it.
func (o Observation) Find(q Query) ([]Object, error) {
	for _, answer := range o {
		if !answer.Query.covers(q) {
			continue
		}
		if slices.ContainsFunc(answer.Objects, isNil) {
			return nil, fmt.Errorf("the answer to the query for %s holds a nil object", q)
		}
		return q.pick(answer.Objects), nil
	}
	return nil, fmt.Errorf("the query for %s was not answered: fetch every query, and give an empty answer where nothing was found", q)
}

func (q Query) covers(other Query) bool {
	switch {
	case q.Kind != other.Kind || q.APIVersion != other.APIVersion || q.Namespace != other.Namespace:
		return false
	case q.All || other.All:
		return q.All
	case len(other.Selector) > 0 && !maps.Equal(q.Selector, other.Selector):
		return false
	case slices.Equal(q.Names, other.Names):
		return true
	}
	asked := slices.Sorted(slices.Values(q.Names))
	return !slices.ContainsFunc(other.Names, func(name string) bool {
		_, found := slices.BinarySearch(asked, name)
		return !found
	})
}

// pick returns those of the objects, all of q's kind, that q asks for.
func (q Query) pick(objects []Object) []Object {
	names := make(map[string]struct{}, len(q.Names))
	for _, name := range q.Names {
		names[name] = struct{}{}
	}
	picked := make([]Object, 0, len(objects))
	for _, obj := range objects {
		if q.Namespace != "" && obj.GetNamespace() != q.Namespace {
			continue
		}
		if _, named := names[obj.GetName()]; named || q.All || q.selects(obj) {
			picked = append(picked, obj)
		}
	}
	// Of two reads of one object the newer is kept, wherever it stood. Resource
	// versions are decimal numbers, so the longer one is the greater.
	slices.SortFunc(picked, func(a, b Object) int {
		if order := compareNames(a, b); order != 0 {
			return order
		}
		x, y := a.GetResourceVersion(), b.GetResourceVersion()
		return cmp.Or(cmp.Compare(len(y), len(x)), cmp.Compare(y, x))
	})
	return slices.CompactFunc(picked, func(a, b Object) bool { return compareNames(a, b) == 0 })
}

func compareNames(a, b Object) int {
	if order := strings.Compare(a.GetName(), b.GetName()); order != 0 {
		return order
	}
	return strings.Compare(a.GetNamespace(), b.GetNamespace())
}

func (q Query) selects(obj Object) bool {
	have := obj.GetLabels()
	for key, want := range q.Selector {
		if value, ok := have[key]; !ok || value != want {
			return false
		}
	}
	return len(q.Selector) > 0
}
