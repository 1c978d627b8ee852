package sim_test

import (
	"github.com/podwright/podwright/internal/sim"
	"github.com/podwright/podwright/plan"
)

// In this one the node of shop-0 is dead and its Pod still Ready, and shop-1 is recorded as having taken over.
const takenOverUnnoticed = "valkey/3: settle; vanish 0; run 3"

// evidenceCases are about what was true once: a label, a probe, a check or a backup.
var evidenceCases = []plannerCase{
	{name: "a dead primary that is still ready does not regain the term", check: all(healthy, leads("shop-1")),
		steps: takenOverUnnoticed + "; blip 1; turn; hibernate; turn; force 0; settle; mend; wake; settle"},
	{name: "nor does it if the operator crashed before it was demoted", check: all(healthy, leads("shop-1")),
		steps: "valkey/3: settle; vanish 0; tick 2; crash 1; blip 1; turn; hibernate; turn; force 0; settle; mend; wake; settle"},
	{name: "nor does it while the role is between two others", want: plan.Progressing, check: hasTerm("data-shop-0", "1"),
		steps: takenOverUnnoticed + "; evict 1; turn"},
	{name: "nor after a second takeover", check: all(healthy, leads("shop-2")),
		steps: takenOverUnnoticed + "; failover 2; blip 2; turn; hibernate; run 3; force 0; settle; mend; wake; settle"},
	{name: "nobody is stopped while a label is in doubt", check: all(healthy, leads("shop-0")),
		steps: takenOverUnnoticed + "; mend; tick 2; failover 0; hibernate; settle; wake; settle"},
	{name: "a former primary is recognised beside a successor that is gone", want: plan.Progressing, check: reportsPrimary("shop-0"),
		steps: takenOverUnnoticed + "; mend; tick 2; failover 0; stall 1; evict 1; settle"},
	{name: "a former primary is recorded as demoted", want: plan.Blocked, check: says("NewestDataLost", "gone"),
		steps: takenOverUnnoticed + "; die 0; stall 2; evict 2; settle; wipe 1; settle"},
	{name: "its successor counts as the primary beside it", steps: takenOverUnnoticed, want: plan.Settled, check: reportsPrimary("shop-1")},
	{name: "pods that are older than the PVCs give no term", want: plan.Progressing, check: hasTerm("data-shop-0", "1"),
		steps: "valkey/2: settle; failover 1; settle; old Pod 6"},
	{name: "nor to a demoted member that they show as ready", want: plan.Progressing, check: hasTerm("data-shop-0", "1"),
		steps: "postgres/2: settle; die 0; run 2; old Pod 6"},
	{name: "nor do they put a member back in step", check: all(healthy, leads("shop-1"), hasEveryRow("shop-1")),
		steps: "mariadb/2: settle; hibernate; turn; run 2; wake; primary 1; old Pod 8; settle"},
	{name: "even one that went before it was seen to stop", want: plan.Blocked, check: says("NewestDataLost", "gone"),
		steps: "valkey+bound/2: settle; members 1; run 1; old Job 3; crash 1; wipe 0; old Pod 8; settle"},
	{name: "even if the stale view follows three plans", want: plan.Blocked, check: says("NewestDataLost", "gone"),
		steps: "valkey+bound/2: settle; members 1; run 3; old Pod 8; wipe 0; settle"},
	{name: "naming a dead primary does not give it the term back", want: plan.Progressing, check: reportsPrimary("shop-1"),
		steps: "postgres/2: settle; vanish 0; run 2; primary 0; evict 1; race; run 2"},
	{name: "a Pod that nothing writes to is recognised in the end", excused: sim.Excused{Named: 1}, check: reportsPrimary("shop-0"),
		steps: "postgres/2: settle; vanish 0; run 2; primary 0; evict 1; race; members 1; recover 0"},
	{name: "a member that a stale view put behind is in step again", check: all(healthy, leads("shop-2")),
		steps: "named/3: settle; old Pod 8; primary 2; recover 0"},
	{name: "a former primary regains the term once its successor follows it", check: all(healthy, reportsPrimary("shop-0")),
		steps: takenOverUnnoticed + "; mend; tick 2; failover 0; settle"},
	{name: "or once the node of its successor is found dead", want: plan.Progressing, check: reportsPrimary("shop-0"),
		steps: takenOverUnnoticed + "; mend; tick 2; failover 0; tick 1; die 1; settle"},
	{name: "the highest term leads beside a stale standing", check: all(healthy, leads("shop-2")),
		steps: "postgres/3: settle; failover 1; settle; lag 0; downgrade 2; tick 3; evict 0; evict 1; evict 2; tick 1; delete; settle; remake; mend; settle"},
	{name: "a backup from before a restore does not cover an upgrade", want: plan.Blocked, check: all(says("UpgradeRefused", "withoutBackup"), onMajor(0)),
		steps: "postgres/1: settle; fail backup; restore; settle; upgrade; settle"},
	{name: "a promotion is checked again once the replicas have stopped", want: plan.Blocked, check: all(says("PromotionRefused", "takeOver"), isStandby(true)),
		steps: standby + "; yield; die 1; promote; settle; rise; force 1; settle"},
	{name: "and again if the primary took long to stop", want: plan.Blocked, check: all(says("PromotionRefused", "takeOver"), isStandby(true)),
		steps: "postgres/1: standby; settle; yield; promote; until the cluster stops; die 0; run 3; wait; rise; mend; settle"},
	{name: "or if its Job has been deleted", want: plan.Blocked, check: all(says("PromotionRefused", "takeOver"), isStandby(true)),
		steps: "postgres/1: standby; settle; yield; promote; until the cluster stops; die 0; turn; cancel; run 3; wait; rise; mend; settle"},
	{name: "a dead replica restarts no other while a promotion waits", want: plan.Blocked, check: all(says("NodeLost", "shop-2"), deletesPods(2)),
		steps: "postgres/3: standby; settle; yield; die 2; promote; settle; wait; settle; wait; settle"},
	{name: "the replicas return if the final check cannot run", want: plan.Progressing, check: runs("shop-1", oldImage),
		steps: "postgres/3: standby; settle; yield; promote; until the cluster stops; stall jobs; settle; wait; settle"},
	{name: "a restore undoes an upgrade", check: all(healthy, states("Upgraded", "Restored")),
		steps: "postgres/2: settle; upgrade; settle; restore; settle; wipe 0; settle; wipe 1; settle"},
	{name: "a scale-in waits until a dead peer would have been noticed", want: plan.Progressing, check: available,
		steps: "replicaset/3: settle; vanish 1; members 2; settle"},
	{name: "a peer keeps its data until a dead one would have been noticed", check: healthy,
		steps: "any/2: settle; vanish 0; run 5; migrate slow; run 2; settle; mend; settle"},
	{name: "with no clock it keeps them until the user decides", want: plan.Blocked, check: all(says("ClaimsInUse", "Input.Now"), deletesClaims(0)),
		steps: "any/2: settle; clockless; migrate slow; settle"},
	{name: "a peer that is scaled away keeps its data as long", want: plan.Progressing,
		check: require("its PVC to be kept", func(s *sim.Sim) bool { return s.PVC("data-shop-1") != nil }),
		steps: "any/2: settle; prune; vanish 0; tick 2; members 1; settle"},
	{name: "the primary outlasts a replica that the view lacks", check: healthy,
		steps: "valkey+bound/2: settle; evict 1; run 1; turn; hibernate; stale 1; tick 1; settle; wake; settle"},
	{name: "a label from before the member was last seen as a replica gives no term", check: all(healthy, leads("shop-0")),
		steps: "postgres+wal+moves/2: settle; evict 0; tick 1; crash 1; tick 1; wipe 1; tick 1; turn; old Pod 8; recover 1"},
	{name: "a Pod that ran on an earlier PVC says nothing of the new one", excused: sim.Excused{Deleted: 1}, check: healthy,
		steps: "valkey/1: settle; wipe 0; tick 1; die 0; run 5; old Pod 8; run 1; recover 0"},
	{name: "no member starts beside a Pod whose PVCs are gone", excused: sim.Excused{Deleted: 1}, check: healthy,
		steps: "postgres/1: settle; wipe 0; tick 1; run 1; members 2; old Pod 3; recover 1"},
	{name: "a bootstrap does not fill a member that has since been barred", want: plan.Blocked, check: says("PrimaryBarred", "shop-0"),
		steps: "postgres/2: bootstrap old; run 2; bar 0; settle"},
	{name: "no member starts afresh while the agent remembers deleted data", excused: sim.Excused{Deleted: 1}, check: healthy,
		steps: "adopted/2: settle; retire; settle; wipe 0; wipe 1; run 1; revive; recover 1"},
	{name: "a primary without the API server commits until its replica takes over", check: all(healthy, leads("shop-1")),
		steps: "postgres/2: settle; sever 0; run 20; hibernate; settle; mend; settle; wake; settle"},
	{name: "one that commits alone while it seems to be stopping starts first", check: all(healthy, leads("shop-0")),
		steps: "valkey/2: settle; sever 0; hibernate; run 20; wake; run 20; mend; settle"},
	{name: "two dead peers are replaced one after the other", check: healthy,
		steps: "quorum/5: settle; die 3; die 4; settle; wipe 3; force 3; settle; wipe 4; force 4; settle; mend; settle"},
	{name: "a learner is no voter", want: plan.Blocked, check: says("QuorumLost", "shop-2"),
		steps: "quorum/2: settle; stall 2; members 3; settle; wipe 0; mend; settle"},
}

func reportsPrimary(member string) func(*sim.Sim) error {
	return require(member+" to be reported as the primary", func(s *sim.Sim) bool { return s.Result.Primary == member })
}

func hasTerm(claim, term string) func(*sim.Sim) error {
	return require(claim+" to have the term "+term, func(s *sim.Sim) bool { return s.PVC(claim).Annotations[s.Private.Term] == term })
}
