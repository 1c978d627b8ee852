package decode

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"
)

// parseJSON reads a stream of at most limit JSON values, or reports that text is something else.
// The YAML parser cannot stand in: it refuses the surrogate pairs that Python and PowerShell write.
func parseJSON(text string, limit int) ([]*yaml.Node, bool) {
	if start := strings.TrimSpace(text); start == "" || start[0] != '{' && start[0] != '[' {
		return nil, false
	}
	p := jsonParser{decoder: json.NewDecoder(strings.NewReader(text)), text: text, line: 1}
	p.decoder.UseNumber()
	var roots []*yaml.Node
	for p.decoder.More() {
		root, err := p.value(0)
		if err != nil || len(roots) == limit {
			return nil, false
		}
		roots = append(roots, root)
	}
	_, err := p.decoder.Token()
	return roots, errors.Is(err, io.EOF)
}

type jsonParser struct {
	decoder      *json.Decoder
	text         string
	offset, line int
}

func (p *jsonParser) value(depth int) (*yaml.Node, error) {
	token, err := p.decoder.Token()
	if err != nil {
		return nil, err
	}
	offset := int(p.decoder.InputOffset())
	p.line += strings.Count(p.text[p.offset:offset], "\n")
	p.offset = offset

	node := &yaml.Node{Kind: yaml.ScalarNode, Line: p.line}
	switch token := token.(type) {
	case string:
		node.Tag, node.Value, node.Style = "!!str", token, yaml.DoubleQuotedStyle
	case nil:
		node.Tag, node.Value = "!!null", "null"
	case json.Delim:
		node.Kind, node.Tag = yaml.SequenceNode, "!!seq"
		if token == '{' {
			node.Kind, node.Tag = yaml.MappingNode, "!!map"
		}
		return node, p.content(node, depth)
	default:
		node.Value = fmt.Sprint(token)
		node.Tag = node.ShortTag()
	}
	return node, nil
}

func (p *jsonParser) content(node *yaml.Node, depth int) error {
	if depth > MaxDepth {
		return errors.New(tooDeep)
	}
	for p.decoder.More() {
		child, err := p.value(depth + 1)
		if err != nil {
			return err
		}
		node.Content = append(node.Content, child)
	}
	_, err := p.decoder.Token()
	return err
}
