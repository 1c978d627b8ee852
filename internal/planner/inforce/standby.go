package inforce

import "github.com/podwright/podwright/internal/planner/observed"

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
