package main

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/podwright/podwright/clusterfile"
)

var schemaCommand = command{
	name:    "schema",
	summary: "print the JSON Schema of a cluster file",
	help: `Usage: podwright schema

Prints the JSON Schema, from which an editor completes and describes fields. Only podwright
validate knows the rules between fields.

Example: save it beside your files, and begin each with the comment below.

  podwright schema > cluster.schema.json
  # yaml-language-server: $schema=cluster.schema.json
`,
	bind: func(*flag.FlagSet) action {
		return func(_ *input, operands []string) ([]byte, error) {
			if len(operands) > 0 {
				return nil, usageError("it takes no file")
			}
			return []byte(clusterfile.Schema()), nil
		}
	},
}

var explainCommand = command{
	name:    "explain",
	summary: "describe a field of the cluster file",
	help: `Usage: podwright explain [FIELD]

Describes a field, and lists those inside it. It takes a path as an error or a warning prints it.

Examples:
  podwright explain spec.backup
  podwright explain 'engine.postgres.roles[0].drop'
`,
	bind: func(*flag.FlagSet) action {
		return func(_ *input, operands []string) ([]byte, error) {
			if len(operands) > 1 {
				return nil, usageError("name one field, such as spec.backup")
			}
			var root schema
			if err := json.Unmarshal([]byte(clusterfile.Schema()), &root); err != nil {
				return nil, err
			}
			return root.explain(strings.Join(operands, ""))
		}
	},
}

// schema is the part of JSON Schema that the cluster file's uses.
type schema struct {
	Ref         string `json:"$ref"`
	Description string
	AllOf       []*schema
	Enum        []string
	Items       *schema
	Required    []string
	Properties  map[string]*schema
	// AdditionalProperties is the schema of a map's values, or false.
	AdditionalProperties json.RawMessage
	Definitions          map[string]*schema
}

// open returns the name of a field's type, and the schema of what it holds, inside any list or map.
func (root *schema) open(field *schema) (typeName string, inner *schema) {
	if len(field.AllOf) > 0 {
		field = field.AllOf[0]
	}
	if name, refers := strings.CutPrefix(field.Ref, "#/definitions/"); refers {
		return name, root.Definitions[name]
	}
	values := new(schema)
	switch {
	case field.Items != nil:
		typeName, inner = root.open(field.Items)
		return "list of " + typeName, inner
	case json.Unmarshal(field.AdditionalProperties, values) == nil:
		typeName, inner = root.open(values)
		return "map of " + typeName, inner
	case field.Enum != nil:
		return "text", field
	case field.Properties != nil:
		return "file.Cluster", field
	}
	return "any value", field
}

var subscript = regexp.MustCompile(`\[[^\]]*\]`)

func (root *schema) explain(path string) ([]byte, error) {
	field, holder, walked := root, root, "the file"
	names := strings.FieldsFunc(subscript.ReplaceAllString(path, ""), func(r rune) bool { return r == '.' })
	for i, name := range names {
		_, holder = root.open(field)
		if field = holder.Properties[name]; field == nil {
			known := cmp.Or(strings.Join(slices.Sorted(maps.Keys(holder.Properties)), ", "), "none with a fixed name")
			return nil, fmt.Errorf("podwright explain: %s has no field %q. Its fields are: %s", walked, name, known)
		}
		walked = strings.Join(names[:i+1], ".")
	}
	typeName, inner := root.open(field)
	out := fmt.Appendf(nil, "FIELD: %s <%s>\n", walked, typeName)
	if choices := slices.DeleteFunc(slices.Clone(inner.Enum), func(choice string) bool { return choice == "" }); len(choices) > 0 {
		out = fmt.Appendf(out, "ONE OF: %s\n", strings.Join(choices, ", "))
	}
	description := cmp.Or(field.Description, holder.Description)
	// A type's description begins with its name, and may otherwise repeat the field's.
	if _, rest, _ := strings.Cut(inner.Description, " "); !strings.Contains(description, rest) {
		description += " " + inner.Description
	}
	if strings.Contains(typeName, ".v1.") || description == "" {
		description += " This is as in Kubernetes' own API, whose fields kubectl explain describes."
	}
	out = fmt.Appendf(out, "\nDESCRIPTION:\n%s", wrapped(description))
	if len(inner.Properties) > 0 {
		out = append(out, "\nFIELDS:\n"...)
	}
	for _, name := range slices.Sorted(maps.Keys(inner.Properties)) {
		typeName, _ := root.open(inner.Properties[name])
		if out = fmt.Appendf(out, "  %s <%s>", name, typeName); slices.Contains(inner.Required, name) {
			out = append(out, " -required-"...)
		}
		out = fmt.Appendf(out, "\n%s", wrapped(inner.Properties[name].Description))
	}
	return out, nil
}

// wrapped returns text in indented lines that fit a terminal.
func wrapped(text string) string {
	const indent, width = "   ", 80
	var lines strings.Builder
	line := indent
	for word := range strings.FieldsSeq(text) {
		if line != indent && len(line)+len(word) >= width {
			lines.WriteString(line + "\n")
			line = indent
		}
		line += " " + word
	}
	if line != indent {
		lines.WriteString(line + "\n")
	}
	return lines.String()
}
