package world

import "github.com/podwright/podwright/internal/kind"

// Stop deletes a member's Pod, unless it is gone or going.
func (w *World) Stop(m *Member, reason string) {
	switch {
	case m.Pod == nil:
	case Deleting(m.Pod):
		w.Wait("MemberStopping", "Pod "+m.Name+" is stopping, which on a dead node lasts until the Node is deleted")
	default:
		w.Do(Delete(kind.Pod, m.Pod, reason))
	}
}

// StopAll stops the members that are not held, and reports whether all of their Pods are gone. The
// primary goes last, and only once the claims say that it has the newest data and that the others lack some.
func (w *World) StopAll(reason string) bool {
	primary, last := w.actingPrimary(), w.LastPrimary()
	goesLast := func(m *Member) bool { return m == primary || primary == nil && w.Leads(m) }
	stoppable := func(m *Member) bool { return m.Pod != nil && !m.Held }
	othersLeft := w.Some(func(m *Member) bool { return stoppable(m) && !goesLast(m) })
	// It may take writes between two of its probes.
	alone := last != nil && w.Leads(last) && !othersLeft && (primary == nil || primary == last)
	for _, m := range w.Members {
		if m.Foreign && m.Held {
			continue
		}
		if w.Retire(m); w.tracked && m != last && m.Pod == nil && m.Data == Filled && (alone || m.Standing == Leading && last != nil) {
			w.record(m, "the primary has outlasted it", Behind)
		}
		switch {
		case !stoppable(m), goesLast(m) && othersLeft, m == primary && m != last:
		case Deleting(m.Pod):
			w.Stop(m, reason)
		default:
			// Only as it was seen: it may have become the primary since.
			w.Do(AsSeen(Delete(kind.Pod, m.Pod, reason), m.Pod))
		}
	}
	return !w.Some(stoppable)
}
