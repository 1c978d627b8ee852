package golden

import (
	"encoding/json"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/podwright/podwright/hash"
	"github.com/podwright/podwright/naming"
)

// object is a YAML document as JSON values, with numbers as they were spelt.
type object map[string]any

func parse(text string) (object, error) {
	var o object
	err := yaml.Unmarshal([]byte(text), &o, func(d *json.Decoder) *json.Decoder { d.UseNumber(); return d })
	return o, err
}

// parseStream reads what manifest.YAML wrote, where no line of a value begins with a dash.
func parseStream(text string) ([]object, error) {
	var objects []object
	for document := range strings.SplitSeq("\n"+text, "\n---") {
		o, err := parse(document + "\n")
		if err != nil {
			return nil, err
		}
		if o != nil {
			objects = append(objects, o)
		}
	}
	return objects, nil
}

// at returns the value at a path, or nil.
func (o object) at(path ...string) any {
	value, _, _ := unstructured.NestedFieldNoCopy(o, path...)
	return value
}

func (o object) text(path ...string) string {
	text, _ := o.at(path...).(string)
	return text
}

func (o object) mapping(path ...string) map[string]any {
	mapping, _ := o.at(path...).(map[string]any)
	return mapping
}

func (o object) kind() string { return o.text("kind") }

func (o object) name() string { return o.text("metadata", "name") }

// identity is what makes two objects versions of one.
type identity struct{ group, kind, namespace, name string }

// short is the part of an identity that a file's name always has.
func (id identity) short() identity { return identity{kind: id.kind, name: id.name} }

func (o object) identity() identity {
	id := identity{kind: o.kind(), namespace: o.text("metadata", "namespace"), name: o.name()}
	if group, _, grouped := strings.Cut(o.text("apiVersion"), "/"); grouped {
		id.group = group
	}
	return id
}

// keys returns the keys of the label domain that the object was stamped under, or the default ones.
func (o object) keys() naming.Keys {
	labels := o.mapping("metadata", "labels")
	for _, key := range sortedKeys(o.mapping("metadata", "annotations")) {
		domain, name, _ := strings.Cut(key, "/")
		keys := naming.KeysFor(domain)
		if name == "digest" && hash.Digest(o.text("metadata", "annotations", key)).Known() || key == keys.Owned && labels[keys.Cluster] != nil {
			return keys
		}
	}
	return naming.KeysFor("")
}

// hashes returns the annotations that only repeat what the rest of an object says.
func (o object) hashes() []string {
	keys := o.keys()
	return []string{keys.Digest, keys.Parts, keys.Owned}
}

func (o object) decode(into any) error {
	data, err := json.Marshal(o)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}
