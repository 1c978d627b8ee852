package converge

import (
	"reflect"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/podwright/podwright/plan"
)

// Current reports whether live needs no write: its stamp under key equals that
// of desired, which must be stamped, and it still holds the desired fields.
// Otherwise it returns the path of the first field that differs, which is the
// stamp's own if nothing else does.
//
// What live has beyond the desired fields is taken for a default or for someone
// else's, except in the selectors and lists that an apply replaces whole.
func Current(live, desired plan.Object, key string) (bool, string) {
	ref := plan.RefOf(desired)
	if isCore(ref, "Service") && hasSelector(live) && !hasSelector(desired) {
		return false, "spec.selector"
	}
	path := firstDifference(live, desired, comparison{builtIn: isBuiltIn(ref)})
	if annotation(live, key) != annotation(desired, key) {
		if path == "" {
			path = "metadata.annotations[" + key + "]"
		}
		return false, path
	}
	// Where the stamp does not cover the values, a difference may be a new value.
	if path == "" || stampsValues(desired) && untouched(live, desired, key) {
		return true, ""
	}
	return false, path
}

// Difference returns the path of the first part of desired that live does not
// hold, or "". Both are JSON values from the field at path in a built-in kind.
func Difference(path string, live, desired any) string {
	return comparison{builtIn: true}.value(path[strings.LastIndex(path, ".")+1:], live, desired).under(path).path
}

func firstDifference(live, desired plan.Object, c comparison) string {
	_, untyped := desired.(runtime.Unstructured)
	if l, d := reflect.ValueOf(live), reflect.ValueOf(desired); !untyped && l.Type() == d.Type() {
		return strings.TrimPrefix(c.typedObject(l.Elem(), d.Elem()).path, ".")
	}
	l, err := Fields(live)
	if err != nil {
		return "(unreadable)"
	}
	d, err := Fields(desired)
	if err != nil {
		return "(unreadable)"
	}
	return strings.TrimPrefix(c.object(l, d).path, ".")
}

// comparison holds the rules that the typed and the untyped walk share.
type comparison struct{ builtIn bool }

// difference gains its path on the way back up, so that a walk which finds
// nothing builds no strings.
type difference struct {
	found bool
	path  string
}

func differs(found bool) difference { return difference{found: found} }

func (d difference) under(prefix string) difference {
	if d.found {
		d.path = prefix + d.path
	}
	return d
}

// compared reports whether a top-level field is content. Metadata is compared
// last, so that a changed stamp does not hide the change behind it.
func compared(name string) bool {
	return name != "apiVersion" && name != "kind" && name != "metadata" && name != "status"
}

// wholeMap reports whether an apply replaces the map called name, and so
// removes a key that somebody added.
func (c comparison) wholeMap(name string) bool {
	return c.builtIn && (name == "selector" || name == "matchLabels")
}

// wholeList is wholeMap for lists. An extra element in any other list is let
// be, because applying again would not remove it.
func (c comparison) wholeList(name string, scalars bool) bool {
	switch name {
	case "finalizers", "clusterIPs", "ipFamilies":
		return false
	case "rules", "subjects", "ingress", "egress", "from", "to", "endpoints", "subsets", "addresses", "matchExpressions", "envFrom":
		return c.builtIn
	}
	return c.builtIn && scalars
}

// list describes a live and a desired list to compare.
type list struct {
	live, desired int // lengths
	whole         bool
	// name returns the name of a desired element, or "".
	name func(desired int) string
	// liveName returns the name of a live element, or "".
	liveName func(live int) string
	compare  func(live, desired int) difference
}

// difference finds each desired element among the live ones of its name. The
// search starts after the last match, so lists in the same order take one pass.
func (l list) difference() difference {
	if l.whole && l.live != l.desired {
		return differs(true)
	}
	next := 0
	for i := range l.desired {
		var diff difference
		if l.whole {
			diff = l.compare(i, i)
		} else {
			next, diff = l.find(i, next)
		}
		if diff.found {
			label := l.name(i)
			if label == "" {
				label = strconv.Itoa(i)
			}
			return diff.under("[" + label + "]")
		}
	}
	return difference{}
}

func (l list) find(desired, start int) (next int, nearest difference) {
	name := l.name(desired)
	for n := range l.live {
		live := (start + n) % l.live
		if name != "" && l.liveName(live) != name {
			continue
		}
		diff := l.compare(live, desired)
		if !diff.found {
			return live + 1, diff
		}
		if !nearest.found {
			nearest = diff
		}
	}
	nearest.found = true
	return start, nearest
}
