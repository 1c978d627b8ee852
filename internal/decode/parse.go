// Package decode reads YAML and JSON that people wrote, directed by the Go type that it must fit.
//
// The usual way, YAML to JSON to Go, guesses a scalar's type before it knows the field, and so turns
// "on" into true and "1.10" into 1.1. It also loses the lines and stops at the first fault.
package decode

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"

	"go.yaml.in/yaml/v3"
)

// maxDepth is the deepest nesting of values and merges.
const maxDepth = 100

// Limits bound the work that one file can cause.
type Limits struct {
	// Bytes bounds the file. Its text may be twice as long once aliases are expanded.
	Bytes int
	// Values bounds the scalars, lists and mappings once aliases are expanded.
	Values int
	// Marks bounds the punctuation, which can be counted at once. The parser builds a whole document before
	// its values can be, at 160 bytes for a node, and each mark starts at most two nodes.
	Marks int
	// Remedy says what to do about a file that is past a limit.
	Remedy string
}

// file is what the documents of one file share.
type file struct {
	name   string
	limits Limits
	// values and text count what has been decoded so far.
	values, text int
	fieldErrs    int
	layouts      map[reflect.Type][]Field
	// stopped is set once reading on is pointless or unsafe.
	stopped *Error
}

// Parse returns a file's documents. It leaves out empty ones, and puts the items of a v1 List or of
// a top-level list in its place. Its error is a *Fault.
func Parse(name string, data []byte, limits Limits) ([]*Document, error) {
	roots, fieldErr := parse(data, limits)
	if fieldErr != nil {
		fieldErr.File = name
		return nil, fieldErr
	}
	f := &file{name: name, limits: limits}
	var documents []*Document
	for _, root := range roots {
		document := f.document(root)
		switch {
		case isNull(root):
		case root.Kind == yaml.SequenceNode:
			documents = append(documents, document.Items()...)
		case document.Text("kind") == "List" && document.Child("items") != nil:
			// Two Lists that were appended to one file repeat their keys, and only the first would be read.
			var repeated *Error
			f.members(root, 0, func(key, _ *yaml.Node, why string) { repeated = cmp.Or(repeated, errorf(key.Line, "%s", why)) })
			if repeated != nil {
				repeated.File = name
				return nil, repeated
			}
			documents = append(documents, document.Child("items").Items()...)
		default:
			documents = append(documents, document)
		}
	}
	if f.stopped != nil {
		return nil, f.stopped
	}
	return documents, nil
}

func parse(data []byte, limits Limits) ([]*yaml.Node, *Error) {
	if len(data) > limits.Bytes {
		return nil, errorf(0, "the file is larger than the limit of %d MiB: %s", limits.Bytes>>20, limits.Remedy)
	}
	text, fieldErr := toText(data)
	if fieldErr != nil {
		return nil, fieldErr
	}
	if countMarks(text) > limits.Marks {
		return nil, errorf(0, "the file has more than the limit of %d separators and comments: %s", limits.Marks, limits.Remedy)
	}
	if !jsonStart.MatchString(text) {
		return parseStream(text)
	}
	roots, fieldErr := parseJSON(text, limits.Values)
	if fieldErr != nil {
		// JSON with comments or trailing commas is still YAML.
		if roots, yamlError := parseStream(text); yamlError == nil {
			return roots, nil
		}
	}
	return roots, fieldErr
}

// parseStream reads YAML, and explains its faults.
func parseStream(text string) ([]*yaml.Node, *Error) {
	if fieldErr := checkCharacters(text); fieldErr != nil {
		return nil, fieldErr
	}
	// Custom tags are refused anyway, and the parser takes quadratic time over their declarations.
	if at := strings.Index("\n"+text, "\n%TAG"); at >= 0 {
		return nil, errorf(lineAt(text, at), "custom tags are not supported: remove the %%TAG line")
	}
	// The parser reads YAML 1.2, but refuses a file that says so.
	if rest, ok := strings.CutPrefix(text, "%YAML 1.2"); ok {
		text = "%YAML 1.1" + rest
	}
	roots, err := parseYAML(text)
	if err != nil {
		return nil, syntaxError(text, err)
	}
	return roots, nil
}

func parseYAML(text string) (roots []*yaml.Node, err error) {
	// The library lets the panics of its own internal errors through.
	defer func() {
		if cause := recover(); cause != nil {
			roots, err = nil, fmt.Errorf("the YAML parser failed: %v", cause)
		}
	}()
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return roots, nil
		} else if err != nil {
			return nil, err
		}
		roots = append(roots, document.Content...)
	}
}

func countMarks[T string | []byte](text T) int {
	count := 0
	for i := range len(text) {
		switch text[i] {
		case ',', ':', '?', '[', '{', '#':
			count++
		case '-':
			if i+1 == len(text) || text[i+1] <= ' ' {
				count++
			}
		}
	}
	return count
}

// spend counts values and text against the limits, and reports whether to go on.
func (f *file) spend(line, values, text int) bool {
	f.values, f.text = f.values+values, f.text+text
	switch {
	case f.values > f.limits.Values:
		f.stop(line, "the file has more than the limit of %d values once aliases are expanded: use fewer aliases, or %s", f.limits.Values, f.limits.Remedy)
	case f.text > 2*f.limits.Bytes:
		f.stop(line, "the file has more than the limit of %d MiB of text once aliases are expanded: use fewer aliases, or %s", 2*f.limits.Bytes>>20, f.limits.Remedy)
	}
	return f.stopped == nil
}

// descend reports whether depth is within the limit.
func (f *file) descend(line, depth int) bool {
	if depth > maxDepth {
		f.stop(line, "%w", errTooDeep)
	}
	return f.stopped == nil
}

var errTooDeep = fmt.Errorf("values nest deeper than the limit of %d: flatten them, and check that no alias is inside its own anchor", maxDepth)

func (f *file) stop(line int, format string, args ...any) {
	if f.stopped == nil {
		f.stopped = errorf(line, format, args...)
		f.stopped.File = f.name
	}
}
