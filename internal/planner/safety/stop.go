package safety

import "github.com/podwright/podwright/internal/planner/observed"

// AllReady reports whether no member is down. A ready member is stopped only then, so that a rollout never takes a
// second one. A member that is scaled away counts until its Pod is gone. An excused one, which gets its data only
// after the rollout, counts once it has a Pod.
//
//guard:return true breaks TestLife/valkey/a rollout survives
func AllReady(v *observed.View, excused func(*observed.Member) bool) bool {
	return !v.Some(func(m *observed.Member) bool {
		expected := m.Wanted && !excused(m)
		counts := expected || m.HasPod()
		return counts && !m.Ready()
	})
}

// HasQuorumWithout reports whether stopping a member leaves a majority ready, if the engine needs one.
// An only member has to be stopped all the same, unless another is joining it.
//
//guard:return true breaks TestCases/a quorum of two is not rolled
func HasQuorumWithout(v *observed.View, m *observed.Member) bool {
	if !v.Cluster.Engine.Quorum || !v.InMembership(m) {
		return true
	}
	size := v.Count(v.InMembership)
	alone := size == 1 && !v.Some(v.IsJoining)
	othersReady := v.Count(func(other *observed.Member) bool { return other != m && v.ReadyPeer(other) })
	return alone || othersReady >= v.QuorumOf(size)
}

// IsSwitchoverCandidate reports whether the primary may hand over to a member. That member must stay, and must not
// have neverPrimary, under which it may lag on purpose.
//
//guard:return m.Wanted breaks TestCases/a switchover passes over
func IsSwitchoverCandidate(v *observed.View, m *observed.Member) bool {
	stayingPeer := v.HasJoined(m) && !v.IsLeaving(m)
	stays := !v.Peers() || stayingPeer
	return m.Wanted && stays && v.Electable(m)
}

// StopsLast reports whether a member outlasts the others when all stop. If the primary went first, a replica could take
// over and take writes, while the PVCs still named the old one to start first.
//
//guard:return false breaks TestNextTearsDownOnlyWhatIsOurs
func StopsLast(v *observed.View, m *observed.Member) bool {
	if v.ActingPrimary != nil {
		return m == v.ActingPrimary
	}
	return v.RunsAsPrimary(m)
}

// AwaitsTerm reports whether a member is the primary, and the PVCs do not say so yet. It must not stop before they do.
func AwaitsTerm(v *observed.View, m *observed.Member) bool {
	return m == v.ActingPrimary && m != v.LastPrimary
}

// MayHaveUnseenReplica reports whether a plan has started a replica beside the primary, and the view may be too old to show
// its Pod. If the primary stopped now, that replica would take over with the writes that it lacks.
//
//guard:return false breaks TestCases/the primary outlasts a replica that the view lacks
func MayHaveUnseenReplica(v *observed.View, m *observed.Member) bool {
	return StopsLast(v, m) && m.Running() && m.Pod.Annotations[v.Cluster.Private.ReplicaStarting] != ""
}

// WasOutlasted reports whether a stopped member must be recorded as behind, so that it never starts first in the last
// primary's place. othersRun says that another replica has yet to stop.
func WasOutlasted(v *observed.View, m *observed.Member, othersRun bool) bool {
	last := v.LastPrimary
	if !v.Tracked || last == nil || m == last {
		return false
	}
	stopped := !m.HasPod() && m.Data == observed.Filled
	outlasted := !m.WasReplica() || lastPrimaryRunsAlone(v, othersRun)
	return stopped && outlasted
}

// lastPrimaryRunsAlone does not ask for readiness, since a primary may take writes between two of its probes.
//
//guard:return false breaks TestCases/a primary that fails a probe as it stops
func lastPrimaryRunsAlone(v *observed.View, othersRun bool) bool {
	unchallenged := v.ActingPrimary == nil || v.ActingPrimary == v.LastPrimary
	return v.RunsAsPrimary(v.LastPrimary) && unchallenged && !othersRun
}

// MayLeadUnrecognised returns a member that may be serving as the primary although its label is in doubt, or nil. Time will
// tell. If all were stopped before then, the recorded primary would start first with older data.
//
//guard:return nil breaks TestCases/nobody is stopped while a label is in doubt
func MayLeadUnrecognised(v *observed.View) *observed.Member {
	if v.Primary != nil || v.Now.IsZero() {
		return nil
	}
	return v.First(func(m *observed.Member) bool {
		return m.Ready() && v.HasLeftoverLabel(m) && v.DoubtedUntil(m).After(v.Now)
	})
}

// AwaitsWindow reports whether a member is neither restarted nor made to hand over until spec.rollout.window opens. Clients would
// notice that, while they have lost an unready member already. A rebuild is a repair, and removing a replica restarts nothing.
//
//guard:return false breaks TestCases/a rollout waits for its window
func AwaitsWindow(v *observed.View, m *observed.Member) bool {
	hasLeft := v.Membership != nil && !v.InMembership(m)
	staysOrLeads := m.Wanted || m == v.Primary
	return v.Window.Closed && m.Ready() && staysOrLeads && !hasLeft && !v.NeedsRebuild(m)
}
