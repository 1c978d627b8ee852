package sim_test

import (
	"errors"
	"fmt"
	"maps"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/podwright/podwright/internal/sim"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

const claims = "PersistentVolumeClaim"

func TestLife(t *testing.T) {
	for _, e := range engines {
		for name, stages := range life(e) {
			play(t, sim.Scenario{
				Name: e.name + "/" + name, Cluster: e.cluster(), Engine: e.preset, LagByKind: true,
				Stages: append([]sim.Stage{create}, stages...),
			})
		}
	}
}

func life(e engine) map[string][]sim.Stage {
	set := func(value string) func(*sim.Sim) {
		return func(s *sim.Sim) { s.Cluster.Spec.Config = map[string]string{e.setting[0]: value} }
	}
	tearDown := sim.Stage{Name: "delete", Change: func(s *sim.Sim) { s.Deleting = true }, Check: all(has("Pod", 0), has("Service", 0), has("ConfigMap", 0))}
	stages := map[string][]sim.Stage{
		"a rollout survives evictions and failovers": {{Name: "image", Change: image("example.test/database:2"), Check: healthy}},
		"a rollout replaces each member once and moves the primary at most once": {{
			Name: "restart", Steady: true, Change: func(s *sim.Sim) { s.Cluster.Spec.Rollout.RestartID = "1" },
			Check: all(healthy, did("Delete Pod", 3), has("Job", 0), movedOnce),
		}},
		"a rollout stuck on a bad image recovers": {
			{Name: "bad", Steady: true, Want: plan.Blocked, Check: all(did("Delete Pod", 1), noted("MemberCannotStart")), Change: func(s *sim.Sim) {
				s.Cluster.Spec.Image, s.Cluster.Spec.Rollout.SkipTrial = sim.BadImage, true
			}},
			{Name: "fixed", Change: image("example.test/database:2"), Check: healthy},
		},
		"a rollout that is reverted half way converges": {
			{Name: "image", Steady: true, Change: image("example.test/database:2"), Until: func(s *sim.Sim) bool { return s.Counts["Delete Pod"] == 2 }},
			{Name: "revert", Change: image(e.cluster().Spec.Image), Check: healthy},
		},
		"a paused rollout and a held primary wait": {
			{Name: "paused", Steady: true, Want: plan.Blocked, Check: all(did("Delete Pod", 0), noted("RolloutPaused")), Change: func(s *sim.Sim) {
				s.Cluster.Spec.Rollout = model.Rollout{RestartID: "1", Paused: true, HoldPrimary: true}
			}},
			{
				Name: "held", Steady: true, Want: plan.Blocked, Change: func(s *sim.Sim) { s.Cluster.Spec.Rollout.Paused = false },
				Check: all(did("Delete Pod", 2), noted("PrimaryHeld")),
			},
			{Name: "released", Steady: true, Change: func(s *sim.Sim) { s.Cluster.Spec.Rollout.HoldPrimary = false }, Check: all(healthy, did("Delete Pod", 1))},
		},
		"memory changes in place": {{
			Name: "resize", Steady: true, Check: all(healthy, did("Delete Pod", 0), memoryIs("2Gi")),
			Change: func(s *sim.Sim) {
				s.Cluster.Spec.Pod.Resources.Requests[corev1.ResourceMemory] = resource.MustParse("2Gi")
			},
		}},
		"a hibernated cluster wakes with every row": {
			{Name: "hibernate", Change: func(s *sim.Sim) { s.Cluster.Spec.Hibernate = true }, Check: has("Pod", 0)},
			{Name: "wake", Change: func(s *sim.Sim) { s.Cluster.Spec.Hibernate = false }, Check: healthy},
		},
		"a cluster made again over kept PVCs has every row": {
			tearDown,
			{Name: "again", Change: func(s *sim.Sim) { s.Deleting, s.State = false, model.State{} }, Check: healthy},
		},
		"a smaller cluster made over kept PVCs has every row": {
			tearDown,
			{Name: "again", Change: func(s *sim.Sim) { s.Deleting, s.State = false, model.State{}; members(1)(s) }, Check: healthy},
		},
		"PVCs go with the cluster on request": {{
			Name: "delete", Check: all(has("Pod", 0), has(claims, 0)),
			Change: func(s *sim.Sim) {
				s.Deleting, s.Cluster.Spec.Claims.WhenDeleted = true, model.Delete
			},
		}},
		"scaling in keeps PVCs, and the members come back": {
			{Name: "in", Change: members(1), Check: all(healthy, has(claims, 3), has("PodDisruptionBudget", 0))},
			{Name: "out", Change: members(3), Check: healthy},
		},
		"scaling in deletes PVCs on request": {{
			Name: "in", Check: all(healthy, has(claims, 2)),
			Change: func(s *sim.Sim) {
				s.Cluster.Spec.Claims.WhenScaled = model.Delete
				members(2)(s)
			},
		}},
		"deleted Services and files come back": {{Name: "damage", Check: all(healthy, exists("Service", "shop-primary"), exists("ConfigMap", "shop-files")), Steady: true, Change: func(s *sim.Sim) {
			s.Remove("Service", "shop-primary")
			s.Remove("ConfigMap", "shop-files")
		}}},
	}
	if e.name != "mariadb" {
		stages["a bad image stops nobody, since it is tried first"] = []sim.Stage{
			{Name: "bad", Steady: true, Change: image(sim.BadImage), Want: plan.Blocked, Check: all(did("Delete Pod", 0), noted("JobCannotStart"))},
			{Name: "fixed", Change: image("example.test/database:2"), Check: all(healthy, has("Job", 0))},
		}
	}
	if e.setting[0] != "" {
		stages["settings take effect, even when they change back half way"] = []sim.Stage{
			{Name: "set", Change: set(e.setting[1]), Check: all(healthy, settingsApplied)},
			{Name: "change", Steady: true, Change: set(e.setting[2]), Until: func(s *sim.Sim) bool { return settingsApplied(s) == nil }},
			{Name: "back", Change: set(e.setting[1]), Check: all(healthy, settingsApplied)},
		}
	}
	return stages
}

func exists(kind, name string) func(*sim.Sim) error {
	return func(s *sim.Sim) error {
		if s.Get(kind, name) == nil {
			return fmt.Errorf("no %s %s", kind, name)
		}
		return nil
	}
}

func movedOnce(s *sim.Sim) error {
	if s.Promotions > 1 {
		return fmt.Errorf("the primary changed %d times", s.Promotions)
	}
	return nil
}

func settingsApplied(s *sim.Sim) error {
	if !maps.Equal(s.Settings, s.Cluster.Engine.LiveFiles) {
		return errors.New("the members run with other settings than the model's")
	}
	return nil
}

func memoryIs(want string) func(*sim.Sim) error {
	return func(s *sim.Sim) error {
		for _, pod := range s.MemberPods() {
			if got := pod.Spec.Containers[0].Resources.Requests.Memory().String(); got != want {
				return fmt.Errorf("%s asks for %s of memory", pod.Name, got)
			}
		}
		return nil
	}
}
