package decode

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

// jsonStart tells JSON from YAML's flow style, whose keys seldom have quotes.
var jsonStart = regexp.MustCompile(`^[\s\[]*\{\s*["}]`)

// parseJSON reads a stream of at most limit JSON values.
// The YAML parser cannot stand in: it refuses the surrogate pairs that Python and PowerShell write.
func parseJSON(text string, limit int) ([]*yaml.Node, *Error) {
	p := jsonParser{decoder: json.NewDecoder(strings.NewReader(text)), text: text, line: 1}
	p.decoder.UseNumber()
	var roots []*yaml.Node
	for end := len(strings.TrimRight(text, " \t\n")); int(p.decoder.InputOffset()) < end; {
		root, err := p.value(0)
		switch {
		case errors.Is(err, errTooDeep):
			return nil, errorf(p.line, "%w", err)
		case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
			return nil, errorf(p.line, "the JSON ends too soon: close its brackets and quotes")
		case err != nil:
			rest := strings.TrimLeft(text[p.decoder.InputOffset():], " \t\n")
			return nil, errorf(lineAt(text, len(text)-len(rest)), "%w: check the JSON's commas, quotes and brackets", err)
		case len(roots) == limit:
			return nil, errorf(p.line, "the file has more than the limit of %d documents", limit)
		}
		roots = append(roots, root)
	}
	return roots, nil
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
	if depth > maxDepth {
		return errTooDeep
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
