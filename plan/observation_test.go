package plan_test

import (
	"slices"
	"strings"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/podwright/podwright/plan"
)

func pod(namespace, name string, labels map[string]string) *corev1.Pod {
	return &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name, Labels: labels}}
}

func untyped(apiVersion, kind, name string) plan.Object {
	return &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": apiVersion, "kind": kind, "metadata": map[string]any{"namespace": "store", "name": name},
	}}
}

func names(objects []plan.Object) string {
	var all []string
	for _, obj := range objects {
		all = append(all, obj.GetName())
	}
	return strings.Join(all, " ")
}

func TestObserveAnswersFromAFlatList(t *testing.T) {
	ours := map[string]string{"app": "shop"}
	meta := metav1.ObjectMeta{Namespace: "store", Name: "typed"}
	objects := []plan.Object{
		pod("store", "b", ours), pod("store", "a", ours), pod("store", "foreign", nil), pod("other", "c", ours),
		untyped("v1", "Pod", "d"), untyped("example.com/v1", "Job", "custom"), untyped("batch/v1beta1", "Job", "old"),
		&batchv1.Job{ObjectMeta: meta}, &rbacv1.Role{ObjectMeta: meta}, nil, (*corev1.Pod)(nil),
	}
	for _, tc := range []struct {
		reason string
		query  plan.Query
		want   string
	}{
		{"a selector picks within the namespace", plan.Query{APIVersion: "v1", Kind: "Pod", Namespace: "store", Selector: ours}, "a b"},
		{"names add foreign objects, once", plan.Query{APIVersion: "v1", Kind: "Pod", Namespace: "store", Selector: ours, Names: []string{"foreign", "a", "gone"}}, "a b foreign"},
		{"an empty selector picks nothing", plan.Query{APIVersion: "v1", Kind: "Pod", Namespace: "store"}, ""},
		{"an empty value needs its key", plan.Query{APIVersion: "v1", Kind: "Pod", Namespace: "store", Selector: map[string]string{"x": ""}}, ""},
		{"no namespace means any", plan.Query{APIVersion: "v1", Kind: "Pod", All: true}, "a b c d foreign"},
		{"the group counts and the version does not", plan.Query{APIVersion: "batch/v1", Kind: "Job", Namespace: "store", All: true}, "old typed"},
		{"a Go type tells its group", plan.Query{APIVersion: "rbac.authorization.k8s.io/v1", Kind: "Role", Namespace: "store", All: true}, "typed"},
	} {
		for range 2 {
			slices.Reverse(objects)
			found, err := plan.Observe([]plan.Query{tc.query}, objects).Find(tc.query)
			if got := names(found); err != nil || got != tc.want {
				t.Errorf("%s: got %q, %v; want %q", tc.reason, got, err, tc.want)
			}
		}
	}
}

func TestFindTellsAbsentFromNotLookedFor(t *testing.T) {
	asked := plan.Query{APIVersion: "v1", Kind: "Pod", Namespace: "store", Selector: map[string]string{"app": "shop"}, Names: []string{"b", "a"}}
	observation := plan.Observation{{Query: asked}}
	for _, tc := range []struct {
		reason   string
		change   func(*plan.Query)
		answered bool
	}{
		{"the same query", func(*plan.Query) {}, true},
		{"fewer names", func(q *plan.Query) { q.Selector, q.Names = nil, []string{"a"} }, true},
		{"another name", func(q *plan.Query) { q.Names = []string{"a", "c"} }, false},
		{"another selector", func(q *plan.Query) { q.Selector = map[string]string{"app": "mail"} }, false},
		{"everything", func(q *plan.Query) { q.All = true }, false},
		{"another namespace", func(q *plan.Query) { q.Namespace = "other" }, false},
		{"another kind", func(q *plan.Query) { q.Kind = "Service" }, false},
	} {
		q := asked
		tc.change(&q)
		if _, err := observation.Find(q); (err == nil) != tc.answered {
			t.Errorf("%s: got %v, want answered = %t", tc.reason, err, tc.answered)
		}
	}
	if _, err := (plan.Observation{{Query: asked, Objects: []plan.Object{(*corev1.Pod)(nil)}}}).Find(asked); err == nil {
		t.Error("a nil object was accepted")
	}
}

func TestFindKeepsTheNewerOfTwoReads(t *testing.T) {
	older, newer := pod("store", "a", nil), pod("store", "a", nil)
	older.ResourceVersion, newer.ResourceVersion = "99", "100"
	q := plan.Query{APIVersion: "v1", Kind: "Pod", All: true}
	for _, objects := range [][]plan.Object{{older, newer}, {newer, older}} {
		if found, _ := (plan.Observation{{Query: q, Objects: objects}}).Find(q); len(found) != 1 || found[0] != plan.Object(newer) {
			t.Errorf("got %v", found)
		}
	}
}
