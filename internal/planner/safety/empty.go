package safety

import (
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/model"
)

// Data is lost only where the spec asks for that, and each such request has its rule here:
//
//	a restore or an upgrade has left the member behind   MustDiscard, MayDiscard
//	a peer is wanted again after it has left             ReturnsAfterLeaving, MayDiscard
//	spec.rebuild, claims.whenChanged and whenNodeLost    MayReplacePVCs, MayLeaveForNewPVCs
//	spec.claims.whenScaled                               MayDeleteScaledAway
//	spec.scaleOut.keptClaims                             ReplacesKeptPVCs, MayReplaceKeptPVCs
//	spec.claims.whenDeleted                              MayDeleteWithCluster
//	spec.bootstrap, spec.standby                         MayBootstrap
//
// The first five rest on MayEmpty, but for one case in MayDiscard, in which the member has never held a write.
//
// Three steps decide for themselves, since they replace the data of the whole cluster or only a copy:
//
//	spec.restore overwrites one member, or all for some engines   restoring/target.go, restoring/inplace.go
//	spec.upgrade rewrites the primary's data                      changeover/changeover.go
//	a copy on which no member has run is deleted unasked          cloning.abortReason, cloning.TearDown, restoring.dropUnfilledClone

// MayEmpty reports whether a member's data is no longer the only copy of any write that counts: another member
// serves as the primary on current data, and the PVCs record that. A label alone would not do, since without the record
// this member could still be the one that starts first.
//
//guard:return v.Primary == nil || v.Primary != m && v.Primary == v.LastPrimary breaks TestCases/a replica is emptied only once
func MayEmpty(v *observed.View, m *observed.Member) bool {
	if v.Peers() {
		return mayEmptyPeer(v, m)
	}
	primary := RecordedPrimary(v)
	return primary != nil && primary != m
}

// RecordedPrimary returns the ready primary if the PVCs record it as the one with the newest data, and otherwise nil.
func RecordedPrimary(v *observed.View) *observed.Member {
	if v.Primary != nil && v.Primary == v.LastPrimary && v.HasCurrentData(v.Primary) {
		return v.Primary
	}
	return nil
}

// mayEmptyPeer also protects the majority. A peer that the engine counts must leave first, if the engine has a way to.
func mayEmptyPeer(v *observed.View, m *observed.Member) bool {
	othersServe := v.Membership != nil && v.Available() && v.HasCurrentData(v.Server)
	switch {
	case !othersServe || v.RunsAsPrimary(m) || v.IsJoining(m):
		return false
	case !v.HasJoined(m):
		return true
	}
	return !v.Cluster.Has(model.TaskLeave) && peersCanDoWithout(v, m)
}

func peersCanDoWithout(v *observed.View, m *observed.Member) bool {
	anotherIsDown := v.SomeOther(m, func(other *observed.Member) bool {
		expected := other.Wanted || v.InMembership(other)
		return expected && !v.ReadyPeer(other)
	})
	return !anotherIsDown && v.Count(v.InMembership) > 1 && HasQuorumWithout(v, m)
}

// MayHoldLastWrites reports whether a stopped peer may have writes that no other has, although the others look ready. With no
// quorum it took them alone if their nodes were dead, which Kubernetes takes a while to notice.
//
//guard:return false breaks TestCases/a peer keeps its data until a dead one would have been noticed
func MayHoldLastWrites(v *observed.View, m *observed.Member) bool {
	return v.Peers() && !v.Cluster.Engine.Quorum && m.Data == observed.Filled && m.WasReady() && v.InLineage(m)
}

// MustDiscard reports whether a member's PVCs must be emptied before it starts, since their data would undo a restore
// or an upgrade. That includes PVCs that were never seen ready, which may hold a whole copy of the old data all the same.
//
//guard:return v.HasData() && (m.FillsFor(observed.ForRestore) || m.FillsFor(observed.ForDiscard)) breaks TestRestore/each ID restores once
func MustDiscard(v *observed.View, m *observed.Member) bool {
	if !m.HasDataPVC() || m.Data == observed.Broken || !v.HasData() {
		return false
	}
	return !v.InLineage(m) || m.FillsFor(observed.ForRestore) || m.FillsFor(observed.ForDiscard)
}

