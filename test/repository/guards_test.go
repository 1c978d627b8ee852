//go:build guards

package repository_test

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// guard is a PVC in a function's comment, of the form "//guard:return VALUE breaks TEST".
type guard struct {
	name string
	// statement turns the guard off, when it runs first in the function.
	statement string
	test      string
}

var guardDirective = regexp.MustCompile(`^//guard:(return.*) breaks (Test.*)$`)

// guardedSuites are the packages that hold the guards' tests.
var guardedSuites = []string{"internal/sim", "internal/planner", "internal/planner/restoring"}

// TestEachGuardIsNeeded builds the tests once, on a planner in which a variable can turn any one guard off.
// It does so in an overlay, which leaves the tree alone.
func TestEachGuardIsNeeded(t *testing.T) {
	work := t.TempDir()
	guards, overlay := instrument(t, work)
	if len(guards) == 0 {
		t.Fatal("the planner has no guards")
	}
	binaryOf := func(suite string) string { return filepath.Join(work, filepath.Base(suite)+".test") }
	for _, suite := range guardedSuites {
		if output, err := exec.Command("go", "test", "-c", "-vet=off", "-overlay", overlay, "-o", binaryOf(suite), "./"+suite).CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
	}
	run := func(test, off string) (output string) {
		for _, suite := range guardedSuites {
			command := exec.Command(binaryOf(suite), "-test.v", "-test.failfast", "-test.run", strings.ReplaceAll(test, " ", "_"))
			command.Dir, command.Env = suite, append(os.Environ(), "GUARD_OFF="+off)
			printed, _ := command.CombinedOutput() // The output tells more than the exit code.
			output += string(printed)
		}
		return output
	}
	for _, g := range guards {
		t.Run(g.name, func(t *testing.T) {
			t.Parallel()
			// A panic shows nothing about the guard.
			if output := run(g.test, g.name); !strings.Contains(output, "--- FAIL") || strings.Contains(output, "panic:") {
				t.Errorf("with %q, %s does not fail:\n%.2000s", g.statement, g.test, output)
			} else if output := run(g.test, ""); strings.Contains(output, "--- FAIL") {
				t.Errorf("%s fails with the guard too:\n%.2000s", g.test, output)
			}
		})
	}
	t.Logf("%d guards", len(guards))
}

// instrument returns the planner's guards, and the path of an overlay in which each has a switch.
func instrument(t *testing.T, work string) ([]guard, string) {
	t.Helper()
	var guards []guard
	replacements := map[string]string{}
	write := func(name, content string) string {
		path := filepath.Join(work, strings.ReplaceAll(name, "/", "_"))
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	for _, source := range plannerSources(t) {
		text, pkg := source.text, source.file.Name.Name
		// From the end, so that an insertion moves nothing that is still to come.
		for _, declaration := range slices.Backward(source.file.Decls) {
			function, ok := declaration.(*ast.FuncDecl)
			if !ok {
				continue
			}
			at := plannerFiles.Position(function.Body.Lbrace).Offset + 1
			for _, g := range guardsOf(t, pkg, function) {
				guards = append(guards, g)
				text = fmt.Sprintf("%s if guardOff == %q { %s };%s", text[:at], g.name, g.statement, text[at:])
			}
		}
		variable := filepath.Join(filepath.Dir(source.path), "guard_switch.go")
		replacements[source.path] = write(source.path, text)
		replacements[variable] = write(variable, "package "+pkg+`; import "os"; var guardOff = os.Getenv("GUARD_OFF")`)
	}
	overlay, err := json.Marshal(map[string]map[string]string{"Replace": replacements})
	if err != nil {
		t.Fatal(err)
	}
	return guards, write("overlay.json", string(overlay))
}

func guardsOf(t *testing.T, pkg string, function *ast.FuncDecl) []guard {
	t.Helper()
	if function.Doc == nil {
		return nil
	}
	var guards []guard
	for _, comment := range function.Doc.List {
		if !strings.HasPrefix(comment.Text, "//guard:") {
			continue
		}
		parts := guardDirective.FindStringSubmatch(comment.Text)
		if parts == nil {
			t.Fatalf("%s: %q does not match %s", function.Name, comment.Text, guardDirective)
		}
		guards = append(guards, guard{name: fmt.Sprintf("%s.%s#%d", pkg, function.Name, len(guards)+1), statement: parts[1], test: parts[2]})
	}
	return guards
}
