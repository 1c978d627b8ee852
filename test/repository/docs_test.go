package repository_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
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
	pages := filesMatching(t, "README.md", "docs/*.md")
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

func TestGoDocPrintsNoMarkers(t *testing.T) {
	// A marker is printed if it shares a comment with prose, or stands directly above a declaration.
	printed := regexp.MustCompile(`(?m)^\t*// [^+].*\n\t*// \+.*|^\t*// \+.*\n\t*(// [^+]|\w).*`)
	for name, text := range filesMatching(t, "*.go", "model/*.go", "component/*.go", "restore/*.go", "engine/*/*.go", "driver/*.go") {
		for _, found := range printed.FindAllString(text, -1) {
			t.Errorf("%s: put the markers above the doc comment, with an empty line between:\n%s", name, found)
		}
	}
}

func TestTheManualHasARemedyForEachBlockedReason(t *testing.T) {
	page, blocks := filesMatching(t, "docs/blocked.md")["docs/blocked.md"], regexp.MustCompile(`\.Block(?:On)?\("(\w+)"`)
	for name, text := range filesMatching(t, "internal/planner/*/*.go") {
		for _, found := range blocks.FindAllStringSubmatch(text, -1) {
			if !strings.Contains(page, "`"+found[1]+"`") {
				t.Errorf("docs/blocked.md lacks %s, of %s", found[1], name)
			}
		}
	}
}
