package membership

import (
	"slices"
	"strconv"

	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/internal/planner/safety"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

// cannotShrink reports whether the engine would go on counting a member that is gone, and so lose its majority early.
//
//guard:return false breaks TestCases/a quorum with no leave task
func (r peers) cannotShrink() bool { return r.Cluster.Engine.Quorum && !r.Cluster.Has(model.TaskLeave) }

// mayLeave reports whether a member can begin to leave now, and says why not. Once its task may have run, the only way back is to join.
func (r peers) mayLeave(m *observed.Member) bool {
	hasCandidate := r.Some(func(other *observed.Member) bool { return safety.IsSwitchoverCandidate(r.View, other) })
	switch {
	case r.cannotShrink():
		size := slices.Max(r.Membership.Members) + 1
		r.plan.Block(plan.ReasonMembershipFixed, "spec.members", "the engine has no leave task, so its majority would go on counting "+m.Name+
			": put spec.members back to "+strconv.Itoa(int(size)))
	case m.Running() && !m.Wanted && r.Paused():
		r.plan.Block(plan.ReasonRolloutPaused, "spec.rollout.paused", "members are out of date, and the rollout is paused")
	case r.RunsAsPrimary(m) && m.Ready() && r.Cluster.Has(model.TaskSwitchover) && hasCandidate:
		// The rollout moves the role first.
	case r.isNeededWhileAnotherIsDown(m):
		r.plan.Wait(plan.ReasonLeaveWaiting, m.Name+" leaves once every member is ready")
	default:
		return !m.Foreign
	}
	return false
}

// isNeededWhileAnotherIsDown keeps a ready member from leaving a majority that then hangs on one that is down.
//
//guard:return false breaks TestCases/a peer stays while another is down
func (r peers) isNeededWhileAnotherIsDown(m *observed.Member) bool {
	return m.Ready() && r.Some(func(other *observed.Member) bool { return r.InMembership(other) && !r.ReadyPeer(other) })
}

// leave runs the task, and only then strikes the member off, which lets its Pod and its PVCs go.
func (r peers) leave(m *observed.Member) {
	next := *r.Membership
	next.Leaving = nil
	staying := r.Count(func(other *observed.Member) bool { return other != m && r.ReadyPeer(other) })
	if r.ReadyPeer(m) && r.Jobs[r.JobName(model.TaskLeave)] == nil {
		// The others may need it now, and that it is ready shows that the engine still counts it.
		if r.Some(r.isDownAndMustLeave) {
			r.amend(next, m.Name+" lets a member that is down leave first")
			return
		}
		if staying < r.QuorumOf(len(next.Members)-1) && r.Some(r.mustJoin) {
			r.amend(next, m.Name+" lets another member join first")
			return
		}
		if r.readinessMayBeStale() {
			r.plan.Wait(plan.ReasonLeaveWaiting, m.Name+" leaves once Kubernetes has had time to notice any member whose node is dead")
			return
		}
	}
	next.Members = slices.DeleteFunc(slices.Clone(next.Members), func(n int32) bool { return n == m.Number })
	if r.run(model.TaskLeave, m, r.Available() && staying >= r.QuorumOf(len(next.Members))) {
		r.amend(next, m.Name+" has left")
	}
}

// readinessMayBeStale reports whether a member that stays could have been dead, and still Ready, when the leave was decided.
// The majority would then be lost with the member that leaves.
//
//guard:return false breaks TestCases/a scale-in waits until a dead peer
func (r peers) readinessMayBeStale() bool {
	since := r.Membership.LeavingSince
	timed := !since.IsZero() && !r.Now.IsZero()
	return r.Cluster.Engine.Quorum && timed && !r.plan.HasLasted(since, observed.NodeGrace)
}
