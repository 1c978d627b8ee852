package golden_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/podwright/podwright/golden"
)

// This would panic if the package defined the flag too.
var update = flag.Bool("update", false, "rewrite the golden files")

type recorder struct{ strings.Builder }

func (*recorder) Helper() {}

func (r *recorder) Errorf(format string, args ...any) { fmt.Fprintf(r, format, args...) }

func TestComparingAndUpdating(t *testing.T) {
	const absent, stale, fresh = "", "a: \"off\"\n", "a: \"on\"\n"
	for _, c := range []struct {
		reason, variable       string
		flag                   bool
		before, after, failure string
	}{
		{reason: "an equal file passes", before: fresh, after: fresh},
		{reason: "so does one with CRLF", before: "a: \"on\"\r\n", after: "a: \"on\"\r\n"},
		{reason: "a difference is shown", before: stale, after: stale, failure: "off"},
		{reason: "a missing file fails", failure: "UPDATE_GOLDEN=1"},
		{reason: "the variable updates", variable: "1", before: stale, after: fresh},
		{reason: "the variable creates directories", variable: "true", after: fresh},
		{reason: "the user's flag updates", flag: true, before: stale, after: fresh},
		{reason: "0 does not update", variable: "0", before: stale, after: stale, failure: "differs"},
		{reason: "an unclear value fails", variable: "no", before: stale, after: stale, failure: "use 1 or 0"},
	} {
		t.Run(c.reason, func(t *testing.T) {
			t.Setenv("UPDATE_GOLDEN", c.variable)
			defer func(was bool) { *update = was }(*update)
			if err := flag.Set("update", strconv.FormatBool(c.flag)); err != nil {
				t.Fatal(err)
			}
			path := filepath.Join(t.TempDir(), "new", "want.yaml")
			if c.before != absent {
				path = writeFile(t, c.before)
			}
			var r recorder
			golden.Value(&r, path, map[string]string{"a": "on"})
			if (r.Len() == 0) != (c.failure == "") || !strings.Contains(r.String(), c.failure) {
				t.Errorf("got the failure %q, want %q", r.String(), c.failure)
			}
			if after, _ := os.ReadFile(path); string(after) != c.after {
				t.Errorf("the file holds %q, want %q", after, c.after)
			}
		})
	}
}

func TestValueWithoutJSONLeavesTheFileAlone(t *testing.T) {
	t.Setenv("UPDATE_GOLDEN", "1")
	path := writeFile(t, "kept")
	var r recorder
	golden.Objects(&r, path, []chan int{nil})
	if after, _ := os.ReadFile(path); string(after) != "kept" || !strings.Contains(r.String(), "unsupported type") {
		t.Errorf("the file holds %q after %q", after, r.String())
	}
}

func TestTextIsComparedAsItIs(t *testing.T) {
	t.Setenv("UPDATE_GOLDEN", "0")
	defer func(was bool) { *update = was }(*update)
	*update = false
	path := writeFile(t, "a\r\n")
	var r recorder
	if golden.Text(&r, path, "a\r\n"); r.Len() > 0 {
		t.Error(r.String())
	}
	if golden.Text(&r, path, "a"); r.Len() == 0 {
		t.Error("a missing line end went unnoticed")
	}
}

func writeFile(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "want.yaml")
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}
