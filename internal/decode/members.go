package decode

import (
	"fmt"

	"go.yaml.in/yaml/v3"
)

// member is an entry of a mapping.
type member struct {
	key   string
	line  int
	value *yaml.Node
}

// members returns a mapping's own entries, and then those that its merge key adds. It calls refuse
// for each entry that it leaves out.
func (f *file) members(mapping *yaml.Node, depth int, refuse func(key, value *yaml.Node, why string)) []member {
	if !f.descend(mapping.Line, depth) || depth > 0 && !f.spend(mapping.Line, 1+len(mapping.Content)/2, 0) {
		return nil
	}
	var members []member
	var merges []*yaml.Node
	lines := map[string]int{}
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		line, key, value := mapping.Content[i].Line, dealias(mapping.Content[i]), dealias(mapping.Content[i+1])
		first, repeated := lines[key.Value]
		switch {
		case key.Kind != yaml.ScalarNode:
			refuse(key, value, "a key must be text: fill in any {{ template }}, or put it in quotes")
			continue
		case repeated && key.Tag == "!!merge":
			refuse(key, value, "merge several anchors with one key, as in <<: [*first, *second]")
			continue
		case repeated:
			refuse(key, value, fmt.Sprintf("the key is already set on line %d: keep one, or separate documents with a line of ---", first))
			continue
		case key.Tag == "!!merge":
			merges = append(merges, key, value)
		default:
			members = append(members, member{key.Value, line, value})
		}
		lines[key.Value] = line
	}
	if merges == nil {
		return members
	}
	key, sources := merges[0], merges[1:]
	if sources[0].Kind == yaml.SequenceNode {
		sources = sources[0].Content
	}
	for _, source := range sources {
		if source = dealias(source); source.Kind != yaml.MappingNode {
			refuse(key, source, "only mappings can be merged, as in <<: *defaults")
			break
		}
		for _, m := range f.members(source, depth+1, refuse) {
			if _, set := lines[m.key]; !set {
				members, lines[m.key] = append(members, m), m.line
			}
		}
	}
	return members
}

func dealias(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func isNull(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.Tag == "!!null" }
