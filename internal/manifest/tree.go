package manifest

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"unicode/utf8"
)

type kind uint8

const (
	literal kind = iota // a number, true, false or null
	text
	list
	mapping
)

// node is a JSON value, with its key if it is in a mapping.
type node struct {
	kind          kind
	token         string // as spelt in JSON; "{}" and "[]" for collections
	key, keyToken string
	children      []node
}

// parser reads what encoding/json has just written, so it relies on its input
// being valid and compact. Decoding into maps would cost more than all the rest.
type parser struct {
	buffer bytes.Buffer
	rest   string
	open   []node // the children of the collections being read
	closed []node // the children of the finished ones
}

// marshal returns the tree of value, which is good until the next call.
func (p *parser) marshal(value any) (node, error) {
	p.buffer.Reset()
	encoder := json.NewEncoder(&p.buffer)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return node{}, err
	}
	p.rest, p.closed = p.buffer.String(), p.closed[:0]
	return p.value(), nil
}

func (p *parser) value() node {
	switch p.rest[0] {
	case '"':
		return node{kind: text, token: p.quoted()}
	case '[':
		return node{kind: list, token: "[]", children: p.children(']')}
	case '{':
		return node{kind: mapping, token: "{}", children: tidy(p.children('}'))}
	default:
		// The encoder ends its output with a newline.
		return node{kind: literal, token: p.take(strings.IndexAny(p.rest, ",]}\n"))}
	}
}

func (p *parser) children(end byte) []node {
	first := len(p.open)
	for p.take(1); p.rest[0] != end; p.rest = strings.TrimPrefix(p.rest, ",") {
		var keyToken string
		if end == '}' {
			keyToken = p.quoted()
			p.take(1)
		}
		child := p.value()
		child.key, child.keyToken = unquote(keyToken), keyToken
		p.open = append(p.open, child)
	}
	p.take(1)
	start := len(p.closed)
	p.closed, p.open = append(p.closed, p.open[first:]...), p.open[:first]
	return slices.Clip(p.closed[start:])
}

func (p *parser) quoted() string {
	i := 1
	for ; p.rest[i] != '"'; i++ {
		if p.rest[i] == '\\' {
			i++
		}
	}
	return p.take(i + 1)
}

func (p *parser) take(n int) string {
	token := p.rest[:n]
	p.rest = p.rest[n:]
	return token
}

func unquote(token string) string {
	if token == "" {
		return ""
	}
	if strings.IndexByte(token, '\\') < 0 && utf8.ValidString(token) {
		return token[1 : len(token)-1]
	}
	var s string
	_ = json.Unmarshal([]byte(token), &s) // encoding/json wrote the token, so it is valid
	return s
}

// tidy sorts the members of a mapping and, if it is an object or a template of
// one, drops what no author wrote.
func tidy(members []node) []node {
	// Raw JSON can repeat a key, which YAML forbids. As in a decoder, the last wins.
	slices.Reverse(members)
	slices.SortStableFunc(members, func(a, b node) int { return strings.Compare(a.key, b.key) })
	members = slices.CompactFunc(members, func(a, b node) bool { return a.key == b.key })

	metadata := member(members, "metadata")
	if metadata == nil || metadata.kind != mapping {
		return members
	}
	metadata.children = slices.DeleteFunc(metadata.children, func(n node) bool {
		return n.key == "creationTimestamp" && n.token == "null"
	})
	if member(members, "kind") == nil && member(members, "spec") == nil {
		return members // a patch, perhaps, whose zeros are meant
	}
	return slices.DeleteFunc(members, func(n node) bool { return n.key == "status" && n.kind == mapping && isZero(n) })
}

func member(members []node, key string) *node {
	for i := range members {
		if members[i].key == key {
			return &members[i]
		}
	}
	return nil
}

func isZero(n node) bool {
	switch n.token {
	case "null", "0", `""`:
		return true
	case "[]":
		return len(n.children) == 0
	case "{}":
		return !slices.ContainsFunc(n.children, func(child node) bool { return !isZero(child) })
	default:
		return false
	}
}
