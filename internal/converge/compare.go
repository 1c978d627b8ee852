package converge

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/podwright/podwright/internal/quantity"
)

// comparison finds the first part of a desired object that a live one does not hold.
type comparison struct{ builtIn bool }

// difference gains its path on the way back up, so that a walk which finds
// nothing builds no strings.
type difference struct {
	found bool
	path  string
}

func differs(found bool) difference { return difference{found: found} }

func (d difference) under(prefix ...string) difference {
	if d.found {
		d.path = strings.Join(prefix, "") + d.path
	}
	return d
}

// object compares metadata last, so that a changed stamp does not hide the change behind it.
func (c comparison) object(live, desired node) difference {
	if diff := c.fields("", live, desired, compared); diff.found {
		return diff
	}
	return c.fields("", live.get("metadata"), desired.get("metadata"), writtenMetadata).under(".metadata")
}

// value compares the two values of the field called name.
func (c comparison) value(name string, live, desired node) difference {
	switch {
	case desired.absent(), live.sameTexts(desired):
		return difference{}
	case live.absent() && desired.meant, desired.isObject() && !live.isObject() && !live.absent():
		return differs(true)
	case desired.isObject():
		return c.fields(name, live, desired, func(string) bool { return true })
	case desired.isList():
		return c.elements(name, live, desired)
	case live.equals(desired):
		return difference{}
	case (live.quantity || desired.quantity || isQuantity(name)) && sameQuantity(live, desired):
		return difference{}
	}
	// The server drops most zero values, and fills in some of them.
	return differs(desired.meant || !desired.IsZero() || !live.absent() && !defaultedWhenZero(name, desired))
}

// fields compares the chosen entries of a struct or a map. Of a map's differences it returns that under
// the least key, so that the result does not depend on the order in which a map is walked.
func (c comparison) fields(name string, live, desired node, chosen func(string) bool) difference {
	isMap := desired.Kind() == reflect.Map
	texts, quantities := isMap && holdsTexts(name), isMap && holdsQuantities(name)
	var first difference
	firstKey, empty := "", true
	for key, want := range desired.entries {
		if empty = false; !chosen(key) || first.found && (!isMap || firstKey < key) {
			continue
		}
		field := key
		if desired.isTypedMap() || texts && want.isText() {
			field, want.meant = "", true
		}
		want.quantity = want.quantity || quantities && !desired.isTypedMap()
		if diff := c.value(field, live.get(key), want); diff.found {
			first, firstKey = diff, key
		}
	}
	// A selector is a map in a Service and a struct in a workload.
	if first.found && (desired.isTypedMap() || quantities || texts && firstKey != "matchLabels" && firstKey != "matchExpressions") {
		return first.under("[", firstKey, "]")
	}
	if !first.found && !empty && c.wholeMap(name) {
		for key := range live.entries {
			if desired.get(key).absent() {
				return differs(true)
			}
		}
	}
	return first.under(".", firstKey)
}

// elements finds each desired element among the live ones of its name. The search
// starts after the last match, so lists in the same order take one pass.
func (c comparison) elements(name string, live, desired node) difference {
	if desired.length() == 0 {
		return difference{}
	}
	whole := c.wholeList(name, !desired.element(0).isObject())
	if whole && live.length() != desired.length() {
		return differs(true)
	}
	next := 0
	for i := range desired.length() {
		var diff difference
		want := desired.element(i)
		want.meant = want.meant || want.isText()
		if whole {
			diff = c.value("", live.element(i), want)
		} else {
			next, diff = c.find(live, want, next)
		}
		if diff.found && want.name() == "" {
			return diff.under("[", strconv.Itoa(i), "]")
		} else if diff.found {
			return diff.under("[", want.name(), "]")
		}
	}
	return difference{}
}

func (c comparison) find(live, want node, start int) (next int, nearest difference) {
	name := want.name()
	for n := range live.length() {
		i := (start + n) % live.length()
		if name != "" && live.element(i).name() != name {
			continue
		}
		diff := c.value("", live.element(i), want)
		if !diff.found {
			return i + 1, diff
		}
		if !nearest.found {
			nearest = diff
		}
	}
	nearest.found = true
	return start, nearest
}

func sameQuantity(live, desired node) bool {
	have, ok := quantity.Parse(fmt.Sprint(live.Value))
	want, wantOK := quantity.Parse(fmt.Sprint(desired.Value))
	return ok && wantOK && have.Cmp(want) == 0
}
