package testcluster_test

import (
	"testing"

	"github.com/podwright/podwright/internal/testcluster"
)

func TestSharedMemory(t *testing.T) {
	numbers, labels := make([]int, 4), map[string]string{}
	type hidden struct{ labels map[string]string }
	for _, c := range []struct {
		reason        string
		input, output any
		want          bool
	}{
		{"copies", []any{numbers, labels}, []any{make([]int, 4), map[string]string{}}, false},
		{"an input may share with itself", []any{labels, labels}, nil, false},
		{"clipped halves", numbers[:2:2], numbers[2:], false},
		{"spare capacity", numbers[:2], numbers[2:], true},
		{"a pointer into a slice", numbers, &numbers[3], true},
		{"an unexported field", labels, hidden{labels}, true},
		{"two outputs", nil, map[string]any{"a": labels, "b": labels}, true},
	} {
		if got := testcluster.SharedMemory(c.input, c.output); (got != "") != c.want {
			t.Errorf("%s: got %q", c.reason, got)
		}
	}
}
