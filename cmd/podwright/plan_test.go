package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"github.com/podwright/podwright/model"
)

// printedPlan is the documented output, declared apart from the types that print it.
type printedPlan struct {
	Status  string
	Notes   []map[string]string
	State   json.RawMessage
	Actions []struct {
		Verb, Reason  string
		Ref           struct{ Kind, Name string }
		Object, Patch map[string]any
	}
}

func planOf(t *testing.T, stdin string, args ...string) printedPlan {
	t.Helper()
	var p printedPlan
	if err := json.Unmarshal([]byte(succeed(t, stdin, append([]string{"plan", shopFile, "-o", "json"}, args...)...)), &p); err != nil {
		t.Fatal(err)
	}
	if p.Status == "" || p.Notes == nil || p.State == nil || p.Actions == nil {
		t.Fatalf("a key is missing from %+v", p)
	}
	return p
}

// serve returns an object as a server would hold it once everything has started.
func serve(object map[string]any, uid int) map[string]any {
	metadata := object["metadata"].(map[string]any)
	metadata["uid"], metadata["resourceVersion"] = fmt.Sprint("uid-", uid), fmt.Sprint(uid)
	switch object["kind"] {
	case "Pod":
		role := map[bool]string{true: "master", false: "replica"}[metadata["name"] == "shop-0"]
		metadata["labels"].(map[string]any)["podwright.dev/role"] = role
		object["status"] = map[string]any{"phase": "Running", "conditions": []any{map[string]any{"type": "Ready", "status": "True"}}}
	case "PersistentVolumeClaim":
		object["status"] = map[string]any{"phase": "Bound"}
	}
	return object
}

func TestPlansFedBackSettleACluster(t *testing.T) {
	live, state := map[string]map[string]any{}, write(t, "{}")
	observe := func() string {
		text, err := yaml.Marshal(map[string]any{"apiVersion": "v1", "kind": "List", "items": slices.Collect(maps.Values(live))})
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	var p printedPlan
	for round := 0; p.Status != "Settled"; round++ {
		if p = planOf(t, observe(), "--observed", "-", "--state", state); round == 10 {
			t.Fatalf("it does not settle: %+v", p)
		}
		state = write(t, string(p.State))
		for i, action := range p.Actions {
			key := action.Ref.Kind + "/" + action.Ref.Name
			if action.Reason == "" {
				t.Errorf("%s %s has no reason", action.Verb, key)
			}
			if action.Object != nil {
				live[key] = serve(action.Object, 100*round+i+1)
			} else if action.Verb == "Patch" {
				merge(live[key], action.Patch)
			}
		}
	}
	if live["Pod/shop-0"] == nil || live["Pod/shop-1"] == nil || len(p.Actions) > 0 {
		t.Fatalf("it settled with %d objects and %d actions", len(live), len(p.Actions))
	}

	for _, object := range live {
		delete(object["metadata"].(map[string]any), "namespace")
	}
	if p := planOf(t, observe(), "--observed", "-"); p.Status != "Settled" {
		t.Errorf("objects without a namespace are not taken for the cluster's: %+v", p.Notes)
	}
	if p := planOf(t, observe(), "--observed", "-", "--deleting"); len(p.Actions) == 0 || !strings.Contains(fmt.Sprint(p.Actions), "Delete") {
		t.Errorf("a teardown deletes nothing: %+v", p)
	}
}

// merge applies a JSON merge patch.
func merge(object, patch map[string]any) {
	for key, value := range patch {
		inner, isObject := object[key].(map[string]any)
		switch change, isPatch := value.(map[string]any); {
		case value == nil:
			delete(object, key)
		case isObject && isPatch:
			merge(inner, change)
		default:
			object[key] = value
		}
	}
}

func TestPlanTextNamesEachAction(t *testing.T) {
	text := succeed(t, "", "plan", shopFile)
	actions := planOf(t, "").Actions
	if len(actions) == 0 {
		t.Fatal("a new cluster needs no action")
	}
	for _, action := range actions {
		if !strings.Contains(text, action.Ref.Kind+" store/"+action.Ref.Name) {
			t.Errorf("%v is missing from\n%s", action.Ref, text)
		}
	}
}

// A List of this length is read in batches.
func TestOtherObjectsInALongListChangeNoPlan(t *testing.T) {
	var others strings.Builder
	for i := range 300 {
		fmt.Fprintf(&others, "- {apiVersion: v1, kind: ConfigMap, metadata: {name: other-%d, namespace: store}, data: {a: %s}}\n", i, strings.Repeat("x", 1000))
	}
	const inTheWay = "- {apiVersion: v1, kind: Pod, metadata: {name: shop-0, namespace: store}}\n"
	list := func(items string) string { return "apiVersion: v1\nitems:\n" + items + "kind: List\n" }
	planWith := func(items string) string { return succeed(t, list(items), "plan", shopFile, "--observed", "-") }
	want := planWith(inTheWay)
	if want == planWith(others.String()) {
		t.Fatal("the Pod makes no difference")
	}
	for _, items := range []string{inTheWay + others.String(), others.String() + inTheWay} {
		if diff := cmp.Diff(want, planWith(items)); diff != "" {
			t.Error(diff)
		}
	}
	if status, stdout, stderr := call(list(others.String()+"- word\n"), "plan", shopFile, "--observed", "-"); status != exitInput || stdout != "" || !strings.Contains(stderr, ":303:") {
		t.Errorf("got status %d, %q and %q, want an error in line 303", status, stdout, stderr)
	}
}

func TestStateIsReadAloneOrFromAWholePlan(t *testing.T) {
	want := model.State{Stopping: &model.PodVersion{Member: 1, ResourceVersion: "70"}}
	for _, text := range []string{
		`{"stopping": {"member": 1, "resourceVersion": "70"}}`,
		"status: Progressing\nactions: []\nstate:\n  stopping: {member: 1, resourceVersion: 70}\n",
	} {
		got, err := (&input{stdin: strings.NewReader(text)}).state("-")
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v %s", text, err, diff)
		}
	}
	for _, format := range []string{"yaml", "json"} {
		planOf(t, succeed(t, "", "plan", shopFile, "-o", format), "--state", "-")
	}
}

// FuzzObserved holds that any observed file gives a plan, or a message and no output.
func FuzzObserved(f *testing.F) {
	f.Add(succeed(f, "", "render", shopFile, "--workload", "statefulset", "-o", "json"))
	f.Add(`{apiVersion: v1, kind: Pod, metadata: {name: shop-0, labels: {podwright.dev/cluster: shop}}, status: {phase: Failed}}`)
	f.Add(`{kind: List, items: [{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data-shop-0}, spec: {resources: {requests: {storage: 1}}}}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		status, stdout, stderr := call(text, "plan", shopFile, "--observed", "-")
		if status == exitUsage || (status == 0) != (stderr == "") || (status == 0) == (stdout == "") {
			t.Errorf("status %d with output %q and %q", status, stdout, stderr)
		}
	})
}
