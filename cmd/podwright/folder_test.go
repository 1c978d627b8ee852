package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func filesIn(t *testing.T, dir string) map[string]string {
	t.Helper()
	entries, err := os.ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for _, entry := range entries {
		text, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			t.Fatal(err)
		}
		files[entry.Name()] = string(text)
	}
	return files
}

const secondPod = "2_store_pod_shop-1.yaml"

func TestAFolderHoldsWhatRenderPrints(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new", "deploy")
	succeed(t, "", "render", shopFile, "--output-dir", dir)
	var got, want []string
	for _, text := range filesIn(t, dir) {
		_, document, _ := strings.Cut(text, "\n")
		got = append(got, strings.TrimSpace(document))
	}
	for document := range strings.SplitSeq(succeed(t, "", "render", shopFile), "\n---\n") {
		want = append(want, strings.TrimSpace(document))
	}
	slices.Sort(got)
	if slices.Sort(want); !slices.Equal(got, want) {
		t.Errorf("the %d files do not hold the %d objects", len(got), len(want))
	}
	if again := succeed(t, "", "render", shopFile, "--output-dir", dir); again != "" {
		t.Errorf("a second run says %q", again)
	}
}

func TestOnlyDevNullEmptiesAFolder(t *testing.T) {
	dir := t.TempDir()
	succeed(t, "", "render", shopFile, "--output-dir", dir)
	if status, _, _ := call("", "render", t.TempDir(), "--output-dir", dir); status == 0 || len(filesIn(t, dir)) == 0 {
		t.Error("a folder with no cluster file should be refused")
	}
	succeed(t, "", "render", "/dev/null", "--output-dir", dir)
	if left := len(filesIn(t, dir)); left > 0 {
		t.Errorf("%d files are left", left)
	}
}

func TestRenderRemovesOnlyWhatItWrote(t *testing.T) {
	dir := t.TempDir()
	succeed(t, "", "render", shopFile, "--output-dir", dir)
	own := map[string]string{"kustomization.yaml": "resources: []\n", "2_store_pod_shop-7.yaml": filesIn(t, dir)[secondPod], "empty.yaml": ""}
	for name, text := range own {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	report := succeed(t, strings.Replace(shop(t), "members: 2", "members: 1", 1), "render", "-", "--output-dir", dir)
	files := filesIn(t, dir)
	if _, kept := files[secondPod]; kept || !strings.Contains(report, "removed "+filepath.Join(dir, secondPod)) {
		t.Errorf("%s is still there, or its removal is not reported:\n%s", secondPod, report)
	}
	for name, text := range own {
		if got, kept := files[name]; !kept || got != text {
			t.Errorf("%s was touched", name)
		}
	}
}

func TestARefusalChangesNoFile(t *testing.T) {
	target := write(t, signature(secondPod)+"\n")
	for reason, put := range map[string]func(path string) error{
		"someone's file": func(path string) error { return os.WriteFile(path, []byte("kind: Pod\n"), 0o600) },
		"a link":         func(path string) error { return os.Symlink(target, path) },
	} {
		dir := t.TempDir()
		if err := put(filepath.Join(dir, secondPod)); err != nil {
			t.Fatal(err)
		}
		status, _, stderr := call("", "render", shopFile, "--output-dir", dir)
		if files := filesIn(t, dir); status != exitInput || !strings.Contains(stderr, "did not write this") || len(files) != 1 {
			t.Errorf("%s: got status %d, %q and %d files", reason, status, stderr, len(files))
		}
	}
}
