package safety

import (
	"cmp"
	"slices"

	"github.com/podwright/podwright/internal/planner/observed"
)

// FirstToStart returns the member that may start while there is no primary, and so becomes it. It is nil if every
// choice could lose writes that nobody gave up. It is nil among peers too, since all of those start.
func FirstToStart(v *observed.View) *observed.Member {
	named, last := NamedPrimary(v), v.LastPrimary
	lastIsWhole := last != nil && v.HasCurrentData(last)
	lastIsReady := lastIsWhole && last.Ready()
	switch {
	case v.Peers():
		return nil
	case mayStartEmpty(v):
		return founder(v)
	case v.CallerNamesPrimary():
		// Package inforce has already kept the name from moving to a member that lacks writes.
		return named
	case named != nil && !lastIsReady:
		// The user has given up what only the last primary has.
		return named
	case lastIsWhole:
		return last
	}
	var successor *observed.Member
	for _, m := range v.Members {
		if maySucceed(v, m) && isBetterSuccessor(m, successor) {
			successor = m
		}
	}
	return successor
}

// isBetterSuccessor prefers a member that runs, and then the one that was the primary last. The first release raised a new
// primary's term and left its standing, so the highest term may be the last primary's after all. Any member beats nil.
//
//guard:return than == nil breaks TestCases/the highest term leads beside
func isBetterSuccessor(m, than *observed.Member) bool {
	switch {
	case than == nil:
		return true
	case m.Running() != than.Running():
		return m.Running()
	}
	return m.Term > than.Term
}

// mayStartEmpty reports whether a member may make a new database. Beside kept data, the other members would copy that
// emptiness over their own.
//
//guard:return !v.EverHadData() || !v.Members[0].HasDataPVC() breaks TestNextStartsNothingEmptyBesideKeptData
func mayStartEmpty(v *observed.View) bool { return !v.EverHadData() }

// founder returns the member that makes a new cluster's database.
func founder(v *observed.View) *observed.Member {
	if v.HasForeignMember() {
		// Someone else's PVC may be this cluster's data, with its labels lost.
		return nil
	}
	// One that has already started may have initialised its PVCs, and the agent's record of that goes only with its Pod.
	started := cmp.Or(v.First((*observed.Member).Running), v.First((*observed.Member).HasPod))
	if started != nil && !v.CallerNamesPrimary() {
		return started
	}
	return cmp.Or(specPrimary(v), v.First(v.Electable))
}

// maySucceed reports whether a member may start first, unasked, in place of a last primary whose data is gone.
// One that was behind lacks acknowledged writes. One with neverPrimary may lag on purpose, however ready it was.
//
//guard:return v.HasCurrentData(m) && v.Electable(m) breaks TestCases/a scaled-away PVC does not lead
//guard:return v.HasCurrentData(m) && m.Standing == observed.InSync breaks TestCases/a member that never leads does not start first
func maySucceed(v *observed.View, m *observed.Member) bool {
	return v.HasCurrentData(m) && m.Standing == observed.InSync && v.Electable(m)
}

// Start says whether a member without a Pod may get one, and why.
type Start int

// The answers of [MayStart].
const (
	// MustWait means that the member could become the primary with older data, or make a second database.
	MustWait Start = iota
	// StartsFirst is for the member that [FirstToStart] returns.
	StartsFirst
	// StartsBesideOthers means that other members run, or that it is a peer.
	StartsBesideOthers
	// StartsToCompare means that it may have taken over unseen, which the engine can tell if it runs.
	StartsToCompare
)

// MayStart decides for one member, given what [FirstToStart] returned. Its PVCs must also pass [FitnessOf].
func MayStart(v *observed.View, m, first *observed.Member) Start {
	anyReady := v.Some(v.ReadyOnItsPVCs)
	switch {
	case v.Peers():
		return mayStartPeer(v, m)
	case startsFirst(v, m, first):
		return StartsFirst
	case first == nil && v.CallerNamesPrimary() && m.Number == v.Cluster.NamedPrimary():
		// It would start as the primary with no data, and the others would copy that.
		return MustWait
	case anyReady && m.Wanted:
		return StartsBesideOthers
	case v.Primary != nil || first == nil || !MayHaveNewestData(v, m):
		return MustWait
	case anyReady && m.Standing == observed.InSync, isRival(v, m, first):
		return StartsToCompare
	case m.Wanted && v.SomeOther(first, (*observed.Member).Running):
		// The cluster is not starting from cold, and its agent knows best.
		return StartsBesideOthers
	}
	return MustWait
}

