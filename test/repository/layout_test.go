package repository_test

import (
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/printer"
	"go/token"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const layoutModule = "github.com/podwright/podwright"

// layoutRows lists the root module's packages. Each may import only from the
// rows above its own. A name also stands for the directories below it.
var layoutRows = [][]string{
	{"internal/quantity", "internal/jsonpatch", "internal/cron"},
	{"hash", "internal/invalid", "internal/manifest", "internal/decode", "internal/podrefs", "internal/validate", "internal/annotation", "internal/workload", "internal/labeller"},
	{"naming"},
	{"internal/kind"},
	{"model"},
	{"plan", "internal/zone"},
	{"overlay", "internal/converge", "internal/tenant"},
	{"internal/resolve", "internal/podedit", "internal/drift"},
	{"internal/build", "internal/fill", "internal/cost"},
	{"podspec", "services", "volumes", "restore", "component", "internal/warning"},
	{"internal/planner/observed"},
	{"internal/planner/safety"},
	{"internal/planner/draft", "internal/planner/inforce"},
	{
		"internal/planner/adoption", "internal/planner/backup", "internal/planner/changeover", "internal/planner/cloning", "internal/planner/health",
		"internal/planner/membership", "internal/planner/recording", "internal/planner/refusal", "internal/planner/restoring",
		"internal/planner/rollout", "internal/planner/syncing",
	},
	{"internal/planner"},
	{"clone"},
	{"."},
	{"engine"},
	{"clusterfile", "golden", "internal/sim"},
	{"simulate"},
	{"cmd", "examples", "internal/testcluster"},
}

var (
	// layoutImpure may do I/O. So may any program, since nothing can import it.
	layoutImpure = []string{"internal/zone", "internal/sim", "cmd", "examples", "internal/testcluster", "golden"}
	// layoutKnowsEngines may name an engine.
	layoutKnowsEngines = []string{"cmd", "examples", "internal/testcluster", "engine", "clusterfile"}

	// layoutBannedImports reach files, the network, the environment or chance,
	// and so do the packages below them.
	layoutBannedImports = []string{
		"context", "crypto/rand", "flag", "io/ioutil", "log", "math/rand", "net/http", "net/rpc", "os", "plugin", "syscall", "unsafe",
		"k8s.io/apimachinery/pkg/util/rand", "k8s.io/apimachinery/pkg/util/uuid", "k8s.io/apimachinery/pkg/util/wait",
		"k8s.io/klog", "k8s.io/utils/clock", "k8s.io/utils/env", "k8s.io/utils/exec",
		// This one is pure, but doubles the size of a small program.
		"k8s.io/apimachinery/pkg/util/strategicpatch",
	}
	// layoutBannedNames are the impure parts of packages that are otherwise fine.
	layoutBannedNames = map[string]*regexp.Regexp{
		"time":                                 regexp.MustCompile(`^(Now|Since|Until|Sleep|After|AfterFunc|Tick|NewTimer|NewTicker|Local|LoadLocation)$`),
		"fmt":                                  regexp.MustCompile(`^(Print|Scan)`),
		"net":                                  regexp.MustCompile(`^(Dial|Listen|Lookup|Resolve|Interface|DefaultResolver)`),
		"path/filepath":                        regexp.MustCompile(`^(Abs|EvalSymlinks|Glob|Walk)`),
		"k8s.io/apimachinery/pkg/apis/meta/v1": regexp.MustCompile(`^Now`),
	}

	layoutEngineNames = regexp.MustCompile(`(?i:postgres|patroni|pgbackrest|barman|valkey|mariadb|mysql|psql|initdb|\bpg_|\bredis\b)|Redis|REDIS|PGDATA`)
)

func layoutWithin(name string, roots []string) bool {
	return slices.ContainsFunc(roots, func(root string) bool { return name == root || strings.HasPrefix(name, root+"/") })
}

func layoutRow(dir string) int {
	return slices.IndexFunc(layoutRows, func(row []string) bool { return layoutWithin(dir, row) })
}

// layoutFaults returns the rules that one source file breaks.
func layoutFaults(name, source string) []string {
	file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.SkipObjectResolution)
	if err != nil {
		return []string{err.Error()}
	}
	dir := path.Dir(name)
	row := layoutRow(dir)
	if row < 0 {
		return []string{"its package is in no row: add it to layoutRows"}
	}
	var faults []string
	for _, spec := range file.Imports {
		imported, _ := strconv.Unquote(spec.Path.Value)
		if layoutWithin(imported, []string{layoutModule}) {
			target := path.Join(".", strings.TrimPrefix(imported, layoutModule))
			// A package may keep parts of itself in an internal directory.
			owner, _, private := strings.Cut(target, "/internal/")
			own := private && layoutWithin(dir, []string{owner})
			if other := layoutRow(target); !own && (other < 0 || other >= row) {
				faults = append(faults, "imports "+target+", which is not in a row above")
			}
		}
		if file.Name.Name != "main" && !layoutWithin(dir, layoutImpure) {
			faults = append(faults, layoutImpurities(file, spec, imported)...)
		}
	}
	// The file was parsed without its comments, which may name an engine as an example.
	var code strings.Builder
	if err := printer.Fprint(&code, token.NewFileSet(), file); err != nil {
		return append(faults, err.Error())
	}
	if engine := layoutEngineNames.FindString(code.String()); engine != "" && !layoutWithin(dir, layoutKnowsEngines) {
		faults = append(faults, "names "+engine+" in a core package")
	}
	return faults
}

