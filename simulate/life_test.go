package simulate_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/engine/valkey"
	"github.com/podwright/podwright/golden"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
	"github.com/podwright/podwright/simulate"
)

var presets = map[string]simulate.Preset{
	"postgres": func(c *model.Cluster) (model.Engine, error) { return postgres.Engine(c, postgres.Options{}) },
	"valkey":   func(c *model.Cluster) (model.Engine, error) { return valkey.Engine(c, valkey.Options{}) },
	"mariadb":  func(*model.Cluster) (model.Engine, error) { return testcluster.MariaDB().Engine, nil },
}

const firstImage, nextImage = "example.test/database:1", "example.test/database:2"

func shop() *model.Cluster {
	return &model.Cluster{Name: "shop", Namespace: "store", Spec: model.Spec{
		Members: ptr.To[int32](3),
		Image:   firstImage,
		Volumes: []model.Volume{{Name: "data", Size: resource.MustParse("10Gi")}},
		Pod:     model.Pod{Resources: corev1.ResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("1Gi")}}},
	}}
}

// story is told of a settled cluster.
type story struct {
	*simulate.Simulation
	t *testing.T
}

func (s story) comesTo(want plan.Status) {
	s.t.Helper()
	if result := s.Settle(); result.Status != want {
		s.t.Fatalf("want %s, got %s", want, result.Text())
	}
}

func (s story) change(title string, want plan.Status, change edit) {
	s.t.Helper()
	s.Change(title, change)
	s.comesTo(want)
}

// until takes steps until a plan's text has some words.
func (s story) until(words string) {
	s.t.Helper()
	for steps := 0; !strings.Contains(s.Step().Text(), words); steps++ {
		if steps == 50 {
			s.t.Fatalf("no plan says %q", words)
		}
	}
}

func (s story) deleted() {
	s.t.Helper()
	s.Delete()
	s.comesTo(plan.Settled)
}

var stories = []struct {
	name string
	// only lists the engines that it is told of, if not all.
	only []string
	tell func(story)
}{
	{name: "a rollout survives evictions and failovers", tell: func(s story) {
		s.Change("image", image(nextImage))
		s.until("Pod store/shop-2")
		s.Evict("shop-0")
		s.comesTo(plan.Settled)
	}},
	{name: "a rollout replaces each member once and moves the primary at most once", tell: func(s story) {
		s.change("restart", plan.Settled, func(c *model.Cluster) { c.Spec.Rollout.RestartID = "1" })
	}},
	{name: "a rollout stuck on a bad image recovers", tell: func(s story) {
		s.change("bad", plan.Blocked, func(c *model.Cluster) { c.Spec.Image, c.Spec.Rollout.SkipTrial = simulate.MissingImage, true })
		s.change("fixed", plan.Settled, image(nextImage))
	}},
	{name: "a bad image stops nobody since it is tried first", only: []string{"postgres", "valkey"}, tell: func(s story) {
		s.change("bad", plan.Blocked, image(simulate.MissingImage))
		s.change("fixed", plan.Settled, image(nextImage))
	}},
	{name: "a rollout that is reverted half way converges", tell: func(s story) {
		s.Change("image", image(nextImage))
		s.until("Pod store/shop-1")
		s.change("revert", plan.Settled, image(firstImage))
	}},
	{name: "a paused rollout and a held primary wait", tell: func(s story) {
		s.change("paused", plan.Blocked, func(c *model.Cluster) {
			c.Spec.Rollout = model.Rollout{RestartID: "1", Paused: true, HoldPrimary: true}
		})
		s.change("held", plan.Blocked, func(c *model.Cluster) { c.Spec.Rollout.Paused = false })
		s.change("released", plan.Settled, func(c *model.Cluster) { c.Spec.Rollout.HoldPrimary = false })
	}},
	{name: "memory changes in place", tell: func(s story) {
		s.change("resize", plan.Settled, func(c *model.Cluster) {
			c.Spec.Pod.Resources.Requests[corev1.ResourceMemory] = resource.MustParse("2Gi")
		})
	}},
	{name: "settings take effect even when they change back half way", only: []string{"postgres"}, tell: func(s story) {
		s.change("set", plan.Settled, setting("max_connections", "200"))
		s.Change("change", setting("max_connections", "300"))
		s.until("JobRunning")
		s.change("back", plan.Settled, setting("max_connections", "200"))
	}},
	{name: "a hibernated cluster wakes with every row", tell: func(s story) {
		s.change("hibernate", plan.Settled, hibernate(true))
		s.change("wake", plan.Settled, hibernate(false))
	}},
	{name: "a cluster made again over kept PVCs has every row", tell: func(s story) {
		s.deleted()
		s.Recreate()
		s.comesTo(plan.Settled)
	}},
	{name: "a smaller cluster made over kept PVCs has every row", tell: func(s story) {
		s.deleted()
		s.Recreate()
		s.change("again", plan.Settled, members(1))
	}},
	{name: "PVCs go with the cluster on request", tell: func(s story) {
		s.Change("no PVCs are kept", func(c *model.Cluster) { c.Spec.Claims.WhenDeleted = model.Delete })
		if s.deleted(); len(s.Objects()) > 0 {
			s.t.Errorf("%s is left", plan.RefOf(s.Objects()[0]))
		}
	}},
	{name: "scaling in keeps PVCs and the members come back", tell: func(s story) {
		s.change("in", plan.Settled, members(1))
		s.change("out", plan.Settled, members(3))
	}},
	{name: "scaling in deletes PVCs on request", tell: func(s story) {
		s.change("in", plan.Settled, both(members(2), func(c *model.Cluster) { c.Spec.Claims.WhenScaled = model.Delete }))
	}},
}

