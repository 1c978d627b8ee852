package sim_test

import (
	"github.com/podwright/podwright/internal/sim"
	"github.com/podwright/podwright/plan"
)

// engineCases are about what only some engines ask for. The profile late adds a member once it has started, and
// rebalancing has a task before that too. The agent of leased keeps its lock in a Lease.
var engineCases = []plannerCase{
	{name: "a peer is added once it has started", steps: "late/1: settle; members 2; settle", check: healthy},
	{name: "a peer has not joined until its last task is done", steps: "rebalancing/1: settle; fail started; members 3; settle",
		want: plan.Blocked, check: all(says("JoinFailed", "shop-1 could not finish joining"), available,
			require("shop-1 to be ready, and shop-2 to wait", func(s *sim.Sim) bool { return sim.Ready(s.Pod("shop-1")) && s.Pod("shop-2") == nil }))},
	{name: "a peer whose last task fails is taken back", steps: "late/1: settle; fail started; members 2; settle; members 1; settle", check: healthy},
	{name: "a restore that fails spares the primary among peers", steps: "replicaset/3: settle; fail restore; restore; settle",
		want: plan.Blocked, check: hasEveryRow("shop-0")},
	{name: "a restore deletes a Lease", steps: "leased/2: settle; restore; until delete Lease; settle", check: all(healthy, onRestore(1))},
}
