package repository_test

import (
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"maps"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"
)

var plannerFiles = token.NewFileSet()

type plannerSource struct {
	path, text string
	file       *ast.File
}

func parseSource(t *testing.T, name, text string) plannerSource {
	t.Helper()
	file, err := parser.ParseFile(plannerFiles, name, text, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	return plannerSource{name, text, file}
}

// plannerSources returns the planner's files, less its tests.
func plannerSources(t *testing.T) []plannerSource {
	t.Helper()
	files := filesMatching(t, "internal/planner/*.go", "internal/planner/*/*.go")
	var sources []plannerSource
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if !strings.HasSuffix(name, "_test.go") {
			sources = append(sources, parseSource(t, name, files[name]))
		}
	}
	return sources
}

// mixedConditions returns where one expression has both && and ||.
func mixedConditions(file *ast.File) []string {
	var found []string
	for node := range ast.Preorder(file) {
		outer, ok := node.(*ast.BinaryExpr)
		if !ok {
			continue
		}
		other, logical := map[token.Token]token.Token{token.LAND: token.LOR, token.LOR: token.LAND}[outer.Op]
		for _, operand := range []ast.Expr{outer.X, outer.Y} {
			if negated, ok := operand.(*ast.UnaryExpr); ok {
				operand = negated.X
			}
			if inner, ok := ast.Unparen(operand).(*ast.BinaryExpr); ok && logical && inner.Op == other {
				found = append(found, plannerFiles.Position(inner.Pos()).String())
			}
		}
	}
	return found
}

func TestThePlannerNamesItsCompoundConditions(t *testing.T) {
	if found := mixedConditions(parseSource(t, "p.go", "package p; var x, y = a && b || c, a && !(b || c)").file); len(found) != 2 {
		t.Fatalf("the check finds %v in two mixed conditions", found)
	}
	for _, source := range plannerSources(t) {
		for _, place := range mixedConditions(source.file) {
			t.Errorf("%s mixes && and ||: give a part of it a name", place)
		}
	}
}

// assignmentsTo returns where a package assigns, through a pointer, to a field that one of the given packages declares.
func assignmentsTo(t *testing.T, imports types.Importer, files []*ast.File, owners ...string) []string {
	t.Helper()
	info := &types.Info{Selections: map[*ast.SelectorExpr]*types.Selection{}}
	if _, err := (&types.Config{Importer: imports}).Check("step", plannerFiles, files, info); err != nil {
		t.Fatal(err)
	}
	var shared func(target ast.Expr) bool
	shared = func(target ast.Expr) bool {
		switch target := ast.Unparen(target).(type) {
		case *ast.IndexExpr:
			return shared(target.X)
		case *ast.StarExpr:
			return shared(target.X)
		case *ast.SelectorExpr:
			field := info.Selections[target]
			return field != nil && field.Indirect() && slices.Contains(owners, field.Obj().Pkg().Name()) || shared(target.X)
		}
		return false
	}
	var found []string
	for _, file := range files {
		for node := range ast.Preorder(file) {
			var targets []ast.Expr
			switch statement := node.(type) {
			case *ast.AssignStmt:
				targets = statement.Lhs
			case *ast.IncDecStmt:
				targets = []ast.Expr{statement.X}
			}
			if slices.ContainsFunc(targets, shared) {
				found = append(found, plannerFiles.Position(node.Pos()).String())
			}
		}
	}
	return found
}

func TestNoStepChangesTheViewOrTheSpec(t *testing.T) {
	listing, err := exec.Command("go", "list", "-export", "-deps", "-f", "{{.ImportPath}} {{.Export}}", "./internal/planner").Output()
	if err != nil {
		t.Fatal(err)
	}
	exports := map[string]string{}
	for line := range strings.Lines(string(listing)) {
		pkg, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		exports[pkg] = file
	}
	imports := importer.ForCompiler(plannerFiles, "gc", func(pkg string) (io.ReadCloser, error) { return os.Open(exports[pkg]) })

	offender := parseSource(t, "p.go", `package p; import "`+layoutModule+`/internal/planner/observed"
		func f(v *observed.View) { v.Members[0].Term++; v.Cluster.Spec.Image = ""; next := *v.Membership; next.Joining = nil }`)
	if found := assignmentsTo(t, imports, []*ast.File{offender.file}, "observed"); len(found) != 2 {
		t.Fatalf("the check finds %v, where two assignments reach the view and one only a copy", found)
	}

	packages := map[string][]*ast.File{}
	for _, source := range plannerSources(t) {
		name := path.Base(path.Dir(source.path))
		packages[name] = append(packages[name], source.file)
	}
	delete(packages, "observed")
	for name, files := range packages {
		owners := []string{"observed", "resolve"}
		if name == "inforce" || name == "refusal" {
			// These run before any step, and work out the spec on a copy of their own.
			owners = []string{"observed"}
		}
		for _, place := range assignmentsTo(t, imports, files, owners...) {
			t.Errorf("%s changes what all steps read: write to the plan", place)
		}
	}
}
