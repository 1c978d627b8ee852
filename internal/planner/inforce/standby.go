package inforce

import (
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/plan"
)

// ignoreUsedWaivers makes takeOver and rewind count once, although they stay in the file. They have no ID, so one that is
// seen to go and come back is a new request.
func (r *resolver) ignoreUsedWaivers() {
	if r.spec.Spec.Standby == nil {
		return
	}
	standby, isPrimary := *r.spec.Spec.Standby, r.Following == "" && r.inUse()
	standby.Rewind = standby.Rewind && !r.rewindIsUsed()
	if standby.TakeOver && r.spec.Spec.Standby.Rewind {
		r.Notes = append(r.Notes, plan.Note{
			Status: plan.Settled, Reason: plan.ReasonNoEffect, Field: "spec.standby.rewind",
			Message: "rewind does nothing beside takeOver: to make this cluster follow, remove both, and then set rewind anew",
		})
	}
	if isPrimary && !standby.TakeOver && !standby.Rewind && r.hasTakenOver() {
		standby.TakeOver = true
		r.Notes = append(r.Notes, plan.Note{
			Status: plan.Settled, Reason: plan.ReasonTakeOverUsed, Field: "spec.standby",
			Message: "this cluster has taken over, and stays the primary: to make it follow again, remove spec.standby and then put it back, or set its rewind anew",
		})
	}
	demotes := isPrimary && !standby.TakeOver
	r.UsedWaivers.TakeOver = isPrimary && standby.TakeOver
	// A rewind is fresh only for the demotion that it finds pending.
	fresh := demotes && standby.Rewind
	r.UsedWaivers.Rewind = r.spec.Spec.Standby.Rewind && !fresh
	r.podsDiffer = r.podsDiffer || standby.TakeOver != r.spec.Spec.Standby.TakeOver
	r.spec.Spec.Standby = &standby
	r.spec.Standby = r.spec.WantedStandby()
}

// hasTakenOver keeps the removal of takeOver from asking for a demotion, which would leave both clusters read-only.
//
//guard:return false breaks TestCases/removing takeOver leaves
func (r *resolver) hasTakenOver() bool {
	return r.Some(func(m *observed.Member) bool { return m.UsedWaivers.TakeOver })
}

// rewindIsUsed keeps a rewind that was set for one demotion from giving up the writes before another.
//
//guard:return false breaks TestCases/a rewind that stayed in the file
func (r *resolver) rewindIsUsed() bool {
	return r.Some(func(m *observed.Member) bool { return m.UsedWaivers.Rewind })
}

// holdClusterRole keeps a standby a standby, and a primary cluster a primary, until package changeover has recorded the change.
// Only whom a standby follows changes at once, by a rollout.
func (r *resolver) holdClusterRole() {
	switch {
	case r.takesOverWithoutData():
		r.spec.Standby, r.podsDiffer = r.spec.OtherCluster(), true
	case r.changesRoleInUse():
		r.spec.Standby, r.podsDiffer = r.Following.Standby(), true
	}
}

// changesRoleInUse reports whether the spec asks for the other role than the PVCs record. Unchecked, that would make
// two primaries, or throw writes away.
//
//guard:return false breaks TestCases/a standby is not promoted while
func (r *resolver) changesRoleInUse() bool {
	wantsStandby, isStandby := r.spec.Standby != nil, r.Following != ""
	return wantsStandby != isStandby && r.inUse()
}

// takesOverWithoutData reports whether the cluster has yet to get what it is to take over. It would otherwise begin empty.
func (r *resolver) takesOverWithoutData() bool {
	spec := &r.spec.Spec
	takesOver := spec.Standby != nil && spec.Standby.TakeOver
	hasOtherSource := spec.Bootstrap != nil || r.spec.EnabledRestore() != nil
	unfilled := r.Bootstrapping() != nil || !r.EverHadData()
	return takesOver && !hasOtherSource && unfilled && !r.inUse()
}

// inUse reports whether a member has run, or holds data to run on. Any other cluster is free to take either role.
func (r *resolver) inUse() bool {
	return r.MayHoldUnseenData() || r.Some((*observed.Member).WasFilled) || r.Some((*observed.Member).HasPod)
}
