package rollout

import (
	"slices"

	"github.com/podwright/podwright/internal/drift"
	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/planner/draft"
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/internal/planner/safety"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

// replace takes at most one member down, in the order of [rollout.priority].
func (r rollout) replace(changes []change, configured bool) {
	r.forgetFinishedStop()
	if r.evacuate() {
		return
	}
	var stops, resizes []change
	for _, c := range changes {
		switch {
		case c.restarts() && safety.AwaitsWindow(r.View, c.Member):
			r.plan.AwaitWindow("the rollout")
		case c.drift.Kind == drift.Resize:
			resizes = append(resizes, c)
		case !r.spared(c):
			stops = append(stops, c)
		}
	}
	stops = r.afterTrial(stops)
	next, found := r.choose(append(stops, r.barredPrimary(stops)...))
	handOver := found && r.mustHandOver(next)
	switching := r.clearSwitchover(handOver)
	if r.Paused() {
		if len(changes) > 0 {
			r.blockOnPause("members are out of date")
		}
		return
	}
	r.resize(resizes)

	switch {
	case !found:
	case !next.Ready():
		// That costs no availability, so it waits for nobody: it is how a rollout that is stuck on a bad image recovers.
		r.deletePod(next)
	case r.Peers() && next.scaledAway() && !r.InMembership(next.Member):
		// It has left, and nothing depends on it.
		r.deletePod(next)
	case !r.mayStopReady(next, handOver, configured):
	case next.Member == r.Primary:
		r.replacePrimary(next, handOver, switching)
	case !switching:
		r.stopReady(next)
	}
}

// mustHandOver reports whether a change begins with a switchover. Stopping the primary without one would lose the
// writes that its replicas lack.
//
//guard:return false breaks TestLife/valkey/a rollout replaces each member
func (r rollout) mustHandOver(next change) bool { return next.Member == r.Primary && r.canHandOver() }

// mayStopReady reports whether the cluster can do without a ready member now, and says why not.
func (r rollout) mayStopReady(next change, handOver, configured bool) bool {
	wait := func(until string) { r.plan.Wait(plan.ReasonRolloutWaiting, "Pod "+next.Name+" is next, once "+until) }
	switch {
	case !r.Available() || !r.allReady():
		wait("every member is ready")
	case r.plan.MembershipChanging && !handOver:
		wait("no member has to join or leave")
	case !handOver && !safety.HasQuorumWithout(r.View, next.Member):
		r.plan.Block(plan.ReasonMajorityNeeded, "spec.members", "the majority of two members needs both, so Pod "+next.Name+
			" is not replaced: raise spec.members to 3, or hibernate the cluster and wake it")
	case !configured:
		wait("the settings are applied")
	default:
		return true
	}
	return false
}

// choose takes equals from the highest number down, as a StatefulSet does.
func (r rollout) choose(stops []change) (change, bool) {
	if len(stops) == 0 {
		return change{}, false
	}
	slices.Reverse(stops)
	return slices.MinFunc(stops, func(a, b change) int { return r.priority(a) - r.priority(b) }), true
}

// priority is lowest for the member to stop first. Each reason to wait outweighs all those below it.
func (r rollout) priority(c change) int {
	const (
		ready = 8 >> iota
		primary
		notYetAnnounced
		wanted
	)
	if r.isOnItsWayOut(c) {
		// No other ready member is replaced until it has handed over and left.
		return ready
	}
	weigh := func(weight int, applies bool) int {
		if applies {
			return weight
		}
		return 0
	}
	announced := r.plan.State.Stopping != nil && r.plan.State.Stopping.Member == c.Number
	return weigh(ready, c.Ready()) + weigh(primary, r.RunsAsPrimary(c.Member)) + weigh(notYetAnnounced, !announced) + weigh(wanted, c.Wanted)
}

// isOnItsWayOut reports whether a ready peer is scaled away, or is the primary and about to leave for new PVCs.
func (r rollout) isOnItsWayOut(c change) bool {
	if !r.InMembership(c.Member) || !c.Ready() {
		return false
	}
	leavesForPVCs := c.Member == r.Primary && r.stopsForNewPVCs(c.Member)
	return !c.Wanted || leavesForPVCs
}

func (r rollout) replacePrimary(next change, handOver, switching bool) {
	switch {
	case r.Cluster.Spec.Rollout.HoldPrimary:
		r.blockOnHeldPrimary("only the primary " + next.Name + " is left: switch it over, or release it")
	case handOver:
		r.switchOver(next)
	case !next.Wanted:
		r.plan.Block(plan.ReasonPrimaryScaledAway, "spec.members", "the primary "+next.Name+" would be removed, and the engine has no switchover: make another member the primary")
	case !switching:
		r.stopReady(next)
	}
}

// stopReady deletes a ready member's Pod, and announces that in the saved state first.
func (r rollout) stopReady(next change) {
	if r.anotherStopIsPending(next) {
		pending := r.plan.State.Stopping
		// Either this patch or the delete wins, and both show as a new version of the Pod.
		fence := r.plan.Patch(kind.Pod, r.Member(pending.Member).Pod, "call off its deletion", nil, draft.Edits{r.Cluster.Private.Fence: &pending.ResourceVersion})
		fence.Ref.ResourceVersion = pending.ResourceVersion
		r.plan.Do(fence)
		return
	}
	if next.Pod.ResourceVersion != "" {
		r.plan.State.Stopping = &model.PodVersion{Member: next.Number, UID: string(next.Pod.UID), ResourceVersion: next.Pod.ResourceVersion}
	}
	r.deletePod(next)
}

// anotherStopIsPending reports whether the outcome of an earlier delete has yet to be seen. That Pod may look ready only
// because the view is stale, and then two members would be down.
//
//guard:return false breaks TestNextStopsNoSecondMemberOnAStaleView
func (r rollout) anotherStopIsPending(next change) bool {
	return r.plan.State.Stopping != nil && r.plan.State.Stopping.Member != next.Number
}

// forgetFinishedStop drops the announcement once its Pod is seen in any other version, in which the delete has
// either happened or can no longer happen.
func (r rollout) forgetFinishedStop() {
	pending := r.plan.State.Stopping
	if pending == nil {
		return
	}
	m := r.Member(pending.Member)
	if unchanged := m != nil && m.Running() && string(m.Pod.UID) == pending.UID && m.Pod.ResourceVersion == pending.ResourceVersion; !unchanged {
		r.plan.State.Stopping = nil
	}
}

func (r rollout) deletePod(c change) {
	if c.drift.MetadataPatch != nil {
		// That patch is in this plan, and moves the version that the delete depends on.
		return
	}
	action := draft.AsSeen(draft.Delete(kind.Pod, c.Pod, c.reason()), c.Pod)
	if !c.scaledAway() {
		action.Replacement = c.desired
	}
	if c.LastPod != "" && !r.desiredPodWorks(c.Member) {
		r.plan.Record(c.Member, "its Pod is replaced", observed.Superseded(true))
	}
	r.plan.DoOptional(action)
}
