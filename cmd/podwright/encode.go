package main

import (
	"bytes"
	"encoding/json"

	"github.com/podwright/podwright/internal/manifest"
)

// encode prints a value as json or yaml.
func encode[T any](value T, format string) ([]byte, error) {
	if format == "yaml" {
		return manifest.Document(value)
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(value)
	return out.Bytes(), err
}
