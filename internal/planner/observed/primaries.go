package observed

import "github.com/podwright/podwright/model"

// Primaries holds the three answers to "who is the primary?". In a healthy cluster they are one member. Each may be nil.
type Primaries struct {
	// Primary is the one that serves now: the only ready member with the primary's role label.
	Primary *Member
	// LastPrimary is the one that the PVCs record. It has the newest data, even if that is no longer whole. It is nil
	// if that member's PVCs are gone, and among peers.
	LastPrimary *Member
	// ActingPrimary is the one that this plan records: Primary, or else a member whose label shows that it has taken
	// over without having been seen ready. It is nil among peers.
	ActingPrimary *Member

	// Tracked says that the PVCs record terms and standings, or a membership, once this plan has run. Those of a rendered
	// cluster do not, so that it is settled as it stands, until its primary moves or spec.primary is set.
	Tracked bool
	// WasTracked is Tracked before this plan. The two differ only in the plan that writes the first term.
	WasTracked bool
}

func (v *View) readPrimaries() {
	if !v.Peers() {
		v.LastPrimary = v.lastPrimary()
	}
	v.Primary = v.only(v.servesAsPrimary)
	v.WasTracked = v.Membership != nil || v.Some(func(m *Member) bool { return m.Term > 0 || m.WasReplica() })
	v.Tracked = v.WasTracked
	if v.Peers() {
		return
	}
	v.ActingPrimary = v.actingPrimary()
	if v.ActingPrimary != nil {
		moved := v.ActingPrimary != v.LastPrimary
		named := v.Cluster.Spec.Primary != nil && !v.CallerNamesPrimary()
		v.Tracked = v.WasTracked || moved || named
	}
}

// HasPrimaryLabel reports whether a member's Pod, in whatever state, has the primary's role label.
func (v *View) HasPrimaryLabel(m *Member) bool {
	primary := &v.Cluster.Engine.Primary
	return m.HasPod() && primary.By != model.ByNone && m.Pod.Labels[v.Cluster.Keys.Role] == primary.PrimaryRole
}

// RunsAsPrimary reports whether a member is running with the primary's role label, ready or not.
func (v *View) RunsAsPrimary(m *Member) bool { return m.Running() && v.HasPrimaryLabel(m) }

// servesAsPrimary asks for readiness too. A Pod on a dead node keeps its label, and must not hide its successor.
//
//guard:return m.Running() && v.HasPrimaryLabel(m) breaks TestCases/a label on a dead node does not hide
func (v *View) servesAsPrimary(m *Member) bool {
	return m.Ready() && v.HasPrimaryLabel(m) && !v.labelIsOutdated(m)
}

// only returns the one member that passes a test, or nil. Of two that look like the primary, either may be the stale one.
//
//guard:return v.First(test) breaks TestNextTakesNeitherOfTwoReadyPrimaries
func (v *View) only(test func(*Member) bool) *Member {
	first := v.First(test)
	if v.SomeOther(first, test) {
		return nil
	}
	return first
}

func (v *View) lastPrimary() *Member {
	var last *Member
	for _, m := range v.Members {
		// A member that a restore has begun to overwrite still counts, so that no older one passes for the newest.
		hadData := m.WasFilled() || m.FillsFor(ForRestore)
		if hadData && v.InLineage(m) && hasLaterTerm(m, last) {
			last = m
		}
	}
	if last == nil || wasSucceeded(last) || lacksRecord(last) {
		return nil
	}
	return last
}

// hasLaterTerm orders members by when they were the primary. Any member is later than nil.
//
//guard:return than == nil breaks TestCases/a name that was left standing
func hasLaterTerm(m, than *Member) bool { return than == nil || m.Term > than.Term }

// wasSucceeded reports whether a former primary has been recorded as a replica since. If it has the highest term that
// is left, then the PVCs of its successor are gone, and with them later writes.
//
//guard:return false breaks TestCases/a former primary does not lead
func wasSucceeded(m *Member) bool { return m.WasReplica() }

// lacksRecord reports whether nothing says that a member was ever the primary. Member 0 needs no term, since it is
// the first primary of a rendered cluster.
//
//guard:return false breaks TestNextTakesNoMemberWithoutARecord
func lacksRecord(m *Member) bool { return m.Term == 0 && m.Number != 0 }

func (v *View) actingPrimary() *Member {
	primary := v.Primary
	if primary == nil && !v.CallerNamesPrimary() {
		primary = v.only(v.hasTakenOver)
	}
	if primary != nil && primary.Recordable() && v.InLineage(primary) {
		return primary
	}
	return nil
}

// hasTakenOver reports whether a member that is recorded as a replica has gained the primary's label. It may take
// writes, and go down again, before any probe finds it ready. A demoted member's label is merely left over.
//
//guard:return false breaks TestCases/a primary that is never seen ready
func (v *View) hasTakenOver(m *Member) bool {
	return m.wasUnlabelled() && v.HasPrimaryLabel(m) && !v.labelIsOutdated(m)
}

// NextTerm returns the term that makes a member the last primary.
func (v *View) NextTerm() Term {
	var term Term
	for _, m := range v.Members {
		term = max(term, m.Term)
	}
	return term + 1
}

// Electable reports whether the spec lets a member become the primary.
func (v *View) Electable(m *Member) bool { return !v.Cluster.NeverPrimary(m.Number) }

// AgentRemembers reports whether the engine's agent keeps a record of its own of how far the cluster had come.
// Such an agent promotes no member that lacks writes, unless it is asked to.
func (v *View) AgentRemembers() bool {
	return len(v.Cluster.Engine.AgentObjects) > 0 && !v.CallerNamesPrimary()
}