func layoutImpurities(file *ast.File, spec *ast.ImportSpec, imported string) []string {
	if layoutWithin(imported, layoutBannedImports) {
		return []string{"imports " + imported + " in a pure package"}
	}
	banned := layoutBannedNames[imported]
	if banned == nil {
		return nil
	}
	local := path.Base(imported)
	if spec.Name != nil {
		local = spec.Name.Name
	}
	var faults []string
	for node := range ast.Preorder(file) {
		if selector, ok := node.(*ast.SelectorExpr); ok && banned.MatchString(selector.Sel.Name) {
			if pkg, ok := selector.X.(*ast.Ident); ok && pkg.Name == local {
				faults = append(faults, "uses "+imported+"."+selector.Sel.Name+" in a pure package")
			}
		}
	}
	return faults
}

func TestLayoutOfEveryPackage(t *testing.T) {
	checked := 0
	err := filepath.WalkDir(".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		if entry.IsDir() {
			_, noModule := os.Stat(filepath.Join(name, "go.mod"))
			if noModule == nil || entry.Name() == "testdata" || strings.HasPrefix(entry.Name(), ".") {
				return fs.SkipDir
			}
		}
		if !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return nil
		}
		source, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		checked++
		for _, fault := range layoutFaults(filepath.ToSlash(name), string(source)) {
			t.Errorf("%s: %s", name, fault)
		}
		return nil
	})
	if err != nil || checked == 0 {
		t.Fatalf("checked %d files: %v", checked, err)
	}
}

func TestLayoutRulesCatchEachFault(t *testing.T) {
	for _, c := range []struct{ reason, file, source, want string }{
		{"a row above is fine", "model/a.go", `import "` + layoutModule + `/hash"`, ""},
		{"a row below is not", "hash/a.go", `import "` + layoutModule + `/model"`, "not in a row above"},
		{"nor is the same row", "services/a.go", `import "` + layoutModule + `/volumes"`, "not in a row above"},
		{"nor is the root, from above it", "clone/a.go", `import "` + layoutModule + `"`, "not in a row above"},
		{"one engine does not import another", "engine/a/a.go", `import "` + layoutModule + `/engine/b"`, "not in a row above"},
		{"engines may share internals", "engine/a/a.go", `import "` + layoutModule + `/engine/internal/b"`, ""},
		{"a new package needs a row", "util/a.go", ``, "in no row"},
		{"no I/O", "a.go", `import "os/exec"`, "pure package"},
		{"no chance", "plan/a.go", `import "math/rand/v2"`, "pure package"},
		{"no clock under another name", "plan/a.go", `import clock "time"; var now = clock.Now`, "time.Now"},
		{"time as data is fine", "plan/a.go", `import "time"; var at time.Time`, ""},
		{"the command line does I/O", "cmd/podwright/a.go", `import "os"`, ""},
		{"code names no engine", "plan/a.go", `const agent = "Patroni"`, "names Patroni"},
		{"a comment may give one as an example", "plan/a.go", `// As Patroni does.`, ""},
		{"redistribute is only a word", "plan/a.go", `func redistribute() {}`, ""},
	} {
		got := strings.Join(layoutFaults(c.file, "package p\n"+c.source), "; ")
		if (got == "") != (c.want == "") || !strings.Contains(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.reason, got, c.want)
		}
	}
}

func TestLayoutOfRequirements(t *testing.T) {
	allowed := []string{
		"github.com/google/go-cmp", "k8s.io/api", "k8s.io/apimachinery", "k8s.io/utils", "sigs.k8s.io/yaml",
		"go.yaml.in/yaml/v3", "sigs.k8s.io/json", "sigs.k8s.io/randfill", // which those bring in anyway
		"golang.org/x/text", "sigs.k8s.io/structured-merge-diff/v6", // and so are these
		"pgregory.net/rapid", // for tests
	}
	out, err := exec.Command("go", "mod", "edit", "-json", "go.mod").Output()
	if err != nil {
		t.Fatal(err)
	}
	var module struct {
		Require []struct {
			Path, Version string
			Indirect      bool
		}
	}
	if err := json.Unmarshal(out, &module); err != nil || len(module.Require) == 0 {
		t.Fatalf("read %d requirements: %v", len(module.Require), err)
	}
	for _, r := range module.Require {
		if !r.Indirect && !slices.Contains(allowed, r.Path) {
			t.Errorf("go.mod requires %s, which every importer would get: use it from a module of its own", r.Path)
		}
		if (r.Path == "k8s.io/api" || r.Path == "k8s.io/apimachinery") && r.Version != "v0.34.0" {
			t.Errorf("go.mod requires %s %s, which raises every importer's minimum from v0.34.0", r.Path, r.Version)
		}
	}
}
