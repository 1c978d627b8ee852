package component_test

import (
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/podwright/podwright/component"
)

func TestANamespaceCRDOrClaimThatLeavesIsKeptAndListed(t *testing.T) {
	kept := `{apiVersion: v1, kind: Secret, metadata: {name: s, annotations: {helm.sh/resource-policy: keep}}}`
	w := installed(t, settings, namespace, definition, claim, kept)
	w.render(settings)
	for range 2 {
		if r := w.expect(available); len(r.Skipped) != 4 || len(r.Notes) != 4 {
			t.Fatalf("skipped %v, with notes %v", r.Skipped, r.Notes)
		}
	}
	w.Component.Prune = []schema.GroupKind{{Kind: "PersistentVolumeClaim"}}
	w.expect(reconciling, "delete PersistentVolumeClaim store/data")
}

func TestAnObjectWhoseAPIVersionChangesIsNotPruned(t *testing.T) {
	w := installed(t, widget)
	w.render(strings.Replace(widget, "/v1", "/v2", 1))
	w.expect(reconciling, "apply Widget store/w")
	if r := w.expect(available); len(r.State.Inventory) != 1 || r.State.Inventory[0].APIVersion != "example.com/v2" {
		t.Errorf("got %v", r.State)
	}
}

func TestAnEmptyRenderDoesNotUninstall(t *testing.T) {
	w := installed(t, settings)
	w.render()
	w.expect(failed)
	w.Component.Mode = component.Disabled
	if r := w.expect(reconciling, "delete ConfigMap store/settings"); r.Actions[0].Ref.UID == "" {
		t.Error("the delete carries no UID")
	}
	if r := w.expect(removed); r.State.Inventory != nil {
		t.Errorf("got %v", r.State)
	}
}

func TestLostStatePrunesNothingAndIsRebuilt(t *testing.T) {
	w := installed(t, settings, widget)
	w.State = component.State{}
	w.render(settings)
	if r := w.expect(available); len(r.State.Inventory) != 1 {
		t.Errorf("got %v", r.State)
	}
}

func TestNothingIsPrunedWhileItsSuccessorIsHeld(t *testing.T) {
	w := installed(t, settings, deployment)
	w.render(strings.Replace(deployment, "app: a", "app: b", 1))
	w.expect(failed)
}

func TestObjectsLeaveInReverseAndWaitForEachOther(t *testing.T) {
	w := newWorld(t, settings, deployment, widget)
	w.Component.CreateNamespace = true
	w.Component.Prune = []schema.GroupKind{{Kind: "Namespace"}}
	w.step()
	w.Component.Mode = component.Disabled
	now := metav1.Now()
	w.live("Widget").SetDeletionTimestamp(&now)
	w.expect(reconciling)
	w.live("Widget").SetDeletionTimestamp(nil)
	w.expect(reconciling, "delete Widget store/w")
	w.expect(reconciling, "delete Deployment store/app")
	w.expect(reconciling, "delete ConfigMap store/settings")
	w.expect(removed)
	w.live("Namespace")
}

func TestDisablingRemovesThePodsThatJobsLeft(t *testing.T) {
	w := installed(t, job)
	const marks = "podwright.dev/add-on: addon, podwright.dev/add-on-namespace: store"
	w.objects = append(w.objects, decode(t,
		`{apiVersion: v1, kind: Pod, metadata: {name: left, namespace: store, labels: {batch.kubernetes.io/job-name: setup, `+marks+`}}}`,
		`{apiVersion: v1, kind: Pod, metadata: {name: foreign, namespace: store, labels: {batch.kubernetes.io/job-name: setup}}}`,
		`{apiVersion: v1, kind: Pod, metadata: {name: unlisted, namespace: store, labels: {`+marks+`}}}`)...)
	w.Component.Mode = component.Disabled
	if r := w.expect(reconciling, "delete Job store/setup"); r.Actions[0].Propagation != metav1.DeletePropagationForeground {
		t.Errorf("got propagation %q", r.Actions[0].Propagation)
	}
	w.expect(reconciling, "delete Pod store/left")
	if r := w.expect(removed); r.State.Inventory != nil {
		t.Errorf("got %v", r.State)
	}
}
