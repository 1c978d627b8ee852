package jsonpatch_test

import (
	"slices"
	"testing"

	"github.com/podwright/podwright/internal/jsonpatch"
)

func TestAKeyComesBackFromItsPath(t *testing.T) {
	for key, want := range map[string]string{"a": "/labels/a", "example.com/a": "/labels/example.com~1a", "~1": "/labels/~01", "": "/labels/"} {
		path := jsonpatch.Child("/labels", key)
		if steps := jsonpatch.Steps(path); path != want || !slices.Equal(steps, []string{"labels", key}) {
			t.Errorf("%q: got %s and %q, want %s", key, path, steps, want)
		}
	}
}
