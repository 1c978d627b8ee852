package clusterfile_test

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/internal/manifest"
)

var clusterHeader = regexp.MustCompile(`(?m)^apiVersion: podwright\.dev/v1\nkind: Cluster$`)

// examples returns the text of each cluster file under examples, by its path.
func examples(t testing.TB) map[string]string {
	t.Helper()
	names, _ := filepath.Glob("../examples/*/*.yaml")
	found := map[string]string{}
	for _, name := range names {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		if clusterHeader.Match(text) {
			found[strings.TrimPrefix(name, "../examples/")] = string(text)
		}
	}
	if len(found) == 0 {
		t.Fatal("found no cluster file under examples")
	}
	return found
}

// outcome returns the rendered objects of each cluster, or its model if it cannot be rendered.
func outcome(t *testing.T, text string) string {
	t.Helper()
	documents, err := load(text)
	if err != nil {
		return err.Error()
	}
	var all []byte
	for _, d := range documents {
		printed, err := manifest.Document(d.Cluster)
		if objects, refusal := podwright.Render(d.Cluster, podwright.Options{}); refusal == nil {
			printed, err = manifest.YAML(objects)
		}
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, printed...)
	}
	return string(all)
}

func parse(t *testing.T, text string) []*yaml.Node {
	t.Helper()
	var roots []*yaml.Node
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return roots
		} else if err != nil {
			t.Fatal(err)
		}
		roots = append(roots, document.Content[0])
	}
}

// rewrite returns the file with change applied to each document.
func rewrite(t *testing.T, text string, change func(root *yaml.Node)) string {
	t.Helper()
	var documents []string
	for _, root := range parse(t, text) {
		change(root)
		out, err := yaml.Marshal(root)
		if err != nil {
			t.Fatal(err)
		}
		documents = append(documents, string(out))
	}
	return strings.Join(documents, "---\n")
}

func child(mapping *yaml.Node, key string) *yaml.Node {
	for i := 0; i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return mapping.Content[i+1]
		}
	}
	return nil
}

func quoteAll(node *yaml.Node) {
	if node.Kind == yaml.ScalarNode && node.Tag != "!!null" && node.Tag != "!!merge" {
		node.Tag, node.Style = "!!str", yaml.DoubleQuotedStyle
	}
	for _, inner := range node.Content {
		quoteAll(inner)
	}
}

// mergeSpec moves the spec to an anchor, from which a merge key brings it back.
func mergeSpec(root *yaml.Node) {
	spec := child(root, "spec")
	anchored := *spec
	anchored.Anchor = "spec"
	*spec = yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{{Kind: yaml.ScalarNode, Value: "<<"}, {Kind: yaml.AliasNode, Value: "spec"}}}
	root.Content = append([]*yaml.Node{{Kind: yaml.ScalarNode, Value: "x-spec"}, &anchored}, root.Content...)
}

func asKubectlSaves(t *testing.T) func(*yaml.Node) {
	return func(root *yaml.Node) {
		metadata := child(root, "metadata")
		metadata.Content = append(metadata.Content, parse(t, `
labels: {app.kubernetes.io/instance: deployer}
annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"kind":"Cluster"}'}
creationTimestamp: "2030-03-04T05:06:07Z"
generation: 2
resourceVersion: "81"
uid: 0b6f1c5e-7a52-4c0e-9d55-1f0e3f6a7b11
finalizers: [example.com/teardown]
managedFields: [{manager: kubectl, fieldsV1: {"f:spec": {}}}]
`)[0].Content...)
		root.Content = append(root.Content, parse(t, "status: {ready: 3, conditions: [{type: Ready}]}")[0].Content...)
	}
}

func asJSON(t *testing.T, text string) string {
	t.Helper()
	var values []any
	for _, root := range parse(t, text) {
		var value any
		if err := root.Decode(&value); err != nil {
			t.Fatal(err)
		}
		values = append(values, value)
	}
	list := map[string]any{"apiVersion": "v1", "kind": "List", "items": values}
	out, err := json.MarshalIndent(list, "", "\t")
	if err != nil {
		t.Fatal(err)
	}
	return string(out)
}

func asUTF16(text string, order binary.AppendByteOrder) string {
	var out []byte
	for _, unit := range utf16.Encode([]rune("\uFEFF" + text)) {
		out = order.AppendUint16(out, unit)
	}
	return string(out)
}

func TestExamplesRenderTheSameHoweverTheyAreSaved(t *testing.T) {
	for name, text := range examples(t) {
		t.Run(name, func(t *testing.T) {
			if _, err := load(text); err != nil {
				t.Fatal(err)
			}
			want, crlf := outcome(t, text), strings.ReplaceAll(text, "\n", "\r\n")
			for way, saved := range map[string]string{
				"CRLF":                   crlf,
				"a byte-order mark":      "\uFEFF" + crlf,
				"PowerShell's UTF-16":    asUTF16(crlf, binary.LittleEndian),
				"big-endian UTF-16":      asUTF16(text, binary.BigEndian),
				"comments":               "# é: [\n" + strings.ReplaceAll(text, "\nspec:", "\n  # spec: {\nspec: # 'all"),
				"empty documents":        "---\n---\n# none\n---\n" + text + "---\n",
				"every scalar in quotes": rewrite(t, text, quoteAll),
				"an anchor and a merge":  rewrite(t, text, mergeSpec),
				"saved by kubectl":       rewrite(t, text, asKubectlSaves(t)),
				"JSON":                   asJSON(t, rewrite(t, text, quoteTimesAndFractions)),
				"JSON from PowerShell":   asUTF16(asJSON(t, rewrite(t, text, quoteTimesAndFractions)), binary.LittleEndian),
			} {
				if diff := cmp.Diff(want, outcome(t, saved)); diff != "" {
					t.Errorf("%s: %.1000s", way, diff)
				}
			}
			if diff := cmp.Diff(outcome(t, custom)+want, outcome(t, custom+"---\n"+text)); diff != "" {
				t.Errorf("after another cluster: %.1000s", diff)
			}
			for cause, saved := range map[string]string{
				"tab":            strings.ReplaceAll(text, "\n  ", "\n\t"),
				"no-break":       strings.ReplaceAll(text, "\n  ", "\n\u00A0\u00A0"),
				"not UTF-8":      "# caf\xE9\n" + text,
				"already set on": text + text,
			} {
				if _, err := load(saved); !strings.Contains(fmt.Sprint(err), cause) {
					t.Errorf("got %v, want the cause %q", err, cause)
				}
			}
		})
	}
}

// quoteTimesAndFractions keeps the conversion to JSON from respelling them.
func quoteTimesAndFractions(node *yaml.Node) {
	if node.Tag == "!!timestamp" || node.Tag == "!!float" {
		quoteAll(node)
	}
	for _, inner := range node.Content {
		quoteTimesAndFractions(inner)
	}
}
