package repository_test

// The files in testdata/frozen stand for what users have stored. Nothing rewrites them: a release may add to
// them, and a change that needs another line there breaks a promise of docs/stability.md.

import (
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/yaml"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/clusterfile"
	"github.com/podwright/podwright/internal/annotation"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/plan"
)

func readFrozen(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile("testdata/frozen/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func loadFrozen(t *testing.T, data []byte) []clusterfile.Document {
	t.Helper()
	documents, err := clusterfile.Load(clusterfile.File{Name: "frozen", Data: data})
	if err != nil {
		t.Fatal(err)
	}
	return documents
}

func render(cluster *model.Cluster, workload podwright.Workload) []plan.Object {
	return testcluster.Must(podwright.Render(cluster, podwright.Options{Workload: workload, LeaderService: testcluster.Leader()}))
}

// identities returns a line for each name, label, selector, Secret key and digest that a running cluster rests on.
func identities(t *testing.T, cluster *model.Cluster) []string {
	t.Helper()
	keys := naming.KeysFor(cluster.Environment.LabelDomain)
	private := annotation.Under(keys.Domain)
	var lines []string
	for _, obj := range render(cluster, podwright.Pods) {
		ref := plan.RefOf(obj).String()
		lines = append(lines, ref+" labels "+labels.Set(obj.GetLabels()).String())
		for _, key := range []string{private.Pinned, private.Named, private.Counted, private.Encrypted} {
			if value, ok := obj.GetAnnotations()[key]; ok {
				lines = append(lines, fmt.Sprintf("%s has %q as %s", ref, value, key))
			}
		}
		switch obj := obj.(type) {
		case *corev1.Pod:
			lines = append(lines, ref+" digest "+obj.Annotations[keys.Digest])
		case *appsv1.Deployment:
			lines = append(lines, ref+" selects {"+labels.Set(obj.Spec.Selector.MatchLabels).String()+"}")
		case *corev1.Service:
			lines = append(lines, ref+" selects {"+labels.Set(obj.Spec.Selector).String()+"}")
		}
	}
	secrets, err := podwright.Secrets(cluster)
	if err != nil {
		t.Fatal(err)
	}
	for _, secret := range secrets {
		lines = append(lines, fmt.Sprint("Secret ", secret.Name, " keys ", secret.Keys))
	}
	return lines
}

func TestFrozenClustersKeepTheirNamesLabelsAndDigests(t *testing.T) {
	var got []string
	for _, document := range loadFrozen(t, readFrozen(t, "clusters.yaml")) {
		got = append(got, identities(t, document.Cluster)...)
	}
	for line := range strings.Lines(string(readFrozen(t, "identities.txt"))) {
		if line = strings.TrimSpace(line); !slices.Contains(got, line) {
			t.Errorf("no longer rendered: %s", line)
		}
	}
	if t.Failed() {
		t.Log("rendered now:\n" + strings.Join(got, "\n"))
	}
}

func TestEveryStoredKeyIsFrozen(t *testing.T) {
	frozen := string(readFrozen(t, "phases.yaml")) + string(readFrozen(t, "identities.txt"))
	keys, private := naming.KeysFor(""), annotation.Under(naming.DefaultDomain)
	// Others write the first two, the next two last for a plan or two, and no plan reads the last.
	exempt := []string{keys.Facts, keys.NodeLocal, private.Fence, private.ResizeTries, private.UnusedScripts}
	for _, fields := range []reflect.Value{reflect.ValueOf(keys), reflect.ValueOf(private)} {
		for i := range fields.NumField() {
			if key := fields.Field(i).String(); !strings.Contains(frozen, key) && !slices.Contains(exempt, key) {
				t.Errorf("no frozen object bears %s", key)
			}
		}
	}
	for _, field := range reflect.VisibleFields(reflect.TypeFor[model.State]()) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); !regexp.MustCompile(`(?m)^  state: .*"` + name + `":`).MatchString(frozen) {
			t.Errorf("no frozen state has %s", name)
		}
	}
}

