package golden_test

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/golden"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

func store(changes ...func(*model.Cluster)) *model.Cluster {
	c := testcluster.WithTasks(testcluster.Custom(model.ByLabel))
	c.Spec.Members, c.Spec.Image, c.Environment.LabelDomain = ptr.To[int32](3), "store:1", "db.example"
	c.Spec.Pod.Resources = corev1.ResourceRequirements{Limits: corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("1Gi")}}
	c.Engine.Scripts = map[string]string{"start.sh": "exec store\n"}
	c.Engine.Files = map[string]string{"start.conf": "a = 1\nb = 1\n"}
	c.Engine.LiveFiles = map[string]string{"live.conf": strings.Repeat("x", 300) + "=1"}
	for _, change := range changes {
		change(c)
	}
	return c
}

func render(t *testing.T, c *model.Cluster, workload podwright.Workload) []plan.Object {
	t.Helper()
	objects, err := podwright.Render(c, podwright.Options{Workload: workload, LeaderService: testcluster.Leader()})
	if err != nil {
		t.Fatal(err)
	}
	return objects
}

// failure returns what a check says, once UPDATE_GOLDEN has a value.
func failure(t *testing.T, updating string, check func(golden.T)) string {
	t.Setenv("UPDATE_GOLDEN", updating)
	defer func(was bool) { *update = was }(*update)
	*update = false
	var r recorder
	check(&r)
	return r.String()
}

func brief(c *model.Cluster) golden.Omit {
	return golden.Omit{Scripts: c.Engine.Scripts, Stamps: true, Repeats: true}
}

func TestAFailureSaysWhatDiffersAndWhatItCosts(t *testing.T) {
	memory := func(amount string) func(*model.Cluster) {
		return func(c *model.Cluster) {
			c.Spec.Pod.Resources.Limits[corev1.ResourceMemory] = resource.MustParse(amount)
		}
	}
	size := func(amount string) func(*model.Cluster) {
		return func(c *model.Cluster) { c.Spec.Volumes[0].Size = resource.MustParse(amount) }
	}
	const all = " of shop-0, shop-1, shop-2.\n"
	for _, c := range []struct {
		reason     string
		workload   podwright.Workload
		change     func(*model.Cluster)
		says, cost string
	}{
		{"a tag", "", func(c *model.Cluster) { c.Spec.Image = "store:2" }, "].image\n  - store:1\n  + store:2\n", "a restart" + all},
		{"a file", "", func(c *model.Cluster) { c.Engine.Files["start.conf"] = "a = 1\nb = 2\n" }, "ConfigMap shop-files: data[start.conf]\n  - b = 1\n  + b = 2\nOn", "a restart" + all},
		{"a live file", "", func(c *model.Cluster) { c.Engine.LiveFiles["live.conf"] += "0" }, "x=1\n  + ...x", "a reload" + all},
		{"a restart on request", "", func(c *model.Cluster) { c.Spec.Rollout.RestartID = "1" }, "[db.example/restart]", "a restart" + all},
		{"more memory", "", memory("2Gi"), "resources.limits.memory\n  - 1Gi\n  + 2Gi\n", "a resize" + all},
		{"less memory", "", memory("512Mi"), "  + 512Mi\n", "a restart" + all},
		{"a label", "", func(c *model.Cluster) { c.Spec.Pod.Labels = map[string]string{"team": "a"} }, "Pod shop-0, shop-1, shop-2: metadata.labels.team\n  + a\n", "nothing"},
		{"a declaration", "", func(c *model.Cluster) { c.Engine.Declarations = map[string]string{"drop": "all"} }, "data.drop\n  + all\n", "no restart, but"},
		{"a larger volume", "", size("1Ti"), "spec.resources.requests.storage", "a resize of PersistentVolumeClaim data-shop-0"},
		{"a smaller volume", "", size("1Mi"), "  + 1Mi\n", "a change to PersistentVolumeClaim data-shop-0"},
		{"fewer members", "", func(c *model.Cluster) { *c.Spec.Members = 2 }, "Pod shop-2: no longer made\n", "the stop of shop-2."},
		{"more members", "", func(c *model.Cluster) { *c.Spec.Members = 4 }, "Pod shop-3: new\n", "the start of shop-3."},
		{"a StatefulSet knows no resize", podwright.StatefulSet, memory("2Gi"), "StatefulSet shop: spec.template.spec", "a restart of shop-2, shop-1, shop-0."},
		{"nor can its PVCs grow", podwright.StatefulSet, size("1Ti"), "  + 1Ti\n", "a change to StatefulSet shop that cannot"},
	} {
		for form, check := range map[string]func(golden.T, string, []plan.Object){
			"stream": func(t golden.T, path string, objects []plan.Object) { golden.Objects(t, path, objects) },
			"folder": func(t golden.T, path string, objects []plan.Object) { golden.Folder(t, path, objects, golden.Omit{}) },
			"brief":  func(t golden.T, path string, objects []plan.Object) { golden.Folder(t, path, objects, brief(store())) },
		} {
			path, was, now := filepath.Join(t.TempDir(), "want"), render(t, store(), c.workload), render(t, store(c.change), c.workload)
			for _, updating := range []string{"1", "0"} {
				if got := failure(t, updating, func(r golden.T) { check(r, path, was) }); got != "" {
					t.Fatal(got)
				}
			}
			got := failure(t, "0", func(r golden.T) { check(r, path, now) })
			if !strings.Contains(got, c.says) || !strings.Contains(got, "this costs "+c.cost) || strings.Contains(got, "/digest") || strings.Count(got, "\n") > 8 {
				t.Errorf("%s, %s: want %q and %q in a few lines, got\n%s", c.reason, form, c.says, c.cost, got)
			}
		}
	}
}

