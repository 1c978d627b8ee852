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
	"io"
)

// YAML returns objects as a stream with one document for each.
func YAML[T any](objects []T) ([]byte, error) {
	var out bytes.Buffer
	if err := WriteYAML(&out, objects); err != nil {
		return nil, err
	}
	return out.Bytes(), nil
}

// WriteYAML is [YAML] that holds the text of only one object at a time.
func WriteYAML[T any](w io.Writer, objects []T) error {
	var text []byte
	separator := ""
	return eachObject(objects, func(object map[string]any) error {
		text, separator = appendYAML(append(text[:0], separator...), object, 0), "---\n"
		_, err := w.Write(text)
		return err
	})
}

// WriteJSON writes objects as an indented v1 List, and holds the text of only one at a time.
func WriteJSON[T any](w io.Writer, objects []T) error {
	const indent = "    "
	text := bytes.NewBufferString("{\n  \"apiVersion\": \"v1\",\n  \"items\": [")
	encoder, separator, end := json.NewEncoder(text), "\n", "]"
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(indent, "  ")
	err := eachObject(objects, func(object map[string]any) error {
		text.WriteString(separator + indent)
		separator, end = ",\n", "\n  ]"
		if err := encoder.Encode(object); err != nil {
			return err
		}
		text.Truncate(text.Len() - len("\n"))
		_, err := text.WriteTo(w)
		return err
	})
	if err != nil {
		return err
	}
	text.WriteString(end + ",\n  \"kind\": \"List\"\n}\n")
	_, err = text.WriteTo(w)
	return err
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
func eachObject[T any](objects []T, write func(map[string]any) error) error {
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
		if err := write(object); err != nil {
			return err
		}
	}
	return nil
}