// ReturnsAfterLeaving reports whether a peer is wanted again, with the data of a member that the engine has struck off.
// The engine would refuse it, or count it twice.
//
//guard:return false breaks TestCases/a peer that has left returns
func ReturnsAfterLeaving(v *observed.View, m *observed.Member) bool {
	return m.Wanted && v.HasLeft(m) && v.Cluster.Has(model.TaskDiscard) && !v.NeedsNewPVCs(m)
}

// MayDiscard reports whether such a member may be emptied now. Until the new data serves, the old is all there is to go back to.
func MayDiscard(v *observed.View, m *observed.Member) bool {
	return MayEmpty(v, m) || halfFilledWhileJoining(v, m)
}

// halfFilledWhileJoining reports whether a restore has half filled a peer on its way in. It has never held a write,
// and the cluster may not become available without it.
func halfFilledWhileJoining(v *observed.View, m *observed.Member) bool {
	return v.IsJoining(m) && m.Data == observed.Filling && v.Some(func(other *observed.Member) bool {
		return v.HasJoined(other) && v.HasCurrentData(other) && other.Running()
	})
}

// MayReplacePVCs reports whether a member's data PVCs may be deleted now, to be made again and filled anew.
//
//guard:return asksForNewPVCs(v, m) && leavesEnoughCopies(v, m) breaks TestCases/a former primary keeps its PVCs
func MayReplacePVCs(v *observed.View, m *observed.Member) bool {
	return asksForNewPVCs(v, m) && MayEmpty(v, m) && leavesEnoughCopies(v, m)
}

func asksForNewPVCs(v *observed.View, m *observed.Member) bool {
	return v.NeedsNewPVCs(m) && !v.Paused() && !v.Hibernates() && !AwaitsWindow(v, m)
}

// leavesEnoughCopies takes members one at a time, so that the primary is never left as the only copy by choice.
// PVCs that hold nothing in use cost nothing, and do not wait for the others.
//
//guard:return true breaks TestCases/an evicted member keeps its PVCs
func leavesEnoughCopies(v *observed.View, m *observed.Member) bool {
	neverUsed := m.Data == observed.Empty && !m.Ready()
	outOfMembership := v.Membership != nil && !m.HasPod() && !v.InMembership(m)
	// Otherwise two damaged replicas would each wait for the other.
	damaged := v.NeedsRebuild(m) && !m.Ready()
	anotherIsDown := v.SomeOther(m, func(other *observed.Member) bool {
		healthy := other.Ready() && v.HasCurrentData(other)
		return other.Active() && !healthy
	})
	return neverUsed || damaged || outOfMembership || !anotherIsDown
}

// MayLeaveForNewPVCs reports whether a peer may now leave, to have its PVCs replaced and join again.
func MayLeaveForNewPVCs(v *observed.View, m *observed.Member) bool {
	return v.Cluster.Has(model.TaskLeave) && v.NeedsNewPVCs(m) && !v.Paused() && !AwaitsWindow(v, m) && peersCanDoWithout(v, m)
}

// MayDeleteScaledAway reports whether the PVCs of a member beyond spec.members may be deleted.
// See [AllReady] for excused.
func MayDeleteScaledAway(v *observed.View, m *observed.Member, excused func(*observed.Member) bool) bool {
	unused := !m.HasPod() && !v.InMembership(m) && !v.UsedByJob(m)
	return deletesWhenScaled(v) && unused && MayEmpty(v, m) && restIsHealthy(v, excused)
}

// deletesWhenScaled keeps a scale-in from deleting data by default.
//
//guard:return true breaks TestLife/valkey/scaling in keeps PVCs
func deletesWhenScaled(v *observed.View) bool {
	return v.Cluster.Spec.Claims.WhenScaled == model.Delete
}

// restIsHealthy keeps a spare copy for as long as the members that stay may need it.
//
//guard:return true breaks TestNextDeletesAScaledAwayClaimOnly
func restIsHealthy(v *observed.View, excused func(*observed.Member) bool) bool {
	return v.Server.Wanted && AllReady(v, excused)
}

