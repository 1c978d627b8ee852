// Package manifest prints objects as YAML or JSON, with sorted keys so that the
// bytes do not follow the order of fields in a Go struct.
//
// It leaves out what the Go types add to every object: a null
// creationTimestamp, and a status that holds only zeros.
//
// It has its own writer because a round trip through a YAML library takes
// several times as long as generating and marshalling the objects.
package manifest

import (
	"fmt"
	"slices"
)

// YAML returns objects as a stream with one document for each.
func YAML[T any](objects []T) ([]byte, error) {
	var out []byte
	err := eachObject(objects, func(i int, object node) {
		out = roomy(out)
		if i > 0 {
			out = append(out, "---\n"...)
		}
		out = appendYAML(out, object, 0)
	})
	if err != nil {
		return nil, err
	}
	return out, nil
}

// JSON returns objects as an indented v1 List.
func JSON[T any](objects []T) ([]byte, error) {
	out := []byte("{\n  \"apiVersion\": \"v1\",\n  \"items\": [")
	err := eachObject(objects, func(i int, object node) {
		out = roomy(out)
		if i > 0 {
			out = append(out, ',')
		}
		out = appendJSON(newLine(out, 4), object, 4)
	})
	if err != nil {
		return nil, err
	}
	if len(objects) > 0 {
		out = newLine(out, 2)
	}
	return append(out, "],\n  \"kind\": \"List\"\n}\n"...), nil
}

// Document returns any value that has a JSON form as one YAML document.
func Document[T any](value T) ([]byte, error) {
	root, err := new(parser).marshal(&value)
	if err != nil {
		return nil, err
	}
	return appendYAML(nil, root, 0), nil
}

func eachObject[T any](objects []T, write func(int, node)) error {
	var p parser
	for i := range objects {
		object, err := p.marshal(&objects[i])
		if err != nil {
			return fmt.Errorf("object %d: %w", i, err)
		}
		if object.kind != mapping {
			return fmt.Errorf("object %d: %T is nil or is not an object", i, objects[i])
		}
		write(i, object)
	}
	return nil
}

// roomy doubles a buffer that is nearly full. Left to itself, append grows a
// large one by a quarter, and so copies megabytes many times over.
func roomy(out []byte) []byte {
	if cap(out)-len(out) < 32<<10 {
		return slices.Grow(out, len(out))
	}
	return out
}

func appendJSON(out []byte, n node, indent int) []byte {
	if len(n.children) == 0 {
		return append(out, n.token...)
	}
	out = append(out, n.token[0])
	for i := range n.children {
		if i > 0 {
			out = append(out, ',')
		}
		out = newLine(out, indent+2)
		if n.kind == mapping {
			out = append(append(out, n.children[i].keyToken...), ": "...)
		}
		out = appendJSON(out, n.children[i], indent+2)
	}
	return append(newLine(out, indent), n.token[1])
}

func newLine(out []byte, indent int) []byte {
	return appendSpaces(append(out, '\n'), indent)
}

func appendSpaces(out []byte, count int) []byte {
	const spaces = "                                "
	for ; count > len(spaces); count -= len(spaces) {
		out = append(out, spaces...)
	}
	return append(out, spaces[:count]...)
}
