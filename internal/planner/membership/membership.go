// Package membership looks after an engine whose members are peers. It founds the cluster, and has
// members join and leave one at a time. Every phase is read from the PVCs and the Jobs.
package membership

import (
	"slices"
	"time"

	"github.com/podwright/podwright/internal/planner/draft"
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/internal/planner/safety"
	"github.com/podwright/podwright/model"
)

type peers struct {
	*observed.View
	plan *draft.Plan
}

// Step plans after a restore, which replaces the membership, and before anything gives a member PVCs or a Pod.
func Step(v *observed.View, p *draft.Plan) {
	if !v.KeepsMembership() || p.AllHeld() {
		return
	}
	r := peers{v, p}
	r.stopUnjoined()
	if v.Membership == nil {
		r.found()
		return
	}
	joining, leaving := v.First(v.IsJoining), v.First(v.IsLeaving)
	p.MembershipChanging = joining != nil || leaving != nil || v.Some(r.mustLeave) || v.Some(r.mustJoin)
	switch {
	case v.Hibernates():
		r.removeJobs("the cluster hibernates")
	case !v.MembershipOnEveryPVC():
		// This plan spreads it.
	case leaving != nil:
		r.leave(leaving)
	case joining != nil:
		r.join(joining)
	case r.removeJobs("no member joins or leaves") && p.MembershipChanging && v.Available():
		r.begin()
	}
}

// stopUnjoined deletes the Pods that would start on PVCs with which their members have not joined.
func (r peers) stopUnjoined() {
	for _, m := range r.Members {
		// The rollout stops a member that has left for good.
		hasLeftForGood := !m.Wanted && !r.InMembership(m) && !r.IsJoining(m)
		if r.plan.Held(m) || !m.HasPod() || r.HasJoined(m) || hasLeftForGood {
			continue
		}
		r.plan.Hold(m)
		if m.Ready() && !m.HasDataPVC() {
			r.plan.AwaitFreshView(m)
			continue
		}
		if !observed.Deleting(m.Pod) {
			r.plan.RequireUnchanged(m)
		}
		r.plan.StopAsSeen(m, "its member has yet to join")
	}
}

// found writes the first membership, once the founders' PVCs are there and annotated. No founder starts before
// that, so PVCs that are made later can never pass for a founder's.
func (r peers) found() {
	founds := r.InMembership
	if !r.EverHadData() {
		founders := r.Cluster.Founders()
		founds = func(m *observed.Member) bool { return slices.Contains(founders, m.Number) }
	}
	var founders []int32
	prepared := !r.HasForeignMember()
	for _, m := range r.Members {
		if founds(m) {
			founders, prepared = append(founders, m.Number), r.prepareFounder(m) && prepared
		}
	}
	if prepared && len(founders) > 0 {
		r.amend(observed.Membership{Members: founders, Founders: founders}, "the founders are recorded")
	}
}

func (r peers) prepareFounder(m *observed.Member) bool {
	reason := m.Name + " is a founder"
	if r.plan.Held(m) || !r.plan.Annotate(m, reason, observed.Founder) {
		return false
	}
	if !m.HoldsData() && !r.plan.CreatePVCs(m, reason, observed.Empty, observed.Founder) {
		r.plan.Hold(m)
		return false
	}
	return true
}

// amend writes the next membership on the PVCs.
func (r peers) amend(membership observed.Membership, reason string) {
	membership.LeavingSince = time.Time{}
	if membership.Leaving != nil {
		membership.LeavingSince = r.Now.UTC().Truncate(time.Second)
	}
	next := r.NextMembership(membership)
	for _, m := range r.Members {
		if m.Recordable() {
			r.plan.Annotate(m, reason, next)
		}
	}
}

// mustLeave reports whether a member is scaled away, or has lost or is to lose the PVCs that the engine knows it by.
func (r peers) mustLeave(m *observed.Member) bool {
	if !r.InMembership(m) {
		return false
	}
	forNewPVCs := !r.plan.CannotRefill && safety.MayLeaveForNewPVCs(r.View, m)
	return !m.Wanted || r.mustRejoin(m) || forNewPVCs
}

// mustRejoin reports whether the engine counts a member that has lost the PVCs with which it joined, and can strike it off.
func (r peers) mustRejoin(m *observed.Member) bool {
	return r.InMembership(m) && !r.HasJoined(m) && r.Cluster.Has(model.TaskLeave)
}

func (r peers) isDownAndMustLeave(m *observed.Member) bool { return !m.Ready() && r.mustLeave(m) }

func (r peers) mustJoin(m *observed.Member) bool {
	return m.Wanted && !r.HasJoined(m) && !r.mustLeave(m)
}

// begin picks the next member to move. One that is down leaves first, since that makes the majority smaller.
// Those that are wanted join before any ready one leaves.
func (r peers) begin() {
	next := *r.Membership
	if m := r.last(r.isDownAndMustLeave); m != nil && r.mayLeave(m) {
		next.Leaving = &m.Number
		r.amend(next, m.Name+" leaves")
	} else if m := r.First(func(m *observed.Member) bool { return r.mustJoin(m) && r.isPrepared(m) }); m != nil {
		if r.mayJoin(m) {
			next.Joining = &m.Number
			r.amend(next, m.Name+" joins")
		}
	} else if m := r.last(r.mustLeave); m != nil && !r.Some(r.mustJoin) && r.mayLeave(m) {
		next.Leaving = &m.Number
		r.amend(next, m.Name+" leaves")
	}
}

// last returns the highest member that passes a test, but the primary only if no other does.
func (r peers) last(test func(*observed.Member) bool) *observed.Member {
	for _, m := range slices.Backward(r.Members) {
		if test(m) && !r.RunsAsPrimary(m) {
			return m
		}
	}
	return r.First(test)
}
