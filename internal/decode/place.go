package decode

import (
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// place is a value that has been decoded, kept so that a field path can be traced back to its line.
type place struct {
	parent   *place
	children []*place
	node     *yaml.Node
	// fields are those of the struct that was decoded here, if any.
	fields []Field
	name   string
	// subscript says that name is a map's key or a list's index.
	subscript   bool
	line, depth int
	// erroneous says that the value was left out, so that later faults about it are mere echoes.
	erroneous bool
}

func (p *place) add(name string, subscript bool, line int, node *yaml.Node) *place {
	child := &place{parent: p, node: node, name: name, subscript: subscript, line: line, depth: p.depth + 1}
	p.children = append(p.children, child)
	return child
}

// path returns nil for the root.
func (p *place) path() *field.Path {
	switch {
	case p.parent == nil:
		return nil
	case p.subscript:
		return p.parent.path().Key(shorten(p.name))
	}
	return p.parent.path().Child(shorten(p.name))
}

// find follows a field path as far as the document goes, and returns what is left of it. Validators
// spell a map's key both as .key and as [key], and a key can hold dots, so the path cannot be split.
func (p *place) find(path string) (*place, string) {
	var best *place
	rest := path
	for _, child := range p.children {
		if after, ok := cutSegment(path, child.name); ok && len(after) < len(rest) {
			best, rest = child, after
		}
	}
	if best == nil {
		return p, path
	}
	return best.find(rest)
}

func cutSegment(path, name string) (string, bool) {
	if inside, ok := strings.CutPrefix(path, "["); ok {
		after, named := strings.CutPrefix(inside, name)
		after, closed := strings.CutPrefix(after, "]")
		return after, named && closed
	}
	after, named := strings.CutPrefix(strings.TrimPrefix(path, "."), name)
	return after, named && (after == "" || after[0] == '.' || after[0] == '[')
}

// lineOf returns the line of the key or value text in the map at p. Kubernetes' validators of labels
// and annotations give the path of the whole map.
func (p *place) lineOf(text string) int {
	for _, child := range p.children {
		if text != "" && child.subscript && (child.name == text || child.node.Value == text) {
			return child.line
		}
	}
	return p.line
}
