package clusterfile_test

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/yaml"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/clusterfile"
	"github.com/podwright/podwright/internal/decode"
	"github.com/podwright/podwright/internal/manifest"
)

// minimal has five lines, and ends inside spec.
const minimal = `metadata: {name: shop}
engine: {postgres: {}}
spec:
  image: registry.example/db:1
  volumes: [{name: data, size: 1Gi}]
`

const custom = `metadata: {name: other}
spec: {image: registry.example/db:1}
engine:
  custom:
    name: db
    primary: {by: Label, external: true}
    template: {spec: {containers: [{name: db, args: [--fsync, no]}]}}
    ports:
    - {name: db, port: "7000"}
`

func load(text string) ([]clusterfile.Document, error) {
	return clusterfile.Load(clusterfile.File{Name: "f", Data: []byte(text), ReadEngine: func(name string) (clusterfile.File, error) {
		// One example has its engine in a file.
		data, err := fs.ReadFile(os.DirFS("../examples/mongodb"), name)
		return clusterfile.File{Name: name, Data: data}, err
	}})
}

// faults returns each fault's file, line and field.
func faults(err error) []string {
	var all []string
	for _, err := range decode.Flatten(err) {
		var fault *clusterfile.Fault
		invalid := &field.Error{}
		if !errors.As(err, &fault) {
			return append(all, "not a fault: "+err.Error())
		}
		errors.As(err, &invalid)
		all = append(all, strings.TrimSpace(fmt.Sprintf("%s:%d %s", fault.File, fault.Line, invalid.Field)))
	}
	return all
}

// printedPod returns the last object as kubectl's YAML 1.1 parser reads it back.
func printedPod(t *testing.T, text string) *corev1.Pod {
	t.Helper()
	documents, err := load(text)
	if err != nil {
		t.Fatal(err)
	}
	objects, err := podwright.Render(documents[0].Cluster, podwright.Options{})
	if err != nil {
		t.Fatal(err)
	}
	printed, err := manifest.YAML(objects[len(objects)-1:])
	if err != nil {
		t.Fatal(err)
	}
	pod := &corev1.Pod{}
	if err := yaml.UnmarshalStrict(printed, pod); err != nil || pod.Kind != "Pod" {
		t.Fatalf("%v in\n%s", err, printed)
	}
	return pod
}

func TestWordsThatYAMLTakesForBooleansSurviveTheRoundTrip(t *testing.T) {
	for _, word := range []string{"on", "off", "yes", "no", "y", "n", "1.10", "010", "2030-03-04"} {
		pod := printedPod(t, minimal+strings.ReplaceAll(`  labels: {word: W}
  pod:
    env: [{name: DEBUG, value: W}]
    initContainers: [{name: last, image: a, args: [W]}]
`, "W", word))
		env, inits := pod.Spec.Containers[0].Env, pod.Spec.InitContainers
		got := []string{pod.Labels["word"], env[len(env)-1].Value, inits[len(inits)-1].Args[0]}
		if diff := cmp.Diff([]string{word, word, word}, got); diff != "" {
			t.Errorf("label, variable and argument: %s", diff)
		}
	}
}

