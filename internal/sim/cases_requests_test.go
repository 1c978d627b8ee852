package sim_test

import (
	"fmt"

	"github.com/podwright/podwright/internal/sim"
	"github.com/podwright/podwright/plan"
)

const adoptionUnderWay = "adopted/2: settle; retire; until so it starts first"

// requestCases are about requests that stay in the file, are withdrawn, or are refused.
var requestCases = []plannerCase{
	{name: "removing takeOver leaves the cluster the primary", check: all(healthy, isStandby(false), says("TakeOverUsed", "rewind")),
		steps: standby + "; takeover on; settle; yield; takeover off; forget; settle"},
	{name: "even if it is removed at once", check: all(healthy, isStandby(false)), steps: standby + "; takeover on; until takes effect; takeover off; yield; settle"},
	{name: "it follows again once spec.standby is put back anew", check: all(healthy, isStandby(true)),
		steps: standby + "; takeover on; settle; yield; promote; settle; standby; settle"},
	{name: "or once rewind is set", check: all(healthy, isStandby(true)), steps: standby + "; takeover on; settle; standby rewind; settle"},
	{name: "a rewind that stayed in the file gives nothing up", check: all(healthy, isStandby(false)),
		steps: "postgres/2: settle; standby rewind; settle; takeover on; settle; takeover off; settle"},
	{name: "no member starts beside an old workload that is back", want: plan.Blocked, check: all(says("OldWorkloadRuns", "second server"), hasNo("Pod", "shop-0")),
		steps: adoptionUnderWay + "; settle; adopt; settle; revive; evict 0; settle"},
	{name: "nor on new PVCs of the same names", want: plan.Blocked, check: all(says("OldWorkloadRuns", "second server"), hasNo("Pod", "shop-1")),
		steps: "adopted/2: settle; retire; settle; wipe 1; revive; settle"},
	{name: "nor once every adopted PVC has been replaced", want: plan.Blocked, check: all(says("OldWorkloadRuns", "second server"), hasNo("Pod", "shop-1")),
		steps: "adopted/2: settle; retire; migrate fast; settle; adopt; settle; revive; evict 1; settle"},
	{name: "an adoption goes on once the old workload has gone again", check: healthy, steps: adoptionUnderWay + "; revive; settle; retire; settle"},
	{name: "a refused Pod leaves the record of the last one", want: plan.Progressing, check: runs("shop-0", oldImage),
		steps: "postgres/1: settle; primary 0; settle; refuse example.test/database:2; image 2; run 8; evict 0; run 6"},
	{name: "even beside a change that is refused", want: plan.Blocked, check: runs("shop-0", oldImage),
		steps: "postgres/1: settle; refuse example.test/database:2; image 2; run 8; volume wal; evict 0; run 6"},
	{name: "a refused Pod keeps no PVC from growing", want: plan.Progressing, check: require("a PVC of 50Gi", func(s *sim.Sim) bool {
		return s.PVC("data-shop-0").Spec.Resources.Requests.Storage().String() == "50Gi"
	}), steps: "valkey/1: settle; refuse example.test/database:2; image 2; run 8; size 50Gi; run 3"},
	{name: "a finished Job does not hold a deleted PVC", check: healthy, excused: sim.Excused{Deleted: 1},
		steps: "postgres/2: settle; failover 1; settle; restore; until discards its data; run 1; tick 3; wipe 0; settle; wipe 1; settle"},
	{name: "a restore that is abandoned before its Job leaves every row", check: all(healthy, histories(1)),
		steps: "postgres/1: settle; restore; until replaces its data; abandon; settle"},
	{name: "a restore that has begun to write cannot be taken back", want: plan.Blocked, check: nobodyRuns,
		steps: "postgres/1: settle; restore; until replaces the data of; tick 1; abandon; settle"},
	{name: "an abandoned restore leaves the data that an earlier restore brought", check: all(healthy, histories(2), onRestore(1)),
		steps: "postgres+wal/1: settle; restore; settle; restore; until restore 2 replaces its data; abandon; settle; forget; undo 1; settle"},
	{name: "a restore does not run again once its PVCs and the state are lost", want: plan.Blocked, check: says("RestoreIDUsed", "higher ID"),
		steps: "named/2: settle; restore; settle; die 1; wipe 1; wipe 0; tick 3; forget; settle; mend; tick 3; forget; settle"},
	{name: "a refused PVC holds up no other object", want: plan.Progressing, check: hasA("Service", "shop-primary"),
		steps: "valkey/3: settle; refuse PVCs; members 4; drop shop-primary; run 3"},
	{name: "a method that cannot refill a PVC deletes none", want: plan.Blocked, check: all(says("CloneMethodUnusable", "larger"), deletesPods(0)),
		steps: "postgres+csi/2: settle; method Snapshot; migrate 5Gi; settle"},
	{name: "a snapshot that reports an error may yet succeed", check: healthy, steps: "postgres+csi/2: settle; fail snapshot; members 3; until the quota is used up; mend; settle"},
	{name: "and is waited for meanwhile", want: plan.Progressing, check: says("SnapshotNotReady", "the quota is used up"),
		steps: "postgres+csi/2: settle; fail snapshot; members 3; until the quota is used up"},
	{name: "but not for ever", want: plan.Blocked, check: says("SnapshotFailed", "retryID"), steps: "postgres+csi/2: settle; fail snapshot; members 3; settle; wait; settle"},
	{name: "a rebuild runs once", check: all(healthy, deletesClaims(1), hasEveryRow("shop-2")), steps: "postgres/3: settle; rebuild 2; settle; forget; settle"},
	{name: "a primary hands over to be rebuilt", check: all(healthy, deletesClaims(2), leads("shop-1")), steps: "postgres+wal/2: settle; rebuild 0; settle"},
	{name: "the only copy is not rebuilt", want: plan.Blocked, check: all(says("ClaimsInUse", "spec.rebuild"), deletesPods(0)), steps: "postgres/1: settle; rebuild 0; settle"},
	{name: "a rebuild that was withdrawn does not return with a revert", check: all(healthy, deletesClaims(0)),
		steps: "valkey/2: settle; pause; rebuild 1; settle; rebuild; settle; undo 1; resume; settle"},
	{name: "a damaged replica is rebuilt while another is down", want: plan.Progressing, check: deletesClaims(1),
		steps: "valkey/3: settle; stall 2; evict 2; lose 1; settle; rebuild 1; settle"},
	{name: "a peer leaves to be rebuilt", check: all(healthy, deletesClaims(1)), steps: "quorum/3: settle; rebuild 1; settle"},
	{name: "a node that stays dead blocks the plan", want: plan.Blocked, check: says("NodeLost", "delete the Node"), steps: "postgres/3: settle; die 2; settle; wait; settle"},
	{name: "and so does a member that no node can run", want: plan.Blocked, check: says("NodeLost", "spec.rebuild to member 2"),
		steps: "postgres/3: settle; die 2; force 2; settle; wait; settle"},
	{name: "a hibernating cluster has no disruption budget", steps: "postgres/3: settle; hibernate; settle", check: hasNo("PodDisruptionBudget", "shop")},
}

func hasA(kind, name string) func(*sim.Sim) error {
	return require(kind+" "+name, func(s *sim.Sim) bool { return s.Get(kind, name) != nil })
}

func hasNo(kind, name string) func(*sim.Sim) error {
	return require("no "+kind+" "+name, func(s *sim.Sim) bool { return s.Get(kind, name) == nil })
}

func deletesClaims(n int) func(*sim.Sim) error {
	return require(fmt.Sprint(n, " claims to be deleted"), func(s *sim.Sim) bool { return s.Counts["Delete PersistentVolumeClaim"] == n })
}
