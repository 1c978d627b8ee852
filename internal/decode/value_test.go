package decode

import (
	"errors"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

func TestAnchorsAndMerges(t *testing.T) {
	wantValues(t, []readCase{
		{"an alias takes the type of its place", "members: &n 3\ntext: *n", `{"text":"3","members":3}`},
		{"own keys win, wherever they stand", "x-a: &a {k: old, j: kept}\nlabels: {k: new, <<: *a}", `{"labels":{"j":"kept","k":"new"}}`},
		{"the first merged anchor wins", "x-a: &a {k: a}\nx-b: &b {k: b, j: b}\nlabels: {<<: [*a, *b]}", `{"labels":{"j":"b","k":"a"}}`},
		{"merges nest", "x-a: &a {k: a}\nx-b: &b {<<: *a}\nlabels: {<<: *b}", `{"labels":{"k":"a"}}`},
		{"an ignored field may hold anything", "status: {a: [!tag 1], a: 2}", `{}`},
	})
}

func TestFaultsOfStructure(t *testing.T) {
	wantFault(t, []readCase{
		{"a repeated key", "text: a\nmembers: 1\ntext: b", `f:3: text: Forbidden: the key is already set on line 1`},
		{"a repeated key in JSON", "{\"labels\": {\n\"a\": 1,\n\"a\": 2}}", `f:3: labels[a]…line 2`},
		{"two merge keys", "x-a: &a {}\nlabels: {<<: *a, <<: *a}", `f:2: …[*first, *second]`},
		{"merging a scalar", "labels: {<<: a}", `f:1: …only mappings`},
		{"a password that looks like a tag", "text: !secret", `f:1: text…as a tag`},
		{"a password that looks like an anchor", "text: &secret", `f:1: text…as an anchor`},
		{"a value that looks like a comment", "labels:\n  a: #fff", `f:2: labels[a]: Required value…starts with #`},
		{"a comma in a flow mapping", "labels: {path: a,b}", `f:1: labels[b]…comma`},
		{"an empty item", "env:\n- name: a\n-", `f:3: env[1]: Required value`},
		{"a template left unfilled", "labels: {{ labels }}", `f:1: labels…template`},
		{"a list for text", "labels: {a: [b]}", `f:1: labels[a]…single value`},
		{"a mapping for a list", "env: {A: b}", `f:1: env…use a list`},
		{"a list for a mapping", "labels:\n- a: b", `f:1: labels…no "- "`},
		{"a key without its colon", "inner: depth", `f:1: inner…{depth: {}}`},
		{"text for a document", "hello", `f:1: Invalid value: "hello": use a mapping`},
		{"a fault in an anchor is listed once", "x-a: &a {nmae: b}\nenv: [*a]", `f:1: env[0].nmae`},
	})
}

func TestUnknownFieldsGetASuggestion(t *testing.T) {
	wantFault(t, []readCase{
		{"swapped letters", "lables: {}", `f:1: lables: Forbidden: unknown field: did you mean labels?`},
		{"another case", "env: [{value_from: {}}]", `f:1: env[0].value_from…valueFrom?`},
		{"another tool's word", "replicas: 3", `f:1: replicas…members?`},
		{"too little indentation", "depth: 3", `f:1: depth…inner.depth?`},
		{"too much", "inner: {members: 3}", `f:1: inner.members…members? Indent it less`},
		{"no space after the colon", "{members:3}", `f:1: members:3…space after the colon`},
		{"pasted spaces", "inner:\n\u00A0\u00A0depth: 1", `f:2: …no-break`},
		{"nothing near", "inner: {colour: red}", `f:1: inner.colour…use one of depth`},
	})
}

func TestReportedFaultsFindTheirLines(t *testing.T) {
	documents, err := Parse("f", []byte("text: a\nlabels:\n  a: b\n  a.b/c[d]: e\nenv:\n- name: x\n- name: y\n  value: z\nsize: 1GB\nmembrs: 1\n"), testLimits)
	if err != nil {
		t.Fatal(err)
	}
	d := documents[0]
	Decode(d, &sample{})
	for _, c := range []struct {
		reason, path, value string
		line                int
	}{
		{"a list's item", "env[1].value", "", 8},
		{"an absent field is at its parent", "env[1].valueFrom.fieldRef", "", 7},
		{"a key with dots and brackets", "labels[a.b/c[d]]", "", 4},
		{"the same key after a dot", "labels.a.b/c[d]", "", 4},
		{"a whole map and the value at fault", "labels", "e", 4},
		{"an unknown path is at the document", "texture", "", 1},
	} {
		var fault *Error
		if !errors.As(d.Locate(&field.Error{Field: c.path, Type: field.ErrorTypeInvalid, BadValue: c.value}), &fault) || fault.Line != c.line {
			t.Errorf("%s: got %v, want line %d", c.reason, fault, c.line)
		}
	}

	d.Report(errors.Join(field.Required(field.NewPath("size"), ""), field.Required(field.NewPath("members"), ""), field.Required(field.NewPath("flag"), "")))
	if got := d.Err().Error(); len(Flatten(d.Err())) != 3 || !strings.HasPrefix(got, "f:1: flag: Required") {
		t.Errorf("want flag, size and membrs in the order of lines, with no echo of the last two; got\n%s", got)
	}
}
