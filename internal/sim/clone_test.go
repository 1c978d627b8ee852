package sim_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/internal/sim"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

// The ways in which a scenario's new members get their data. Auto has to find each by itself.
const (
	viaSnapshot = "snapshot"
	viaBackup   = "backup"
	viaPeer     = "peer"
	viaEngine   = "empty"
)

func cloneScenario(via, name string) sim.Scenario {
	w := &cloneWorld{}
	cluster := shop()
	cluster.Spec.Members = ptr.To[int32](2)
	cluster.Spec.Volumes[0].StorageClassName = ptr.To("fast")
	if via == viaBackup {
		cluster.Spec.Volumes = append(cluster.Spec.Volumes, model.Volume{Name: "wal", Size: resource.MustParse("1Gi")})
		cluster.Spec.Backup = &model.Backup{Repository: model.Location{S3: &model.S3{Bucket: "backups", Region: "north", Access: model.Access{SecretName: "s3"}}}}
	}
	return sim.Scenario{
		Name: via + "/" + name, Cluster: cluster, LagByKind: true, Stages: append([]sim.Stage{create}, w.stories(via)[name]...),
		Engine: func(c *model.Cluster) (model.Engine, error) {
			engine, err := postgresEngine(c)
			if via == viaPeer && err == nil {
				engine.Tasks[model.TaskClone] = model.Task{FromPeer: true, Container: corev1.Container{Command: []string{"copy"}}}
			}
			return engine, err
		},
		Setup: func(s *sim.Sim) {
			if w.setUp(s); via == viaSnapshot || via == viaBackup {
				installCSI(s)
			}
		},
	}
}

// playSome runs a quarter of the seeds, since there are many of these scenarios. Four seeds cover every kind of stale read.
func playSome(t *testing.T, scenario sim.Scenario) {
	t.Helper()
	t.Run(scenario.Name, func(t *testing.T) {
		t.Parallel()
		for seed := range max(*seeds/4, 4) {
			if err := sim.Run(scenario, seed); err != nil {
				t.Fatal(err)
			}
		}
	})
}

func TestClone(t *testing.T) {
	for _, via := range []string{viaSnapshot, viaBackup, viaPeer, viaEngine} {
		for name := range new(cloneWorld).stories(via) {
			playSome(t, cloneScenario(via, name))
		}
	}
}

const (
	growing   = "a cluster grows through evictions and failovers"
	retrying  = "a failed clone starts nobody, and is retried"
	lostClaim = "a member that lost its claims is cloned again"
)

func (w *cloneWorld) stories(via string) map[string][]sim.Stage {
	done := all(healthy, nothingTemporary)
	begun := func(s *sim.Sim) bool { return s.Claim("data-shop-3") != nil }
	begin := sim.Stage{Name: "begin", Change: w.scaleOut(4), Until: begun}
	stories := map[string][]sim.Stage{
		growing:                          {{Name: "out", Change: w.scaleOut(4), Check: done}},
		"the count rises in mid-clone":   {begin, {Name: "more", Change: members(5), Check: done}},
		"the count falls in mid-clone":   {begin, {Name: "fewer", Change: members(3), Check: done}, {Name: "again", Change: members(4), Check: done}},
		"the image changes in mid-clone": {begin, {Name: "image", Change: image("example.test/database:2"), Check: done}},
		"the cluster hibernates in mid-clone": {
			begin,
			{Name: "hibernate", Change: func(s *sim.Sim) { s.Cluster.Spec.Hibernate = true }, Check: all(nothingTemporary, has("Service", 3))},
			{Name: "wake", Change: func(s *sim.Sim) { s.Cluster.Spec.Hibernate = false }, Check: done},
		},
		"the cluster is deleted in mid-clone, and made again": {
			begin,
			{Name: "delete", Change: func(s *sim.Sim) { s.Deleting = true }, Check: all(nothingTemporary, has("Pod", 0))},
			{Name: "again", Change: func(s *sim.Sim) { s.Deleting, s.State = false, model.State{} }, Check: done},
		},
		"kept claims are replaced on request": {
			{Name: "out", Change: w.scaleOut(3), Check: done},
			{Name: "in", Change: members(2), Check: done},
			{Name: "back", Steady: true, Check: all(done, w.replaced), Change: func(s *sim.Sim) {
				w.mayDeleteData, s.Cluster.Spec.ScaleOut.KeptClaims = true, model.ReplaceClaims
				w.scaleOut(3)(s)
			}},
		},
		lostClaim: {{Name: "lose", Check: done, Change: w.loseClaims}},
	}
	if via == viaEngine {
		return stories
	}
	if via != viaPeer {
		stories["one copy serves the whole scale-out"] = []sim.Stage{{Name: "out", Steady: true, Change: w.scaleOut(5), Check: all(done, w.tookCopies(1))}}
	}
	maps.Copy(stories, w.failures(via, done))
	return stories
}

