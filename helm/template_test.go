//go:build api

package helm_test

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/podwright/podwright/component"
	"github.com/podwright/podwright/helm"
	"github.com/podwright/podwright/plan"
)

func runHelm(t *testing.T, stdin []byte, args ...string) []byte {
	t.Helper()
	if _, err := exec.LookPath("helm"); err != nil {
		t.Fatalf("put Helm 4 on PATH, or install it with .ci/run tools: %v", err)
	}
	var stderr bytes.Buffer
	command := exec.CommandContext(t.Context(), "helm", args...)
	command.Env = []string{"HOME=" + t.TempDir()}
	command.Stdin, command.Stderr = bytes.NewReader(stdin), &stderr
	output, err := command.Output()
	if err != nil {
		t.Fatalf("helm %v: %v\n%s", args, err, &stderr)
	}
	return output
}

func TestObjectsEqualThoseOfHelmTemplate(t *testing.T) {
	scaffold := filepath.Join(t.TempDir(), "scaffold")
	runHelm(t, nil, "create", scaffold)
	for _, tc := range []struct {
		reason, chart, values string
		apiVersions           []string
	}{
		{"defaults", "testdata/stack", `{"password": "p"}`, nil},
		{"a subchart turned off", "testdata/stack", `{"password": "p", "cache": {"enabled": false}}`, nil},
		{"aliases, globals, a null and capabilities", "testdata/stack",
			`{"password": "p", "replicas": 3, "bytes": 50000000, "tags": {"extras": true}, "global": {"region": "east"}, "labels": {"tier": null}}`, []string{"example.com/v1/Widget"}},
		{"the example", "examples/exporter/chart", `{"database": "d"}`, nil},
		{"Helm's own scaffold", scaffold, `{"ingress": {"enabled": true}, "autoscaling": {"enabled": true}}`, nil},
	} {
		t.Run(tc.reason, func(t *testing.T) {
			o := options()
			o.Values, o.APIVersions = nil, tc.apiVersions
			if err := json.Unmarshal([]byte(tc.values), &o.Values); err != nil {
				t.Fatal(err)
			}
			args := []string{"template", o.Name, tc.chart, "--namespace", o.Namespace, "--kube-version", o.KubeVersion, "--include-crds", "--skip-tests", "--values", "-"}
			for _, version := range tc.apiVersions {
				args = append(args, "--api-versions", version)
			}
			printed, err := component.Decode(runHelm(t, []byte(tc.values), args...))
			if err != nil || len(printed) == 0 {
				t.Fatalf("helm printed %v, %v", printed, err)
			}
			for source, chart := range bothWays(t, tc.chart) {
				release, err := chart.Render(o)
				if err != nil {
					t.Fatal(err)
				}
				if diff := cmp.Diff(byName(printed, release.SkippedHooks), byName(release.Objects, nil)); diff != "" {
					t.Errorf("from the %s (-helm +ours):\n%s", source, diff)
				}
				t.Logf("%s: %d objects, and %d skipped hooks", source, len(release.Objects), len(release.SkippedHooks))
			}
		})
	}
}

func bothWays(t *testing.T, dir string) map[string]*helm.Chart {
	t.Helper()
	folder, err := helm.LoadFS(os.DirFS(dir), ".")
	if err != nil {
		t.Fatal(err)
	}
	out := t.TempDir()
	runHelm(t, nil, "package", dir, "--destination", out)
	packaged, _ := filepath.Glob(filepath.Join(out, "*.tgz"))
	data, err := os.ReadFile(packaged[0])
	if err != nil {
		t.Fatal(err)
	}
	archive, err := helm.LoadArchive(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	return map[string]*helm.Chart{"folder": folder, "archive": archive}
}

func byName(objects []plan.Object, except []plan.Ref) map[string]map[string]any {
	named := map[string]map[string]any{}
	for _, obj := range objects {
		if ref := plan.RefOf(obj); !slices.Contains(except, plan.Ref{Kind: ref.Kind, Name: ref.Name}) {
			named[ref.String()] = obj.(*unstructured.Unstructured).Object
		}
	}
	return named
}
