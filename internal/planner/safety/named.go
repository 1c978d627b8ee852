package safety

import (
	"cmp"

	"github.com/podwright/podwright/internal/planner/observed"
)

// NamedPrimary returns the member that spec.primary names, if it has current data and the name counts.
//
// Where the engine elects its primary, a name gives up the writes that the member lacks. So it counts only if it was set
// during the present outage: a value that was left in the file must not pick the primary of a later failure.
// Where the caller names the primary there is always a name, and package inforce decides when it takes effect.
func NamedPrimary(v *observed.View) *observed.Member {
	m := specPrimary(v)
	if m == nil || !v.HasCurrentData(m) {
		return nil
	}
	if !v.CallerNamesPrimary() && NameIsStale(v, m) {
		return nil
	}
	return m
}

func specPrimary(v *observed.View) *observed.Member {
	if v.Cluster.Spec.Primary == nil && !v.CallerNamesPrimary() {
		return nil
	}
	return v.Member(v.Cluster.NamedPrimary())
}

// NameIsStale reports whether spec.primary has named a member since a time at which there was no outage.
//
//guard:return false breaks TestCases/a name that was left standing
func NameIsStale(v *observed.View, m *observed.Member) bool {
	if stale, decided := JudgeName(v, m); decided {
		return stale
	}
	return m.StalePrimary
}

// JudgeName says what a member's PVCs are to record about spec.primary. A name goes stale whenever it is seen outside
// an outage, and becomes fresh again once it has been taken away. During an outage the record stands, and nothing is decided.
func JudgeName(v *observed.View, m *observed.Member) (stale, decided bool) {
	switch {
	case v.Peers() || !m.Recordable() || !v.InLineage(m):
		return false, false
	case !asksToPromote(v, m):
		return false, true
	}
	return true, v.Tracked && !inOutage(v)
}

func asksToPromote(v *observed.View, m *observed.Member) bool {
	if v.CallerNamesPrimary() {
		// This goes by the spec as it was written, so that neither a refusal nor a held role takes the name back.
		return m.Number == v.RequestedPrimary && m != cmp.Or(v.ActingPrimary, v.LastPrimary)
	}
	return v.Cluster.Spec.Primary != nil && m.Number == *v.Cluster.Spec.Primary
}

// inOutage reports whether the cluster is down unplanned: no primary serves, and the last one's data is gone or it has
// been tried.
func inOutage(v *observed.View) bool {
	primaryServes := v.ActingPrimary != nil && v.ActingPrimary == v.Primary
	lastCanReturn := v.WasTracked && v.LastPrimary != nil && v.HasCurrentData(v.LastPrimary)
	merelyStopped := lastCanReturn && stoppedOrStopping(v)
	return !primaryServes && !merelyStopped
}

// stoppedOrStopping reports whether the last primary is meant to sleep, or has yet to be tried.
// A name that is set then is no answer to a failure.
//
//guard:return false breaks TestCases/a name that is set in hibernation
//guard:return !v.Some((*observed.Member).HasPod) breaks TestCases/a name that is set as the cluster falls asleep
func stoppedOrStopping(v *observed.View) bool {
	return v.Hibernates() || !v.Some((*observed.Member).HasPod)
}
