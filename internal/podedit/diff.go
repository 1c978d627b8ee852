package podedit

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/internal/jsonpatch"
)

// Diff returns the operations that turn before into after inside document, the decoded JSON from which
// before was read at path. It is never nil.
//
// The typed specs say what changes, so unknown fields are never named. The document says what exists,
// which a patch between the two typed forms would get wrong: Go writes resources: {} where there is none.
func Diff(document map[string]any, path []string, before, after *corev1.PodSpec) ([]jsonpatch.Operation, error) {
	var raw any = document
	for _, key := range path {
		object, _ := raw.(map[string]any)
		raw = object[key]
	}
	from, fromErr := untyped(before)
	to, toErr := untyped(after)
	if err := errors.Join(fromErr, toErr); err != nil {
		return nil, err
	}
	p := patch{}
	p.value("add", "/"+strings.Join(path, "/"), raw, from, to)
	return p, nil
}

func untyped(spec *corev1.PodSpec) (any, error) {
	text, err := json.Marshal(spec)
	if err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	var value any
	err = decoder.Decode(&value)
	return value, err
}

type patch []jsonpatch.Operation

// value descends as far as the document goes, and from there writes the whole value with op.
func (p *patch) value(op, at string, raw, from, to any) {
	if reflect.DeepEqual(from, to) {
		return
	}
	switch raw := raw.(type) {
	case map[string]any:
		if to, ok := to.(map[string]any); ok {
			from, _ := from.(map[string]any)
			p.object(at, raw, from, to)
			return
		}
	case []any:
		from, _ := from.([]any)
		if to, ok := to.([]any); ok && len(from) == len(raw) {
			p.list(at, raw, from, to)
			return
		}
	}
	*p = append(*p, jsonpatch.Operation{Op: op, Path: at, Value: to})
}

func (p *patch) object(at string, raw, from, to map[string]any) {
	for _, key := range slices.Sorted(maps.Keys(from)) {
		if _, exists := raw[key]; exists && from[key] != nil && to[key] == nil {
			*p = append(*p, jsonpatch.Operation{Op: "remove", Path: jsonpatch.Child(at, key)})
		}
	}
	for _, key := range slices.Sorted(maps.Keys(to)) {
		if to[key] != nil {
			p.value("add", jsonpatch.Child(at, key), raw[key], from[key], to[key])
		}
	}
}

// list follows each item by its identity, so that unknown fields stay with the item that has them.
func (p *patch) list(at string, raw, from, to []any) {
	raw, from = slices.Clone(raw), slices.Clone(from)
	index := func(i int) string { return at + "/" + strconv.Itoa(i) }
	for i, want := range to {
		j := i + slices.IndexFunc(from[i:], func(have any) bool { return reflect.DeepEqual(identity(have), identity(want)) })
		if j < i {
			*p = append(*p, jsonpatch.Operation{Op: "add", Path: index(i), Value: want})
			raw, from = slices.Insert(raw, i, want), slices.Insert(from, i, want)
			continue
		}
		if j > i {
			*p = append(*p, jsonpatch.Operation{Op: "move", From: index(j), Path: index(i)})
			for _, items := range [][]any{raw, from} {
				moved := items[j]
				copy(items[i+1:j+1], items[i:j])
				items[i] = moved
			}
		}
		p.value("replace", index(i), raw[i], from[i], want)
	}
	for i := len(from) - 1; i >= len(to); i-- {
		*p = append(*p, jsonpatch.Operation{Op: "remove", Path: index(i)})
	}
}

func identity(item any) any {
	if object, ok := item.(map[string]any); ok {
		for _, key := range []string{"mountPath", "containerPort", "name", "resourceName"} {
			if id, has := object[key]; has {
				return id
			}
		}
	}
	return item
}
