package rollout

import (
	"fmt"
	"strconv"

	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/internal/planner/safety"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

// This file tells the user when waiting will not help, since the data that the cluster would start from is gone.

func (r rollout) reportLostData() {
	switch {
	case r.Available() || r.plan.AllHeld() || !r.EverHadData() || r.HasForeignMember():
	case r.Peers():
		r.reportLostPeers()
	case !r.Some(r.HasCurrentData):
		r.blockOnNoData()
	default:
		r.reportLostPrimary()
	}
}

func (r rollout) blockOnNoData() {
	r.plan.Block(plan.ReasonNoUsableData, "", "no member has a whole set of current data, and an empty database is never started beside kept data: "+r.offerFreshStart())
}

func (r rollout) reportLostPrimary() {
	block := func(reason, why string) { r.plan.Block(reason, "spec.primary", why+". "+r.offerBestMember()) }
	noneMayStart := safety.FirstToStart(r.View) == nil
	nameIsHeld := r.Cluster.NamedPrimary() != r.RequestedPrimary && !r.Refused
	switch {
	case noneMayStart && nameIsHeld:
		block(plan.ReasonNewestDataLost, r.whereTheNewestWas()+", and the member that spec.primary names had not caught up")
	case noneMayStart && r.CallerNamesPrimary():
		block(plan.ReasonPrimaryHasNoData, "the member that is named as the primary has no current data, and "+r.whereTheNewestWas())
	case noneMayStart && r.Cluster.SomeNeverPrimary():
		block(plan.ReasonNewestDataLost, r.whereTheNewestWas()+", and no other member that may lead is recorded as having been in sync")
	case noneMayStart:
		block(plan.ReasonNewestDataLost, r.whereTheNewestWas()+", and no other member is recorded as having been in sync")
	case r.agentPromotesNone() && safety.NamedPrimary(r.View) == nil:
		block(plan.ReasonNewestDataLost, "every member with data runs, and the engine promotes none, so a primary that is gone may have had later writes")
	}
}

// agentPromotesNone reports whether an agent that remembers how far the cluster had come has chosen none of the
// members that are left, although all of them run. With no data missing, that is only the moment of a switchover.
func (r rollout) agentPromotesNone() bool {
	lostItsData := func(m *observed.Member) bool {
		expected := m.Wanted || m.Data == observed.Broken
		return expected && !r.HasCurrentData(m)
	}
	stillToCome := func(m *observed.Member) bool {
		willStart := m.Wanted || !m.IsBehind()
		return willStart && r.HasCurrentData(m) && !m.Ready()
	}
	dataMissing := r.LastPrimary == nil || r.Some(lostItsData)
	return r.AgentRemembers() && dataMissing && r.Some((*observed.Member).Ready) && !r.Some(r.RunsAsPrimary) && !r.Some(stillToCome)
}

func (r rollout) whereTheNewestWas() string {
	switch last := r.LastPrimary; {
	case last == nil:
		return "the PVCs with the newest data are gone"
	case last.Data == observed.Filling:
		return "the newest data was on " + last.Name + ", which a restore has begun to overwrite"
	default:
		return "the newest data is on " + last.Name + ", whose PVCs are not a whole set"
	}
}

// offerBestMember gives the ways on without the newest data, and what they give up.
func (r rollout) offerBestMember() string {
	var best *observed.Member
	for _, m := range r.Members {
		if r.HasCurrentData(m) && likelyHasMore(m, best) {
			best = m
		}
	}
	how := "name"
	switch stale := safety.NameIsStale(r.View, best); {
	case stale && r.CallerNamesPrimary():
		how = "put spec.primary back as it was, and then name"
	case stale:
		how = "unset spec.primary, and then name"
	}
	if !r.Electable(best) {
		how = "turn neverPrimary off for its group, and " + how
	}
	if !best.Wanted {
		how = "raise spec.members, and " + how
	}
	return "To go on, " + r.offerRestore() + how + " a member in spec.primary, which gives up every write " +
		"since it last followed the primary. The likeliest to have the most is " + best.Name + ", whose number is " + strconv.Itoa(int(best.Number))
}

// likelyHasMore prefers a member that was in sync, and then one that was the primary later. Any member beats nil.
func likelyHasMore(m, than *observed.Member) bool {
	if than == nil || than.Standing == observed.InSync {
		return than == nil
	}
	return m.Standing == observed.InSync || m.Term > than.Term
}

func (r rollout) offerRestore() string {
	if !r.Cluster.Has(model.TaskRestore) {
		return ""
	}
	return "restore from a backup with spec.restore.skipCheck, or "
}

func (r rollout) offerFreshStart() string {
	return r.offerRestore() + "delete the members' PVCs and Pods to start afresh"
}

// reportLostPeers says so if too few peers have their data for the cluster ever to be available.
func (r rollout) reportLostPeers() {
	size, whole := r.Count(r.InMembership), r.Count(r.isWholePeer)
	// A leave whose Job is gone may have had its effect, and then the member never becomes ready again.
	leaver := r.First(func(m *observed.Member) bool { return r.IsLeaving(m) && r.isWholePeer(m) && !r.ReadyPeer(m) })
	// One that is joining may have no vote until it has caught up, which takes a majority of the others.
	joiner := r.First(func(m *observed.Member) bool { return r.IsJoining(m) && r.isWholePeer(m) && !r.ReadyPeer(m) })
	othersTooFew := r.Cluster.Engine.Quorum && whole-1 < r.QuorumOf(size-1)
	// One that has joined and was never seen ready may have copied the data, or have nobody left to copy it from.
	newcomers := r.Count(func(m *observed.Member) bool {
		return r.isWholePeer(m) && m.JoinState == observed.Joined && !m.WasReady()
	})
	switch ways := "bring the volumes back, or " + r.offerFreshStart(); {
	case whole == 0:
		r.blockOnNoData()
	case r.HasQuorum():
	case whole < r.QuorumOf(size):
		r.plan.Block(plan.ReasonQuorumLost, "", fmt.Sprintf("only %d of %d members have their data, and a majority may have had writes that they lack: %s", whole, size, ways))
	case whole == newcomers:
		r.plan.Block(plan.ReasonNoUsableData, "", "every member that has been ready has lost its data: unless a new member becomes ready, "+ways)
	case othersTooFew && joiner != nil:
		r.plan.Block(plan.ReasonQuorumLost, "", fmt.Sprintf("%s may have no vote yet, and only %d of the other %d members have their data: "+
			"unless it becomes ready, %s", joiner.Name, whole-1, size-1, ways))
	case othersTooFew && leaver != nil:
		r.plan.Block(plan.ReasonQuorumLost, "", fmt.Sprintf("%s may have left already, and only %d of the other %d members have their data: "+
			"unless it becomes ready, %s", leaver.Name, whole-1, size-1, ways))
	}
}

// isWholePeer reports whether a peer has all the PVCs with which it joined.
func (r rollout) isWholePeer(m *observed.Member) bool {
	return r.HasJoined(m) && m.Data != observed.Broken && m.LostPVC() == nil
}
