package sim_test

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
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
	return sim.Scenario{Name: name, Cluster: cluster, Engine: postgresEngine, Stages: restoreStories()[name]}
}

func TestRestore(t *testing.T) {
	for _, name := range slices.Sorted(maps.Keys(restoreStories())) {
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

func restoreStories() map[string][]sim.Stage {
	forget := func(s *sim.Sim) { s.State = model.State{} }
	withdraw := func(s *sim.Sim) { s.Cluster.Spec.Restore = nil }
	noJob := did("Create Job", 0)
	failing := sim.Stage{
		Name: "fail", Change: ask(1, sim.Unreachable), Steady: true, Want: plan.Blocked, Check: all(noted("RestoreFailed"), scheduleSuspended),
	}
	bootstrapFrom := func(target string) func(*sim.Sim) {
		return func(s *sim.Sim) {
			s.Cluster.Spec.Bootstrap = &model.Bootstrap{Source: targetNamed(target)}
			s.Cluster.Spec.Bootstrap.Repository = backupsAt("/old")
		}
	}
	return map[string][]sim.Stage{
		"each ID restores once, and a reverted file does nothing": {
			create,
			{Name: "first", Change: ask(1, "noon"), Check: restored("noon")},
			{Name: "again from the same backup", Change: ask(2, "noon"), Check: restored("noon")},
			{Name: "revert", Change: ask(1, "noon"), Check: all(untouched, noJob, noted("RestoreIDUsed"))},
			{Name: "forget", Change: func(s *sim.Sim) { ask(2, "noon")(s); forget(s) }, Check: all(untouched, noJob)},
		},
		"a failed check stops nobody, and is final": {
			create,
			{Name: "fail", Change: ask(1, sim.FailsTheCheck), Steady: true, Want: plan.Blocked, Check: all(untouched, did("Delete Pod", 0))},
			{Name: "other options", Change: ask(1, "noon"), Want: plan.Blocked, Check: all(untouched, noJob)},
			{Name: "the next ID", Change: ask(2, "noon"), Check: restored("noon")},
		},
		"a failure does not block the next ID": {
			create, failing,
			{Name: "the next ID", Change: ask(2, "noon"), Check: restored("noon")},
		},
		"abandoning a failed restore loses no row, and its ID stays spent": {
			create, failing,
			{Name: "abandon", Change: withdraw, Check: untouched},
			{Name: "revert", Change: func(s *sim.Sim) { ask(1, "noon")(s); forget(s) }, Check: all(untouched, noJob)},
			{Name: "the next ID", Change: ask(2, "noon"), Check: restored("noon")},
		},
		"abandoning a running restore loses no row": {
			create,
			{Name: "begin", Change: ask(1, sim.Unreachable), Steady: true, Until: restoreIsWriting},
			{Name: "abandon", Change: withdraw, Check: untouched},
		},
		"changed options start an unfinished restore over": {
			create,
			{Name: "begin", Change: ask(1, "noon"), Until: restoreIsWriting},
			{Name: "change", Change: ask(1, "dusk"), Check: restored("dusk")},
		},
		"a lone member that is half restored never starts": {
			{Name: "create", Change: members(1), Check: healthy}, failing,
			{Name: "abandon", Change: withdraw, Want: plan.Blocked, Check: all(noted("NoUsableData"), has("Pod", 1), did("Create Pod", 0))},
			{Name: "the next ID", Change: ask(2, "noon"), Check: restored("noon")},
		},
		"a PVC kept from before a restore is emptied when its member returns": {
			create,
			{Name: "scale in", Change: members(2), Check: healthy},
			{Name: "restore", Change: ask(1, "noon"), Check: restored("noon")},
			{Name: "scale out", Change: members(3), Check: healthy},
		},
		"an old ID never touches a new cluster": {
			{Name: "create", Change: ask(4, "noon"), Check: all(healthy, tookBackups(1), did("Create Job", 1))},
			{Name: "forget", Change: forget, Check: all(healthy, noJob)},
			{Name: "the next ID", Change: ask(5, "noon"), Check: restored("noon")},
		},
		"a bootstrap runs until it succeeds, and never again": {
			{Name: "fail", Change: bootstrapFrom(sim.Unreachable), Want: plan.Blocked, Check: all(noted("BootstrapFailed"), did("Create Pod", 0))},
			{Name: "mend", Change: bootstrapFrom("noon"), Check: restored("noon")},
			{Name: "change and forget", Change: func(s *sim.Sim) { bootstrapFrom("dusk")(s); forget(s) }, Check: all(untouched, noJob)},
			{Name: "restore beside it", Change: ask(1, "dawn"), Check: restored("dawn")},
		},
		"a backup is taken first, for each request and for each repository": {
			{Name: "create", Check: tookBackups(1)},
			{Name: "request", Change: func(s *sim.Sim) { s.Cluster.Spec.Backup.RequestID = "a/b" }, Check: tookBackups(2)},
			{Name: "forget", Change: forget, Check: tookBackups(2)},
			{Name: "retention", Change: func(s *sim.Sim) { s.Cluster.Spec.Backup.Keep = 3 }, Steady: true, Check: all(noJob, did("Delete Pod", 0))},
			{Name: "move", Change: func(s *sim.Sim) { s.Cluster.Spec.Backup.Repository = *backupsAt("/new") }, Check: tookBackups(3)},
		},
	}
}

// TestRestoreBesideAMemberIsNoticed has the planner start a restore Job without stopping anybody.
func TestRestoreBesideAMemberIsNoticed(t *testing.T) {
	scenario := restoreScenario("a failed check stops nobody, and is final")
	scenario.Setup = func(s *sim.Sim) {
		s.Tamper = func(result *podwright.Result) {
			if job, err := restore.Job(s.Cluster, 0); err == nil {
				result.Actions = []plan.Action{{Verb: plan.Create, Ref: plan.RefOf(job), Object: job}}
			}
		}
	}
	if err := sim.Run(scenario, 0); err == nil || !strings.Contains(err.Error(), "runs beside shop-0 on the same PVC") {
		t.Fatalf("got %v", err)
	}
}

func targetNamed(name string) model.Source {
	return model.Source{Target: model.Target{Name: name, BackupID: "b1"}}
}

func ask(id int64, target string) func(*sim.Sim) {
	return func(s *sim.Sim) {
		s.Cluster.Spec.Restore = &model.Restore{Enabled: true, ID: id, Source: targetNamed(target)}
	}
}

func restored(target string) func(*sim.Sim) error {
	return all(healthy, has("Job", 1), func(s *sim.Sim) error {
		if got := s.Histories[s.Acked.History].Target; got != target || s.Acked.History == s.Before.History {
			return fmt.Errorf("the cluster is on history %d, restored to %q; want a new one, restored to %q", s.Acked.History, got, target)
		}
		if !slices.ContainsFunc(s.Backups, func(b sim.Backup) bool { return b.History == s.Acked.History }) {
			return errors.New("the restored data has no backup")
		}
		return nil
	})
}

func untouched(s *sim.Sim) error {
	if s.Acked.History != s.Before.History {
		return fmt.Errorf("the cluster moved from history %d to %d", s.Before.History, s.Acked.History)
	}
	return healthy(s)
}

func tookBackups(want int) func(*sim.Sim) error {
	return func(s *sim.Sim) error {
		if len(s.Backups) != want {
			return fmt.Errorf("%d backups, want %d", len(s.Backups), want)
		}
		return nil
	}
}

func restoreIsWriting(s *sim.Sim) bool {
	pod := s.Pod("shop-restore-abcde")
	return pod != nil && pod.Status.Phase == corev1.PodRunning
}

func scheduleSuspended(s *sim.Sim) error {
	if schedule, ok := s.Get("CronJob", "shop-schedule").(*batchv1.CronJob); !ok || !*schedule.Spec.Suspend {
		return errors.New("scheduled backups are not suspended")
	}
	return nil
}
