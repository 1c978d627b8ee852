package sim_test

import (
	"github.com/podwright/podwright/internal/sim"
	"github.com/podwright/podwright/plan"
)

var unlabelled = require("the old PVCs as they were", func(s *sim.Sim) bool {
	return len(s.PVC("disk-old-0").Labels)+len(s.PVC("disk-old-1").Labels) == 0
})

var adoptionCases = []plannerCase{
	{name: "an adopted cluster grows to three", steps: "adopted/3: settle; retire; settle", check: all(healthy, histories(1), leads("shop-1"))},
	{name: "an adoption notices a failover as the old workload stops", steps: "adopted/2: settle; retire; usurp 0; settle",
		want: plan.Blocked, check: all(says("NotTheLastPrimary", "to shop-0"), nobodyRuns)},
	{name: "an adoption is called off by deleting the cluster", steps: "adopted/2: settle; retire; run 4; delete; settle; revive",
		check: all(nobodyRuns, unlabelled, hasEveryRow("shop-1"))},
	{name: "an adoption goes on once a member has started", steps: "adopted/3: settle; retire; until starts first; adopt; settle", check: all(healthy, leads("shop-1"))},
	{name: "a teardown stops the first member of an adoption", steps: "adopted/2: settle; retire; until starts first; delete; settle", check: all(nobodyRuns, unlabelled)},
	{name: "an adoption closes the restore that stood in the spec", steps: "adopted/2: restore; settle; retire; settle", check: all(healthy, histories(1))},
}
