package repository_test

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/podwright/podwright/clusterfile"
	"github.com/podwright/podwright/simulate"
)

func filesMatching(t *testing.T, patterns ...string) map[string]string {
	t.Helper()
	files := map[string]string{}
	for _, pattern := range patterns {
		names, err := filepath.Glob(pattern)
		if err != nil || len(names) == 0 {
			t.Fatalf("nothing matches %s: %v", pattern, err)
		}
		for _, name := range names {
			text, err := os.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			files[name] = string(text)
		}
	}
	return files
}

func TestEveryLinkInTheManualLeadsSomewhere(t *testing.T) {
	pages := filesMatching(t, "*.md", "docs/*.md")
	link, heading, dropped := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`), regexp.MustCompile(`(?m)^#+ (.*)$`), regexp.MustCompile(`[^a-z0-9 _-]`)
	for name, text := range pages {
		for _, found := range link.FindAllStringSubmatch(text, -1) {
			target := name
			if found[1] != "" {
				target = filepath.Join(filepath.Dir(name), found[1])
			}
			_, err := os.Stat(target)
			if err != nil || found[2] != "" && !slices.ContainsFunc(heading.FindAllStringSubmatch(pages[target], -1), func(h []string) bool {
				return strings.ReplaceAll(dropped.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-") == found[2]
			}) {
				t.Errorf("%s: nothing is at %s", name, found[0])
			}
		}
	}
}

func TestTheREADMEQuotesCodeThatRuns(t *testing.T) {
	words := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	sources := slices.Collect(maps.Values(filesMatching(t, "services/example_test.go", "examples/testing/shop_test.go")))
	quotes := submatches("(?s)```go\n(.*?)```", filesMatching(t, "README.md"))
	if len(quotes) == 0 {
		t.Error("the README has no Go")
	}
	for _, quote := range quotes {
		if !slices.ContainsFunc(sources, func(source string) bool { return strings.Contains(words(source), words(quote)) }) {
			t.Errorf("no test has this:\n%s", quote)
		}
	}
}

func TestTheGuidesEngineIsValid(t *testing.T) {
	text := filesMatching(t, "docs/engines.md")["docs/engines.md"]
	example := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindStringSubmatch(text)[1]
	loaded, err := clusterfile.Load(clusterfile.File{Name: "notes.yaml", Data: []byte(example)})
	if err != nil {
		t.Fatal(err)
	}
	simulate.Check(t, loaded[0].Cluster, nil, simulate.Walks{Count: 1})
}

func TestGoDocPrintsNoMarkers(t *testing.T) {
	// A marker is printed if it shares a comment with prose, or stands directly above a declaration.
	printed := regexp.MustCompile(`(?m)^\t*// [^+].*\n\t*// \+.*|^\t*// \+.*\n\t*(// [^+]|\w).*`)
	for name, text := range filesMatching(t, "*.go", "model/*.go", "component/*.go", "restore/*.go", "engine/*/*.go", "driver/*.go") {
		for _, found := range printed.FindAllString(text, -1) {
			t.Errorf("%s: put the markers above the doc comment, with an empty line between:\n%s", name, found)
		}
	}
}

func TestTheManualHasARemedyForEachBlockedReasonAndNoOther(t *testing.T) {
	var documented []string
	for _, section := range strings.Split(filesMatching(t, "docs/blocked.md")["docs/blocked.md"], "\n### ")[1:] {
		heading, text, _ := strings.Cut(section, "\n")
		documented = append(documented, strings.Split(strings.ReplaceAll(heading, "`", ""), ", ")...)
		if !strings.Contains(text, "\n\n**") {
			t.Errorf("%s needs a paragraph that begins by saying, in bold, whether data is at risk", heading)
		}
	}
	slices.Sort(documented)
	declared := submatches(`Reason\w+ += "(\w+)"`, filesMatching(t, "plan/reasons_blocked.go"))
	if diff := cmp.Diff(declared, documented); diff != "" {
		t.Errorf("the reasons differ (-plan/reasons_blocked.go +docs/blocked.md):\n%s", diff)
	}

	sources := filesMatching(t, "internal/planner/*/*.go", "clone/*.go", "component/*.go")
	maps.DeleteFunc(sources, func(name, _ string) bool { return strings.HasSuffix(name, "_test.go") })
	for _, reason := range submatches(`(?:\.Block\(|\bblock\(|plan\.Blocked, ).*?plan\.Reason(\w+)`, sources) {
		if !slices.Contains(declared, reason) {
			t.Errorf("%s blocks a plan, and so belongs in plan/reasons_blocked.go", reason)
		}
	}
	for _, reason := range submatches(`(?:\.(?:Block|Wait|Remark)\(|plan\.(?:Blocked|Progressing|Settled), (?:Reason: )?)"(\w+)"`, sources) {
		t.Errorf("the reason %s needs a constant in package plan", reason)
	}
}

// submatches returns the first group of every match in the files, sorted.
func submatches(pattern string, files map[string]string) []string {
	var found []string
	for _, text := range files {
		for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
			found = append(found, match[1])
		}
	}
	slices.Sort(found)
	return found
}
