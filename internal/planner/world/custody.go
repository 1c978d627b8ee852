package world

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/model"
)

// This file says who holds the data. No step decides for itself who may start first, or whose data may be replaced.

// labelled reports whether a member's Pod, in whatever state, has the primary's role label.
func (w *World) labelled(m *Member) bool {
	return m.Pod != nil && w.C.Engine.Primary.By != model.ByNone && m.Pod.Labels[w.C.Keys.Role] == w.C.Engine.Primary.PrimaryRole
}

// Leads reports whether a member is running with the primary's role label, ready or not.
func (w *World) Leads(m *Member) bool { return m.Running() && w.labelled(m) }

// Primary returns the one ready member with the primary's label, or nil. A Pod that is not ready does
// not count against it, since one on a dead node keeps its labels.
func (w *World) Primary() *Member {
	return w.only(func(m *Member) bool { return m.Ready() && w.labelled(m) })
}

func (w *World) only(test func(*Member) bool) *Member {
	first := w.First(test)
	if w.Some(func(m *Member) bool { return m != first && test(m) }) {
		return nil
	}
	return first
}

// Current reports whether a member holds a whole set of data that descends from the cluster's latest restore and upgrade.
func (w *World) Current(m *Member) bool { return m.Data == Filled && w.Descends(m) }

// Descends reports whether a member's claims are from after the cluster's latest restore and upgrade.
func (w *World) Descends(m *Member) bool {
	return m.RestoreID >= w.Lineage && m.UpgradeID >= w.Upgraded
}

// IsBehind reports whether a member is recorded as lacking writes.
func (m *Member) IsBehind() bool { return m.Standing == Behind || m.Standing == Deposed }

// HoldsData reports whether a member's claims hold data, or part of it.
func (m *Member) HoldsData() bool { return m.Data != None && m.Data != Empty }

// WasReady reports whether a peer has been seen ready on the data that it has. A clone has no origin until then.
func (m *Member) WasReady() bool {
	return m.Data != Empty && (m.Request.For != ForClone || m.origin != Origin{})
}

// HasData reports whether any claim holds data, or part of it.
func (w *World) HasData() bool { return w.Some((*Member).HoldsData) }

// Founded reports whether any claim shows that the cluster has had data. Only one that has not may start empty.
func (w *World) Founded() bool {
	return w.Roster != nil || w.Some(func(m *Member) bool { return m.HoldsData() || m.Standing != Leading })
}

// MayHaveRun reports whether claims that count as empty may hold a database that nobody has seen yet: they have been
// bound, or their peers were free to start. Those of a bootstrap are bound by its Job.
func (w *World) MayHaveRun() bool {
	bound := func(claim *corev1.PersistentVolumeClaim) bool { return claim.Status.Phase == corev1.ClaimBound }
	return !w.Some(func(m *Member) bool { return m.Fills(ForBootstrap) }) &&
		(w.Roster != nil || w.Some(func(m *Member) bool { return slices.ContainsFunc(w.DataClaims(m), bound) }))
}

// LastPrimary returns the member that was last recorded as the primary, and so has the newest data, even
// if that is no longer whole. It is nil if that member's claims are gone, and among peers.
func (w *World) LastPrimary() *Member {
	if w.C.Engine.Peers() {
		return nil
	}
	var last *Member
	for _, m := range w.Members {
		ran := m.Data == Filled || m.Data == Broken || m.Fills(ForRestore)
		if ran && w.Descends(m) && (last == nil || m.Term > last.Term) {
			last = m
		}
	}
	// Member 0 needs no term, so that a rendered cluster is settled as it stands.
	if last == nil || last.Standing != Leading || last.Term == 0 && last.Number != 0 {
		return nil
	}
	return last
}

// Leader returns the member that may start first, or nil if every choice could lose data that nobody gave up.
// Among peers there is none, since all that are seated start.
func (w *World) Leader() *Member {
	named, last := w.Named(), w.LastPrimary()
	whole := last != nil && w.Current(last)
	switch {
	case w.C.Engine.Peers():
		return nil
	case !w.Founded():
		return w.founder()
	case w.C.Engine.Primary.By == model.ByCaller:
		return named
	case named != nil && (!whole || !last.Ready()):
		return named
	case whole:
		return last
	}
	inStep := func(m *Member) bool { return w.Current(m) && m.Standing == InStep && w.Electable(m) }
	return cmp.Or(w.First(func(m *Member) bool { return inStep(m) && m.Running() }), w.First(inStep))
}

// Tracked reports whether the claims record terms and standings.
func (w *World) Tracked() bool { return w.tracked }

// Named returns the member that spec.primary names, if it has current data and the name is not spent.
func (w *World) Named() *Member {
	m := w.named()
	if m == nil || !w.Current(m) || m.NameSpent && w.C.Engine.Primary.By != model.ByCaller {
		return nil
	}
	return m
}

func (w *World) named() *Member {
	if w.C.Spec.Primary == nil && w.C.Engine.Primary.By != model.ByCaller {
		return nil
	}
	return w.First(func(m *Member) bool { return m.Number == w.C.NamedPrimary() })
}

// founder returns the member that makes a new cluster's database.
func (w *World) founder() *Member {
	if w.Some(func(m *Member) bool { return m.Foreign }) {
		// Someone else's claim may be this cluster's data, with its labels lost.
		return nil
	}
	// One that has already started may have initialised its claims, and the agent's record of that goes only with its Pod.
	if started := cmp.Or(w.First((*Member).Running), w.First((*Member).HasPod)); started != nil && w.C.Engine.Primary.By != model.ByCaller {
		return started
	}
	return cmp.Or(w.named(), w.First(w.Electable))
}

// Replaceable reports whether a member's data may be deleted or emptied: another member serves as the
// primary, on whole data, and its claims say so.
func (w *World) Replaceable(m *Member) bool {
	if w.C.Engine.Peers() {
		return w.replaceablePeer(m)
	}
	primary := w.Primary()
	return primary != nil && primary != m && primary == w.LastPrimary() && w.Current(primary)
}

// MayMove reports whether a member's data claims may be deleted now, to be made again as the spec has them.
// Members go one at a time. One that holds no data costs nothing, and so does not wait for the others.
func (w *World) MayMove(m *Member) bool {
	if !w.MustMove(m) || w.C.Spec.Rollout.Paused || w.C.Spec.Hibernate {
		return false
	}
	missed := func(other *Member) bool {
		return other != m && (other.Wanted || other.Pod != nil) && (!other.Ready() || !w.Current(other))
	}
	// Nor does the data of a peer that the engine does not count.
	unused := m.Data == Empty && !m.Ready() || w.Roster != nil && m.Pod == nil && !w.Counted(m)
	return w.Replaceable(m) && (unused || !w.Some(missed))
}
