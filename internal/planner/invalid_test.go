package planner_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/component"
	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

// recorded is a running cluster whose PVCs have their marks, as under an operator.
func recorded(t *testing.T, cluster *model.Cluster) *running {
	t.Helper()
	r := run(t, cluster)
	live[*corev1.PersistentVolumeClaim](r, "data-shop-0").Annotations = map[string]string{privateKeys.Term: "1"}
	result, err := podwright.Next(r.input())
	for _, action := range result.Actions {
		err = errors.Join(err, json.Unmarshal(action.Patch, live[*corev1.PersistentVolumeClaim](r, action.Ref.Name)))
	}
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// secondTry plans as an operator does after a fault in the spec, and returns each action's verb and name.
func secondTry(t *testing.T, r *running) (podwright.Result, []string) {
	t.Helper()
	fault := podwright.Validate(r.cluster)
	input := podwright.Input{Cluster: r.cluster, Deleting: r.deleting, Invalid: fmt.Sprint(fault)}
	queries, err := podwright.Queries(input)
	if err != nil || fault == nil {
		t.Fatalf("got %v, for the fault %v", err, fault)
	}
	input.Observed = plan.Observe(queries, r.objects)
	result, err := podwright.Next(input)
	if err != nil {
		t.Fatal(err)
	}
	var actions []string
	for _, action := range result.Actions {
		if action.Verb != plan.Patch {
			actions = append(actions, string(action.Verb)+" "+action.Ref.Name)
		}
	}
	return result, actions
}

func TestAnInvalidSpecKeepsNoMemberAway(t *testing.T) {
	for path, spoil := range map[string]func(*model.Spec){
		"spec.members": func(s *model.Spec) { s.Members = ptr.To[int32](0) },
		"spec.image":   func(s *model.Spec) { s.Image, s.Members = "", ptr.To[int32](1) },
		"spec.volumes": func(s *model.Spec) { s.Volumes = nil },
		"spec.overlays": func(s *model.Spec) {
			s.Overlays = listing(t, `overlays: [{target: {kind: Pod}, operations: [{op: add, path: /spec/hostname, value: x}]}]`).Spec.Overlays
		},
	} {
		r := recorded(t, plain(model.ByLabel))
		spoil(&r.cluster.Spec)
		r.remove("shop-2")
		result, actions := secondTry(t, r)
		if requireNote(t, result, "Invalid", "spec"); !strings.Contains(result.Text(), path) || result.Status != plan.Blocked || result.Ready != 2 || !slices.Equal(actions, []string{"Create shop-2"}) {
			t.Fatalf("%s:\n%s", path, result.Text())
		}
		if image := result.Actions[0].Object.(*corev1.Pod).Spec.Containers[0].Image; image != "registry.example/store:1" {
			t.Errorf("%s: it returns with the image %q", path, image)
		}
		r.remove("shop-0", "shop-1")
		if result, actions := secondTry(t, r); !slices.Equal(actions, []string{"Create shop-0"}) {
			t.Errorf("%s: want the last primary to start alone:\n%s", path, result.Text())
		}
	}
}

func TestAnInvalidSpecIsTornDownAndKeepsItsClaims(t *testing.T) {
	for _, engine := range []model.Engine{plain(model.ByLabel).Engine, {}} {
		r := recorded(t, plain(model.ByLabel))
		r.deleting, r.cluster.Engine, r.cluster.Spec.Image, r.cluster.Spec.Claims.WhenDeleted = true, engine, "", model.Delete
		result, _ := secondTry(t, r)
		for turn := 0; result.Status != plan.Settled; turn++ {
			for _, action := range result.Actions {
				if action.Verb == plan.Delete {
					r.remove(action.Ref.Name)
				} else if err := json.Unmarshal(action.Patch, live[plan.Object](r, action.Ref.Name)); err != nil {
					t.Fatal(err)
				}
			}
			if result, _ = secondTry(t, r); turn == 10 {
				t.Fatal(result.Text())
			}
		}
		if len(r.objects) != 3 || live[*corev1.PersistentVolumeClaim](r, "data-shop-2") == nil {
			t.Errorf("%d objects are left, want the 3 PVCs", len(r.objects))
		}
	}
}

func TestAMemberKeepsItsRightsUntilItHasLeft(t *testing.T) {
	members := func(n int32) *model.Cluster {
		return testcluster.Postgres(postgres.Options{}, func(c *model.Cluster) { c.Spec.Members, c.Spec.Backup = &n, nil })
	}
	r := run(t, members(18))
	r.cluster = members(2)
	r.remove("shop-16", "data-shop-16", "wal-shop-16")
	result, err := podwright.Next(r.input())
	i := slices.IndexFunc(result.Actions, func(a plan.Action) bool { return a.Ref.Kind == "Role" })
	if err != nil || i < 0 {
		t.Fatalf("%v\n%s", err, result.Text())
	}
	if names := result.Actions[i].Object.(*rbacv1.Role).Rules[1].ResourceNames; !slices.Contains(names, "shop-17") || slices.Contains(names, "shop-16") {
		t.Errorf("the Role names %v", names)
	}
}

func TestAComponentsObjectsAreLeftAloneWhateverTheirLabels(t *testing.T) {
	r := run(t, plain(model.ByLabel))
	objects, err := component.Decode([]byte(`
{apiVersion: v1, kind: Service, metadata: {name: metrics, labels: {podwright.dev/cluster: shop}}, spec: {ports: [{port: 1}]}}
`))
	input := component.Input{Component: component.Component{Name: "exporter", Namespace: "store", Objects: objects}}
	queries, queriesErr := component.Queries(input)
	input.Observed = plan.Observe(queries, nil)
	installed, nextErr := component.Next(input)
	if err := errors.Join(err, queriesErr, nextErr); err != nil || len(installed.Actions) != 1 {
		t.Fatalf("%v\n%s", err, installed.Text())
	}
	r.objects = append(r.objects, installed.Actions[0].Object)
	r.next(plan.Settled)
}

func TestATenantsMemberDoesNotReturnAsAForbiddenPod(t *testing.T) {
	for _, rules := range []*model.Tenant{nil, {}} {
		r := recorded(t, plain(model.ByLabel, func(c *model.Cluster) { c.Spec.Pod.ServiceAccountName = "operator" }))
		r.cluster.Spec.Pod.ServiceAccountName, r.cluster.Environment.Tenant = "", rules
		r.remove("shop-1")
		result, err := podwright.Next(r.input())
		if err != nil {
			t.Fatal(err)
		}
		i := slices.IndexFunc(result.Actions, func(a plan.Action) bool { return a.Verb == plan.Create && a.Ref.Name == "shop-1" })
		if i < 0 || (result.Actions[i].Object.(*corev1.Pod).Spec.ServiceAccountName == "operator") != (rules == nil) {
			t.Errorf("under %v:\n%s", rules, result.Text())
		}
	}
}