func TestOverlayValuesTakeTheTypeOfTheirPath(t *testing.T) {
	pod := printedPod(t, minimal+`  overlays:
  - operations: [{op: add, path: /metadata/labels/release, value: 1.10}]
  - target: {kind: Pod}
    operations:
    - {op: add, path: /spec/priority, value: "7"}
    - {op: add, path: /spec/shareProcessNamespace, value: yes}
    - {op: add, path: /spec/containers/0/env/0, value: {name: FLAG, value: true}}
`)
	got := fmt.Sprintf("%s %d %t %s", pod.Labels["release"], *pod.Spec.Priority, *pod.Spec.ShareProcessNamespace, pod.Spec.Containers[0].Env[0].Value)
	if want := "1.10 7 true true"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestCustomEngine(t *testing.T) {
	main := printedPod(t, custom).Spec.Containers[0]
	if got, want := fmt.Sprint(main.Args, main.Ports[0].ContainerPort), "[--fsync no] 7000"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestFaultsHaveFileLineAndField(t *testing.T) {
	with := func(old, new string) string { return strings.Replace(minimal, old, new, 1) }
	for _, c := range []struct {
		reason, text string
		want         []string
		says         string
	}{
		{"an engine's key alone names it", with("{postgres: {}}", "{postgres: }"), nil, ""},
		{"one name in two namespaces", minimal + "---\n" + with("shop", "shop, namespace: b"), nil, ""},
		{"one name twice, once in the default namespace", minimal + "---\n" + with("shop", "shop, namespace: default"), []string{"f:7 metadata.name"}, "at f:1"},
		{"no cluster", "# nothing\n---\n", []string{"f:0"}, "holds no cluster"},
		{"another kind is one fault", "apiVersion: v1\nkind: Pod\nspec: {containers: []}", []string{"f:2 kind"}, "use Cluster"},
		{"another operator's Cluster", "apiVersion: db.example/v1\nkind: Cluster\nspec: {instances: 3}", []string{"f:1 apiVersion"}, "podwright.dev/v1"},
		{"no engine", with("engine: {postgres: {}}", ""), []string{"f:1 engine"}, "set one of"},
		{"an engine as a word", with("{postgres: {}}", "postgres"), []string{"f:2 engine"}, "{postgres: {}}"},
		{"a misspelt engine", with("postgres", "postgresql"), []string{"f:2 engine.postgresql"}, "did you mean postgres?"},
		{"two engines", with("{postgres: {}}", "{postgres: {}, custom: {}}"), []string{"f:2 engine"}, "postgres and custom"},
		{"a preset's option in the spec", minimal + "  pooler: {}\n", []string{"f:6 spec.pooler"}, "did you mean engine.postgres.pooler?"},
		{"a preset's option", with("{postgres: {}}", "{postgres: {port: 80}}"), []string{"f:2 engine.postgres.port"}, ""},
		{"a custom engine's field", strings.Replace(custom, `"7000"`, "70000", 1), []string{"f:9 engine.custom.ports[0].port"}, ""},
		{"a misspelt namespace is not ignored", with("shop", "shop, namepsace: b"), []string{"f:1 metadata.namepsace"}, ""},
		{"too many members", minimal + "  members: 1001\n", []string{"f:6 spec.members"}, "1000"},
		{
			"a fault that shows only in an object",
			minimal + "  overlays:\n  - target: {kind: Pod}\n    operations:\n    - {op: remove, path: /spec/nothing}\n",
			[]string{"f:9 spec.overlays[0].operations[0]"}, "does not exist",
		},
		{
			"faults of spelling, of the preset and of the model come at once, in every document",
			with("shop", "Shop") + "  config: {port: 1}\n  hibernate: maybe\n  labels:\n    a: b\n    c: d e\n" +
				"  backup:\n    repository: {volume: {claimName: a}}\n    schedule: 61 * * * *\n---\nkind: Pod\n",
			[]string{"f:1 metadata.name", "f:6 spec.config[port]", "f:7 spec.hibernate", "f:10 spec.labels[c]", "f:13 spec.backup.schedule", "f:15 kind"}, "",
		},
	} {
		documents, err := load(c.text)
		if diff := cmp.Diff(c.want, faults(err)); diff != "" || !strings.Contains(fmt.Sprint(err), c.says) || (err == nil) == (documents == nil) {
			t.Errorf("%s: got %d clusters and\n%v\nwant %q in it; %s", c.reason, len(documents), err, c.says, diff)
		}
	}
}

func TestFaultsOfEveryFile(t *testing.T) {
	_, err := clusterfile.Load(
		clusterfile.File{Name: "a", Data: []byte(minimal)},
		clusterfile.File{Name: "b", Data: []byte("a:\n\tb: c")},
		clusterfile.File{Name: "c", Data: []byte(minimal)},
	)
	if diff := cmp.Diff([]string{"b:2", "c:1 metadata.name"}, faults(err)); diff != "" {
		t.Error(diff)
	}
	if invalid := new(field.Error); !errors.As(err, &invalid) || invalid.Field != "metadata.name" {
		t.Errorf("errors.As reached %v", invalid)
	}
}

func TestLocateGivesLaterErrorsTheirLines(t *testing.T) {
	documents, err := load(strings.Replace(custom, "by: Label", "by: Caller", 1))
	if err != nil {
		t.Fatal(err)
	}
	_, err = podwright.Render(documents[0].Cluster, podwright.Options{Workload: podwright.StatefulSet})
	if diff := cmp.Diff([]string{"f:6 engine.custom.primary.by"}, faults(documents[0].Locate(err))); diff != "" {
		t.Error(diff)
	}
	if documents[0].Locate(nil) != nil || !errors.Is(clusterfile.Document{}.Locate(err), err) {
		t.Error("nil must stay nil, and a zero Document must pass an error on")
	}
}

func TestLimits(t *testing.T) {
	env := func(size int) string { return "  pod: {env: [{name: A, value: " + strings.Repeat("a", size) + "}]}\n" }
	for _, c := range []struct{ reason, text, says string }{
		{"the most members fit", minimal + "  members: 1000\n", ""},
		{"so do long values", minimal + env(300<<10), ""},
		{"but not both", minimal + "  members: 1000\n" + env(300<<10), "128 MiB of objects"},
		{"a file at the size limit", minimal + strings.Repeat(" ", clusterfile.MaxBytes-len(minimal)), ""},
		{"and past it", minimal + strings.Repeat(" ", clusterfile.MaxBytes), "4 MiB"},
		{"too many values are one fault", minimal + "  restore: {options: [" + strings.Repeat("a,", clusterfile.MaxValues) + "]}\n---\n" + minimal, "50000 values"},
		{"too many clusters", strings.Repeat(minimal+"---\n", 501), "500 clusters"},
	} {
		data := []byte(c.text)
		_, err := clusterfile.Load(clusterfile.File{Name: "f", Data: data})
		if want := min(len(c.says), 1); len(faults(err)) != want || !strings.Contains(fmt.Sprint(err), c.says) || !bytes.Equal(data, []byte(c.text)) {
			t.Errorf("%s: got %.300v, want %q", c.reason, err, c.says)
		}
	}
}

func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		if _, err := load(minimal); err != nil {
			b.Fatal(err)
		}
	}
}
