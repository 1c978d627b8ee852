//go:build api

package driver_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podwright/podwright/driver"
	"github.com/podwright/podwright/plan"
)

const pod = `{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: i, resources: {limits: {cpu: 1}}}]}}`

func TestAFailedPreconditionIsStaleAndChangesNothing(t *testing.T) {
	namespace, d := newNamespace(t), driver.Driver{Client: server}
	live := object(t, namespace, pod)
	must(t, server.Create(t.Context(), live))
	labelled := object(t, namespace, strings.Replace(pod, "name: p", "name: p, labels: {a: b}", 1))
	for reason, spoil := range map[string]func(*plan.Ref){
		"another UID":    func(ref *plan.Ref) { ref.UID = "other" },
		"an old version": func(ref *plan.Ref) { ref.ResourceVersion = "1" },
		"gone":           func(ref *plan.Ref) { ref.Name = "gone" },
	} {
		ref := plan.RefOf(live)
		spoil(&ref)
		labelled.SetName(ref.Name)
		for _, action := range []plan.Action{
			{Verb: plan.Apply, Object: labelled},
			{Verb: plan.Patch, Patch: []byte(`{"metadata":{"labels":{"a":"b"}}}`)},
			{Verb: plan.Patch, PatchType: types.JSONPatchType, Patch: []byte(`[{"op":"add","path":"/metadata/labels","value":{"a":"b"}}]`)},
			{Verb: plan.Patch, PatchType: types.StrategicMergePatchType, Subresource: "resize",
				Patch: []byte(`{"spec":{"containers":[{"name":"c","resources":{"limits":{"cpu":"2"}}}]}}`)},
			{Verb: plan.Delete},
		} {
			action.Ref = ref
			if err := d.Run(t.Context(), action); !errors.Is(err, driver.ErrStale) {
				t.Errorf("%s, %s %s: got %v", reason, action, action.PatchType, err)
			}
		}
	}
	taken := plan.Action{Verb: plan.Create, Object: object(t, namespace, pod)}
	if err := d.Run(t.Context(), taken, plan.Action{Verb: plan.Delete, Ref: plan.RefOf(live)}); !errors.Is(err, driver.ErrStale) {
		t.Errorf("a taken name: got %v", err)
	}
	if now := fetch(t, namespace, pod); now == nil || now.GetResourceVersion() != live.GetResourceVersion() {
		t.Errorf("the Pod became %v", now)
	}
	if err := d.Run(t.Context(), plan.Action{Verb: plan.Create, Object: object(t, "missing", pod)}); err == nil || errors.Is(err, driver.ErrStale) {
		t.Errorf("a missing namespace: got %v", err)
	}
}

func TestADeleteNeedsAReplacementThatTheServerTakes(t *testing.T) {
	const quota = `{apiVersion: v1, kind: ResourceQuota, metadata: {name: q}, spec: {hard: {pods: 1, limits.cpu: 1500m}}}`
	for _, tc := range []struct {
		reason, from, to string
		full, deleted    bool
	}{
		{"a valid replacement", "image: i", "image: j", false, true},
		{"an invalid one", "image: i", "image: ''", false, false},
		{"a misspelt field", "resources", "resource", false, false},
		{"a full quota that the old Pod makes room in", "cpu: 1", "cpu: 1500m", true, true},
		{"a quota that would still be exceeded", "cpu: 1", "cpu: 2", true, false},
		{"a full quota does not hide a fault", "image: i", "image: ''", true, false},
	} {
		t.Run(tc.reason, func(t *testing.T) {
			namespace, d := newNamespace(t), driver.Driver{Client: server}
			live := object(t, namespace, pod)
			must(t, server.Create(t.Context(), live))
			if tc.full {
				limit := object(t, namespace, quota)
				must(t, server.Create(t.Context(), limit))
				must(t, server.Status().Patch(t.Context(), limit, mergePatch(t, "status: {hard: {pods: 1, limits.cpu: 1500m}, used: {pods: 1, limits.cpu: 1}}")))
				awaitQuota(t, namespace, pod)
			}
			err := d.Run(t.Context(), plan.Action{Verb: plan.Delete, Ref: plan.RefOf(live), Replacement: object(t, namespace, strings.Replace(pod, tc.from, tc.to, 1))})
			if deleted := fetch(t, namespace, pod) == nil; deleted != tc.deleted || (err == nil) != tc.deleted || errors.Is(err, driver.ErrStale) {
				t.Errorf("deleted: %t, with %v", deleted, err)
			}
		})
	}
}

