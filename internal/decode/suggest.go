package decode

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// synonyms are what StatefulSets and other operators call a field.
var synonyms = map[string]string{
	"replicas": "members", "instances": "members", "imageName": "image", "parameters": "config", "settings": "config",
	"storage": "volumes", "volumeClaimTemplates": "volumes", "storageClass": "storageClassName",
}

// refuseUnknown reports the keys of the struct at a place that name no field.
func (d *Document) refuseUnknown(at *place, unknown []*place) {
	for _, child := range unknown {
		if d.Stopped() {
			return
		}
		meant, remedy := suggest(at, child.name)
		child.erroneous = true
		d.fail(child, field.Forbidden(child.path(), "unknown field: "+remedy))
		// That the intended field is missing is no second fault.
		if meant != "" && !slices.ContainsFunc(at.children, func(p *place) bool { return p.name == meant }) {
			at.add(meant, false, child.line, child.node).erroneous = true
		}
	}
}

// suggest returns the field that an unknown key probably stands for, if any, and what to do about it.
func suggest(at *place, key string) (meant, remedy string) {
	names := fieldNames(at.fields)
	if strings.Contains(key, "\u00A0") {
		return nearest(names, key), "it holds no-break spaces, as text copied from a web page can: type ordinary ones"
	}
	if name, _, ok := strings.Cut(key, ":"); ok && slices.Contains(names, name) {
		return name, "put a space after the colon"
	}
	if meant = nearest(names, key); meant != "" {
		return meant, "did you mean " + meant + "?"
	}
	for outer := at.parent; outer != nil; outer = outer.parent {
		if fieldType(outer.fields, key) != nil {
			return "", "did you mean " + outer.path().Child(key).String() + "? Indent it less"
		}
	}
	inner := pathsBelow(at.path(), at.fields, key, 1)
	if top := at.parent; len(inner) == 0 && top != nil && top.parent == nil {
		// The key may belong in another of the document's sections.
		inner = pathsBelow(top.path(), top.fields, key, 2)
	}
	if len(inner) > 0 {
		return "", "did you mean " + strings.Join(inner, " or ") + "?"
	}
	if len(names) == 0 {
		return "", "remove it"
	}
	return "", "use one of " + strings.Join(names, ", ")
}

// pathsBelow returns where key is a field of a struct that is up to depth levels below the one at path.
func pathsBelow(path *field.Path, fields []Field, key string, depth int) (paths []string) {
	for _, f := range fields {
		inner := Fields(f.Go.Type)
		if t := fieldType(inner, key); t != nil && t != ignoredType {
			paths = append(paths, path.Child(f.Name, key).String())
		} else if depth > 1 {
			paths = append(paths, pathsBelow(path.Child(f.Name), inner, key, depth-1)...)
		}
	}
	return paths
}

func fieldNames(fields []Field) []string {
	var names []string
	for _, f := range fields {
		if f.Go.Type != ignoredType {
			names = append(names, f.Name)
		}
	}
	return names
}

// mappingRemedy says what to write where a list or a scalar stands for a mapping.
func mappingRemedy(at *place) string {
	names := fieldNames(at.fields)
	switch {
	case at.node.Kind == yaml.SequenceNode:
		return `use a mapping of "key: value" lines, with no "- " before them`
	case slices.Contains(names, at.node.Value):
		return "use a mapping, as in {" + at.node.Value + ": {}}"
	case len(names) > 0:
		return `use a mapping of "key: value" lines, with keys such as ` + strings.Join(names[:min(len(names), 4)], ", ")
	}
	return `use a mapping of "key: value" lines, with a space after each colon`
}

var separators = strings.NewReplacer("_", "", "-", "", " ", "", "\u00A0", "")

// nearest returns the name that key is a slip for, or "".
func nearest(names []string, key string) string {
	if len(key) > 64 {
		return ""
	}
	if slices.Contains(names, synonyms[key]) {
		return synonyms[key]
	}
	key = strings.ToLower(separators.Replace(key))
	best, limit := "", min(1+len(key)/5, 3)
	for _, name := range names {
		if d := distance(key, strings.ToLower(name)); d <= limit {
			best, limit = name, d-1
		}
	}
	return best
}

// distance counts the insertions, deletions, changes and swaps of neighbours that turn a into b.
func distance(a, b string) int {
	before, above, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		before, above, row = above, row, before
		row[0] = i + 1
		for j := range len(b) {
			change := above[j]
			if a[i] != b[j] {
				change++
			}
			row[j+1] = min(change, above[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], before[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
