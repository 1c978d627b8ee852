package decode_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/podwright/podwright/internal/decode"
)

func TestBatchesHoldWhatParseDoes(t *testing.T) {
	repeat := func(format, separator string) string {
		items := make([]string, 600)
		for i := range items {
			items[i] = fmt.Sprintf(format, i, strings.Repeat("x", 1000))
		}
		return strings.Join(items, separator)
	}
	const head = "- apiVersion: v1\n  kind: ConfigMap\n  metadata: {name: c%d}\n"
	inYAML := repeat(head+"  data:\n    a: |\n      - %s\n\n      items:\n", "")
	inJSON := repeat(`{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "c%d"}, "data": {"a": "%s"}}`, ",\n")
	list := func(items string) string { return "apiVersion: v1\nitems:\n" + items + "kind: List\n" }
	const last = "- apiVersion: v1\n  kind: ConfigMap\n  metadata: {name: last}\n"
	for _, test := range []struct {
		reason, text string
		batched      bool
	}{
		{"kubectl's YAML", list(inYAML), true},
		{"kubectl's JSON", `{"apiVersion": "v1", "items": [` + inJSON + `], "kind": "List"}`, true},
		{"a short List", list(last), false},
		{"another kind", "apiVersion: v1\nitems:\n" + inYAML + "kind: Basket\n", false},
		{"another kind in JSON", `{"items": [` + inJSON + `], "kind": "Basket"}`, false},
		{"a second document", list(inYAML) + "---\n" + last, false},
		{"a comment among the items", list(inYAML + "# more\n" + last), false},
		{"an alias to an earlier batch", list(last + "  data: &shared {a: b}\n" + inYAML + last + "  data: *shared\n"), false},
		{"a string with lines that look like items", list(last + "  data: {a: \"" + repeat("\n- %d %s", "") + "\"}\n"), false},
		{"an item that is no object", list(inYAML + "- word\n"), false},
	} {
		limits := decode.Limits{Bytes: 1 << 20, Marks: 1 << 20, Values: 1 << 20}
		var objects []map[string]any
		collect := func(documents []*decode.Document) bool {
			for _, document := range documents {
				object, err := document.Object()
				if err != nil {
					return false
				}
				objects = append(objects, object.Object)
			}
			return true
		}
		if batched := decode.EachBatch([]byte(test.text), limits, collect); batched != test.batched {
			t.Errorf("%s: batched is %t", test.reason, batched)
		} else if got := objects; batched {
			objects = nil
			if whole, err := decode.Parse("file", []byte(test.text), limits); err != nil || !collect(whole) || len(got) != 600 || !reflect.DeepEqual(got, objects) {
				t.Errorf("%s: got %d objects that differ from the %d of Parse: %v", test.reason, len(got), len(objects), err)
			}
		}
	}
}
