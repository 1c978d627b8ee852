// Package manifest prints objects as YAML or JSON, with sorted keys so that the
// bytes do not follow the order of fields in a Go struct.
//
// It leaves out what the Go types add to every object: a null
// creationTimestamp, and a status that holds only zeros.
//
// It has its own YAML writer because the libraries leave some strings unquoted
// that a parser of the other YAML version takes for a boolean or a number.
package manifest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
)

// YAML returns objects as a stream with one document for each.
func YAML[T any](objects []T) ([]byte, error) {
	var out []byte
	err := eachObject(objects, func(object map[string]any) {
		if out != nil {
			out = append(roomy(out), "---\n"...)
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
	items := make([]map[string]any, 0, len(objects))
	if err := eachObject(objects, func(object map[string]any) { items = append(items, object) }); err != nil {
		return nil, err
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(map[string]any{"apiVersion": "v1", "kind": "List", "items": items})
	return out.Bytes(), err
}

// Document returns any value that has a JSON form as one YAML document.
func Document[T any](value T) ([]byte, error) {
	root, err := newTrees().of(&value)
	if err != nil {
		return nil, err
	}
	return appendYAML(nil, root, 0), nil
}

// eachObject takes one object at a time, since a tree takes many times the memory of its text.
func eachObject[T any](objects []T, write func(map[string]any)) error {
	trees := newTrees()
	for i := range objects {
		root, err := trees.of(&objects[i])
		if err != nil {
			return fmt.Errorf("object %d: %w", i, err)
		}
		object, ok := root.(map[string]any)
		if !ok {
			return fmt.Errorf("object %d: %T is nil or is not an object", i, objects[i])
		}
		write(object)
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
