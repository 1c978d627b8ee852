package world

import (
	"cmp"
	"slices"

	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

// Record writes on the claims what the Pods show about their data, so that it outlives both the Pods and the saved state.
func (w *World) Record() {
	if w.C.Engine.Peers() {
		w.recordPeers()
		return
	}
	primary, last := w.actingPrimary(), w.LastPrimary()
	serving := primary != nil && primary == w.Primary()
	// A name answers an outage. There is none while the last primary serves, is meant to sleep, or has yet to be tried.
	spends := serving || w.tracked && last != nil && w.Current(last) && (w.C.Spec.Hibernate || !w.Some((*Member).HasPod))
	w.tracked = w.tracked || primary != nil && (primary != last || w.C.Spec.Primary != nil && w.C.Engine.Primary.By != model.ByCaller)
	if primary != nil && !w.HasData() {
		w.Origin = w.NewOrigin(primary, "")
	}
	for _, m := range w.Members {
		switch {
		case m.Foreign || m.Data == None || m.Data == Filling:
			continue
		case !w.Descends(m):
			w.record(m, "its data is from before the last restore or upgrade", Behind)
			continue
		case m == primary && w.tracked:
			term := m.Term
			if m != last || term == 0 {
				term = w.NextTerm()
			}
			w.record(m, "the member is the primary, and starts first if all are stopped", term, Leading)
		case serving && w.tracked:
			w.recordReplica(m)
		}
		if m.Ready() || m == primary {
			w.recordData(m)
		}
		w.record(m, "the claims say whom the cluster follows", w.Following)
		named := m == w.named()
		if w.C.Engine.Primary.By == model.ByCaller {
			// Here the name is always there, and a refused change does not take it back.
			named = m.Number == w.NamedPrimary && m != cmp.Or(primary, last)
		}
		if spends && w.tracked || !named {
			m.NameSpent = named
			w.record(m, "spec.primary gives rows up only if it is set during an outage", NameSpent(named))
		}
	}
}

// actingPrimary returns the ready primary, or else a member whose label shows that it has taken over since it was last recorded.
func (w *World) actingPrimary() *Member {
	if w.C.Engine.Peers() {
		return nil
	}
	primary := w.Primary()
	if primary == nil && w.C.Engine.Primary.By != model.ByCaller {
		primary = w.only(func(m *Member) bool { return w.labelled(m) && (m.Standing == InStep || m.Standing == Behind) })
	}
	if primary == nil || primary.Foreign || primary.Data == None || primary.Data == Filling || !w.Descends(primary) {
		return nil
	}
	return primary
}

func (w *World) recordReplica(m *Member) {
	switch {
	case m.Ready():
		w.record(m, "the member is in step with the primary", InStep)
	case w.labelled(m):
		w.record(m, "another member has taken over from it", Deposed)
	default:
		w.record(m, "the primary is ready without it", Behind)
	}
}

func (w *World) recordData(m *Member) {
	const reason = "the member is ready, so its claims hold data"
	if m.PartlyEmpty {
		w.record(m, reason, Filled)
	}
	if w.tracked && m.Data != Broken {
		w.record(m, reason, w.Origin, dataVolumesOf(w.C))
	}
}

// NewOrigin returns the origin of a line of data that begins on a member.
func (w *World) NewOrigin(m *Member, purpose Purpose) Origin {
	return Origin{For: cmp.Or(purpose, "empty"), Detail: string(w.DataClaims(m)[0].UID)}
}

// record has marks written before any step's action runs, in one patch for each claim.
func (w *World) record(m *Member, reason string, marks ...Mark) {
	for _, mark := range marks {
		key, value := mark.entry(&w.C.Keys)
		for i, claim := range m.Claims {
			if claim != nil && w.C.Volumes[i].Data && !holds(claim, key, value) {
				m.records, m.recordReason = append(m.records, mark), cmp.Or(m.recordReason, reason)
				break
			}
		}
	}
}

// Spending reports whether this plan records a name as spent.
func (w *World) Spending() bool {
	return w.Some(func(m *Member) bool { return slices.Contains(m.records, Mark(NameSpent(true))) })
}

// recorded returns the patches for all that was recorded. A new term goes first, so that a crash never leaves the claims with no primary.
func (w *World) recorded() []plan.Action {
	var actions []plan.Action
	for _, m := range w.Members {
		if len(m.records) == 0 {
			continue
		}
		patches := w.patches(m, m.recordReason, m.records)
		if _, leads := m.records[0].(Term); leads {
			actions = append(patches, actions...)
		} else {
			actions = append(actions, patches...)
		}
	}
	return actions
}
