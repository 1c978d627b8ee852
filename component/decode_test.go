package component_test

import (
	"errors"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright/component"
	"github.com/podwright/podwright/plan"
)

const asJSON = `{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "p"}}`

var manifests = []struct{ reason, manifest, want string }{
	{"nothing", "# comment\n---\n---\nnull\n", ""},
	{"documents with a BOM and CRLF", "\ufeffapiVersion: v1\r\nkind: Pod\r\nmetadata: {name: a}\r\n--- # next\r\n" + widget, "Pod a, Widget w"},
	{"a JSON stream", asJSON + asJSON, "Pod p, Pod p"},
	{"JSON, then YAML", asJSON + "\n---\n" + widget, "Pod p, Widget w"},
	{"YAML that starts like JSON", widget, "Widget w"},
	{"nested Lists", "kind: List\nitems: [" + widget + ", {kind: List, items: [" + settings + "]}]", "Widget w, ConfigMap settings"},
	{"a server's typed list", "apiVersion: v1\nkind: PodList\nitems: [{metadata: {name: a}}]", "Pod a"},
	{"a kind that only sounds like a list", "apiVersion: a.b/v1\nkind: AllowList\nmetadata: {name: a}\nitems: [1]", "AllowList a"},
	{"dashes inside a block", "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  f: |\n    ---\n    x\n", "ConfigMap a"},
	{"a long last line with no line break", "apiVersion: v1\nkind: Pod\nmetadata: {name: a}" + strings.Repeat(" ", 4096-len("metadata: {name: a}")), "Pod a"},

	{"broken YAML after a good document", "---\n" + widget + "\n---\na: [", "fault at documents[1]"},
	{"a scalar", "hello", "fault at documents[0]"},
	{"a List without items", "kind: List\nitem: []", "fault at documents[0].items"},
	{"a generated name", "kind: List\nitems: [{apiVersion: v1, kind: Pod, metadata: {generateName: a}}]", "fault at documents[0].items[0].metadata.name"},
	{"a label that YAML reads as false", "apiVersion: v1\nkind: Pod\nmetadata: {name: a, labels: {debug: no}}", "fault at documents[0].metadata.labels[debug]"},
}

func TestDecode(t *testing.T) {
	for _, tc := range manifests {
		objects, err := component.Decode([]byte(tc.manifest))
		var got []string
		for _, obj := range objects {
			got = append(got, plan.RefOf(obj).String())
		}
		if fault := (*field.Error)(nil); errors.As(err, &fault) {
			got = append(got, "fault at "+fault.Field)
		}
		if strings.Join(got, ", ") != tc.want {
			t.Errorf("%s: got %q, %v; want %q", tc.reason, got, err, tc.want)
		}
	}
}

// FuzzDecode checks that whatever decodes and renders also settles once installed.
func FuzzDecode(f *testing.F) {
	for _, tc := range manifests {
		if len(tc.manifest) < 1000 {
			f.Add(tc.manifest)
		}
	}
	f.Add(strings.Join([]string{"", job, statefulSet, definition}, "\n---\n"))
	f.Add("{apiVersion: v1, kind: Secret, metadata: {name: s, labels: null}, stringData: {a: b}, data: {c: ZA==}}")
	f.Fuzz(func(t *testing.T, manifest string) {
		objects, err := component.Decode([]byte(manifest))
		if err != nil {
			if objects != nil || !errors.As(err, new(*field.Error)) {
				t.Fatalf("got %v with the error %v", objects, err)
			}
			return
		}
		w := newWorld(t)
		w.Component.Objects = objects
		if _, err := component.Render(w.Component); err != nil {
			return
		}
		w.step()
		if again := w.next(); len(again.Actions) > 0 {
			t.Fatal(again.Text())
		}
	})
}
