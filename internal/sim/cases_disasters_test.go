package sim_test

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/internal/sim"
	"github.com/podwright/podwright/plan"
)

const resuming = "postgres+disasters/2: bootstrap resume; settle"

var resumed = require("data from the cluster's own archive", func(s *sim.Sim) bool { return s.Histories[s.Acked.History].Target == sim.Resumed })

var hasRepositoryServer = require("the repository's server", func(s *sim.Sim) bool { return s.Get("Deployment", "shop-repository") != nil })

var disasterCases = []plannerCase{
	{name: "a resume of an empty archive begins a new database", steps: resuming, check: all(healthy, histories(1), silentOn("BootstrapIgnored"))},
	{name: "a cluster resumes after each disaster", steps: resuming + "; disaster; settle; disaster; settle", check: all(healthy, histories(3), resumed)},
	{name: "a resume waits for the store", steps: resuming + "; fail store; disaster; settle",
		want: plan.Progressing, check: all(nobodyRuns, says("JobRunning", "once the repository answers"))},
	{name: "a resume is refused beside a running copy", steps: resuming + "; fail copy; disaster; settle",
		want: plan.Blocked, check: all(nobodyRuns, says("BootstrapFailed", "still writes"))},
	{name: "resume stays in the file through a lost PVC, a hibernation and an upgrade",
		steps: "postgres+moves+disasters/2: bootstrap resume; settle; wipe 1; settle; hibernate; settle; wake; settle; upgrade; settle",
		check: all(healthy, hasEveryRow("shop-0"), hasEveryRow("shop-1"), silentOn("BootstrapIgnored"))},
	{name: "a restore that stays in the file does not run after a resume", steps: resuming + "; restore; settle; disaster; settle", check: all(healthy, resumed)},
	{name: "a resumed cluster is restored in place", steps: resuming + "; disaster; settle; restore; settle", check: all(healthy, onRestore(1))},
	{name: "a new cluster that meets its old archive names the field", steps: "postgres+disasters/2: settle; disaster; settle",
		want: plan.Blocked, check: all(histories(1), says("ArchiveNotEmpty", "set spec.bootstrap.resume"))},
	{name: "setting resume is all that such a cluster needs", steps: "postgres+wal+disasters/2: settle; disaster; settle; bootstrap resume; settle", check: all(healthy, resumed)},
	{name: "such a cluster can be restored to a target instead", steps: "postgres+disasters/2: settle; disaster; settle; restore; settle", check: all(healthy, onRestore(1))},
	{name: "a second repository gets a backup once the primary has it", steps: "postgres+disasters/2: settle; second /spare; differential @hourly; settle",
		check: require("a backup there, and the schedule", func(s *sim.Sim) bool {
			return s.Backups[len(s.Backups)-1].Repository == "/spare" && s.Get("CronJob", "shop-diff") != nil
		})},
	{name: "a resume finds the second repository beside an empty first", steps: resuming + "; second /spare; settle; disaster; repository /new; settle", check: all(healthy, resumed)},
	{name: "a resume that ran out of space gets larger PVCs", steps: resuming + "; fail restore; disaster; settle; size 20Gi; settle", want: plan.Blocked,
		check: require("a PVC of 20Gi", func(s *sim.Sim) bool {
			return s.Get("PersistentVolumeClaim", "data-shop-0").(*corev1.PersistentVolumeClaim).Spec.Resources.Requests.Storage().String() == "20Gi"
		})},
	{name: "a repository on an ordinary disk is backed up and restored from", steps: "postgres/2: store disk; settle; restore; settle", check: all(healthy, onRestore(1), hasRepositoryServer)},
	{name: "backups go on to the old repository while the new one waits for the window",
		steps: "postgres/2: store disk; window; settle; store bucket; settle; cron; settle", want: plan.Progressing,
		check: all(hasRepositoryServer, require("a second backup on the disk", func(s *sim.Sim) bool { return len(s.Backups) == 2 && s.Backups[1].Repository == "/disk" }))},
	{name: "the server of a repository goes once no member uses it", steps: "postgres/2: store disk; settle; store bucket; settle",
		check: all(healthy, require("no server", func(s *sim.Sim) bool { return s.Get("Deployment", "shop-repository") == nil }))},
	{name: "a resume leaves a member with data alone", steps: resuming + "; hibernate; settle; wipe 0; wake; settle",
		want: plan.Blocked, check: holdsRows("shop-1")},
}
