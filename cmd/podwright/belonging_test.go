package main

import (
	"slices"
	"strings"
	"testing"
)

const (
	unrelated    = "{apiVersion: v1, kind: ConfigMap, metadata: {name: kube-root-ca.crt, namespace: store}}\n"
	storageClass = "{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: fast}}\n"
)

// renderedIn returns the objects that the cluster would have in a namespace.
func renderedIn(t *testing.T, namespace string) string {
	t.Helper()
	return succeed(t, strings.Replace(shop(t), "namespace: store", "namespace: "+namespace, 1), "render", "-")
}

func TestTheWrongObservedFileIsRefused(t *testing.T) {
	_, headless, _ := strings.Cut(shop(t), "kind: Cluster\n")
	for _, c := range []struct{ reason, observed, says string }{
		{"another namespace", renderedIn(t, "staging"), "its objects are in staging"},
		{"with what has no namespace", storageClass + "---\n" + renderedIn(t, "staging"), "its objects are in staging"},
		{"the cluster file", shop(t), "it is a cluster file"},
		{"one without its kind", headless, "it is a cluster file"},
	} {
		status, stdout, stderr := call(c.observed, "plan", shopFile, "--observed", "-")
		if status != 1 || stdout != "" || !strings.Contains(stderr, "nothing in <stdin> belongs to the cluster") || !strings.Contains(stderr, c.says) {
			t.Errorf("%s: got status %d, output %.50q and %q", c.reason, status, stdout, stderr)
		}
	}
}

func TestListsThatWereAppendedToOneFileAreRefused(t *testing.T) {
	const list = "apiVersion: v1\nitems: []\nkind: List\n"
	if status, stdout, stderr := call(list+list, "plan", shopFile, "--observed", "-"); status != 1 || stdout != "" || !strings.Contains(stderr, "a line of ---") {
		t.Errorf("got status %d, output %.50q and %q", status, stdout, stderr)
	}
}

func TestAWindowInAZoneThatDoesNotExistIsRefused(t *testing.T) {
	const file = "{metadata: {name: a}, engine: {postgres: {}}, spec: {image: a, volumes: [{name: data, size: 1Gi}],\n" +
		"rollout: {window: {start: '0 2 * * 6', duration: 3h, timeZone: Europe/Berln}}}}"
	if status, _, stderr := call(file, "validate", "-"); status != 1 || !strings.Contains(stderr, ":2: spec.rollout.window.timeZone") {
		t.Errorf("got status %d and %q", status, stderr)
	}
}

func TestAnObservationWithNothingOfTheClusterIsANote(t *testing.T) {
	noted := func(p printedPlan) bool {
		return slices.ContainsFunc(p.Notes, func(note map[string]string) bool { return note["reason"] == "NothingObserved" })
	}
	fresh := planOf(t, "")
	if noted(fresh) {
		t.Error("there is a note without --observed")
	}
	for _, c := range []struct {
		reason, observed string
		want             bool
	}{
		{"an empty List", "{apiVersion: v1, kind: List, items: []}", true},
		{"the namespace's other objects", unrelated, true},
		{"only what has no namespace", storageClass, true},
		{"all namespaces", unrelated + "---\n" + renderedIn(t, "staging"), true},
		{"its own objects among others", renderedIn(t, "staging") + "---\n" + renderedIn(t, "store") + "---\n" + shop(t), false},
	} {
		p := planOf(t, c.observed, "--observed", "-")
		if noted(p) != c.want || c.want && (p.Status != fresh.Status || len(p.Actions) != len(fresh.Actions)) {
			t.Errorf("%s: got %s with %d actions and the notes %v", c.reason, p.Status, len(p.Actions), p.Notes)
		}
	}
}