func TestWhatIsAddedAfterTheStampRestartsNobody(t *testing.T) {
	dir, objects := t.TempDir(), render(t, store(), "")
	check := func(r golden.T) { golden.Folder(r, dir, objects, brief(store())) }
	failure(t, "1", check)
	for _, o := range objects {
		if pod, is := o.(*corev1.Pod); is {
			pod.Spec.PriorityClassName = "hint"
		}
	}
	if got := failure(t, "0", check); !strings.Contains(got, "spec.priorityClassName") || !strings.Contains(got, "costs nothing") {
		t.Error(got)
	}
}

func TestOtherScriptsChangeNoFile(t *testing.T) {
	dir := t.TempDir()
	later := store(func(c *model.Cluster) { c.Engine.Scripts = map[string]string{"start.sh": "mended", "new.sh": "new"} })
	failure(t, "1", func(r golden.T) { golden.Folder(r, dir, render(t, store(), ""), brief(store())) })
	if got := failure(t, "0", func(r golden.T) { golden.Folder(r, dir, render(t, later, ""), brief(later)) }); got != "" {
		t.Error(got)
	}
	// As when an overlay has changed one.
	if got := failure(t, "0", func(r golden.T) { golden.Folder(r, dir, render(t, later, ""), brief(store())) }); !strings.Contains(got, "data[start.sh]\n  + mended") {
		t.Errorf("a script that is not the engine's went unnoticed: %s", got)
	}
}

func configMap(namespace, name string) plan.Object {
	return &corev1.ConfigMap{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMap"}, ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}}
}

func TestAnUpdateRemovesOnlyTheFilesOfObjects(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{"my_cluster.yaml": "kind: Cluster\nmetadata: {name: shop}\n", "broken.yaml": "{", "README.md": "Hello"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, objects := range [][]plan.Object{render(t, store(), ""), {configMap("a", "x"), configMap("b", "x")}, {configMap("a", "x"), configMap("a", "../y")}} {
		if got := failure(t, "1", func(r golden.T) { golden.Folder(r, dir, objects, brief(store())) }); got != "" {
			t.Fatal(got)
		}
	}
	got, err := filepath.Glob(filepath.Join(dir, "*"))
	for i := range got {
		got[i] = filepath.Base(got[i])
	}
	if want := []string{"README.md", "broken.yaml", "configmap_..%2fy.yaml", "configmap_x.yaml", "my_cluster.yaml"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("the folder holds %q, want %q: %v", got, want, err)
	}
}

func TestFoldersThatCannotBeCompared(t *testing.T) {
	one := []plan.Object{configMap("", "x")}
	for _, c := range []struct {
		reason, text string
		objects      []plan.Object
		says         string
	}{
		{"no file yet", "", one, "does not exist"},
		{"a conflict in a merge", "<<<<<<< HEAD\n{", one, "configmap_x.yaml: cannot be read"},
		{"a file that a formatter has been over", "{apiVersion: v1, kind: ConfigMap, metadata: {name: x}}", one, "written in another way"},
		{"one object twice", "", slices.Repeat(one, 2), "a second ConfigMap x"},
		{"no kind", "", []plan.Object{&corev1.Pod{}}, "no kind or no name"},
	} {
		dir := t.TempDir()
		if c.text != "" {
			if err := os.WriteFile(filepath.Join(dir, "configmap_x.yaml"), []byte(c.text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		if got := failure(t, "0", func(r golden.T) { golden.Folder(r, dir, c.objects, golden.Omit{}) }); !strings.Contains(got, c.says) {
			t.Errorf("%s: got %q, want %q", c.reason, got, c.says)
		}
	}
}

// Folding hides no change, and what it writes reads back.
func TestRandomClustersPassOnlyAgainstTheirOwnFolder(t *testing.T) {
	dir := t.TempDir()
	for seed := range uint64(25) {
		objects := render(t, testcluster.Random(seed, func(c *model.Cluster) { c.Name = "shop" }), "")
		check := func(r golden.T) { golden.Folder(r, dir, objects, golden.Omit{Repeats: true}) }
		if got := failure(t, "0", check); got == "" || strings.Contains(got, ".yaml: cannot be read") || strings.Contains(got, "unknown change") {
			t.Errorf("seed %d, against the folder before: %q", seed, got)
		}
		if got := failure(t, "1", check) + failure(t, "0", check); got != "" {
			t.Errorf("seed %d: %s", seed, got)
		}
	}
}

func BenchmarkFolder(b *testing.B) {
	for _, members := range []int32{100, 1000} {
		b.Run(strconv.Itoa(int(members)), func(b *testing.B) {
			c := testcluster.Postgres(postgres.Options{}, func(c *model.Cluster) { c.Spec.Members = &members })
			objects, dir := testcluster.Must(podwright.Render(c, podwright.Options{})), b.TempDir()
			omit := golden.Omit{Scripts: c.Engine.Scripts, Stamps: true, Repeats: true}
			b.Setenv("UPDATE_GOLDEN", "1")
			golden.Folder(b, dir, objects, omit)
			b.Setenv("UPDATE_GOLDEN", "0")
			b.ReportAllocs()
			for b.Loop() {
				golden.Folder(b, dir, objects, omit)
			}
		})
	}
}