// frozenPhase is a cluster as an operator of an earlier release left it, and what that release made of it.
type frozenPhase struct {
	Name    string                       `json:"name"`
	Cluster json.RawMessage              `json:"cluster"`
	State   model.State                  `json:"state"`
	Objects []*unstructured.Unstructured `json:"objects"`
	Then    frozenOutcome                `json:"then"`
}

type frozenOutcome struct {
	State model.State `json:"state"`
	// Work lists the Pods, Jobs, claims and snapshots that are created or deleted.
	Work []string `json:"work,omitempty"`
}

// resume plans twice, since the first plan applies the objects that the file leaves out: those that a release may change.
func (phase *frozenPhase) resume(t *testing.T) frozenOutcome {
	t.Helper()
	var objects []plan.Object
	for _, obj := range phase.Objects {
		objects = append(objects, obj)
	}
	var outcome frozenOutcome
	for range 2 {
		input := podwright.Input{Cluster: loadFrozen(t, phase.Cluster)[0].Cluster, State: phase.State}
		queries, err := podwright.Queries(input)
		if err != nil {
			t.Fatal(err)
		}
		input.Observed = plan.Observe(queries, objects)
		result, err := podwright.Next(input)
		if err != nil {
			t.Fatal(err)
		}
		outcome = frozenOutcome{State: result.State}
		for _, action := range result.Actions {
			if action.Verb == plan.Apply {
				objects = append(objects, action.Object)
			} else if action.Verb != plan.Patch {
				outcome.Work = append(outcome.Work, string(action.Verb)+" "+action.Ref.Kind+" "+action.Ref.Name)
			}
		}
	}
	return outcome
}

// keepAsynchronous takes the changelog's step for keeping PostgreSQL's former default.
func (phase *frozenPhase) keepAsynchronous(t *testing.T) {
	t.Helper()
	var file unstructured.Unstructured
	if err := json.Unmarshal(phase.Cluster, &file.Object); err != nil {
		t.Fatal(err)
	}
	if options, isPostgres, _ := unstructured.NestedMap(file.Object, "engine", "postgres"); !isPostgres || options["synchronous"] != nil {
		return
	}
	if err := unstructured.SetNestedField(file.Object, true, "engine", "postgres", "asynchronous"); err != nil {
		t.Fatal(err)
	}
	phase.Cluster = testcluster.Must(json.Marshal(file.Object))
}

func TestFrozenPhasesGoOnWhereTheyStood(t *testing.T) {
	var phases []frozenPhase
	if err := yaml.UnmarshalStrict(readFrozen(t, "phases.yaml"), &phases); err != nil {
		t.Fatal(err)
	}
	missing := []model.RestorePhase{
		model.RestoreChecking, model.RestoreStopping, model.RestoreRestoring, model.RestoreStarting,
		model.RestoreRejoining, model.RestoreComplete, model.RestoreFailed, model.RestoreAbandoned,
	}
	for _, phase := range phases {
		missing = slices.DeleteFunc(missing, func(p model.RestorePhase) bool { return p == phase.State.Restore.Phase })
		// Synchronous commits have become the default, which a Job applies before any other that works on the primary.
		now := phase.resume(t)
		for _, work := range now.Work {
			if !slices.Contains(phase.Then.Work, work) && work != "Create Job shop-reconfigure" {
				t.Errorf("%s: %s is new", phase.Name, work)
			}
		}
		if diff := cmp.Diff(phase.Then.State, now.State); diff != "" {
			t.Errorf("%s (-then +now):\n%s", phase.Name, diff)
		}
		phase.keepAsynchronous(t)
		if diff := cmp.Diff(phase.Then, phase.resume(t)); diff != "" {
			t.Errorf("%s, kept asynchronous (-then +now):\n%s", phase.Name, diff)
		}
	}
	if len(missing) > 0 {
		t.Errorf("no saved state is in the phases %v", missing)
	}
}