// ReplacesKeptPVCs reports whether a member that returns after a scale-in is to lose the PVCs that it left.
// By default it starts on them.
//
//guard:return !mustRetain(v, m) breaks TestLife/valkey/scaling in keeps PVCs
func ReplacesKeptPVCs(v *observed.View, m *observed.Member) bool {
	return v.Cluster.Spec.ScaleOut.KeptClaims == model.ReplaceClaims && !mustRetain(v, m)
}

// mustRetain reports whether kept PVCs stay whatever the policy, since they are in use or their member is the one to lead.
//
//guard:return false breaks TestCases/a kept PVC with the newest data
func mustRetain(v *observed.View, m *observed.Member) bool {
	inUse := m.HasPod() || v.InMembership(m) || v.IsJoining(m)
	named := v.CallerNamesPrimary() && m.Number == v.Cluster.NamedPrimary()
	startsFirst := v.Primary == nil && m == FirstToStart(v)
	return inUse || named || m == v.LastPrimary || startsFirst
}

// MayReplaceKeptPVCs reports whether that may happen now, given the member that would be copied in their place.
// With no such source they may be the last copy.
//
//guard:return true breaks TestCases/a kept PVC stays
func MayReplaceKeptPVCs(v *observed.View, m, source *observed.Member) bool {
	return source != nil && MayEmpty(v, m)
}

// MayDeleteWithCluster reports whether a teardown deletes a member's PVCs. By default data outlives its cluster.
// It does in any case where someone else's object is among the member's, since a name may have been mistaken.
//
//guard:return !m.Foreign breaks TestLife/valkey/a cluster made again
//guard:return v.Cluster.Spec.Claims.WhenDeleted == model.Delete breaks TestNextTearsDownOnlyWhatIsOurs
func MayDeleteWithCluster(v *observed.View, m *observed.Member) bool {
	return v.Cluster.Spec.Claims.WhenDeleted == model.Delete && !m.Foreign
}

// MayBootstrap reports whether a bootstrap may write to a member's PVCs. It is for a new cluster, and a
// spec.bootstrap that stays in the file must never overwrite a database.
//
//guard:return !v.Some((*observed.Member).HasPod) breaks TestCases/a bootstrap beside data
func MayBootstrap(v *observed.View) bool {
	return !v.Some((*observed.Member).HasPod) && !hasOwnData(v) && !mayHaveRunUnseen(v)
}

// MayResumeOn reports whether a member that has refused to create a database may be stopped, for a bootstrap to fill it. Its
// refusal shows that its own PVCs are empty. Those of another member may hold later rows than the archive does.
func MayResumeOn(v *observed.View, m *observed.Member) bool {
	return !hasOwnData(v) && !v.Some(func(other *observed.Member) bool { return other != m && other.HasPod() })
}

// hasOwnData reports whether any PVC shows data, other than what a bootstrap has begun to write.
func hasOwnData(v *observed.View) bool {
	return v.Some(func(m *observed.Member) bool {
		hadData := m.HoldsData() || m.WasReplica()
		return hadData && !m.FillsFor(observed.ForBootstrap)
	})
}

// mayHaveRunUnseen protects a database that started and took writes between two plans.
//
//guard:return false breaks TestCases/a bootstrap is ignored once founders
func mayHaveRunUnseen(v *observed.View) bool { return v.MayHoldUnseenData() }

// MayForgetAgentState reports whether the agent's objects may be deleted for a fresh start. They hold its lock and what
// it knows of the newest data, so they go only once that data is gone and no member can be running on it.
//
//guard:return !v.Some(mayRunOnData) breaks TestTheAgentForgetsOnlyDataThatIsGone
func MayForgetAgentState(v *observed.View) bool { return !v.EverHadData() && !v.Some(mayRunOnData) }

func mayRunOnData(m *observed.Member) bool {
	mountsPVCs := m.HasPod() && m.HasDataPVC()
	return mountsPVCs || m.Ready()
}
