package tenant

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright/model"
)

// writtenAt returns the field of the spec from which a builder took what was found in its object, or spec itself if
// that is not plain. Builders keep Kubernetes' names, so it is the field whose path ends most like the finding's, or that has its value.
func writtenAt(f finding, spec *model.Spec) *field.Path {
	top := field.NewPath("spec")
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(spec)
	if err != nil {
		return top
	}
	delete(fields, "overlays")
	o := origin{finding: f, words: wordsOf(f.path)}
	o.visit(top, nil, fields)
	if o.best == nil || o.ambiguous {
		return top
	}
	return o.best
}

type origin struct {
	finding
	words     []string
	best      *field.Path
	score     int
	ambiguous bool
}

func wordsOf(path string) []string {
	return strings.FieldsFunc(path, func(r rune) bool { return r == '.' || r == '[' || r == ']' })
}

// visit considers a value and all that is in it. In words, an item of a list goes by its name or its text if it has one, as in a finding.
func (o *origin) visit(path *field.Path, words []string, value any) {
	o.consider(path, words, value)
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			child := path.Child(key)
			if strings.ContainsAny(key, "./") {
				child = path.Key(key)
			}
			o.visit(child, slices.Concat(words, wordsOf(key)), value[key])
		}
	case []any:
		for i, item := range value {
			fields, _ := item.(map[string]any)
			name, _ := fields["name"].(string)
			text, _ := item.(string)
			o.visit(path.Index(i), slices.Concat(words, wordsOf(cmp.Or(name, text, strconv.Itoa(i)))), item)
		}
	}
}

func (o *origin) consider(path *field.Path, words []string, value any) {
	alike := 0
	for alike < min(len(words), len(o.words)) && words[len(words)-1-alike] == o.words[len(o.words)-1-alike] {
		alike++
	}
	score := alike
	if text, isText := value.(string); isText && text == o.value {
		score++
	} else if isText && alike < 2 {
		// One word in common, such as name, says nothing.
		return
	}
	if score > o.score {
		o.best, o.score, o.ambiguous = path, score, false
	} else if score == o.score && alike == 0 {
		o.ambiguous = true
	}
}
