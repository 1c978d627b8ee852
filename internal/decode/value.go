package decode

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

var (
	ignoredType     = reflect.TypeFor[Ignored]()
	untypedType     = reflect.TypeFor[json.RawMessage]()
	unmarshalerType = reflect.TypeFor[json.Unmarshaler]()

	standardTags = []string{"!!str", "!!int", "!!float", "!!bool", "!!null", "!!timestamp", "!!map", "!!seq", "!!merge"}
)

// appendValue writes the value at a place as JSON that fits t. In place of a faulty value it writes null.
func (d *Document) appendValue(out []byte, at *place, t reflect.Type) []byte {
	node := at.node
	if t = Indirect(t); t.Kind() == reflect.Interface {
		t = untypedType
	}
	switch {
	case t == ignoredType, !d.file.spend(at.line, 1, quotedSize(at.name)+quotedSize(node.Value)), !d.file.descend(at.line, at.depth):
		return append(out, "null"...)
	case node.Style&yaml.TaggedStyle != 0 && !slices.Contains(standardTags, node.Tag):
		return d.refuse(out, at, "YAML reads "+shorten(node.Tag)+" as a tag: "+quoteIt)
	case isNull(node):
		return d.appendNull(out, at, t)
	case t == untypedType:
		return d.appendUntyped(out, at)
	case t == quantityType, t == intOrStringType:
		return d.appendScalar(out, at, t)
	case reflect.PointerTo(t).Implements(unmarshalerType), t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8:
		return d.appendOpaque(out, at, t)
	case t.Kind() == reflect.Struct, t.Kind() == reflect.Map:
		return d.appendMapping(out, at, t)
	case t.Kind() == reflect.Slice:
		return d.appendList(out, at, t.Elem())
	}
	return d.appendScalar(out, at, t)
}

// appendNull lets null stand for an absent field. An entry of a map or list cannot be absent.
func (d *Document) appendNull(out []byte, at *place, t reflect.Type) []byte {
	switch {
	case at.node.Anchor != "" && at.node.Value == "":
		return d.refuse(out, at, "YAML reads &"+shorten(at.node.Anchor)+" as an anchor: "+quoteIt)
	case !at.subscript, d.lenient, t == untypedType:
		return append(out, "null"...)
	case t.Kind() == reflect.String:
		return d.refuse(out, at, `give a value or remove the entry; put text in quotes if it is empty, is null or ~, starts with # or holds a comma`)
	}
	return d.refuse(out, at, "give a value or remove the entry")
}

// appendUntyped has only YAML 1.2 to go by. What JSON does not spell so, such as a date, stays text.
func (d *Document) appendUntyped(out []byte, at *place) []byte {
	switch node := at.node; {
	case node.Kind == yaml.MappingNode:
		return d.appendMapping(out, at, reflect.TypeFor[map[string]json.RawMessage]())
	case node.Kind == yaml.SequenceNode:
		return d.appendList(out, at, untypedType)
	case node.Tag == "!!bool":
		return d.appendScalar(out, at, reflect.TypeFor[bool]())
	case (node.Tag == "!!int" || node.Tag == "!!float") && jsonNumber.MatchString(node.Value):
		return append(out, node.Value...)
	default:
		return appendQuoted(out, node.Value)
	}
}

// appendOpaque leaves the verdict to a type that reads its own JSON, such as a time.
func (d *Document) appendOpaque(out []byte, at *place, t reflect.Type) []byte {
	start := len(out)
	out = d.appendUntyped(out, at)
	if err := json.Unmarshal(out[start:], reflect.New(t).Interface()); err != nil {
		return d.refuse(out[:start], at, "use a Kubernetes "+t.Name()+": "+shorten(err.Error()))
	}
	return out
}

func (d *Document) appendList(out []byte, at *place, item reflect.Type) []byte {
	if at.node.Kind != yaml.SequenceNode {
		return d.refuse(out, at, `use a list, with "- " before each item`)
	}
	out = append(out, '[')
	for i, node := range at.node.Content {
		if d.Stopped() {
			break
		}
		if i > 0 {
			out = append(out, ',')
		}
		out = d.appendValue(out, at.add(strconv.Itoa(i), true, node.Line, dealias(node)), item)
	}
	return append(out, ']')
}

func (d *Document) appendMapping(out []byte, at *place, t reflect.Type) []byte {
	keyed := t.Kind() == reflect.Map
	at.fields = d.file.fieldsOf(t)
	if at.node.Kind != yaml.MappingNode {
		return d.refuse(out, at, mappingRemedy(at))
	}
	members := d.file.members(at.node, 0, func(key, value *yaml.Node, why string) {
		entry := &place{parent: at, name: key.Value, subscript: keyed, line: key.Line, node: value}
		if key.Kind != yaml.ScalarNode {
			entry = at
		}
		d.fail(entry, field.Forbidden(entry.path(), why))
	})
	out = append(out, '{')
	var unknown []*place
	for _, m := range members {
		if d.Stopped() {
			break
		}
		child, childType := at.add(m.key, keyed, m.line, m.value), fieldType(at.fields, m.key)
		switch {
		case keyed:
			childType = t.Elem()
		case childType != nil, at.parent == nil && strings.HasPrefix(m.key, "x-"):
		case d.lenient:
			childType = untypedType
		default:
			unknown = append(unknown, child)
		}
		if childType == nil {
			d.file.spend(m.line, 1, len(m.key))
			continue
		}
		if out[len(out)-1] != '{' {
			out = append(out, ',')
		}
		out = d.appendValue(append(appendQuoted(out, m.key), ':'), child, childType)
	}
	d.refuseUnknown(at, unknown)
	return append(out, '}')
}

// refuse records that the value at a place is unusable, and writes null for it.
func (d *Document) refuse(out []byte, at *place, remedy string) []byte {
	at.erroneous = true
	switch node := at.node; {
	case isNull(node):
		d.fail(at, field.Required(at.path(), remedy))
	case node.Kind == yaml.ScalarNode:
		d.fail(at, field.Invalid(at.path(), shorten(node.Value), remedy))
	default:
		d.fail(at, field.Invalid(at.path(), field.OmitValueType{}, remedy))
	}
	return append(out, "null"...)
}

func (d *Document) fail(at *place, err *field.Error) {
	fieldErr := &Error{File: d.file.name, Line: at.line, Err: err}
	if at.parent == nil {
		fieldErr.Err = errors.New(err.ErrorBody())
	}
	// An alias can repeat one fault without end, so each repeat counts.
	if d.file.spend(at.line, 1, len(err.Field)) {
		d.keep(fieldErr)
	}
}

// quotedSize is close to what appendQuoted writes, in which a rare control character takes six bytes.
func quotedSize(text string) int {
	size := len(text)
	for i := range len(text) {
		if text[i] < ' ' && text[i] != '\n' {
			size += len(`u0000`)
		}
	}
	return size
}

func appendQuoted(out []byte, text string) []byte {
	buffer := bytes.NewBuffer(out)
	encoder := json.NewEncoder(buffer)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // Any string has a JSON form.
	return bytes.TrimSuffix(buffer.Bytes(), []byte("\n"))
}