func (w *cloneWorld) failures(via string, done func(*sim.Sim) error) map[string][]sim.Stage {
	fail := func(what, reason string) sim.Stage {
		return sim.Stage{Name: "fail", Want: plan.Blocked, Check: cloneFailed(reason), Change: func(s *sim.Sim) {
			w.failing = what
			w.scaleOut(4)(s)
		}}
	}
	retry := sim.Stage{Name: "retry", Check: done, Change: func(s *sim.Sim) { w.failing, s.Cluster.Spec.ScaleOut.RetryID = "", "1" }}
	failure := fail("clone", "the disk is full")
	stories := map[string][]sim.Stage{}
	switch via {
	case viaSnapshot:
		failure = fail(snapshots, "the quota is used up")
		stories["the snapshot is deleted under unbound claims"] = []sim.Stage{
			{Name: "begin", Change: w.scaleOut(4), Until: func(s *sim.Sim) bool { return s.Claim("data-shop-3") != nil }},
			{Name: "delete", Change: func(s *sim.Sim) { s.Remove(snapshots, "data-shop-clone") }, Check: done},
		}
	case viaBackup:
		stories["a failed backup is retried"] = []sim.Stage{fail("backup", "the bucket is full"), retry}
	}
	stories[retrying] = []sim.Stage{failure, retry}
	stories["a failed clone gives way to another method"] = []sim.Stage{
		failure, {Name: "empty", Check: healthy, Change: func(s *sim.Sim) { s.Cluster.Spec.ScaleOut.Method = model.CloneEmpty }},
	}
	return stories
}

// loseClaims takes the disks of the one replica away, as the loss of a node with local volumes does.
func (w *cloneWorld) loseClaims(s *sim.Sim) {
	w.scaleOut(2)(s)
	lost := map[string]string{"shop-0": "shop-1", "shop-1": "shop-0"}[s.Leader]
	s.Remove("Pod", lost)
	for _, volume := range s.Cluster.Spec.Volumes {
		s.Remove(claims, volume.Name+"-"+lost)
	}
}

func (*cloneWorld) replaced(s *sim.Sim) error {
	return did("Delete "+claims, len(s.Cluster.Spec.Volumes))(s)
}

// TestRestoreOvertakesClone asks for a restore while a new member gets the old data.
func TestRestoreOvertakesClone(t *testing.T) {
	for _, via := range []string{viaSnapshot, viaBackup} {
		restores, clones := &restoreWorld{}, &cloneWorld{}
		scenario := cloneScenario(via, "a restore overtakes the clone")
		scenario.Cluster.Spec.Backup, scenario.LagByKind = &model.Backup{Repository: *backupsAt("/shop")}, false
		scenario.Setup = func(s *sim.Sim) {
			restores.setUp(s)
			clones.setUp(s)
			installCSI(s)
		}
		scenario.Stages = append(scenario.Stages,
			sim.Stage{Name: "begin", Change: members(3), Until: func(s *sim.Sim) bool {
				return s.Disk("shop-2").Partial || via == viaSnapshot && s.Claim("data-shop-2") != nil
			}},
			sim.Stage{Name: "restore", Change: restores.ask(1, "noon"), Check: all(healthy, nothingTemporary, func(s *sim.Sim) error {
				if got := restores.made[s.Acked.History]; got != "noon" {
					return fmt.Errorf("the cluster was restored to %q", got)
				}
				return nil
			})})
		playSome(t, scenario)
	}
}

// TestBrokenCloneGuardsAreNoticed undoes one of the step's guards at a time.
func TestBrokenCloneGuardsAreNoticed(t *testing.T) {
	for _, test := range []struct {
		guard, via, story, want string
		tamper                  func(*sim.Sim, *podwright.Result)
	}{
		{
			guard: "claims are marked until they are filled", via: viaBackup, story: retrying, want: "half-filled claim",
			tamper: func(s *sim.Sim, result *podwright.Result) {
				if claim := s.Claim("data-shop-2"); claim != nil && s.Disk("shop-2").Partial {
					for _, claim := range []*corev1.PersistentVolumeClaim{claim, s.Claim("wal-shop-2")} {
						result.Actions = append(result.Actions, plan.Action{
							Verb: plan.Patch, Ref: plan.RefOf(claim), Patch: []byte(`{"metadata":{"annotations":{"podwright.dev/data":"filled"}}}`),
						})
					}
				}
			},
		},
	} {
		t.Run(test.guard, func(t *testing.T) {
			t.Parallel()
			scenario := cloneScenario(test.via, test.story)
			setUp := scenario.Setup
			scenario.Setup = func(s *sim.Sim) {
				setUp(s)
				s.Tamper = func(result *podwright.Result) { test.tamper(s, result) }
			}
			for seed := range uint64(300) {
				if err := sim.Run(scenario, seed); err != nil && strings.Contains(strings.SplitN(err.Error(), "\n", 2)[0], test.want) {
					t.Logf("noticed at seed %d", seed)
					return
				}
			}
			t.Fatalf("no run failed with %q", test.want)
		})
	}
}

// Random runs hardly ever reach the stale view that needs this guard, so its place in the plan is checked directly.
func TestCloneJobDependsOnItsClaimsVersion(t *testing.T) {
	jobs := 0
	scenario := cloneScenario(viaPeer, growing)
	setUp := scenario.Setup
	scenario.Setup = func(s *sim.Sim) {
		setUp(s)
		s.Tamper = func(result *podwright.Result) {
			for i, action := range result.Actions {
				member, isClone := strings.CutSuffix(action.Ref.Name, "-clone")
				if !isClone || action.Verb != plan.Create || action.Ref.Kind != "Job" {
					continue
				}
				jobs++
				if !slices.ContainsFunc(result.Actions[:i], func(a plan.Action) bool { return a.Ref.Name == "data-"+member && a.Ref.ResourceVersion != "" }) {
					s.Failf("%s does not depend on the version of its claim", action)
				}
			}
		}
	}
	if err := sim.Run(scenario, 0); err != nil || jobs == 0 {
		t.Fatalf("%d clone Jobs, and the error %v", jobs, err)
	}
}
