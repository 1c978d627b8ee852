package podwright_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/clusterfile"
	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/golden"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/plan"
)

// Each folder holds a cluster file and its objects. One whose name has statefulset in it is rendered so.
func TestRenderGolden(t *testing.T) {
	testcluster.EachCase(t, "testdata/render/*/cluster.yaml", func(t *testing.T, folder string, input clusterfile.File) {
		workload := podwright.Pods
		if strings.Contains(folder, "statefulset") {
			workload = podwright.StatefulSet
		}
		testcluster.GoldenFolder(t, folder, input, func(cluster *model.Cluster) ([]plan.Object, error) {
			objects := mustRender(t, cluster, workload)
			var order strings.Builder
			for _, obj := range objects {
				fmt.Fprintln(&order, obj.GetObjectKind().GroupVersionKind().Kind, obj.GetName())
			}
			golden.Text(t, filepath.Join(folder, "order.txt"), order.String())
			return objects, nil
		})
	})
}

func mustRender(t *testing.T, cluster *model.Cluster, workload podwright.Workload) []plan.Object {
	t.Helper()
	objects, err := podwright.Render(cluster, podwright.Options{Workload: workload, LeaderService: testcluster.Leader()})
	if err != nil {
		t.Fatal(err)
	}
	return objects
}

func renderedOf[T plan.Object](objects []plan.Object) []T {
	var found []T
	for _, obj := range objects {
		if typed, ok := obj.(T); ok {
			found = append(found, typed)
		}
	}
	return found
}

// A change to one of these restarts every such database when its operator is upgraded. They are literals
// so that updating the golden files cannot hide it.
func TestPodDigestsAreFrozen(t *testing.T) {
	shaped := testcluster.WithTasks(testcluster.Custom(model.ByLabel))
	shaped.Engine.Archives = true
	shaped.Engine.Files = map[string]string{"store.conf": "size = 1\n"}
	shaped.Spec.TLS = &model.TLS{SecretName: "shop-tls"}
	shaped.Spec.Sidecars = []model.Sidecar{{Container: corev1.Container{Name: "metrics", Image: "exporter"}, InheritEnv: true, InheritMounts: true}}

	keys := naming.KeysFor("")
	for _, c := range []struct {
		reason          string
		cluster         *model.Cluster
		digest, restart string
	}{
		{"the smallest cluster", testcluster.Custom(model.ByLabel), "v1-05d9b1c13f61c0786c8b9c0d9f06c8be", ""},
		{"a named primary", testcluster.Custom(model.ByCaller), "v1-22e484355326bd3b78c8f755377769e6", "v1-f3c59f7c1dd7c2a21868bb828159991c"},
		{"TLS, a sidecar, a repository and a file", shaped, "v1-169d906c1552aa6dcbe2ebefdc0e3ec5", "v1-e31c91f931de01111f85c4c9f62dbe31"},
	} {
		for _, pod := range renderedOf[*corev1.Pod](mustRender(t, c.cluster, podwright.Pods)) {
			if digest, restart := pod.Annotations[keys.Digest], pod.Annotations[keys.Restart]; digest != c.digest || restart != c.restart {
				t.Errorf("%s: %s has %q, %q", c.reason, pod.Name, digest, restart)
			}
		}
	}
}

// Go seeds the order of maps for each process, and a type's address differs between them too.
func TestSeparateProcessesRenderTheSameBytes(t *testing.T) {
	const outputVariable = "PODWRIGHT_TEST_RENDER_TO"
	cluster := testcluster.Postgres(postgres.Options{}, func(c *model.Cluster) {
		for i := range 10 {
			c.Spec.Config[fmt.Sprint("app.setting", i)] = fmt.Sprint(i)
		}
		for _, name := range []string{"logs", "proxy"} {
			c.Spec.Sidecars = append(c.Spec.Sidecars, model.Sidecar{Container: corev1.Container{Name: name, Image: name}, InheritEnv: true, InheritMounts: true})
		}
	})
	want, err := json.Marshal(mustRender(t, cluster, podwright.Pods))
	if err != nil {
		t.Fatal(err)
	}
	if output := os.Getenv(outputVariable); output != "" {
		if err := os.WriteFile(output, want, 0o600); err != nil {
			t.Fatal(err)
		}
		return
	}
	for range 3 {
		output := filepath.Join(t.TempDir(), "objects.json")
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), outputVariable+"="+output)
		if log, err := child.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, log)
		}
		if got, err := os.ReadFile(output); err != nil || !bytes.Equal(got, want) {
			t.Fatalf("another process rendered other bytes: %v", err)
		}
	}
}
