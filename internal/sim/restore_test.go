package sim_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/internal/sim"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
	"github.com/podwright/podwright/restore"
)

func backupsAt(path string) *model.Location {
	return &model.Location{S3: &model.S3{Bucket: "backups", Path: path, Access: model.Access{SecretName: "s3"}}}
}

func restoreScenario(name string) sim.Scenario {
	cluster := shop()
	cluster.Spec.Volumes = append(cluster.Spec.Volumes, model.Volume{Name: "wal", Size: resource.MustParse("1Gi")})
	cluster.Spec.Backup = &model.Backup{Repository: *backupsAt("/shop"), Schedule: "@daily"}
	cluster.Spec.ScaleOut.Method = model.CloneEmpty
	w := &restoreWorld{}
	return sim.Scenario{Name: name, Cluster: cluster, Engine: postgresEngine, Setup: w.setUp, Stages: w.stories()[name]}
}

func TestRestore(t *testing.T) {
	for _, name := range slices.Sorted(maps.Keys((&restoreWorld{}).stories())) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			// These stories are several times as long as the others.
			for seed := range max(*seeds/4, 3) {
				if err := sim.Run(restoreScenario(name), seed); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}

func (w *restoreWorld) stories() map[string][]sim.Stage {
	forget := func(s *sim.Sim) { s.State = model.State{} }
	withdraw := func(s *sim.Sim) { s.Cluster.Spec.Restore = nil }
	noJob := did("Create Job", 0)
	// Evicting every replica while the primary takes writes would lose rows whatever the plan.
	failing := sim.Stage{
		Name: "fail", Change: w.ask(1, unreachable), Steady: true, Want: plan.Blocked, Check: all(noted("RestoreFailed"), scheduleSuspended),
	}
	bootstrapFrom := func(target string) func(*sim.Sim) {
		return func(s *sim.Sim) {
			s.Cluster.Spec.Bootstrap = &model.Bootstrap{Source: targetNamed(target)}
			s.Cluster.Spec.Bootstrap.Repository = backupsAt("/old")
			w.before = s.Acked
		}
	}
	return map[string][]sim.Stage{
		"each ID restores once, and a reverted file does nothing": {
			create,
			{Name: "first", Change: w.ask(1, "noon"), Check: w.restored("noon")},
			{Name: "again from the same backup", Change: w.ask(2, "noon"), Check: w.restored("noon")},
			{Name: "revert", Change: w.mention(1, "noon"), Check: all(w.untouched, noJob, noted("RestoreIDUsed"))},
			{Name: "forget", Change: func(s *sim.Sim) { w.mention(2, "noon")(s); forget(s) }, Check: all(w.untouched, noJob)},
		},
		"a failed check stops nobody, and is final": {
			create,
			{Name: "fail", Change: w.mention(1, failsTheCheck), Steady: true, Want: plan.Blocked, Check: all(w.untouched, did("Delete Pod", 0))},
			{Name: "other options", Change: w.mention(1, "noon"), Want: plan.Blocked, Check: all(w.untouched, noJob)},
			{Name: "the next ID", Change: w.ask(2, "noon"), Check: w.restored("noon")},
		},
		"a failure does not block the next ID": {
			create, failing,
			{Name: "the next ID", Change: w.ask(2, "noon"), Check: w.restored("noon")},
		},
		"abandoning a failed restore loses no row, and its ID stays spent": {
			create, failing,
			{Name: "abandon", Change: withdraw, Check: w.untouched},
			{Name: "revert", Change: func(s *sim.Sim) { w.mention(1, "noon")(s); forget(s) }, Check: all(w.untouched, noJob)},
			{Name: "the next ID", Change: w.ask(2, "noon"), Check: w.restored("noon")},
		},
		"abandoning a running restore loses no row": {
			create,
			{Name: "begin", Change: w.ask(1, unreachable), Steady: true, Until: restoreIsWriting},
			{Name: "abandon", Change: withdraw, Check: w.untouched},
		},
		"changed options start an unfinished restore over": {
			create,
			{Name: "begin", Change: w.ask(1, "noon"), Until: restoreIsWriting},
			{Name: "change", Change: w.ask(1, "dusk"), Check: w.restored("dusk")},
		},
		"a lone member that is half restored never starts": {
			{Name: "create", Change: members(1), Check: healthy}, failing,
			{Name: "abandon", Change: withdraw, Want: plan.Blocked, Check: all(noted("NoUsableData"), has("Pod", 1), did("Create Pod", 0))},
			{Name: "the next ID", Change: w.ask(2, "noon"), Check: w.restored("noon")},
		},
		"a claim kept from before a restore is emptied when its member returns": {
			create,
			{Name: "scale in", Change: members(2), Check: healthy},
			{Name: "restore", Change: w.ask(1, "noon"), Check: w.restored("noon")},
			{Name: "scale out", Change: members(3), Check: healthy},
		},
		"an old ID never touches a new cluster": {
			{Name: "create", Change: w.mention(4, "noon"), Check: all(healthy, w.tookBackups(1), did("Create Job", 1))},
			{Name: "forget", Change: forget, Check: all(healthy, noJob)},
			{Name: "the next ID", Change: w.ask(5, "noon"), Check: w.restored("noon")},
		},
		"a bootstrap runs until it succeeds, and never again": {
			{Name: "fail", Change: bootstrapFrom(unreachable), Want: plan.Blocked, Check: all(noted("BootstrapFailed"), did("Create Pod", 0))},
			{Name: "mend", Change: bootstrapFrom("noon"), Check: w.restored("noon")},
			{Name: "change and forget", Change: func(s *sim.Sim) { bootstrapFrom("dusk")(s); forget(s) }, Check: all(w.untouched, noJob)},
			{Name: "restore beside it", Change: w.ask(1, "dawn"), Check: w.restored("dawn")},
		},
		"a backup is taken first, for each request and for each repository": {
			{Name: "create", Check: w.tookBackups(1)},
			{Name: "request", Change: func(s *sim.Sim) { s.Cluster.Spec.Backup.RequestID = "a/b" }, Check: w.tookBackups(2)},
			{Name: "forget", Change: forget, Check: w.tookBackups(2)},
			{Name: "retention", Change: func(s *sim.Sim) { s.Cluster.Spec.Backup.Keep = 3 }, Steady: true, Check: all(noJob, did("Delete Pod", 0))},
			{Name: "move", Change: func(s *sim.Sim) { s.Cluster.Spec.Backup.Repository = *backupsAt("/new") }, Check: w.tookBackups(3)},
		},
	}
}

// TestRestoreBesideAMemberIsNoticed has the planner start a restore Job without stopping anybody.
func TestRestoreBesideAMemberIsNoticed(t *testing.T) {
	scenario := restoreScenario("a failed check stops nobody, and is final")
	setUp := scenario.Setup
	scenario.Setup = func(s *sim.Sim) {
		setUp(s)
		s.Tamper = func(result *podwright.Result) {
			if job, err := restore.Job(s.Cluster, 0); err == nil {
				result.Actions = []plan.Action{{Verb: plan.Create, Ref: plan.RefOf(job), Object: job}}
			}
		}
	}
	if err := sim.Run(scenario, 0); err == nil || !strings.Contains(err.Error(), "runs beside shop-0 on the same claim") {
		t.Fatalf("got %v", err)
	}
}
