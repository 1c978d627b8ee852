//go:build api

// Package kustomize_test runs the command as a function of the real Kustomize. It needs no API server.
package kustomize_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"
)

// cluster takes the function's exec settings and a label's value.
const cluster = `apiVersion: podwright.dev/v1
kind: Cluster
metadata:
  name: shop
  namespace: store
  annotations:
    config.kubernetes.io/function: "exec: {%s}"
engine: {postgres: {}}
spec:
  image: registry.example/postgres-ha:17
  labels: {release: %s}
  config: {wal_compression: on}
  pod: {env: [{name: DEBUG, value: no}]}
  volumes: [{name: data, size: 1Gi}]
`

const pointer = `apiVersion: example.com/v1
kind: Databases
metadata:
  name: databases
  annotations:
    config.kubernetes.io/function: "exec: {path: podwright, args: [fn, cluster.yaml]}"
`

func run(dir string, command ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%v: %w: %s", command, err, &stderr)
	}
	return string(out), nil
}

// byName reads a stream of objects, which Kustomize reorders.
func byName(t *testing.T, stream string) map[string]map[string]any {
	t.Helper()
	objects := map[string]map[string]any{}
	for document := range strings.SplitSeq(stream, "\n---\n") {
		var u unstructured.Unstructured
		if err := yaml.Unmarshal([]byte(document+"\n"), &u.Object); err != nil {
			t.Fatal(err)
		}
		objects[u.GetKind()+"/"+u.GetName()] = u.Object
	}
	return objects
}

func TestKustomizeBuildsWhatRenderPrints(t *testing.T) {
	if _, err := exec.LookPath("kustomize"); err != nil {
		t.Fatal("kustomize is missing: put it on PATH, or install it with .ci/run tools")
	}
	bin := t.TempDir()
	if _, err := run("../../..", "go", "build", "-o", bin, "./cmd/podwright"); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))

	for _, c := range []struct{ reason, kustomization, exec, label, workload, fault string }{
		{"a generator", "generators: [cluster.yaml]", "path: podwright", `"1.10"`, "pods", ""},
		{"a generator with arguments", "generators: [cluster.yaml]", "path: podwright, args: [fn, --workload, statefulset]", "a", "statefulset", ""},
		{"a file named in the arguments keeps its text", "generators: [pointer.yaml]", "", "1.10", "pods", ""},
		{"a transformer", "resources: [cluster.yaml]\ntransformers: [transformer.yaml]", "", "a", "pods", ""},
		{"a fault fails the build", "generators: [cluster.yaml]", "path: podwright", "a b", "", "cluster store/shop: spec.labels[release]"},
	} {
		t.Run(c.reason, func(t *testing.T) {
			dir := t.TempDir()
			for name, text := range map[string]string{
				"kustomization.yaml": c.kustomization,
				"cluster.yaml":       fmt.Sprintf(cluster, c.exec, c.label),
				"pointer.yaml":       pointer,
				"transformer.yaml":   strings.Replace(pointer, ", cluster.yaml", "", 1),
			} {
				if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			built, err := run(".", "kustomize", "build", "--enable-alpha-plugins", "--enable-exec", dir)
			if c.fault != "" || err != nil {
				if c.fault == "" || !strings.Contains(fmt.Sprint(err), c.fault) {
					t.Errorf("got error %v, want %q", err, c.fault)
				}
				return
			}
			rendered, err := run(dir, "podwright", "render", "cluster.yaml", "--workload", c.workload)
			if err != nil {
				t.Fatal(err)
			}
			got, want := byName(t, built), byName(t, rendered)
			if len(got) != len(want) {
				t.Errorf("got %d objects, want %d", len(got), len(want))
			}
			for name := range want {
				if !reflect.DeepEqual(got[name], want[name]) {
					t.Errorf("%s is\n%v\nwant\n%v", name, got[name], want[name])
				}
			}
		})
	}
}
