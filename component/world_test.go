package component_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/yaml"

	"github.com/podwright/podwright/component"
	"github.com/podwright/podwright/plan"
)

const (
	settings   = `{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {a: b}}`
	claim      = `{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {storageClassName: slow}}`
	namespace  = `{apiVersion: v1, kind: Namespace, metadata: {name: extra}}`
	widget     = `{apiVersion: example.com/v1, kind: Widget, metadata: {name: w}}`
	definition = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.example.com},
  spec: {group: example.com, scope: Cluster, names: {kind: Widget}}}`
	deployment = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: app}, spec: {selector: {matchLabels: {app: a, tier: t}}}}`
	job        = `{apiVersion: batch/v1, kind: Job, metadata: {name: setup},
  spec: {template: {spec: {containers: [{name: c, image: one, args: [x], resources: {limits: {memory: 1Gi}}}]}}}}`
	statefulSet = `{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: store}, spec: {replicas: 1, selector: {matchLabels: {app: a}},
  volumeClaimTemplates: [{metadata: {name: data}, spec: {resources: {requests: {storage: 1Gi}}}}]}}`
)

func decode(t testing.TB, documents ...string) []plan.Object {
	t.Helper()
	objects, err := component.Decode([]byte("---\n" + strings.Join(documents, "\n---\n")))
	if err != nil {
		t.Fatal(err)
	}
	return objects
}

// world is a store of objects without controllers, and a component's input.
type world struct {
	testing.TB
	component.Input
	objects []plan.Object
	made    int
}

func newWorld(t testing.TB, documents ...string) *world {
	return &world{TB: t, Input: component.Input{Component: component.Component{Name: "addon", Namespace: "store", Objects: decode(t, documents...)}}}
}

// installed returns a world in which the first plan has run.
func installed(t testing.TB, documents ...string) *world {
	w := newWorld(t, documents...)
	w.step()
	return w
}

func (w *world) render(documents ...string) { w.Component.Objects = decode(w, documents...) }

func (w *world) next() component.Result {
	w.Helper()
	queries, err := component.Queries(w.Input)
	if err != nil {
		w.Fatal(err)
	}
	w.Observed = plan.Observe(queries, w.objects)
	result, err := component.Next(w.Input)
	if err != nil {
		w.Fatal(err)
	}
	return result
}

func (w *world) step() component.Result {
	w.Helper()
	result := w.next()
	w.State = result.State
	for _, action := range result.Actions {
		w.objects = slices.DeleteFunc(w.objects, func(obj plan.Object) bool { return plan.RefOf(obj).String() == action.Ref.String() })
		if action.Object != nil {
			obj := action.Object.DeepCopyObject().(plan.Object)
			w.made++
			obj.SetUID(types.UID(fmt.Sprint(w.made)))
			w.objects = append(w.objects, obj)
		}
	}
	return result
}

// expect runs one plan, and checks its phase and actions.
func (w *world) expect(phase component.Phase, actions ...string) component.Result {
	w.Helper()
	result := w.step()
	var got []string
	for _, action := range result.Actions {
		got = append(got, action.String())
	}
	if result.Phase != phase || !slices.Equal(got, actions) {
		w.Fatalf("got %s (%s) with %q\nwant %s with %q", result.Phase, result.Message, got, phase, actions)
	}
	return result
}

func (w *world) live(kind string) *unstructured.Unstructured {
	w.Helper()
	for _, obj := range w.objects {
		if plan.RefOf(obj).Kind == kind {
			return obj.(*unstructured.Unstructured)
		}
	}
	w.Fatalf("there is no %s", kind)
	return nil
}

func (w *world) setStatus(kind, status string) {
	w.Helper()
	var fields map[string]any
	if err := yaml.Unmarshal([]byte(status), &fields); err != nil {
		w.Fatal(err)
	}
	w.live(kind).Object["status"] = fields
}

const (
	established = `{conditions: [{type: Established, status: "True"}]}`
	complete    = `{conditions: [{type: Complete, status: "True"}]}`

	available   = component.PhaseAvailable
	reconciling = component.PhaseReconciling
	failed      = component.PhaseFailed
	removed     = component.PhaseRemoved
)
