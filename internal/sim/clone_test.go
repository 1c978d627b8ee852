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
	cluster := shop()
	cluster.Spec.Members = ptr.To[int32](2)
	cluster.Spec.Volumes[0].StorageClassName = ptr.To("fast")
	if via == viaBackup {
		cluster.Spec.Volumes = append(cluster.Spec.Volumes, model.Volume{Name: "wal", Size: resource.MustParse("1Gi")})
		cluster.Spec.Backup = &model.Backup{Repository: *backupsAt("/shop")}
	}
	return sim.Scenario{
		Name: via + "/" + name, Cluster: cluster, LagByKind: true, Stages: append([]sim.Stage{create}, cloneStories(via)[name]...),
		Engine: func(c *model.Cluster) (model.Engine, error) {
			engine, err := postgresEngine(c)
			if via == viaPeer && err == nil {
				engine.Tasks[model.TaskClone] = model.Task{FromPeer: true, Container: corev1.Container{Command: []string{"copy"}}}
			}
			return engine, err
		},
		Setup: func(s *sim.Sim) {
			if via == viaSnapshot || via == viaBackup {
				s.InstallCSI()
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
		for name := range cloneStories(via) {
			playSome(t, cloneScenario(via, name))
		}
	}
}

const (
	growing   = "a cluster grows through evictions and failovers"
	retrying  = "a failed clone starts nobody, and is retried"
	lostClaim = "a member that lost its PVCs is cloned again"
)

func cloneStories(via string) map[string][]sim.Stage {
	done := all(healthy, nothingTemporary)
	begun := func(s *sim.Sim) bool { return s.PVC("data-shop-3") != nil }
	begin := sim.Stage{Name: "begin", Change: scaleOut(4), Until: begun}
	stories := map[string][]sim.Stage{
		growing:                          {{Name: "out", Change: scaleOut(4), Check: done}},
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
		"kept PVCs are replaced on request": {
			{Name: "out", Change: scaleOut(3), Check: done},
			{Name: "in", Change: members(2), Check: done},
			{Name: "back", Steady: true, Check: all(done, replaced), Change: func(s *sim.Sim) {
				s.Cluster.Spec.ScaleOut.KeptClaims = model.ReplaceClaims
				scaleOut(3)(s)
			}},
		},
		lostClaim: {{Name: "lose", Check: done, Change: loseClaims}},
	}
	if via == viaEngine {
		return stories
	}
	if via != viaPeer {
		stories["one copy serves the whole scale-out"] = []sim.Stage{{Name: "out", Steady: true, Change: scaleOut(5), Check: all(done, tookCopies(1))}}
	}
	maps.Copy(stories, cloneFailures(via, done))
	return stories
}

func cloneFailures(via string, done func(*sim.Sim) error) map[string][]sim.Stage {
	fail := func(what, reason string) sim.Stage {
		return sim.Stage{Name: "fail", Want: plan.Blocked, Check: cloneFailed(reason), Change: func(s *sim.Sim) {
			s.Fail(what)
			scaleOut(4)(s)
		}}
	}
	retry := sim.Stage{Name: "retry", Check: done, Change: func(s *sim.Sim) { s.Fail(""); s.Cluster.Spec.ScaleOut.RetryID = "1" }}
	failure := fail("clone", "the disk is full")
	stories := map[string][]sim.Stage{}
	switch via {
	case viaSnapshot:
		failure = fail("snapshot", "the quota is used up")
		stories["the snapshot is deleted under unbound PVCs"] = []sim.Stage{
			{Name: "begin", Change: scaleOut(4), Until: func(s *sim.Sim) bool { return s.PVC("data-shop-3") != nil }},
			{Name: "delete", Change: func(s *sim.Sim) { s.Remove(snapshots, "data-shop-clone") }, Check: done},
		}
	case viaBackup:
		insist := sim.Stage{Name: "insist", Change: func(s *sim.Sim) { s.Cluster.Spec.ScaleOut.Method = model.CloneBackup }}
		stories["a failed backup is retried"] = []sim.Stage{insist, fail("seed", "the disk is full"), retry}
		stories["a failed backup gives way to the engine under Auto"] = []sim.Stage{
			{Name: "lose", Check: done, Change: func(s *sim.Sim) { s.Fail("seed"); loseClaims(s) }},
		}
	}
	stories[retrying] = []sim.Stage{failure, retry}
	stories["a failed clone gives way to another method"] = []sim.Stage{
		failure, {Name: "empty", Check: healthy, Change: func(s *sim.Sim) { s.Cluster.Spec.ScaleOut.Method = model.CloneEmpty }},
	}
	return stories
}

// loseClaims takes the disks of the one replica away, as the loss of a node with local volumes does.
func loseClaims(s *sim.Sim) {
	scaleOut(2)(s)
	lost := map[string]string{"shop-0": "shop-1", "shop-1": "shop-0"}[s.Leader]
	s.Remove("Pod", lost)
	for _, volume := range s.Cluster.Spec.Volumes {
		s.Remove(claims, volume.Name+"-"+lost)
	}
}

func replaced(s *sim.Sim) error {
	return did("Delete "+claims, len(s.Cluster.Spec.Volumes))(s)
}

// TestRestoreOvertakesClone asks for a restore while a new member gets the old data.
func TestRestoreOvertakesClone(t *testing.T) {
	for _, via := range []string{viaSnapshot, viaBackup} {
		scenario := cloneScenario(via, "a restore overtakes the clone")
		scenario.Cluster.Spec.Backup, scenario.LagByKind = &model.Backup{Repository: *backupsAt("/shop")}, false
		scenario.Setup = (*sim.Sim).InstallCSI
		scenario.Stages = append(scenario.Stages,
			sim.Stage{Name: "begin", Change: members(3), Until: func(s *sim.Sim) bool {
				return s.Disk("shop-2").Partial || via == viaSnapshot && s.PVC("data-shop-2") != nil
			}},
			sim.Stage{Name: "restore", Change: ask(1, "noon"), Check: all(healthy, nothingTemporary, func(s *sim.Sim) error {
				if got := s.Histories[s.Acked.History].Target; got != "noon" {
					return fmt.Errorf("the cluster was restored to %q", got)
				}
				return nil
			})})
		playSome(t, scenario)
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
					s.Failf("%s does not depend on the version of its PVC", action)
				}
			}
		}
	}
	if err := sim.Run(scenario, 0); err != nil || jobs == 0 {
		t.Fatalf("%d clone Jobs, and the error %v", jobs, err)
	}
}

