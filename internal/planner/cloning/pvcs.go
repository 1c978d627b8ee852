package cloning

import (
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/model"
)

func dataVolumes(c *resolve.Resolved) []int {
	var indexes []int
	for i, volume := range c.Volumes {
		if volume.Data {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// release lets a member start on its PVCs.
func (c *cloner) release(m *observed.Member, stage observed.Request, method model.CloneMethod) {
	if !c.Some(c.HasCurrentData) || c.wouldPassForLastPrimary(m) {
		c.awaitSource(method, m)
		return
	}
	c.plan.Annotate(m, "its data has been cloned", observed.Filled, stage, observed.StalePrimary(c.wasNamedWithoutData(m)))
	c.progress(m, method, "its PVCs are filled, and are being released")
}

// wouldPassForLastPrimary reports whether a copy, which lacks the latest writes, could come to start first.
// Member 0 would, if it had no standing and no other member had a term.
//
//guard:return false breaks TestAClonedMemberDoesNotPassForTheLastPrimary
func (c *cloner) wouldPassForLastPrimary(m *observed.Member) bool {
	return c.LastPrimary == nil && !m.IsBehind() && c.Membership == nil
}

// wasNamedWithoutData reports whether spec.primary named a member before it had this copy. That was no choice of the
// copy, and gives nothing up.
//
//guard:return false breaks TestCases/a name from before a member was cloned
func (c *cloner) wasNamedWithoutData(m *observed.Member) bool {
	return c.Cluster.Spec.Primary != nil && m.Number == c.RequestedPrimary
}

// abortReason says why the PVCs that this step began can never be finished, and is empty if they can.
// Such PVCs hold nothing but a copy, on which no member has run.
func (c *cloner) abortReason(m *observed.Member) string {
	switch {
	case c.isFilling(m) && c.NeedsNewPVCs(m):
		return c.whyNewPVCs(m)
	case m.Request == observed.CloneBySnapshot:
		return c.snapshotAbortReason(m)
	case !c.isFilling(m):
	case m.HasDeletingPVC():
		return "one PVC of the set is being deleted"
	case !m.Wanted || c.taskHasFilled(m):
	case !c.allows(model.CloneBackup) || c.whyNoTask() != "":
		return "it is half filled, by a method that is no longer wanted"
	case c.allows(model.CloneAuto) && c.whyNoBackup() != "" && !c.taskIsFilling(m):
		return c.whyNoBackup()
	}
	return ""
}

// startOver deletes a member's unfinished data PVCs, after which it is a new member again.
func (c *cloner) startOver(m *observed.Member, why string) {
	c.plan.Hold(m)
	c.startsOver = true
	// The PVCs go first: if they are no longer as they were seen, the Pod stays too.
	c.plan.DeletePVCs(m, m.DataPVCs, why)
	c.stop(m, "its PVCs are being replaced")
	if m.Wanted {
		c.set(m, model.CloneNotStarted, "", "its PVCs are being replaced: "+why)
	}
}

// stop deletes a Pod that has no data to run on. A ready one shows that the view of its PVCs is out of date.
func (c *cloner) stop(m *observed.Member, reason string) {
	if m.Ready() && m.Data != observed.Filling {
		c.plan.AwaitFreshView(m)
	} else {
		c.plan.StopAsSeen(m, reason)
	}
}

func needs(m *observed.Member) string { return "the new member " + m.Name + " needs it" }

// hasStage reports whether a member's PVCs bear one of this step's stages.
func hasStage(m *observed.Member) bool { return m.Request.For == observed.ForClone }
