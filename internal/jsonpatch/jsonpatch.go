// Package jsonpatch has the syntax of JSON patches (RFC 6902) and of their paths (RFC 6901).
package jsonpatch

import "strings"

// Operation is one step of a patch.
type Operation struct {
	Op    string `json:"op"`
	From  string `json:"from,omitempty"`
	Path  string `json:"path"`
	Value any    `json:"value,omitempty"`
}

var (
	escaper   = strings.NewReplacer("~", "~0", "/", "~1")
	unescaper = strings.NewReplacer("~1", "/", "~0", "~")
)

// Child returns the path of a key of the object at path.
func Child(path, key string) string { return path + "/" + escaper.Replace(key) }

// Steps returns the keys and indexes of a path, each of which follows a slash.
func Steps(path string) []string {
	steps := strings.Split(path, "/")[1:]
	for i, step := range steps {
		steps[i] = unescaper.Replace(step)
	}
	return steps
}
