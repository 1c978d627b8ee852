package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/podwright/podwright/internal/decode"
)

const module = "github.com/podwright/podwright/"

func isOwn(t reflect.Type) bool { return strings.HasPrefix(t.PkgPath(), module) }

// readFields returns the fields that the loader reads.
func readFields(t reflect.Type) []decode.Field {
	return slices.DeleteFunc(decode.Fields(t), func(f decode.Field) bool { return f.Go.Type == reflect.TypeFor[decode.Ignored]() })
}

// ownStructs returns this module's structs under root, each before those that it holds.
func ownStructs(root reflect.Type) []reflect.Type {
	var all []reflect.Type
	var visit func(reflect.Type)
	visit = func(t reflect.Type) {
		switch kind := t.Kind(); {
		case kind == reflect.Pointer, kind == reflect.Slice, kind == reflect.Map:
			visit(t.Elem())
		case kind == reflect.Struct && isOwn(t) && !slices.Contains(all, t):
			all = append(all, t)
			for _, f := range readFields(t) {
				visit(f.Go.Type)
			}
		}
	}
	visit(root)
	return all
}

// comment is a doc comment on one line, and its kubebuilder validation markers.
type comment struct {
	text    string
	markers map[string]string
}

// comments is keyed by import path and type, and for a field also by its Go name.
type comments map[[3]string]comment

func readComments(moduleDir string, types []reflect.Type) (comments, error) {
	docs := comments{}
	read := map[string]bool{}
	for _, t := range types {
		pkg := t.PkgPath()
		if read[pkg] {
			continue
		}
		read[pkg] = true
		names, err := filepath.Glob(filepath.Join(moduleDir, strings.TrimPrefix(pkg, module), "*.go"))
		if err != nil {
			return nil, err
		}
		for _, name := range slices.DeleteFunc(names, func(name string) bool { return strings.HasSuffix(name, "_test.go") }) {
			file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ParseComments|parser.SkipObjectResolution)
			if err != nil {
				return nil, err
			}
			docs.addFile(pkg, file)
		}
	}
	return docs, nil
}

func (c comments) addFile(pkg string, file *ast.File) {
	for _, decl := range file.Decls {
		group, ok := decl.(*ast.GenDecl)
		if !ok || group.Tok != token.TYPE {
			continue
		}
		for _, spec := range group.Specs {
			declared := spec.(*ast.TypeSpec)
			c[[3]string{pkg, declared.Name.Name}] = parseComment(markersAbove(file, group.Doc) + group.Doc.Text() + declared.Doc.Text())
			if body, ok := declared.Type.(*ast.StructType); ok {
				for _, f := range body.Fields.List {
					for _, name := range f.Names {
						c[[3]string{pkg, declared.Name.Name, name.Name}] = parseComment(markersAbove(file, f.Doc) + f.Doc.Text())
					}
				}
			}
		}
	}
}

// markersAbove returns the block of markers that stands an empty line above a doc comment. There controller-gen
// reads it, and go doc does not print it.
func markersAbove(file *ast.File, doc *ast.CommentGroup) string {
	i := slices.Index(file.Comments, doc)
	if i <= 0 || doc.Pos()-file.Comments[i-1].End() > token.Pos(len("\n\n\t")) {
		return ""
	}
	return file.Comments[i-1].Text()
}

var docLink = regexp.MustCompile(`\[([A-Z][\w.]*)\]`)

func parseComment(doc string) comment {
	parsed := comment{markers: map[string]string{}}
	var words []string
	for line := range strings.Lines(doc) {
		if marker, ok := strings.CutPrefix(strings.TrimSpace(line), "+"); ok {
			name, value, _ := strings.Cut(strings.TrimPrefix(marker, "kubebuilder:validation:"), "=")
			parsed.markers[name] = value
		} else {
			words = append(words, strings.Fields(line)...)
		}
	}
	parsed.text = docLink.ReplaceAllString(strings.Join(words, " "), "$1")
	return parsed
}

func (c comments) ofType(t reflect.Type) comment { return c[[3]string{t.PkgPath(), t.Name()}] }

// choices returns the values of an enumeration, but for the empty one, and none for any other type.
func (c comments) choices(t reflect.Type) []string {
	return strings.FieldsFunc(c.ofType(t).markers["Enum"], func(r rune) bool { return r == ';' || r == '"' })
}

var (
	// A word in quotes is a value.
	word     = regexp.MustCompile(`"?\w+`)
	twoHumps = regexp.MustCompile(`^[A-Z]+[a-z]+[A-Z]`)
)

// ofField spells the field's own name, and its neighbours' that are no English words, as a file does.
func (c comments) ofField(f decode.Field) comment {
	doc := c[[3]string{f.Owner.PkgPath(), f.Owner.Name(), f.Go.Name}]
	if rest, ok := strings.CutPrefix(doc.text, f.Go.Name); ok {
		doc.text = "`" + f.Name + "`" + rest
	}
	doc.text = word.ReplaceAllStringFunc(doc.text, func(name string) string {
		for _, other := range decode.Fields(f.Owner) {
			if other.Go.Name == name && twoHumps.MatchString(name) {
				return "`" + other.Name + "`"
			}
		}
		return name
	})
	return doc
}
