package main

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/podwright/podwright/clusterfile/internal/format"
)

func load(t *testing.T) (reflect.Type, comments) {
	t.Helper()
	root := reflect.TypeFor[format.Cluster]()
	docs, err := readComments("../../..", ownStructs(root))
	if err != nil {
		t.Fatal(err)
	}
	return root, docs
}

func TestEveryFieldHasAComment(t *testing.T) {
	root, docs := load(t)
	for _, owner := range ownStructs(root) {
		for _, f := range readFields(owner) {
			if docs.ofField(f).text == "" {
				t.Errorf("%s.%s has no comment, so the reference says nothing about it", f.Owner, f.Go.Name)
			}
		}
	}
}

func TestSchemaCarriesTypesMarkersAndComments(t *testing.T) {
	text, err := writeSchema(load(t))
	if err != nil {
		t.Fatal(err)
	}
	var top schema
	if err := json.Unmarshal(text, &top); err != nil {
		t.Fatal(err)
	}
	if want := []string{"metadata", "engine", "spec"}; !slices.Equal(top.Required, want) {
		t.Errorf("required are %v, want %v", top.Required, want)
	}
	members := top.Definitions["model.Spec"].Properties["members"]
	if members.Minimum != "1" || members.Maximum != "1000" || !strings.HasPrefix(members.Description, "`members` is") {
		t.Errorf("spec.members is %+v", members)
	}
	if got := top.Definitions["model.ClaimPolicy"].Properties["whenScaled"].Enum; !slices.Equal(got, []string{"Retain", "Delete"}) {
		t.Errorf("whenScaled offers %v", got)
	}
	if top.Definitions["model.S3"].Properties["secretName"] == nil {
		t.Error("an embedded struct's field is missing")
	}
	for _, part := range strings.Split(string(text), `"#/definitions/`)[1:] {
		if name, _, _ := strings.Cut(part, `"`); top.Definitions[name] == nil {
			t.Errorf("the reference to %s leads nowhere", name)
		}
	}
}

func TestMarkdownLinksLeadToHeadings(t *testing.T) {
	text := string(writeMarkdown(load(t)))
	links := strings.Split(text, "](#")[1:]
	if len(links) == 0 {
		t.Fatal("no links")
	}
	headings := strings.ToLower(strings.ReplaceAll(text, ".", ""))
	for _, link := range links {
		if anchor, _, _ := strings.Cut(link, ")"); strings.Count(headings, "\n## "+anchor+"\n") != 1 {
			t.Errorf("#%s does not lead to one heading", anchor)
		}
	}
}
