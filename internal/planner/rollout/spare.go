package rollout

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/internal/planner/safety"
	"github.com/podwright/podwright/plan"
)

// spared reports whether a member keeps its Pod for now, although that is out of date. An unready member is otherwise
// replaced at once, and one failed probe must not move it onto a version that may never start.
func (r rollout) spared(c change) bool {
	switch {
	case r.NeedsRebuild(c.Member) && r.stopsForNewPVCs(c.Member):
		return false
	case !c.scaledAway() && c.Data == observed.Broken:
		// It would not come back.
		return true
	case r.mayHaveToHandOver(c.Member):
		r.plan.Wait(plan.ReasonStartingFirstMember, c.Name+" may have the newest data, and is scaled away once there is a primary")
		// Only a Pod that cannot start goes, to make room for the desired one.
		return !c.FailsToStart() || r.UpToDate(c.Member)
	case c.scaledAway() || c.Ready() || !r.hasWorked(c.Member):
		return false
	case r.isHeldPrimary(c.Member):
		r.blockOnHeldPrimary("the primary " + c.Name + " is out of date and not ready: release it to have it replaced")
		return true
	case r.mayStillBePrimary(c.Member):
		return r.spareUntil(c, "it is ready again, or another member has taken over")
	case r.mayOnlyLackQuorum(c.Member):
		return r.spareUntil(c, "a majority is ready without it")
	}
	canary := r.unprovenCanary(c.Member)
	return canary != nil && r.spareUntil(c, canary.Name+" is ready on the new version")
}

func (r rollout) spareUntil(c change, until string) bool {
	r.plan.Wait(plan.ReasonRolloutWaiting, "Pod "+c.Name+" has worked, and stays as it is until "+until+
		"; to have it replaced now, remove the annotation "+r.Cluster.Private.LastPod+" from its PVCs and delete it")
	return true
}

// mayHaveToHandOver reports whether a member that is scaled away may have the newest data, with no primary to show otherwise.
func (r rollout) mayHaveToHandOver(m *observed.Member) bool {
	if m.Wanted || r.Primary != nil || r.Peers() {
		return false
	}
	return m == safety.FirstToStart(r.View) || safety.MayHaveNewestData(r.View, m)
}

// isHeldPrimary makes holdPrimary apply to a primary that fails a probe, too.
//
//guard:return false breaks TestNextHoldsAPrimaryThatIsNotReady
func (r rollout) isHeldPrimary(m *observed.Member) bool {
	return r.Cluster.Spec.Rollout.HoldPrimary && r.Primary == nil && r.RunsAsPrimary(m)
}

// mayStillBePrimary reports whether an unready member may be taking writes. If it were stopped without a switchover,
// a replica that lags could take over.
//
//guard:return false breaks TestCases/a primary that fails a probe is not left
func (r rollout) mayStillBePrimary(m *observed.Member) bool {
	return !m.FailsToStart() && m.LastPod.Digest() != "" && r.Primary == nil && r.RunsAsPrimary(m) && r.canHandOver()
}

// mayOnlyLackQuorum reports whether a peer may be unready only for want of the others, who would then lack it in turn.
//
//guard:return false breaks TestCases/a peer that waits for its majority
func (r rollout) mayOnlyLackQuorum(m *observed.Member) bool {
	return !m.FailsToStart() && !safety.HasQuorumWithout(r.View, m)
}

// unprovenCanary returns another member that tries the new version and is not ready on it yet, or nil. A second member
// is not risked before the first has worked.
//
//guard:return nil breaks TestCases/a stuck rollout spares a replica
func (r rollout) unprovenCanary(m *observed.Member) *observed.Member {
	canary := r.First(func(other *observed.Member) bool { return other != m && !other.Ready() && r.triesNewVersion(other) })
	if r.desiredPodWorks(m) || canary == nil {
		return nil
	}
	// The new version may be the remedy, and the canary may be waiting for this very member.
	canaryFails := canary.Running() && canary.FailsToStart()
	if m.FailsToStart() && !canaryFails {
		return nil
	}
	return canary
}

// triesNewVersion reports whether a member has the new version, or has been stopped to get it.
//
//guard:return m.Running() && r.UpToDate(m) breaks TestCases/members are spared while
func (r rollout) triesNewVersion(m *observed.Member) bool {
	if m.Running() {
		return r.UpToDate(m)
	}
	admitted := r.Membership == nil || r.HasJoined(m)
	willStart := m.Wanted && !r.plan.Held(m) && admitted && r.HasCurrentData(m)
	return willStart && m.LastPod.Digest() == ""
}

// hasWorked reports whether a member has been ready on its Pod's version.
func (r rollout) hasWorked(m *observed.Member) bool {
	if digest := m.LastPod.Digest(); digest != "" {
		return digest == r.DigestOf(m.Pod)
	}
	// Without a record, an agent's label shows that it has run.
	return m.Data == observed.Filled && m.Pod.Labels[r.Cluster.Keys.Role] != "" && m.Pod.Status.Phase != corev1.PodPending
}