const snapshots = "VolumeSnapshot"

// scaleOut begins a scale-out, for which every copy taken so far is too old.
func scaleOut(n int32) func(*sim.Sim) {
	return func(s *sim.Sim) { s.CopiesNeed, s.Cluster.Spec.Members = s.Acked.Rows, ptr.To(n) }
}

func tookCopies(want int) func(*sim.Sim) error {
	return func(s *sim.Sim) error {
		if s.Copies != want {
			return fmt.Errorf("%d copies were taken, want %d", s.Copies, want)
		}
		return nil
	}
}

// nothingTemporary allows only the Job that records the first backup.
func nothingTemporary(s *sim.Sim) error {
	for _, obj := range slices.Concat(s.List("Job"), s.List(snapshots)) {
		if obj.GetName() != "shop-backup" {
			return fmt.Errorf("%s is left", plan.RefOf(obj))
		}
	}
	return nil
}

func cloneFailed(reason string) func(*sim.Sim) error {
	return func(s *sim.Sim) error {
		if !slices.ContainsFunc(s.Result.Members, func(m podwright.MemberStatus) bool {
			return m.Clone.Phase == model.CloneFailed && strings.Contains(m.Clone.Message, reason) && s.Pod(m.Name) == nil
		}) {
			return fmt.Errorf("no member has failed with %q: %+v", reason, s.Result.Members)
		}
		return nil
	}
}
