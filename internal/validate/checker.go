// Package validate checks Kubernetes' types, cron schedules and the formats of names. It knows nothing of the model.
//
// Many checks repeat the API server's, and its dry run cannot replace them. A plan has one only where it deletes a Pod
// or a PVC in order to replace it. Without these checks:
//
//   - an operator would take a spec whose Pod is refused for the last valid one, and an evicted member might not return;
//   - a StatefulSet would delete a Pod for one that is refused, since a server before 1.34 does not check its template;
//   - a Service whose immutable field changes would be deleted, and its successor refused;
//   - a restore would stop the members for a Job that is refused, and a refused Role would hold up every later action;
//   - kubectl would apply a part of what Render returns, such as the Pods without their NetworkPolicy.
package validate

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Path is a field path that lives on the stack. Validation runs on every call of a generator, so a
// field.Path, which costs an allocation for each step, is built only for an error. Nil is the root.
type Path struct {
	parent *Path
	step   step
	name   string
	number int
}

type step uint8

const (
	toChild step = iota
	toIndex
	toKey
)

// Top returns the path of a field at the root.
func Top(name string) *Path { return &Path{name: name} }

// Child returns the path of a field under p.
func (p *Path) Child(name string) *Path { return &Path{parent: p, name: name} }

// Index returns the path of an item of the list at p.
func (p *Path) Index(i int) *Path { return &Path{parent: p, step: toIndex, number: i} }

// Key returns the path of an entry of the map at p.
func (p *Path) Key(key string) *Path { return &Path{parent: p, step: toKey, name: key} }

// under copies every name, since keeping one would move all places to the heap.
func (p *Path) under(root *field.Path) *field.Path {
	if p == nil {
		return root
	}
	parent := p.parent.under(root)
	switch p.step {
	case toIndex:
		return parent.Index(p.number)
	case toKey:
		return parent.Key(strings.Clone(Printable(p.name)))
	default:
		return parent.Child(strings.Clone(p.name))
	}
}

// Checker collects validation errors. Its zero value is ready to use.
type Checker struct {
	// Root is put before every path. It may be nil.
	Root *field.Path
	Errs field.ErrorList
}

// Resolve returns the full path of p.
func (c *Checker) Resolve(p *Path) *field.Path { return p.under(c.Root) }

// Invalid reports a wrong value.
func (c *Checker) Invalid(p *Path, value any, remedy string) {
	if text, ok := value.(string); ok {
		value = shorten(text)
	}
	c.Errs = append(c.Errs, field.Invalid(c.Resolve(p), value, remedy))
}

// Required reports a missing value.
func (c *Checker) Required(p *Path, remedy string) {
	c.Errs = append(c.Errs, field.Required(c.Resolve(p), remedy))
}

// Forbidden reports a field that must not be set.
func (c *Checker) Forbidden(p *Path, remedy string) {
	c.Errs = append(c.Errs, field.Forbidden(c.Resolve(p), remedy))
}

// Duplicate reports a value that comes twice.
func (c *Checker) Duplicate(p *Path, value any, remedy string) {
	err := field.Duplicate(c.Resolve(p), value)
	err.Detail = remedy
	c.Errs = append(c.Errs, err)
}

// SortFrom orders the errors that were found by walking a map, from the given count on.
func (c *Checker) SortFrom(count int) { Sorted(c.Errs[count:]) }

// Sorted orders errors in place, and returns them. Use it for those of apimachinery's validators, which walk maps.
func Sorted(errs field.ErrorList) field.ErrorList {
	slices.SortFunc(errs, func(a, b *field.Error) int { return strings.Compare(a.Error(), b.Error()) })
	return errs
}

// Need checks a value that must be set.
func (c *Checker) Need(p *Path, value string, f Format) {
	if value == "" {
		c.Required(p, f.Remedy)
	}
	c.Allow(p, value, f)
}

// Allow checks a value that may be empty.
func (c *Checker) Allow(p *Path, value string, f Format) {
	if value != "" && !f.Matches(value) {
		c.Invalid(p, value, f.Remedy)
	}
}

// Text checks free text. The value stays out of the error, as it may be long or secret.
func (c *Checker) Text(p *Path, value string) {
	if !isText(value) {
		c.Invalid(p, field.OmitValueType{}, "use UTF-8 text without NUL characters")
	}
}

// Texts checks a list of free texts.
func (c *Checker) Texts(p *Path, values []string) {
	for i, value := range values {
		c.Text(p.Index(i), value)
	}
}

// Between checks that a number lies from low to high.
func (c *Checker) Between(p *Path, value, low, high int64) {
	if value < low || value > high {
		c.Invalid(p, value, fmt.Sprintf("use a number from %d to %d", low, high))
	}
}

// AtLeast checks that a number is low or more.
func (c *Checker) AtLeast(p *Path, value, low int64) {
	if value < low {
		c.Invalid(p, value, fmt.Sprintf("use %d or more", low))
	}
}

// Choice is one of several fields that exclude each other.
type Choice struct {
	Name string
	Set  bool
}

// Given returns the choice of the field with a name, which is set or not.
func Given(name string, set bool) Choice { return Choice{name, set} }

// AtMostOne names both fields of each clash, and reports whether any is set.
func (c *Checker) AtMostOne(p *Path, choices ...Choice) bool {
	first := ""
	for _, choice := range choices {
		switch {
		case !choice.Set:
		case first == "":
			first = choice.Name
		default:
			c.Forbidden(p.Child(choice.Name), "cannot be set beside "+c.Resolve(p.Child(first)).String()+": keep one of them")
		}
	}
	return first != ""
}

// ExactlyOne is [Checker.AtMostOne] for fields of which one must be set.
func (c *Checker) ExactlyOne(p *Path, choices ...Choice) {
	if c.AtMostOne(p, choices...) {
		return
	}
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = strings.Clone(choice.Name)
	}
	c.Required(p, "set one of "+strings.Join(names, ", "))
}

// OneOf checks an enumeration whose empty value means the default.
func OneOf[T ~string](c *Checker, p *Path, value T, supported ...T) {
	if value != "" {
		NeedOneOf(c, p, value, supported...)
	}
}

// NeedOneOf checks an enumeration that must be set.
func NeedOneOf[T ~string](c *Checker, p *Path, value T, supported ...T) {
	if !slices.Contains(supported, value) {
		c.Errs = append(c.Errs, field.NotSupported(c.Resolve(p), shorten(string(value)), slices.Clone(supported)))
	}
}

// NameSet finds repeats. Its zero value is empty.
type NameSet struct{ names sets.Set[string] }

// Len returns the number of names.
func (s *NameSet) Len() int { return s.names.Len() }

// Has reports whether a name was added.
func (s *NameSet) Has(name string) bool { return s.names.Has(name) }

// Repeats adds a name and reports whether it was there already. An empty name is another check's concern.
func (s *NameSet) Repeats(name string) bool {
	if name == "" || s.Has(name) {
		return name != ""
	}
	if s.names == nil {
		s.names = sets.New[string]()
	}
	s.names.Insert(name)
	return false
}

// shorten keeps an error readable when its value is huge.
func shorten(value string) string {
	const most = 300
	if len(value) <= most {
		return value
	}
	return strings.ToValidUTF8(value[:most], "") + "..."
}

// Printable keeps a map key from breaking an error's line.
func Printable(key string) string {
	return strings.Map(func(r rune) rune {
		if isControl(r) {
			return '?'
		}
		return r
	}, shorten(key))
}
