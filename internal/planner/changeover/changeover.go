// Package changeover plans the changes for which a cluster stops once: a major upgrade, and becoming a standby or
// ceasing to be one. Until such a change is committed by one patch of the last primary's PVCs, package inforce keeps
// the cluster as it was, and it can go back to that with every row. docs/upgrades.md has the steps.
package changeover

import (
	"cmp"
	"strings"
	"time"

	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/planner/draft"
	"github.com/podwright/podwright/internal/planner/inforce"
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/internal/planner/safety"
	"github.com/podwright/podwright/internal/workload"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

type changer struct {
	*observed.View
	plan    *draft.Plan
	upgrade inforce.Upgrade
	waivers observed.UsedWaivers
	// backedUp says that the repository has a backup of the present data.
	backedUp bool
}

// change is one request to stop the cluster.
type change struct {
	id observed.StoppedFor
	// what completes "the cluster stops for".
	what, field string
	// check must pass before anything stops. If it fails, the plan is Blocked with refusal, and says the remedy.
	check           build.JobRequest
	refusal, remedy string
	// perishable says that the check is about another cluster, which may change at any time.
	perishable bool
	// work, if there is any, runs on the stopped primary.
	work *build.JobRequest
	// commit is what the primary's PVCs record once the change is made.
	commit []observed.Annotation
}

// Step plans after a restore, to which it gives way. It reports whether the cluster is being stopped, or is about to be.
func Step(spec inforce.Result, p *draft.Plan, restoring, backedUp bool) bool {
	c := changer{spec.View, p, spec.Upgrade, spec.UsedWaivers, backedUp}
	var next *change
	if !restoring {
		next = c.next()
	}
	defer c.reportUpgrade()
	c.removeOtherChecks(next)
	stopped := c.First(func(m *observed.Member) bool { return m.StoppedFor != "" && !m.Foreign })
	p.State.Changeover = p.State.Changeover || next != nil || stopped != nil
	switch {
	case stopped != nil && next != nil && c.ranAloneSince(stopped, next) && c.checkStillHolds(next):
		c.carryOut(stopped, next)
	case stopped != nil:
		c.callOff(stopped)
	case !c.removeWork() || next == nil || !c.mayBegin(next):
		return false
	case c.checkPasses(next):
		c.stopReplicas(next)
	case !c.isFinalCheck(next) || c.checkFailed(next) || c.checkIsOverdue(next):
		return false
	}
	p.HoldAll()
	return true
}

func (c changer) next() *change {
	if role := c.roleChange(); role != nil {
		return role
	}
	return c.dueUpgrade()
}

func (c changer) removeOtherChecks(next *change) {
	for _, task := range []model.TaskName{model.TaskRehearsal, model.TaskRole} {
		if next == nil || next.check.Task != task {
			c.plan.RemoveJob(c.JobName(task), "nothing is left for it to check")
		}
	}
}

// removeWork removes the upgrade's Job, and reports whether nothing can come of it any more.
func (c changer) removeWork() bool {
	name := c.JobName(model.TaskUpgrade)
	keptForItsLog := c.upgrade.Failed && workload.PhaseOf(c.Jobs[name]) == workload.JobFailed
	return keptForItsLog || c.plan.RemoveJob(name, "its upgrade is over")
}

// mayBegin reports whether nothing holds a change back, and says what does.
func (c changer) mayBegin(next *change) bool {
	switch {
	case c.Hibernates():
		c.plan.RemoveJob(next.check.Name, "the cluster hibernates")
		c.plan.Remark(plan.ReasonChangeWaiting, next.field, next.what+" begins when the cluster wakes")
	case c.Paused():
		c.plan.Block(plan.ReasonRolloutPaused, "spec.rollout.paused", next.what+" is due, and the rollout is paused")
	case c.Cluster.Spec.Rollout.HoldPrimary:
		c.plan.Block(plan.ReasonPrimaryHeld, "spec.rollout.holdPrimary", next.what+" stops the primary: release it")
	case c.awaitsWindow(next):
		// What it has found would be stale by then.
		c.plan.RemoveJob(next.check.Name, "the window is closed")
		c.plan.AwaitWindow(next.what)
	case safety.RecordedPrimary(c.View) == nil || c.Some(c.plan.Held):
		c.plan.Wait(plan.ReasonChangeWaiting, next.what+" begins once there is a primary, and no other step is at work")
	default:
		return true
	}
	return false
}

// awaitsWindow holds an upgrade back, unless it has begun to stop the replicas. A change of role may be the answer to a disaster.
//
//guard:return false breaks TestCases/an upgrade waits for the window
func (c changer) awaitsWindow(next *change) bool {
	live := c.Jobs[next.check.Name]
	passed := workload.PhaseOf(live) == workload.JobComplete && !observed.Deleting(live) && c.RequestOf(live) == c.checkID(next)
	hasBegun := passed && c.SomeOther(c.Primary, func(m *observed.Member) bool { return m.Wanted && !m.Running() })
	return c.Window.Closed && next.check.Task == model.TaskRehearsal && !hasBegun
}

// checkPasses keeps a change that cannot succeed, or would lose writes, from stopping anything.
// The finished Job is the record of that.
//
//guard:return true breaks TestCases/an upgrade that fails its rehearsal
func (c changer) checkPasses(next *change) bool {
	if c.isFinalCheck(next) && c.checkHasExpired(next) {
		c.plan.RemoveJob(next.check.Name, "what it found may no longer hold")
		return false
	}
	check := next.check
	check.ID = c.checkID(next)
	if c.checkFailed(next) {
		// The replicas start again after a final check has failed, and it still stands.
		check.ID = c.RequestOf(c.Jobs[check.Name])
	} else if c.isFinalCheck(next) {
		check.ID += "/final"
	}
	outcome := c.plan.RunJob(check, next.what+" is checked before anything stops")
	if outcome.Failed {
		c.plan.Block(next.refusal, next.field, "nothing is stopped for "+next.what+"; delete Job "+check.Name+" to try again, or "+next.remedy+": "+outcome.Why)
	}
	return outcome.Complete
}

// checkID changes with any edit, which may be the remedy, and with the data, since a check counts only for what it has seen.
func (c changer) checkID(next *change) string {
	return string(next.id) + "/" + c.plan.Fingerprint() + "/" + c.Origin.String()
}

func (c changer) checkFailed(next *change) bool {
	live := c.Jobs[next.check.Name]
	return workload.PhaseOf(live) == workload.JobFailed && strings.TrimSuffix(c.RequestOf(live), "/final") == c.checkID(next)
}

// isFinalCheck reports whether the replicas have stopped, so that the other cluster must be checked once more. That can
// have taken any time, in which the other cluster may have been promoted.
//
//guard:return false breaks TestCases/a promotion is checked again
func (c changer) isFinalCheck(next *change) bool {
	return next.perishable && !c.SomeOther(c.Primary, (*observed.Member).HasPod)
}

// checkPatience is how long the replicas stay down for a final check that does not end.
const checkPatience = 15 * time.Minute

func (c changer) checkIsOverdue(next *change) bool {
	live := c.Jobs[next.check.Name]
	return workload.PhaseOf(live) == workload.JobRunning && c.plan.HasLasted(live.CreationTimestamp.Time, checkPatience)
}

// checkStillHolds asks for the finished Job itself, since without it nothing says how old the check is.
//
//guard:return !c.checkHasExpired(next) breaks TestCases/or if its Job has been deleted
func (c changer) checkStillHolds(next *change) bool {
	passed := workload.PhaseOf(c.Jobs[next.check.Name]) == workload.JobComplete && !c.checkHasExpired(next)
	return passed || !next.perishable
}

// checkLifetime is how long the primary may take to stop after the final check, beyond its grace period.
const checkLifetime = 5 * time.Minute

// checkHasExpired reports whether a check of the other cluster passed so long ago that it must be made again.
//
//guard:return false breaks TestCases/and again if the primary took long
func (c changer) checkHasExpired(next *change) bool {
	live := c.Jobs[next.check.Name]
	if !next.perishable || workload.PhaseOf(live) != workload.JobComplete {
		return false
	}
	grace := cmp.Or(c.Cluster.Spec.Pod.TerminationGracePeriodSeconds, c.Cluster.Engine.Template.Spec.TerminationGracePeriodSeconds)
	return c.plan.HasLasted(workload.EndOf(live), checkLifetime+time.Duration(ptr.Deref(grace, 0))*time.Second)
}

// stopReplicas leaves the primary alone, and only then annotates it, so that no member can have later writes.
func (c changer) stopReplicas(next *change) {
	reason := "the cluster stops for " + next.what
	c.plan.Hold(c.Primary)
	if jobsGone := c.plan.StopJobs("", reason); c.plan.StopAll(reason) && jobsGone {
		c.plan.Annotate(c.Primary, reason, next.id)
	}
}

// ranAloneSince reports whether the annotated member has been the only one since. Any view that shows the annotation
// also shows every Pod made before it.
func (c changer) ranAloneSince(m *observed.Member, next *change) bool {
	hasNewestData := m == c.LastPrimary && c.HasCurrentData(m)
	return m.StoppedFor == next.id && hasNewestData && !c.SomeOther(m, (*observed.Member).HasPod) && !c.Some(c.plan.Held)
}

func (c changer) carryOut(m *observed.Member, next *change) {
	reason := "the cluster stops for " + next.what
	jobsGone := c.plan.StopJobs(c.JobName(model.TaskUpgrade), reason)
	if !c.plan.StopAll(reason) || !jobsGone || !c.workIsDone(m, next) {
		return
	}
	if deletions := c.plan.AgentObjectDeletions("the agent's record is of the cluster as it was"); len(deletions) > 0 {
		c.plan.RequireUnchanged(m)
		c.plan.Do(deletions...)
		return
	}
	// A new origin is what makes a backup due.
	term, origin := c.NextTerm(), observed.NewOrigin(m, c.Origin.For)
	origin.Detail += "." + text(int64(term))
	c.plan.Annotate(m, next.what+" takes effect", append(next.commit, observed.StoppedFor(""), term, observed.NoStanding, origin)...)
}

// workIsDone asks for the Job's own word, since the commit gives the old data up.
//
//guard:return true breaks TestCases/a failed upgrade brings
func (c changer) workIsDone(m *observed.Member, next *change) bool {
	if next.work == nil {
		return true
	}
	request := *next.work
	request.ID, request.Member = string(next.id), m.Number
	outcome := c.plan.RunJobOn(m, request, next.what+" works on the data of "+m.Name)
	if outcome.Failed {
		c.plan.Annotate(m, next.what+" has failed, and must not run again", observed.ClosedUpgradeID(c.Cluster.Spec.Upgrade.ID))
	}
	return outcome.Complete
}

// callOff lets the members start as they were, once no Job is left whose end could pass for that of a later try.
func (c changer) callOff(m *observed.Member) {
	if c.removeWork() {
		c.plan.Annotate(m, "the cluster goes on as it was", observed.StoppedFor(""))
	}
}