// TestTranscripts pins every plan, so that a change to the planner shows as a readable diff.
func TestTranscripts(t *testing.T) {
	for engine, preset := range presets {
		for _, c := range stories {
			if c.only != nil && !slices.Contains(c.only, engine) {
				continue
			}
			t.Run(engine+"/"+c.name, func(t *testing.T) {
				t.Parallel()
				s := story{simulate.New(t, shop(), preset), t}
				s.comesTo(plan.Settled)
				c.tell(s)
				golden.Text(t, filepath.Join("testdata", engine, strings.ReplaceAll(c.name, " ", "-")+".txt"), s.Transcript())
				s.Recover()
			})
		}
	}
}

func TestThePresetsPassTheCheck(t *testing.T) {
	for engine, preset := range presets {
		t.Run(engine, func(t *testing.T) { simulate.Check(t, shop(), preset, simulate.Walks{Count: 5}) })
	}
}

func TestACallerCannotChangeTheSimulatedObjects(t *testing.T) {
	s := simulate.New(t, shop(), presets["mariadb"])
	for _, action := range s.Step().Actions {
		action.Object.SetLabels(nil)
	}
	for _, object := range s.Objects() {
		object.SetLabels(nil)
	}
	for _, object := range s.Objects() {
		if object.GetLabels() == nil {
			t.Errorf("%s has lost its labels", plan.RefOf(object))
		}
	}
}

// This follows the remedy of docs/blocked.md.
func TestNamingAMemberEndsTheLossOfTheNewestData(t *testing.T) {
	cluster := shop()
	cluster.Spec.Members = ptr.To[int32](2)
	s := story{simulate.New(t, cluster, presets["postgres"]), t}
	s.comesTo(plan.Settled)
	s.KillNode("shop-1")
	s.Settle()
	s.DeletePVCs("shop-0")
	s.Mend()
	if text := s.Settle().Text(); !strings.Contains(text, plan.ReasonNewestDataLost) || !strings.Contains(text, "shop-1, whose number is 1") {
		t.Fatalf("got %s", text)
	}
	s.change("name it", plan.Settled, func(c *model.Cluster) { c.Spec.Primary = ptr.To[int32](1) })
}
