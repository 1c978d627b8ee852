package component_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	"github.com/podwright/podwright/component"
	"github.com/podwright/podwright/overlay"
	"github.com/podwright/podwright/plan"
)

func TestRenderPlacesAndOwnsWhereKubernetesAllows(t *testing.T) {
	c := newWorld(t, settings, claim, widget, definition,
		`{apiVersion: v1, kind: Secret, metadata: {name: far, namespace: other}}`,
		`{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: r, namespace: stray}}`,
		`{apiVersion: example.com/v1, kind: Issuer, metadata: {name: i}}`).Component
	c.Objects = append(c.Objects, &corev1.Service{ObjectMeta: metav1.ObjectMeta{Name: "typed"}})
	c.ClusterScoped = []schema.GroupKind{{Group: "example.com", Kind: "Issuer"}}
	c.Owner = &plan.Ref{APIVersion: "example.com/v1", Kind: "Database", Namespace: "store", Name: "shop", UID: "1"}
	before, _ := json.Marshal(c.Objects)
	objects, err := component.Render(c)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, obj := range objects {
		got = append(got, plan.RefOf(obj).String()+strings.Repeat(" owned", len(obj.GetOwnerReferences())))
	}
	want := []string{"CustomResourceDefinition widgets.example.com", "ClusterRole r", "ConfigMap store/settings owned", "Secret other/far",
		"PersistentVolumeClaim store/data", "Service store/typed owned", "Widget w", "Issuer i"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if after, _ := json.Marshal(c.Objects); string(after) != string(before) {
		t.Errorf("the input changed to %s", after)
	}
}

func TestOverlaysApplyBeforeModifiersAndCannotRemoveTheMark(t *testing.T) {
	w := newWorld(t, settings)
	const layers = `[{operations: [{op: add, path: /metadata/labels, value: {step: overlay}}]}, {target: {kind: Pod}, operations: [{op: remove, path: /spec}]}]`
	if err := yaml.Unmarshal([]byte(layers), &w.Component.Overlays); err != nil {
		t.Fatal(err)
	}
	w.Component.Modifiers = []overlay.Func{{Change: func(obj plan.Object) error {
		obj.SetLabels(map[string]string{"step": obj.GetLabels()["step"] + "-modifier", "podwright.dev/add-on": "other"})
		return nil
	}}}
	w.step()
	if got := w.live("ConfigMap").GetLabels()["step"]; got != "overlay-modifier" {
		t.Errorf("got %q", got)
	}
	if r := w.expect(available); len(r.Notes) != 1 || r.Notes[0].Field != "overlays[1].target" {
		t.Errorf("got %v", r.Notes)
	}
}

func TestRenderRefusesValuesThatAreNotJSON(t *testing.T) {
	c := newWorld(t, settings).Component
	c.Objects[0].(*unstructured.Unstructured).Object["data"] = make(chan int)
	if _, err := component.Render(c); err == nil {
		t.Error("got no error")
	}
}
