package decode

import (
	"cmp"
	"encoding/json"
	"errors"
	"reflect"
	"slices"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Document is one value of a file, and the faults that have been found in it.
type Document struct {
	file      *file
	root      place
	fieldErrs []*Error
	said      map[string]bool
	// lenient lets unknown fields and null entries through.
	lenient bool
}

func (f *file) document(node *yaml.Node) *Document {
	return &Document{file: f, root: place{node: dealias(node), line: node.Line}}
}

// Line returns the line on which the document starts.
func (d *Document) Line() int { return d.root.line }

// Node returns the document as it was parsed.
func (d *Document) Node() *yaml.Node { return d.root.node }

// Child returns the value of a top-level key as a document of its own, or nil.
func (d *Document) Child(key string) *Document {
	if d.root.node.Kind != yaml.MappingNode {
		return nil
	}
	for _, m := range d.file.members(d.root.node, 0, func(*yaml.Node, *yaml.Node, string) {}) {
		if m.key == key {
			return d.file.document(m.value)
		}
	}
	return nil
}

// Text returns the scalar at a top-level key, or "".
func (d *Document) Text(key string) string {
	if child := d.Child(key); child != nil && !isNull(child.root.node) {
		return child.root.node.Value
	}
	return ""
}

// Items returns the items of a list, none for null, and otherwise the document itself.
func (d *Document) Items() []*Document {
	node := d.root.node
	if isNull(node) || !d.file.spend(node.Line, len(node.Content), 0) {
		return nil
	}
	if node.Kind != yaml.SequenceNode {
		return []*Document{d}
	}
	items := make([]*Document, len(node.Content))
	for i, item := range node.Content {
		items[i] = d.file.document(item)
	}
	return items
}

// Decode fills target as far as it can, and keeps the faults for Err.
func Decode[T any](d *Document, target *T) {
	text := d.appendValue(nil, &d.root, reflect.TypeFor[T]())
	if d.file.stopped == nil {
		d.Report(json.Unmarshal(text, target))
	}
}

// Retype reads the decoded value at path again, now that its type is known, and returns it as JSON.
func (d *Document) Retype(path *field.Path, t reflect.Type) json.RawMessage {
	at, rest := d.root.find(path.String())
	if rest != "" || at.erroneous {
		return nil
	}
	at.children = nil
	return d.appendValue(nil, at, t)
}

// Has reports whether the decoded document has a key at path, even one without a value.
func (d *Document) Has(path *field.Path) bool {
	_, rest := d.root.find(path.String())
	return rest == ""
}

// Refuse adds a fault about the value of a top-level key, before anything is decoded.
func (d *Document) Refuse(key, remedy string) {
	if child := d.Child(key); child != nil {
		d.refuse(nil, d.root.add(key, false, child.Line(), child.Node()), remedy)
	}
}

// Stopped reports whether the file has passed a limit, so that what was decoded means nothing.
func (d *Document) Stopped() bool { return d.file.stopped != nil }

// Report adds the errors joined in err to the faults, but for those about a value that Decode refused.
func (d *Document) Report(err error) {
	for _, err := range Flatten(err) {
		if d.Stopped() {
			return
		}
		if fieldErr, echo := d.locate(err); !echo {
			d.keep(fieldErr)
		}
	}
}

// Locate returns the errors joined in err, each as a *Fault at the line of its field.
func (d *Document) Locate(err error) error {
	errs := Flatten(err)
	for i, err := range errs {
		errs[i], _ = d.locate(err)
	}
	return errors.Join(errs...)
}

func (d *Document) locate(err error) (fieldErr *Error, echo bool) {
	fieldErr = &Error{File: d.file.name, Line: d.root.line, Err: err}
	var invalid *field.Error
	if !errors.As(err, &invalid) {
		return fieldErr, d.root.erroneous
	}
	at, rest := d.root.find(invalid.Field)
	fieldErr.Line = at.line
	if text, ok := invalid.BadValue.(string); ok && rest == "" {
		fieldErr.Line = at.lineOf(text)
		if err == error(invalid) { //nolint:errorlint // A wrapper has already printed the value.
			short := *invalid
			short.BadValue = shorten(text)
			fieldErr.Err = &short
		}
	}
	return fieldErr, at.erroneous
}

func (d *Document) keep(fieldErr *Error) {
	message := fieldErr.Error()
	if d.said[message] {
		return
	}
	if d.said == nil {
		d.said = map[string]bool{}
	}
	d.said[message] = true
	if d.file.fieldErrs++; d.file.fieldErrs > maxErrors {
		d.file.stop(0, "the file has more than %d faults: mend these first", maxErrors)
		return
	}
	d.fieldErrs = append(d.fieldErrs, fieldErr)
}

// Err returns the faults in the order of their lines, or nil.
func (d *Document) Err() error {
	slices.SortStableFunc(d.fieldErrs, func(a, b *Error) int { return cmp.Compare(a.Line, b.Line) })
	var errs []error
	for _, fieldErr := range d.fieldErrs {
		errs = append(errs, fieldErr)
	}
	if d.Stopped() {
		errs = append(errs, d.file.stopped)
	}
	return errors.Join(errs...)
}