// startsFirst holds even for a member that is scaled away. It has the newest data, and must run to hand that over.
//
//guard:return m == first && v.Primary == nil && m.Wanted breaks TestCases/a last primary that is scaled away
func startsFirst(v *observed.View, m, first *observed.Member) bool {
	return m == first && v.Primary == nil
}

// MayHaveNewestData reports whether nothing is recorded against a member's data. Any other member starts only beside
// a ready one, since on its own it could be elected.
//
//guard:return v.HasCurrentData(m) breaks TestNextStartsNoStaleMemberBesideOne
func MayHaveNewestData(v *observed.View, m *observed.Member) bool {
	return v.HasCurrentData(m) && !m.IsBehind()
}

// isRival reports whether a member starts together with the first, for the engine to compare their data. That recovers
// a failover which no plan saw. A stop that a plan has seen through leaves no member in sync, and so no rival.
// PVCs with no record rule nobody out.
//
//guard:return false breaks TestCases/members compare their data
func isRival(v *observed.View, m, first *observed.Member) bool {
	engineDecides := v.Cluster.Engine.ComparesData && !v.Peers() && NamedPrimary(v) == nil
	mayHaveTakenOver := m.Standing == observed.InSync || !v.Tracked
	return engineDecides && mayHaveTakenOver && m != first && v.HasCurrentData(m)
}

// MustCompareData reports whether the members that start now must be told to wait for each other.
// Otherwise the quickest would lead, whatever its data.
//
//guard:return false breaks TestCases/members compare their data
func MustCompareData(v *observed.View, first *observed.Member) bool {
	return !v.Some((*observed.Member).Ready) && v.Some(func(m *observed.Member) bool { return isRival(v, m, first) })
}

// NeedsPrimaryToStay reports whether a member may start only while the primary is as it was seen. If that has been
// stopped since, this member would be alone, and lead with the writes that it lacks.
//
//guard:return false breaks TestCases/a stale view of a stopped primary
func NeedsPrimaryToStay(v *observed.View, m *observed.Member) bool {
	return v.Primary != nil && v.Membership == nil && m.IsBehind() && m.HoldsData()
}

// mayStartPeer starts every peer that has joined, wanted or not, since the others may need its vote.
func mayStartPeer(v *observed.View, m *observed.Member) Start {
	// Without PVCs nothing records who has joined, so only a founder may find itself alone.
	awaitsFounders := !v.KeepsMembership() && !v.Available() && !slices.Contains(v.Cluster.Founders(), m.Number)
	if !v.HasJoined(m) || awaitsFounders || awaitsMembership(v, m) {
		return MustWait
	}
	return StartsBesideOthers
}

// awaitsMembership keeps an empty peer from starting before every PVC has the membership. If the only copy were lost
// after it had run, the rest would pass for a new cluster.
//
//guard:return false breaks TestCases/a founder starts only once
func awaitsMembership(v *observed.View, m *observed.Member) bool {
	return m.Data == observed.Empty && !v.MembershipOnEveryPVC()
}

// Fitness says whether a member's PVCs are fit to start on.
type Fitness int

// The answers of [FitnessOf].
const (
	Fit Fitness = iota
	// Incomplete PVCs lack one of their set, or its volume.
	Incomplete
	// HalfFilled PVCs have been written to by a Job or a snapshot that was not seen to finish.
	HalfFilled
	// Outdated PVCs are from before the last restore or upgrade, and could undo it.
	Outdated
	// UsedByJob means that a Job may still write to them.
	UsedByJob
	// BeingDeleted means that they would go with the member's Pod.
	BeingDeleted
)

// FitnessOf keeps a server from starting on data that is damaged, or that something else writes to.
//
//guard:return Fit breaks TestNextStartsNoMemberOnUnfitClaims
func FitnessOf(v *observed.View, m *observed.Member) Fitness {
	switch {
	case m.Data == observed.Broken, m.LostPVC() != nil && !m.HasDeletingPVC():
		return Incomplete
	case m.Data == observed.Filling:
		return HalfFilled
	case m.Data == observed.Filled && !v.InLineage(m):
		return Outdated
	case v.UsedByJob(m):
		return UsedByJob
	case m.HasDeletingPVC():
		return BeingDeleted
	}
	return Fit
}