func TestAServiceIsDeletedOnlyForOneThatTheServerTakes(t *testing.T) {
	for i, tc := range []struct {
		reason, class, hard string
		deleted             bool
	}{
		{"a valid replacement on the same node port", "other", "", true},
		{"an invalid one", "not a class", "", false},
		{"a full quota that the old Service makes room in", "other", "1", true},
		{"a quota that would still be exceeded", "other", "0", false},
	} {
		t.Run(tc.reason, func(t *testing.T) {
			namespace, d := newNamespace(t), driver.Driver{Client: server}
			balanced := func(class string, nodePort int) string {
				return fmt.Sprintf(`{apiVersion: v1, kind: Service, metadata: {name: s}, spec: {type: LoadBalancer, loadBalancerClass: %q, ports: [{port: 80, nodePort: %d}]}}`, class, nodePort)
			}
			live := object(t, namespace, balanced("first", 30010+i))
			must(t, server.Create(t.Context(), live))
			if tc.hard != "" {
				hard := fmt.Sprintf("hard: {services.loadbalancers: %[1]s, services.nodeports: %[1]s}", tc.hard)
				limit := object(t, namespace, `{apiVersion: v1, kind: ResourceQuota, metadata: {name: q}, spec: {`+hard+`}}`)
				must(t, server.Create(t.Context(), limit))
				must(t, server.Status().Patch(t.Context(), limit, mergePatch(t, "status: {"+hard+", used: {services.loadbalancers: 1, services.nodeports: 1}}")))
				awaitQuota(t, namespace, balanced("first", 0))
			}
			err := d.Run(t.Context(), plan.Action{Verb: plan.Delete, Ref: plan.RefOf(live), Replacement: object(t, namespace, balanced(tc.class, 30010+i))})
			if deleted := fetch(t, namespace, balanced("first", 0)) == nil; deleted != tc.deleted || (err == nil) != tc.deleted {
				t.Errorf("deleted: %t, with %v", deleted, err)
			}
		})
	}
}

// awaitQuota waits for the server's own cache to show the quota, so that it refuses the manifest.
func awaitQuota(t *testing.T, namespace, manifest string) {
	must(t, wait.PollUntilContextTimeout(t.Context(), 20*time.Millisecond, time.Minute, true, func(ctx context.Context) (bool, error) {
		return strings.Contains(fmt.Sprint(server.Create(ctx, object(t, namespace, manifest), client.DryRunAll)), "exceeded quota"), nil
	}))
}

func TestAJobStaysVisibleUntilItsPodsAreGone(t *testing.T) {
	namespace, d := newNamespace(t), driver.Driver{Client: server}
	live := object(t, namespace, job)
	must(t, server.Create(t.Context(), live))
	must(t, d.Run(t.Context(), plan.Action{Verb: plan.Delete, Ref: plan.RefOf(live)}))
	if now := fetch(t, namespace, job); now == nil || fmt.Sprint(now.GetFinalizers()) != "[foregroundDeletion]" {
		t.Errorf("got %v", now)
	}
}

func TestObserve(t *testing.T) {
	namespace, d := newNamespace(t), driver.Driver{Client: server}
	for _, metadata := range []string{"name: ours, labels: {a: b}", "name: foreign", "name: unrelated"} {
		must(t, server.Create(t.Context(), object(t, namespace, strings.Replace(pod, "name: p", metadata, 1))))
	}
	for _, tc := range []struct {
		reason string
		query  plan.Query
		want   int // -1 for an error
	}{
		{"a selector with names", plan.Query{APIVersion: "v1", Kind: "Pod", Namespace: namespace, Selector: map[string]string{"a": "b"}, Names: []string{"ours", "foreign", "gone"}}, 2},
		{"all", plan.Query{APIVersion: "v1", Kind: "Pod", Namespace: namespace, All: true}, 3},
		{"a forgotten namespace", plan.Query{APIVersion: "v1", Kind: "Pod", All: true}, -1},
		{"an optional kind that is not served", plan.Query{APIVersion: "a.b/v1", Kind: "C", Namespace: namespace, All: true, Optional: true}, 0},
		{"a required one", plan.Query{APIVersion: "a.b/v1", Kind: "C", Namespace: namespace, Names: []string{"d"}}, -1},
	} {
		observed, err := d.Observe(t.Context(), []plan.Query{tc.query})
		got := -1
		if err == nil {
			got = len(observed[0].Objects)
		}
		if got != tc.want {
			t.Errorf("%s: got %d objects, %v; want %d", tc.reason, got, err, tc.want)
		}
	}
}
