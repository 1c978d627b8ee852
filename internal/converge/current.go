package converge

import (
	"strings"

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
	if isCore(ref, "Service") && !hasSelector(desired) && hasSelector(live) {
		return false, "spec.selector"
	}
	path := strings.TrimPrefix(comparison{builtIn: isBuiltIn(ref)}.object(root(live), root(desired)).path, ".")
	if annotation(live, key) != annotation(desired, key) {
		if path == "" {
			path = "metadata.annotations[" + key + "]"
		}
		return false, path
	}
	// Where the stamp does not cover the values, a difference may be a new value.
	if path == "" || hashesValues(desired) && untouched(live, desired, key) {
		return true, ""
	}
	return false, path
}

// Difference returns the path of the first part of desired that live does not
// hold, or "". Both are JSON values from the field at path in a built-in kind.
func Difference(path string, live, desired any) string {
	return comparison{builtIn: true}.value(path[strings.LastIndex(path, ".")+1:], nodeOf(live), nodeOf(desired)).under(path).path
}
