package sim_test

import (
	batchv1 "k8s.io/api/batch/v1"

	"github.com/podwright/podwright/internal/sim"
	"github.com/podwright/podwright/plan"
)

const (
	// The window is closed at first, and each wait opens or closes it.
	awaitingWindow = "postgres/3: settle; window; image 2; settle"
	grownOnce      = "postgres/2: settle; limit 20Gi; fill 85; settle"
)

var unattendedCases = []plannerCase{
	{name: "a rollout waits for its window", steps: awaitingWindow, want: plan.Progressing, check: all(says("WindowClosed", "2030-01-01T01:00:00Z"), deletesPods(0))},
	{name: "a rollout goes ahead once its window is open", steps: awaitingWindow + "; wait; settle", check: all(healthy, deletesPods(3))},
	{name: "a rollout stops where it is when the window closes", steps: awaitingWindow + "; wait; until delete Pod; wait; settle",
		want: plan.Progressing, check: all(says("WindowClosed", "03:00"), deletesPods(1), runs("shop-1", oldImage))},
	{name: "a switchover that has begun ends after the window", steps: awaitingWindow + "; wait; until hands over; wait; settle",
		want: plan.Progressing, check: all(leads("shop-1"), deletesPods(2), runs("shop-0", oldImage))},
	{name: "an evicted member does not wait for the window", steps: awaitingWindow + "; evict 2; settle", want: plan.Progressing, check: runs("shop-2", oldImage)},
	{name: "a rebuild does not wait for the window", steps: "postgres/2: settle; window; rebuild 0; settle", check: all(healthy, deletesClaims(1))},
	{name: "a restore does not wait for the window", steps: "postgres/2: settle; window; restore; settle", check: all(healthy, onRestore(1))},
	{name: "a promotion does not wait for the window", steps: standby + "; window; yield; promote; settle", check: all(healthy, isStandby(false))},
	{name: "removing a replica does not wait for the window", steps: "quorum/3: settle; window; members 4; settle; members 3; settle", check: all(healthy, deletesPods(1))},
	{name: "new PVCs wait for the window", steps: "quorum/3: settle; window; migrate slow; settle", want: plan.Progressing, check: all(deletesPods(0), hasNo("Job", "shop-leave"))},
	{name: "a window never opens for a caller with no time", steps: "valkey/2: settle; window; wait; clockless; restart; settle",
		want: plan.Blocked, check: all(says("WindowUnknown", "Input.Now"), deletesPods(0))},
	{name: "settings wait with the restart that they need", steps: "postgres/2: settle; window; setting 200; settle; evict 1; settle",
		want: plan.Progressing, check: all(says("WindowClosed", "settings"), require("no Job", func(s *sim.Sim) bool { return s.Counts["Create Job"] == 1 }))},
	{name: "a setting that mends a member does not wait", steps: "postgres/2: settle; window; wait; image bad; settle; wait; setting 200; settle",
		want: plan.Blocked, check: require("no word of settings", func(s *sim.Sim) bool { return says("WindowClosed", "settings")(s) != nil })},
	{name: "an upgrade waits for the window", steps: "postgres/2: settle; window; upgrade; settle", want: plan.Progressing, check: all(says("WindowClosed", "upgrade 1"), deletesPods(0))},
	{name: "an upgrade that has stopped a member ends after the window", steps: "postgres/3: settle; window; upgrade; wait; until delete Pod; wait; settle", check: healthy},

	{name: "a volume grows once for one statement", steps: "postgres/2: settle; limit 90Gi; fill 85; tick 1; stall facts; settle", check: hasSize("15Gi", "shop-0", "shop-1")},
	{name: "a volume grows up to its limit", steps: grownOnce + "; fill 85; settle; fill 95; settle",
		want: plan.Blocked, check: all(hasSize("20Gi", "shop-0", "shop-1"), says("VolumeNearlyFull", "maxSize of 20Gi"))},
	{name: "a volume without a limit says that it is nearly full", steps: "valkey/1: settle; fill 95; settle", want: plan.Blocked, check: says("VolumeNearlyFull", "set its maxSize")},
	{name: "a class that cannot expand is named", steps: "postgres+csi/2: settle; limit 20Gi; refuse patches; fill 95; run 3",
		want: plan.Blocked, check: says("VolumeNearlyFull", `"fast" does not allow expansion`)},
	{name: "new and rebuilt members get the grown size", steps: grownOnce + "; members 3; settle; rebuild 1; settle", check: all(healthy, hasSize("15Gi", "shop-1", "shop-2"))},
	{name: "a grown PVC is not replaced for its size", steps: grownOnce + "; migrate 10Gi; settle", check: all(healthy, deletesClaims(0))},
	{name: "a grown PVC keeps its size in another class", steps: grownOnce + "; migrate slow; settle", check: all(inClass("slow", "shop-0", "shop-1"), hasSize("15Gi", "shop-0", "shop-1"))},
	{name: "no PVC is replaced by one that the data does not fit", steps: grownOnce + "; fill 75; tick 1; limit; migrate 10Gi; settle",
		want: plan.Blocked, check: all(says("ClaimsInUse", "may not fit"), deletesPods(0))},
	{name: "a verification gets the grown size", steps: grownOnce + "; verify; settle", check: require("a scratch PVC of 15Gi", func(s *sim.Sim) bool {
		for _, volume := range s.Get("CronJob", "shop-verify").(*batchv1.CronJob).Spec.JobTemplate.Spec.Template.Spec.Volumes {
			if volume.Ephemeral != nil {
				return volume.Ephemeral.VolumeClaimTemplate.Spec.Resources.Requests.Storage().String() == "15Gi"
			}
		}
		return false
	})},
}

func hasSize(size string, members ...string) func(*sim.Sim) error {
	return require("PVCs of "+size, func(s *sim.Sim) bool {
		for _, member := range members {
			if s.PVC("data-"+member).Spec.Resources.Requests.Storage().String() != size {
				return false
			}
		}
		return true
	})
}
