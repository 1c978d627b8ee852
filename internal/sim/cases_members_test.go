package sim_test

import (
	"fmt"
	"slices"

	policyv1 "k8s.io/api/policy/v1"

	"github.com/podwright/podwright/internal/sim"
	"github.com/podwright/podwright/plan"
)

// memberCases are about peers and groups. The simulated engine's own roll is held to the spec at each Settled plan.
var memberCases = []plannerCase{
	{name: "peers start together", steps: "quorum/3: settle", check: all(healthy, histories(1))},
	{name: "two of three peers are evicted", steps: "quorum/3: settle; evict 0; evict 1; settle", check: healthy},
	{name: "peers roll out one at a time", steps: "quorum/3: settle; image 2; settle", check: all(healthy, runs("shop-0", "example.test/database:2"))},
	{name: "peers with no quorum roll out", steps: "any/2: settle; image 2; settle", check: all(healthy, runs("shop-0", "example.test/database:2"))},
	{name: "a quorum shrinks from three to one", steps: "quorum/3: settle; prune; members 1; settle", check: healthy},
	{name: "a peer that has left returns empty", steps: "quorum/3: settle; members 2; settle; members 3; settle", check: healthy},
	{name: "a peer that has lost its PVCs leaves and joins", steps: "quorum/3: settle; wipe 0; settle", check: all(healthy, histories(1))},
	{name: "a peer of which nothing is left still leaves", steps: "quorum/3: settle; wipe 2; tick 3; forget; members 2; settle", check: healthy},
	{name: "a peer keeps its Pod and PVCs until it has left", steps: "quorum/3: settle; prune; fail leave; members 2; settle",
		want: plan.Blocked, check: all(says("LeaveFailed", "shop-2"), runs("shop-2", "example.test/database:1"), budgetKeeps(2))},
	{name: "a peer that is down leaves before one that the majority needs", steps: "quorum/3: settle; refuse jobs; members 2; settle; wipe 1; mend; settle", check: healthy},
	{name: "a join that fails is taken back", steps: "quorum/3: settle; fail join; members 4; settle; members 3; settle", check: healthy},
	{name: "no peer joins a bare majority", steps: "quorum/3: settle; die 0; members 4; settle",
		want: plan.Progressing, check: all(says("JoinWaiting", "shop-3"), available)},
	{name: "no ready peer leaves while another is down", steps: "quorum/3: settle; die 0; members 2; settle",
		want: plan.Progressing, check: all(says("LeaveWaiting", "shop-2"), available)},
	{name: "a peer stays while another is down, though the majority could spare both", steps: "quorum/3: settle; members 5; settle; die 0; members 4; settle",
		want: plan.Progressing, check: all(says("LeaveWaiting", "shop-4"), available)},
	{name: "a leaving peer that is left with the only data lets another join",
		steps: "any/2: settle; fail jobs; members 1; crash 1; restore unchecked; run 8; abandon; mend; settle", check: healthy},
	{name: "two peers need other PVCs before they have joined", steps: "any/2: settle; members 4; run 9; migrate 5Gi; settle", check: healthy},
	{name: "two peers that have left return to other PVCs", steps: "quorum+wal/3: settle; members 1; settle; members 3; migrate fast; settle", check: healthy},
	{name: "a restore fails on a peer that joins", steps: "quorum/1: settle; members 2; restore; fail restore; run 8; mend; settle; abandon; settle", check: healthy},
	{name: "a restore fails on a joining peer that the majority needs",
		steps: "quorum/1: settle; members 4; run 1; fail restore; crash 1; restore; settle; mend; abandon; settle", check: healthy},
	{name: "a primary among peers is due for new PVCs during a rollout",
		steps: "replicaset/3: run 5; migrate 5Gi; run 18; refuse files; settle; image 3; mend; settle", check: healthy},
	{name: "a bootstrap is ignored once founders may have started", steps: "quorum/1: run 2; turn; bootstrap old; stale 1; tick 3; mend; settle",
		check: all(healthy, noted("BootstrapIgnored"))},
	{name: "restored peers need not join", steps: "quorum/3: settle; fail join; restore; settle", check: all(healthy, onRestore(1))},
	{name: "a majority of PVCs is lost", steps: "quorum/3: settle; wipe 0; wipe 1; settle",
		want: plan.Blocked, check: all(says("QuorumLost", "1 of 3"), histories(1))},
	{name: "a peer loses its PVCs while another may have left",
		steps: "quorum/3: settle; members 1; until create Job; wipe 1; run 2; cancel; settle",
		want:  plan.Blocked, check: says("QuorumLost", "shop-2 may have left")},
	{name: "the only data is lost before a new peer has copied it", steps: "any/2: die 1; settle; wipe 0; mend; settle",
		want: plan.Blocked, check: says("NoUsableData", "unless a new member becomes ready")},
	{name: "the only data is lost before a cloned peer has caught up", steps: "any/2: settle; members 3; until shop-2 is counted; wipe 0; wipe 1; settle",
		want: plan.Blocked, check: says("NoUsableData", "unless a new member becomes ready")},
	{name: "a quorum of two is not rolled", steps: "quorum/2: settle; image 2; settle",
		want: plan.Blocked, check: all(says("MajorityNeeded", "shop-1"), available)},
	{name: "a peer that waits for its majority is not replaced", steps: "quorum/3: settle; die 0; die 1; run 2; image 2; settle",
		want: plan.Progressing, check: says("RolloutWaiting", "Pod shop-2 has worked, and stays as it is until a majority")},
	{name: "a quorum with no leave task does not shrink", steps: "static/3: settle; members 1; settle",
		want: plan.Blocked, check: all(says("MembershipFixed", "back to 3"), available)},
	{name: "a founder starts only once all PVCs have the roster", steps: "quorum/3: turn; tick 1; crash 1; refuse patches; turn",
		want: plan.Progressing, check: noPodIsPlanned},
	{name: "a restore fills every peer", steps: "quorum/3: settle; restore; settle", check: all(healthy, onRestore(1))},
	{name: "a peer loses a PVC that a restore has just filled",
		steps: "quorum+wal/3: hibernate; run 3; restore unchecked; race; run 3; tear 0; wake; settle", check: all(healthy, onRestore(1))},
	{name: "a bootstrap fills every peer", steps: "quorum/3: bootstrap old; settle", check: all(healthy, histories(1))},
	{name: "a restore that fails on the first peer is abandoned", steps: "quorum/3: settle; fail restore; restore; settle; abandon; settle",
		check: all(healthy, onRestore(0))},
	{name: "peers join the one that is restored", steps: "replicaset/3: settle; restore; settle", check: all(healthy, onRestore(1))},
	{name: "a primary among peers hands over before it leaves", steps: "replicaset/3: settle; failover 2; members 2; until hands over; settle", check: healthy},
	{name: "a peer leaves before its PVCs are replaced", steps: "quorum/3: settle; migrate slow; settle", check: all(healthy, inClass("slow", "shop-0", "shop-1", "shop-2"))},

	{name: "a group's change restarts only its member", steps: "postgres/3: settle; group 2; settle", check: all(healthy, leads("shop-0"), deletesPods(1))},
	{name: "a founder that must never lead makes the database, and hands over", steps: "postgres/2: turn; turn; bar 0; settle", check: all(healthy, leads("shop-1"))},
	{name: "a switchover passes over a member that never leads", steps: "postgres/3: settle; bar 1; image 2; settle", check: all(healthy, leads("shop-2"))},
	{name: "a primary that must never be one hands over", steps: "postgres/2: settle; bar 0; settle", check: all(healthy, leads("shop-1"), deletesPods(0))},
	{name: "a last primary that must never be one starts first", steps: "postgres/2: settle; hibernate; settle; bar 0; wake; settle", check: all(healthy, leads("shop-1"))},
	{name: "a restore passes over a member that never leads", steps: "postgres/3: settle; bar 1; restore; settle", check: all(healthy, leads("shop-2"))},
	{name: "a member that never leads does not found a cluster", steps: "postgres/2: bar 0; settle", check: all(healthy, leads("shop-1"))},
	{name: "a member that never leads does not start first", steps: "postgres/2: settle; bar 1; settle; evict 1; wipe 0; tick 3; settle",
		want: plan.Blocked, check: all(says("NewestDataLost", "turn neverPrimary off"), nobodyRuns)},
}

var available = require("the cluster to be available", func(s *sim.Sim) bool { return s.Result.Available && sim.Ready(s.Pod(s.Leader)) })

var noPodIsPlanned = require("no action on a Pod", func(s *sim.Sim) bool {
	return !slices.ContainsFunc(s.Result.Actions, func(a plan.Action) bool { return a.Ref.Kind == "Pod" })
})

func deletesPods(n int) func(*sim.Sim) error {
	return require(fmt.Sprint(n, " Pods to be deleted"), func(s *sim.Sim) bool { return s.Counts["Delete Pod"] == n })
}

func budgetKeeps(n int32) func(*sim.Sim) error {
	return require(fmt.Sprint("a budget that keeps ", n), func(s *sim.Sim) bool {
		budget, _ := s.Get("PodDisruptionBudget", "shop").(*policyv1.PodDisruptionBudget)
		return budget != nil && budget.Spec.MinAvailable.IntVal == n
	})
}
