// Package cloning gives new members their data. docs/scale-out.md has the methods. Every phase
// is read from the PVCs, the Jobs and the snapshot, so losing the saved state repeats no work.
package cloning

import (
	"cmp"
	"slices"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/planner/draft"
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

// Statuses holds, by member number, how the members of the current scale-out stand.
type Statuses map[int32]model.CloneStatus

type cloner struct {
	*observed.View
	plan *draft.Plan
	// replicas is the count of the StatefulSet that runs the members, or 0 for bare Pods.
	replicas int32
	// source is the member to copy. It is nil while nothing may start.
	source *observed.Member
	// snapshot is whatever has the temporary snapshot's name.
	snapshot *build.VolumeSnapshot

	// fresh members have no data PVC yet. The others have half-filled ones.
	fresh, byTask, bySnapshot []*observed.Member
	// keepJob holds the members whose clone Job must stay.
	keepJob  []*observed.Member
	statuses Statuses
	// startsOver says that some member's PVCs are being deleted, after which it is fresh.
	startsOver bool
}

// Step plans after a restore and before the rollout, and holds the members whose PVCs are not filled yet.
func Step(v *observed.View, p *draft.Plan) Statuses { return StepBeside(v, p, 0) }

// StepBeside is [Step] for members that a StatefulSet runs, with so many replicas at present.
func StepBeside(v *observed.View, p *draft.Plan, replicas int32) Statuses {
	if v.Cluster.DataVolumeCount() == 0 {
		return nil
	}
	c := &cloner{View: v, plan: p, replicas: replicas}
	c.source, c.snapshot = c.chooseSource(nil), c.findSnapshot()
	for _, m := range v.Members {
		c.sort(m)
	}
	c.advanceSnapshot(c.begin())
	c.runTasks()
	c.report()
	return c.statuses
}

// TearDown removes the temporary snapshot, and the PVCs that could never bind without it.
// The Jobs go with all others.
func TearDown(v *observed.View, p *draft.Plan) {
	const reason = "the cluster is deleted"
	c := &cloner{View: v, plan: p}
	c.snapshot = c.findSnapshot()
	for _, m := range v.Members {
		if v.AwaitsSnapshot(m) && m.Request == observed.CloneBySnapshot && v.Cluster.Spec.Claims.WhenDeleted != model.Delete {
			p.DeletePVCs(m, m.DataPVCs, reason+", and it holds nothing yet")
		}
	}
	c.removeSnapshot(reason)
}

// sort puts a member on the list for its phase, or deals with it at once.
func (c *cloner) sort(m *observed.Member) {
	if c.plan.Held(m) {
		c.keepJob = append(c.keepJob, m)
		return
	}
	switch why := c.abortReason(m); {
	case why != "":
		c.startOver(m, why)
	case c.isStoppedForNewPVCs(m):
		c.replacePVCs(m)
	case !m.HasDataPVC():
		if c.isNew(m) {
			c.hold(m, &c.fresh)
		}
	case m.Data != observed.Filling:
		c.follow(m)
	case !c.isFilling(m):
		// A restore began these PVCs, or has overtaken them.
	case !m.Wanted:
		c.plan.Annotate(m, "the member is scaled away, and needs a fresh copy if it returns", observed.Filling, observed.CloneAwaitsBackup)
	case !c.ensureStopped(m):
		c.plan.Hold(m)
	case m.Request == observed.CloneBySnapshot:
		c.hold(m, &c.bySnapshot)
	default:
		c.hold(m, &c.byTask)
	}
}

func (c *cloner) hold(m *observed.Member, phase *[]*observed.Member) {
	c.plan.Hold(m)
	*phase = append(*phase, m)
}

// isFilling reports whether this step has half filled a member's PVCs, with the cluster's present data.
func (c *cloner) isFilling(m *observed.Member) bool {
	return m.FillsFor(observed.ForClone) && m.RestoreID == c.RestoreID && m.UpgradeID == c.UpgradeID
}

// isNew reports whether a member without data PVCs joins a cluster that has data.
func (c *cloner) isNew(m *observed.Member) bool {
	// A copy lacks the latest writes, so a member that would start as the primary gets none.
	startsAsPrimary := c.CallerNamesPrimary() && m.Number == c.Cluster.NamedPrimary()
	if !m.Wanted || m.Number < c.replicas || startsAsPrimary {
		return false
	}
	unrecordedFounder := func(other *observed.Member) bool { return other.Data == observed.Empty && other.Ready() }
	return c.EverHadData() || c.Some(unrecordedFounder)
}

// ensureStopped reports whether a member has no Pod, which would start on its PVCs while they are filled.
func (c *cloner) ensureStopped(m *observed.Member) bool {
	switch {
	case m.Number < c.replicas:
		c.block(m, "", plan.ReasonRaisedTooEarly, "", "the StatefulSet was raised before the PVCs of "+m.Name+" were filled: lower it again")
	case !m.HasPod():
		return true
	default:
		c.plan.RequireUnchanged(m)
		c.stop(m, "its PVCs are not filled yet")
		c.set(m, model.CloneNotStarted, "", "waiting for its Pod to stop")
	}
	return false
}

// chooseSource prefers a replica, which spares the primary the load, and one that stays.
// One with neverPrimary may be far behind on purpose.
func (c *cloner) chooseSource(except *observed.Member) *observed.Member {
	if c.Hibernates() || !c.Available() || !c.HasCurrentData(c.Server) {
		return nil
	}
	replica := c.First(func(m *observed.Member) bool {
		return m != c.Server && m != except && m.Wanted && !c.plan.Held(m) && m.Ready() && c.HasCurrentData(m) && c.Electable(m)
	})
	return cmp.Or(replica, c.Server)
}

// begin starts the fresh members on a method, and reports whether they need the snapshot.
func (c *cloner) begin() bool {
	if len(c.fresh) == 0 {
		return false
	}
	if c.source == nil {
		c.awaitSource("", c.fresh...)
		for _, m := range c.fresh {
			if c.Hibernates() {
				// It is held, so the rollout leaves its Pod alone.
				c.stop(m, "the cluster hibernates")
			}
		}
		return !c.Hibernates()
	}
	choice := c.choose()
	if choice.field != "" {
		for _, m := range c.fresh {
			c.block(m, "", plan.ReasonCloneMethodUnusable, choice.field, choice.reason)
		}
		return false
	}
	c.plan.State.Clone.Method, c.plan.State.Clone.Reason = choice.method, choice.reason
	c.plan.Remark(plan.ReasonCloneMethod, methodField, "new members get their data by the method "+string(choice.method)+": "+choice.reason)
	if choice.method == model.CloneEmpty {
		for _, m := range c.fresh {
			c.plan.CreatePVCsOfHeld(m, needs(m), observed.Empty, observed.CloneByEngine)
			c.set(m, model.CloneInProgress, model.CloneEmpty, "its PVCs are being created")
		}
		return false
	}
	stopped := slices.DeleteFunc(slices.Clone(c.fresh), func(m *observed.Member) bool { return !c.ensureStopped(m) })
	if choice.method == model.CloneSnapshot {
		c.fromSnapshot(stopped, choice.class)
		return true
	}
	c.reserve(stopped)
	return false
}

func (c *cloner) awaitSource(method model.CloneMethod, members ...*observed.Member) {
	note := plan.Note{Status: plan.Progressing, Reason: plan.ReasonCloneWaiting, Message: "new members get their data once there is a ready primary"}
	switch {
	case c.Hibernates():
		note.Status, note.Field, note.Message = plan.Settled, "spec.hibernate", "new members get their data when the cluster wakes"
	case !c.Some(c.HasCurrentData) && !c.Some((*observed.Member).Running):
		note.Message = "no member has a whole set of current data to clone"
	case c.Peers():
		note.Message = "new members get their data once " + c.Awaited()
	}
	c.plan.Note(note)
	for _, m := range members {
		c.set(m, model.CloneNotStarted, method, note.Message)
	}
}
