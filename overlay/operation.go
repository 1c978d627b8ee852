package overlay

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright/internal/jsonpatch"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

// maxSegments bounds the recursion that a user's path can ask for.
const maxSegments = 128

type operation struct {
	path          *field.Path
	op            model.OverlayOp
	pointer       string
	segments      []string
	value         any
	createParents bool
}

// newOperation prepares an operation that model has validated.
func newOperation(source model.OverlayOperation, path *field.Path) (operation, field.ErrorList) {
	op := operation{path: path, op: source.Op, pointer: source.Path, segments: jsonpatch.Steps(source.Path), createParents: source.CreateParents}
	if len(op.segments) > maxSegments {
		return op, field.ErrorList{field.TooMany(path.Child("path"), len(op.segments), maxSegments)}
	}
	if source.Op != model.OverlayRemove {
		if err := decode(source.Value, &op.value); err != nil {
			return op, field.ErrorList{field.Invalid(path.Child("value"), field.OmitValueType{}, err.Error())}
		}
	}
	return op, nil
}

func (o operation) fieldErr(obj plan.Object, cause error) *field.Error {
	return field.Invalid(o.path, o.pointer, fmt.Sprintf("on %s: %v", identify(obj), cause))
}

// apply changes doc in place.
func (o operation) apply(doc map[string]any) error {
	return o.inObject(doc, o.segments)
}

// in applies the operation at rest below node. It returns the new node, since
// a list that grows or shrinks has to be stored in its parent again.
func (o operation) in(node any, rest []string) (any, error) {
	switch node := node.(type) {
	case map[string]any:
		return node, o.inObject(node, rest)
	case []any:
		return o.inList(node, rest)
	default:
		return nil, fmt.Errorf("%s is neither an object nor a list", o.before(rest))
	}
}

func (o operation) inObject(object map[string]any, rest []string) error {
	key, last := rest[0], len(rest) == 1
	child := object[key]
	if child == nil {
		switch {
		case last && o.op == model.OverlayAdd:
		case !o.createParents:
			return o.missing(rest)
		case namesItem(rest[1]):
			child = []any{}
		default:
			child = map[string]any{}
		}
	}
	var err error
	switch {
	case !last:
		object[key], err = o.in(child, rest[1:])
	case o.op == model.OverlayRemove:
		delete(object, key)
	default:
		object[key] = runtime.DeepCopyJSONValue(o.value)
	}
	return err
}

func (o operation) inList(list []any, rest []string) ([]any, error) {
	segment, last := rest[0], len(rest) == 1
	at, err := find(list, segment)
	if err != nil {
		return nil, fmt.Errorf("in %s, %w", o.before(rest), err)
	}
	key, want, keyed := strings.Cut(segment, "=")
	if last && o.op == model.OverlayAdd {
		value := runtime.DeepCopyJSONValue(o.value)
		// An item that has the key itself is set, not inserted beside its namesake.
		sets := keyed && hasField(value, key, want)
		switch {
		case sets && at < len(list):
			list[at] = value
			return list, nil
		case at < len(list), at == len(list) && (sets || !keyed):
			return slices.Insert(list, at, value), nil
		default:
			return nil, o.missing(rest)
		}
	}
	if at >= len(list) {
		if !o.createParents || !keyed {
			return nil, o.missing(rest)
		}
		list = append(list, map[string]any{key: want})
	}
	switch {
	case !last:
		list[at], err = o.in(list[at], rest[1:])
	case o.op == model.OverlayRemove:
		list = slices.Delete(list, at, at+1)
	default:
		list[at] = runtime.DeepCopyJSONValue(o.value)
	}
	return list, err
}

// find returns the index that segment names. For "-", and for a key=value that
// no item has, that is the length of the list.
func find(list []any, segment string) (int, error) {
	if segment == "-" {
		return len(list), nil
	}
	key, want, keyed := strings.Cut(segment, "=")
	if !keyed {
		at, err := strconv.Atoi(segment)
		if err != nil || at < 0 || strconv.Itoa(at) != segment {
			return 0, fmt.Errorf("%q names no list item: use an index, - or key=value", segment)
		}
		return at, nil
	}
	matches := func(item any) bool { return hasField(item, key, want) }
	at := slices.IndexFunc(list, matches)
	if at < 0 {
		return len(list), nil
	}
	if slices.ContainsFunc(list[at+1:], matches) {
		return 0, fmt.Errorf("more than one item has %s: use another key or an index", segment)
	}
	return at, nil
}

func hasField(item any, key, want string) bool {
	object, _ := item.(map[string]any)
	switch value := object[key].(type) {
	case string:
		return value == want
	case int64, float64, bool:
		return fmt.Sprint(value) == want
	default:
		return false
	}
}

// namesItem reports whether the missing parent of segment should be a list.
func namesItem(segment string) bool {
	return segment == "-" || segment == "0" || strings.Contains(segment, "=")
}

// before returns the part of the pointer that leads to rest.
func (o operation) before(rest []string) string {
	return strings.Join(strings.Split(o.pointer, "/")[:1+len(o.segments)-len(rest)], "/")
}

func (o operation) missing(rest []string) error {
	remedy := "check the path"
	switch {
	case o.op == model.OverlayReplace:
		remedy += ", or use add"
	case o.op == model.OverlayAdd && len(rest) > 1 && !o.createParents:
		remedy += ", or set createParents"
	}
	return fmt.Errorf("%s does not exist: %s", o.before(rest[1:]), remedy)
}
