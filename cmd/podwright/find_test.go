package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// folderOf writes files by their paths into a new folder.
func folderOf(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		name = filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func named(t *testing.T, name string) string {
	t.Helper()
	return strings.Replace(shop(t), "name: shop", "name: "+name, 1)
}

func TestAFolderStandsForItsClusterFiles(t *testing.T) {
	dir := folderOf(t, map[string]string{
		"shop.yaml":          shop(t),
		"team/blog.YML":      named(t, "blog"),
		".old/wiki.yaml":     named(t, "wiki"),
		"wiki.yaml.orig":     named(t, "wiki"),
		"kustomization.yaml": "resources: [secret.yaml]",
		"other.yaml":         "{apiVersion: cluster.x-k8s.io/v1beta1, kind: Cluster, metadata: {name: a}, spec: {}}",
		"engine.yaml":        "{name: store, template: {spec: {}}}",
		"patch.yaml":         "[{op: remove, path: /spec}]",
	})
	if got, want := succeed(t, "", "validate", dir), "cluster store/shop is valid\ncluster store/blog is valid\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestABrokenClusterFileInAFolderIsNotPassedOver(t *testing.T) {
	blog := named(t, "blog")
	for reason, text := range map[string]string{
		"empty":               "",
		"a conflict":          "<<<<<<< HEAD\n" + blog,
		"a misspelt group":    strings.Replace(blog, "podwright.dev", "podright.dev", 1),
		"a misspelt kind":     strings.Replace(blog, "Cluster", "Cluser", 1),
		"a misspelt engine":   strings.Replace(blog, "engine:", "engin:", 1),
		"cut short":           "apiVersion: podwright.dev/v1\nkind: Cluster\n",
		"behind other things": "{apiVersion: v1, kind: Namespace}\n---\n" + blog,
	} {
		status, _, stderr := call("", "validate", folderOf(t, map[string]string{"shop.yaml": shop(t), "blog.yaml": text}))
		if status != 1 || !strings.Contains(stderr, "blog.yaml") {
			t.Errorf("%s: got status %d and %q", reason, status, stderr)
		}
	}
}
