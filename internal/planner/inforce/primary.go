package inforce

import (
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/internal/planner/safety"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/plan"
)

// holdPrimary is for an engine whose caller names the primary. It leaves the role where it is until the named member has
// every write, unless that member was named during an outage.
func (r *resolver) holdPrimary() {
	if !r.CallerNamesPrimary() {
		return
	}
	named, holder := safety.NamedPrimary(r.View), r.roleHolder()
	name := naming.Member(r.spec.Name, r.RequestedPrimary)
	switch {
	case holder == nil && r.lostBeforeCatchingUp(named):
		// The files must name somebody, so until the user decides they name a member that does not exist.
		r.namePrimary(r.Members[len(r.Members)-1].Number + 1)
	case holder == nil || holder.Number == r.RequestedPrimary:
	case named == nil:
		r.keepRoleWith(holder, plan.ReasonPrimaryHasNoData, name+", which spec.primary names, has no current data: "+holder.Name+" stays the primary until it has")
	case r.mustCatchUp(named) || r.wouldStopServing(holder, named):
		r.keepRoleWith(holder, plan.ReasonPrimaryBehind, name+", which spec.primary names, lacks writes: "+holder.Name+" stays the primary until it has caught up")
	}
}

// roleHolder returns the member with the newest data, or nil if that is lost.
func (r *resolver) roleHolder() *observed.Member {
	if r.primaryIsUnrecorded() {
		return r.Primary
	}
	if last := r.LastPrimary; last != nil && r.HasCurrentData(last) {
		return last
	}
	return nil
}

// primaryIsUnrecorded reports whether the first primary may have taken writes before any plan has recorded it.
//
//guard:return false breaks TestCases/a primary is named before the first one is recorded
func (r *resolver) primaryIsUnrecorded() bool { return !r.EverHadData() }

// mustCatchUp reports whether a member was named outside an outage, which gives nothing up, and lacks writes.
//
//guard:return false breaks TestCases/a newly named primary that is behind
func (r *resolver) mustCatchUp(named *observed.Member) bool {
	return safety.NameIsStale(r.View, named) && named.Standing != observed.InSync
}

// lostBeforeCatchingUp keeps the loss of the primary's data from turning an earlier name into consent.
//
//guard:return false breaks TestCases/a named primary that never caught up
func (r *resolver) lostBeforeCatchingUp(named *observed.Member) bool {
	return named != nil && named != r.Primary && r.mustCatchUp(named)
}

// wouldStopServing reports whether the role would go from a primary that serves to a member that is down, and so misses writes.
//
//guard:return false breaks TestCases/a newly named primary is down for its PVCs to be replaced
func (r *resolver) wouldStopServing(holder, named *observed.Member) bool {
	return holder == r.Primary && !named.Ready()
}

func (r *resolver) keepRoleWith(holder *observed.Member, reason, message string) {
	note := plan.Note{Status: plan.Progressing, Reason: reason, Message: message}
	if r.Hibernates() {
		note.Status, note.Field = plan.Settled, "spec.primary"
	}
	r.Notes = append(r.Notes, note)
	r.namePrimary(holder.Number)
}

func (r *resolver) namePrimary(number int32) { r.spec.Spec.Primary, r.podsDiffer = &number, true }
