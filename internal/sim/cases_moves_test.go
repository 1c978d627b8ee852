package sim_test

import (
	"fmt"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/podwright/podwright/internal/sim"
	"github.com/podwright/podwright/plan"
)

const (
	oldImage = "example.test/database:1"
	newImage = "example.test/database-v1:1"
	standby  = "postgres/2: standby; settle"
)

// moveCases are about upgrades and standbys.
var moveCases = []plannerCase{
	{name: "an upgrade keeps every row", steps: "postgres/3: settle; lag 1; upgrade; run 30; mend; settle",
		check: all(healthy, onMajor(1), runs("shop-2", newImage), hasEveryRow("shop-1"), states("Upgraded", "Complete"), states("BackedUp", "BackupExists"))},
	{name: "an upgrade that fails its rehearsal stops nobody", steps: "postgres/2: settle; fail rehearsal; upgrade; settle",
		want: plan.Blocked, check: all(says("UpgradeRefused", oldImage), deletesPods(0))},
	{name: "a member that is evicted before an upgrade keeps the old image", steps: "postgres/2: settle; fail rehearsal; upgrade; settle; members 3; evict 1; settle",
		want: plan.Blocked, check: all(runs("shop-1", oldImage), runs("shop-2", oldImage))},
	{name: "a failed upgrade brings the old cluster back", steps: "postgres/2: settle; fail upgrade; upgrade; settle; mend; cancel; settle",
		want: plan.Blocked, check: all(says("UpgradeFailed", "higher ID"), runs("shop-0", oldImage), hasEveryRow("shop-1"), onMajor(0))},
	{name: "an upgrade is abandoned after its Job", steps: "postgres/1: settle; upgrade; until works on the data; tick 3; image 1; settle",
		check: all(healthy, onMajor(0), states("Upgraded", "NotUpgraded"))},
	{name: "an upgrade runs once", steps: "postgres/2: settle; upgrade; settle; forget; image 2; settle",
		check: all(healthy, onMajor(1), histories(2), runs("shop-0", "example.test/database-v1:2"))},
	{name: "an ID without a new image is used up", steps: "postgres/2: settle; upgrade idle; settle; image 2; settle",
		check: all(healthy, histories(1), runs("shop-0", "example.test/database:2"))},
	{name: "the only copy is not upgraded unasked", steps: "postgres/1: fail backup; settle; upgrade; settle",
		want: plan.Blocked, check: all(says("UpgradeRefused", "withoutBackup"), deletesPods(0))},
	{name: "an upgrade waits for a replica that may take over", steps: "postgres/2: settle; die 1; upgrade; settle",
		want: plan.Progressing, check: all(leads("shop-0"), onMajor(0))},
	{name: "an upgrade is asked for in hibernation", steps: "postgres/2: " + movedAndAsleep + "; upgrade; settle; wake; settle",
		check: all(healthy, onMajor(1), hasEveryRow("shop-0"), states("Upgraded", "Complete"))},
	{name: "a restore in hibernation replaces the image on record", check: all(healthy, onRestore(1)),
		steps: "postgres+moves/1: stall jobs; settle; hibernate; restore unchecked; settle; upgrade; recover 3"},
	{name: "a used ID does not hold a new tag back after hibernation", steps: "postgres/1: settle; upgrade idle; settle; hibernate; settle; image 2; wake; settle",
		check: all(healthy, histories(1), runs("shop-0", "example.test/database:2"))},
	{name: "a cluster whose first member has yet to be ready is to become a standby",
		steps: "postgres+moves/3: die 0; settle; standby; setting 300; recover 0", check: healthy},
	{name: "a new cluster that takes over is filled first", steps: "postgres/2: fail import; standby takeover; settle",
		want: plan.Blocked, check: all(says("BootstrapFailed", "delete Job"), nobodyRuns)},
	{name: "a standby that takes over while it is filled is promoted afterwards", steps: "postgres/2: standby; until create Job; standby takeover; until the promotion takes effect; settle",
		check: all(healthy, isStandby(false), histories(1))},
	{name: "a standby is filled from the other cluster", steps: standby, check: all(healthy, isStandby(true), states("BackedUp", "Standby"))},
	{name: "a standby is not promoted while the other takes writes", steps: standby + "; promote; settle; evict 0; evict 1; settle",
		want: plan.Blocked, check: all(says("PromotionRefused", "takeOver"), isStandby(true), available)},
	{name: "a standby is promoted once the other follows", steps: standby + "; yield; promote; settle",
		check: all(healthy, isStandby(false), states("BackedUp", "BackupExists"))},
	{name: "a standby takes over", steps: standby + "; standby takeover; settle", check: all(healthy, isStandby(false))},
	{name: "a reverted promotion gives no row up", steps: standby + "; standby takeover; settle; promote; settle; standby; settle",
		want: plan.Blocked, check: all(says("DemotionRefused", "rewind"), isStandby(false))},
	{name: "a primary becomes a standby", steps: "postgres/3: settle; standby; settle", check: all(healthy, isStandby(true), histories(1))},
	{name: "a standby is not upgraded", steps: standby + "; upgrade; settle", want: plan.Blocked, check: all(says("UpgradeRefused", "standby"), runs("shop-0", oldImage))},
}

func onMajor(major int) func(*sim.Sim) error {
	return require(fmt.Sprint("data of version ", major), func(s *sim.Sim) bool { return s.Histories[s.Acked.History].Major == major })
}

func isStandby(want bool) func(*sim.Sim) error {
	return require(fmt.Sprint("standby to be ", want), func(s *sim.Sim) bool { return s.Standby == want })
}

func states(condition, reason string) func(*sim.Sim) error {
	return require(condition+" with the reason "+reason, func(s *sim.Sim) bool {
		got := meta.FindStatusCondition(s.Result.Conditions, condition)
		return got != nil && got.Reason == reason
	})
}
