package overlay_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/podwright/podwright/overlay"
)

func thing(t *testing.T, spec string) *unstructured.Unstructured {
	t.Helper()
	return parse[*unstructured.Unstructured](t, `{apiVersion: example.com/v1, kind: Thing, metadata: {name: a}, s: `+spec+`}`)
}

func TestOperations(t *testing.T) {
	for _, c := range []struct{ reason, before, operation, after string }{
		{"add sets a new field", `{}`, `op: add, path: /s/a, value: false`, `{a: false}`},
		{"add overwrites and does not merge", `{a: {b: 1}}`, `op: add, path: /s/a, value: {c: 2}`, `{a: {c: 2}}`},
		{"add inserts at an index", `[a, b]`, `op: add, path: /s/1, value: c`, `[a, c, b]`},
		{"add appends at the length", `[a]`, `op: add, path: /s/1, value: c`, `[a, c]`},
		{"add appends at -", `[a]`, `op: add, path: /s/-, value: [c]`, `[a, [c]]`},
		{"add inserts before another item", `[{k: a}, {k: b}]`, `op: add, path: /s/k=b, value: {k: c}`, `[{k: a}, {k: c}, {k: b}]`},
		{"add sets its namesake in place", `[{k: a, v: 1}, {k: b}]`, `op: add, path: /s/k=a, value: {k: a}`, `[{k: a}, {k: b}]`},
		{"add appends when it has no namesake", `[{k: a}]`, `op: add, path: /s/k=b, value: {k: b}`, `[{k: a}, {k: b}]`},
		{"escapes are undone once", `{}`, `op: add, path: /s/a~1b~01, value: 1`, `{a/b~1: 1}`},
		{"in an object, = is only a character", `{}`, `op: add, path: /s/a=b, value: 1`, `{a=b: 1}`},
		{"a number picks an item", `[{port: 1}, {port: 80}]`, `op: remove, path: /s/port=80`, `[{port: 1}]`},
		{"a picked value may hold = and /", `[1, {k: a=/b}]`, `op: remove, path: /s/k=a=~1b`, `[1]`},
		{"replace keeps an item's place", `[{k: a}, {k: b}]`, `op: replace, path: /s/k=a, value: {k: c}`, `[{k: c}, {k: b}]`},
		{"remove takes a field", `{a: 0, b: 2}`, `op: remove, path: /s/a`, `{b: 2}`},
		{"objects are created", `{a: null}`, `op: add, path: /s/a/b/c, value: 1, createParents: true`, `{a: {b: {c: 1}}}`},
		{"lists are created", `{}`, `op: add, path: /s/a/-, value: 1, createParents: true`, `{a: [1]}`},
		{"index 0 asks for a list too", `{}`, `op: add, path: /s/a/0, value: 1, createParents: true`, `{a: [1]}`},
		{"items are created", `{}`, `op: add, path: /s/a/k=b/v, value: 1, createParents: true`, `{a: [{k: b, v: 1}]}`},
	} {
		t.Run(c.reason, func(t *testing.T) {
			got, err := overlay.Apply(compile(t, `[{operations: [{`+c.operation+`}]}]`), thing(t, c.before))
			if diff := cmp.Diff(thing(t, c.after), got); err != nil || diff != "" {
				t.Error(err, diff)
			}
		})
	}
}

func TestOperationsThatCannotApply(t *testing.T) {
	for _, c := range []struct{ before, operation, want string }{
		{`{}`, `op: add, path: /s/a/b, value: 1`, "/s/a does not exist: check the path, or set createParents"},
		{`{}`, `op: replace, path: /s/a, value: 1`, "/s/a does not exist: check the path, or use add"},
		{`{}`, `op: remove, path: /s/a`, "/s/a does not exist"},
		{`[a]`, `op: add, path: /s/2, value: 1`, "/s/2 does not exist"},
		{`[a]`, `op: remove, path: /s/-`, "/s/- does not exist"},
		{`[a]`, `op: add, path: /s/1/a, value: 1, createParents: true`, "/s/1 does not exist"},
		{`[a]`, `op: remove, path: /s/00`, "names no list item"},
		{`[a]`, `op: remove, path: /s/-1`, "names no list item"},
		{`[{k: a}]`, `op: add, path: /s/k=b, value: {k: c}`, "/s/k=b does not exist"},
		{`[{k: a}, {k: a}]`, `op: remove, path: /s/k=a`, "in /s, more than one item has k=a"},
		{`{a: text}`, `op: add, path: /s/a/b, value: 1, createParents: true`, "/s/a is neither an object nor a list"},
	} {
		t.Run(c.operation, func(t *testing.T) {
			_, err := overlay.Apply(compile(t, `[{operations: [{`+c.operation+`}]}]`), thing(t, c.before))
			wantFault(t, err, "spec.overlays[0].operations[0]", c.want)
		})
	}
}
