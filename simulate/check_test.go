package simulate_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
	"github.com/podwright/podwright/simulate"
)

// stopped ends a test that has failed, as Fatalf does.
type stopped string

type failing struct{}

func (failing) Helper() {}

func (failing) Fatalf(format string, args ...any) { panic(stopped(fmt.Sprintf(format, args...))) }

// failure returns what a test fails with.
func failure(test func(simulate.T)) (text stopped) {
	defer func() {
		if r := recover(); r != nil {
			text = r.(stopped)
		}
	}()
	test(failing{})
	return ""
}

func TestRandomModelsPassTheCheck(t *testing.T) {
	for seed := range *models {
		t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) {
			preset := func(c *model.Cluster) (engine model.Engine, err error) {
				if engine = c.Engine; engine.MadeFor != "" {
					engine.MadeFor, err = model.Fingerprint(c)
				}
				return engine, err
			}
			simulate.Check(t, testcluster.Random(seed), preset, simulate.Walks{Count: 4, First: 4 * seed})
		})
	}
}

func TestTheCheckFindsAFaultyEngine(t *testing.T) {
	calls := 0
	for says, spoil := range map[string]func(*model.Cluster, *model.Engine){
		"two engines for one cluster": func(_ *model.Cluster, e *model.Engine) {
			calls++
			e.Files = map[string]string{"made": strconv.Itoa(calls)}
		},
		`after "image 2"`: func(c *model.Cluster, e *model.Engine) { e.Name = "store" + c.Spec.Image[len(c.Spec.Image)-1:] },
		`after "members 4": engine.rules`: func(_ *model.Cluster, e *model.Engine) {
			e.Primary.External = false
			e.Rules = []rbacv1.PolicyRule{{APIGroups: []string{""}, Resources: []string{"pods"}, Verbs: []string{"patch"}, ResourceNames: []string{"shop-0", "shop-1", "shop-2"}}}
		},
		"engine.ports": func(_ *model.Cluster, e *model.Engine) { e.Ports = nil },
	} {
		preset := func(c *model.Cluster) (model.Engine, error) {
			engine := testcluster.Custom(model.ByLabel).Engine
			spoil(c, &engine)
			return engine, nil
		}
		got := failure(func(t simulate.T) {
			simulate.Check(t, testcluster.Custom(model.ByLabel), preset, simulate.Walks{Count: 1})
		})
		if !strings.Contains(string(got), says) {
			t.Errorf("got %.300q, want %q", got, says)
		}
	}
}

func TestMistakesFailTheTest(t *testing.T) {
	for says, mistake := range map[string]func(simulate.T, *simulate.Simulation){
		"cluster: Required": func(t simulate.T, _ *simulate.Simulation) { simulate.New(t, nil, nil) },
		"pass it as the Preset": func(t simulate.T, _ *simulate.Simulation) {
			simulate.New(t, testcluster.Postgres(postgres.Options{}), nil)
		},
		"spec.members":         func(_ simulate.T, s *simulate.Simulation) { s.Change("none", members(0)) },
		`a Pod "shop-3"`:       func(_ simulate.T, s *simulate.Simulation) { s.Evict("shop-3") },
		`a Pod "blog-0"`:       func(_ simulate.T, s *simulate.Simulation) { s.KillNode("blog-0") },
		`no task "backup"`:     func(_ simulate.T, s *simulate.Simulation) { s.FailJobs(model.TaskBackup) },
		"has not been deleted": func(_ simulate.T, s *simulate.Simulation) { s.Recreate() },
	} {
		got := failure(func(t simulate.T) {
			s := simulate.New(t, testcluster.Custom(model.ByLabel), nil)
			s.Settle()
			mistake(t, s)
		})
		if !strings.Contains(string(got), says) {
			t.Errorf("got %q, want %q", got, says)
		}
	}
}

func TestEnginesOfPeers(t *testing.T) {
	for form, switchovers := range map[string]int{"quorum": 0, "replicaset": 1, "static": 0, "any": 0} {
		t.Run(form, func(t *testing.T) {
			changed := testcluster.Peers(form)
			changed.Spec.Image += ".1"
			r, err := simulate.Rehearse(simulate.Change{Old: testcluster.Peers(form), New: changed})
			if err != nil || len(r.Restarts) != 3 || r.Switchovers != switchovers {
				t.Errorf("%v\n%s", err, r.Text())
			}
			simulate.Check(t, testcluster.Peers(form), nil, simulate.Walks{Count: 5})
		})
	}
}

// The join makes the majority two, so the only member is unready until the new one runs.
func TestAnOnlyPeerIsNotStoppedWhileAnotherJoins(t *testing.T) {
	old, changed := testcluster.Peers("quorum"), testcluster.Peers("quorum")
	members(1)(old)
	changed.Spec.Rollout.RestartID = "1"
	r, err := simulate.Rehearse(simulate.Change{Old: old, New: changed})
	if text := r.Text(); err != nil || r.Status != plan.Settled || strings.Index(text, "shop-0 stops") < strings.Index(text, "shop-2 starts") {
		t.Errorf("%v\n%s", err, text)
	}
}

// While a member is out, a drain that took one of the other two would stop the cluster.
func TestAQuorumKeepsItsBudgetWhileAMemberIsReplaced(t *testing.T) {
	changed := testcluster.Peers("quorum")
	changed.Spec.Volumes[0].StorageClassName, changed.Spec.Claims.WhenChanged = ptr.To("fast"), model.Delete
	r, err := simulate.Rehearse(simulate.Change{Old: testcluster.Peers("quorum"), New: changed})
	if err != nil || len(r.DeletedClaims) != 3 || strings.Contains(r.Text(), "PodDisruptionBudget") {
		t.Errorf("%v\n%s", err, r.Text())
	}
}

func TestAGroupKeepsItsOwnVolumeWhenTheOthersMove(t *testing.T) {
	cluster := testcluster.Custom(model.ByLabel)
	cluster.Spec.Groups = []model.Group{{Name: "large", Members: []int32{2}, Volumes: []model.GroupVolume{{Name: "data", Size: ptr.To(resource.MustParse("9Gi"))}}}}
	changed := cluster.DeepCopy()
	changed.Spec.Claims.WhenChanged = model.Delete
	if r, err := simulate.Rehearse(simulate.Change{Old: cluster, New: changed}); err != nil || r.Status != plan.Settled || len(r.Steps) > 0 {
		t.Errorf("%v\n%s", err, r.Text())
	}
}
