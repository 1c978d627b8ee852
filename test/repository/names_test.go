package repository_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/engine/valkey"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
	"github.com/podwright/podwright/podspec"
	"github.com/podwright/podwright/restore"
	"github.com/podwright/podwright/services"
	"github.com/podwright/podwright/volumes"
)

func TestChosenNamesReplaceTheUsualOnesEverywhere(t *testing.T) {
	elsewhere := model.SecretKey{Name: "shop-app", Key: "password"}
	for name, preset := range map[string]func(*model.Cluster) (model.Engine, error){
		"postgres": func(c *model.Cluster) (model.Engine, error) {
			return postgres.Engine(c, postgres.Options{UseEndpoints: true, DataDirectory: "pgroot/data"})
		},
		"valkey": func(c *model.Cluster) (model.Engine, error) { return valkey.Engine(c, valkey.Options{}) },
	} {
		c := &model.Cluster{Name: "shop", Spec: model.Spec{Image: "image", Volumes: []model.Volume{{Name: "data", Size: resource.MustParse("1Gi")}}}}
		testcluster.WithOwnNames(c)
		c.Names.RoleLabel, c.Environment.EndpointsAPI, c.Spec.Credentials = "role", model.BothEndpointAPIs, map[string]model.SecretKey{}
		for _, credential := range testcluster.Must(preset(c)).Credentials {
			c.Spec.Credentials[credential.Key] = elsewhere
		}
		c.Engine = testcluster.Must(preset(c))
		for name := range c.Engine.Scripts {
			c.Engine.Scripts[name] = "#!/bin/sh"
		}
		objects := testcluster.Must(podwright.Render(c, podwright.Options{LeaderService: testcluster.Leader()}))
		text := contractOutcome{results: []any{objects, testcluster.Must(podwright.Queries(podwright.Input{Cluster: c})), c.DNSNames()}}.bytes()
		for _, usual := range []string{
			`shop-primary"`, "shop-primary.", "shop-replicas", "shop-peers", "data-shop-0", "data-shop-1", "shop-credentials", "podwright.dev/role", "/pgdata/data",
			`"app.kubernetes.io/managed-by":"podwright"`,
		} {
			if i := strings.Index(text, usual); i >= 0 {
				t.Errorf("%s: %s is left in %s", name, usual, text[max(0, i-80):i+40])
			}
		}
		if !strings.Contains(text, "data-shop-2") {
			t.Errorf("%s: member 2 lacks the usual PVC", name)
		}
		if diff := cmp.Diff([]podwright.Secret{{Name: "shop-app", Keys: []string{"password"}}}, testcluster.Must(podwright.Secrets(c))); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestASelectorFindsTheMembersAndNoJob(t *testing.T) {
	c := testcluster.WithTasks(testcluster.Custom(model.ByLabel))
	c.Names.Selector = map[string]string{"app": "shop", "app.kubernetes.io/name": "store"}
	c.Spec.Labels, c.Spec.Restore = map[string]string{"app": "shop"}, &model.Restore{Enabled: true, ID: 1}
	selector := labels.SelectorFromSet(testcluster.Must(services.Peers(c)).Spec.Selector)
	member, job := testcluster.Must(podspec.Template(c)).Labels, testcluster.Must(restore.Job(c, 0)).Spec.Template.Labels
	if selector.String() != "app=shop,app.kubernetes.io/name=store" || !selector.Matches(labels.Set(member)) || job["app"] != "" {
		t.Errorf("the selector is %s, a member has %v and a Job %v", selector, member, job)
	}
}

func TestNamesAreValidated(t *testing.T) {
	claims := func(names ...string) func(*model.Cluster) {
		return func(c *model.Cluster) { c.Spec.Volumes[0].ClaimNames = names }
	}
	for _, test := range []struct {
		path   string
		change func(*model.Cluster)
	}{
		{"names.primaryService", func(c *model.Cluster) { c.Names.PrimaryService = "1st" }},
		{"names.primaryService", func(c *model.Cluster) { c.Names.PrimaryService = "shop-peers" }},
		{"names.peerService", func(c *model.Cluster) { c.Names.PeerService, c.Spec.Services.PerMember = "shop-1", &model.Service{} }},
		{"names.roleLabel", func(c *model.Cluster) { c.Names.RoleLabel = "podwright.dev/member" }},
		{"names.selector[role]", func(c *model.Cluster) {
			c.Names = model.Names{RoleLabel: "role", Selector: map[string]string{"role": "a"}}
		}},
		{"spec.pod.labels[role]", func(c *model.Cluster) {
			c.Names.RoleLabel, c.Spec.Pod.Labels = "role", map[string]string{"role": "primary"}
		}},
		{"spec.volumes[0].claimNames[1]", claims("a", "a")},
		{"spec.volumes[0].claimNames[1]", claims("a", "")},
		{"spec.volumes[0].claimNames[0]", claims("data-shop-1")},
		{"spec.volumes[0].claimNames[0]", claims("shop-repository")},
		{"spec.credentials[typo]", func(c *model.Cluster) { c.Spec.Credentials = map[string]model.SecretKey{"typo": {Name: "a", Key: "b"}} }},
		{"spec.adopt.primary", func(c *model.Cluster) { c.Spec.Adopt = &model.Adopt{} }},
		{"spec.adopt", func(c *model.Cluster) { c.Spec.Adopt = &model.Adopt{Primary: ptr.To[int32](0)} }},
	} {
		c := testcluster.Custom(model.ByLabel)
		test.change(c)
		testcluster.WantErrorAt(t, podwright.Validate(c), test.path)
	}
	named := testcluster.Custom(model.ByLabel)
	testcluster.WithOwnNames(named)
	_, err := podwright.Render(named, podwright.Options{Workload: podwright.StatefulSet})
	testcluster.WantErrorAt(t, err, "spec.volumes[0].claimNames")
	for _, directory := range []string{".", "/data", "a/../b", "a/", "$(HOME)"} {
		_, err := postgres.Engine(testcluster.Custom(model.ByLabel), postgres.Options{DataDirectory: directory})
		testcluster.WantErrorAt(t, err, "engine.postgres.dataDirectory")
	}
}

func TestEachGeneratorAsksOnlyForWhatItReads(t *testing.T) {
	bare := func() *model.Cluster { return &model.Cluster{Name: "shop"} }
	if len(testcluster.Must(podspec.Access(bare()))) != 1 || len(testcluster.Must(podspec.Budgets(bare()))) != 1 {
		t.Error("a name is not enough for the account and the budget")
	}
	c := bare()
	c.Spec.Volumes = []model.Volume{{Name: "disk", Size: resource.MustParse("1Gi")}}
	if claims := testcluster.Must(volumes.Claims(c, 1)); len(claims) != 1 || claims[0].Name != "disk-shop-1" {
		t.Errorf("got the PVCs %v", claims)
	}
	_, err := services.Primary(c)
	testcluster.WantErrorAt(t, err, "engine.ports")
	c.Engine = model.Engine{Ports: []model.Port{{Name: "a", Port: 1}, {Name: "a", Port: 2}}, Primary: model.Primary{By: model.ByLabel}}
	_, err = services.Primary(c)
	testcluster.WantErrorAt(t, err, "engine.ports[1].name")
	c.Engine.Ports, c.Spec.Volumes[0].Size = c.Engine.Ports[:1], resource.Quantity{}
	if service := testcluster.Must(services.Primary(c)); service.Name != "shop-primary" || len(service.Labels) != 3 {
		t.Errorf("got the Service %v", service)
	}
	if c.Engine.Scripts = map[string]string{"a": "b"}; testcluster.Must(podspec.ConfigMap(c)).Data["a"] != "b" {
		t.Error("the ConfigMap lacks the script")
	}
	_, err = volumes.Claims(c, 0)
	testcluster.WantErrorAt(t, err, "spec.volumes[0].size")
}

func asObjects[T plan.Object](typed ...T) []plan.Object {
	objects := make([]plan.Object, len(typed))
	for i, obj := range typed {
		objects[i] = obj
	}
	return objects
}

func TestTheGeneratorsTogetherGiveWhatRenderDoes(t *testing.T) {
	c := testcluster.Postgres(postgres.Options{})
	c.Spec.Backup = &model.Backup{Schedule: "@daily", Repository: model.Location{Volume: &model.VolumeLocation{Size: ptr.To(resource.MustParse("1Gi"))}}}
	c.Engine = testcluster.Must(postgres.Engine(c, postgres.Options{UseEndpoints: true}))
	got := slices.Concat(
		testcluster.Must(podspec.Access(c)), asObjects(testcluster.Must(podspec.ConfigMap(c))), asObjects(testcluster.Must(services.All(c))...),
		asObjects(testcluster.Must(podspec.Budgets(c))...), asObjects(testcluster.Must(volumes.Repository(c))), asObjects(testcluster.Must(podspec.StatefulSet(c))),
		asObjects(testcluster.Must(restore.Schedules(c))...), testcluster.Must(services.PrimaryEndpoints(c, testcluster.Leader())),
	)
	want := testcluster.Must(podwright.Render(c, podwright.Options{Workload: podwright.StatefulSet, LeaderService: testcluster.Leader()}))
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
