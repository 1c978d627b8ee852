package rollout

import (
	"fmt"
	"slices"

	"github.com/podwright/podwright/internal/planner/world"
	"github.com/podwright/podwright/model"
)

// tellRoster gives the members' files the lists as they stand, which may not yet be as the spec has them.
func tellRoster(w *world.World) {
	told := &w.C.Roster
	if w.Roster != nil {
		told.Members, told.Founders = w.Roster.Listed(), w.Roster.Founders
	}
	// The member with the newest data must be able to lead until it has handed over.
	told.NeverPrimary = slices.DeleteFunc(told.NeverPrimary, func(number int32) bool {
		return w.Some(func(m *world.Member) bool {
			return m.Number == number && (m == w.Primary() || w.Primary() == nil && m == w.LastPrimary() || !w.Founded() && m.Running() && m == w.Leader())
		})
	})
}

// whyStartPeer is whyStart among peers. Every one that is seated starts, wanted or not, since the others may need it.
func (r rollout) whyStartPeer(m *world.Member) string {
	if !r.Seated(m) || m.Data == world.Empty && !r.RosterKnown() {
		return ""
	}
	if !r.KeepsRoster() && !r.available && !slices.Contains(r.C.Founders(), m.Number) {
		return ""
	}
	return "the member has no Pod"
}

// reportPeers says so if too few peers have their data for the cluster ever to be available.
func (r rollout) reportPeers() {
	if r.available || r.Halted || !r.Founded() || r.Some(func(m *world.Member) bool { return m.Foreign }) {
		return
	}
	size := r.Count(r.Counted)
	whole := r.Count(r.whole)
	// A leave whose Job is gone may have had its effect, and then the member never becomes ready again.
	leaver := r.First(func(m *world.Member) bool { return r.Leaves(m) && r.whole(m) && !r.Serves(m) })
	// One that has joined and was never seen ready may have copied the data, or have nobody left to copy it from.
	newcomers := r.Count(func(m *world.Member) bool { return r.whole(m) && m.Seat == world.Joined && !m.WasReady() })
	switch ways := r.offerRestore() + "delete the members' claims and Pods to start afresh"; {
	case whole == 0:
		r.Block("NoUsableData", "no member has a whole set of current data, and an empty database is never started beside kept data: "+ways)
	case whole < r.Needed(size) && !r.Quorate():
		r.Block("QuorumLost", fmt.Sprintf("only %d of %d members have their data, and a majority may have had writes that they lack: "+
			"bring the volumes back, or %s", whole, size, ways))
	case whole == newcomers && !r.Quorate():
		r.Block("NoUsableData", "every member that has been ready has lost its data: unless a new member becomes ready, bring the volumes back, or "+ways)
	case r.C.Engine.Quorum && leaver != nil && whole-1 < r.Needed(size-1) && !r.Quorate():
		r.Block("QuorumLost", fmt.Sprintf("%s may have left already, and only %d of the other %d members have their data: "+
			"unless it becomes ready, bring the volumes back, or %s", leaver.Name, whole-1, size-1, ways))
	}
}

// whole reports whether a peer has all the data of its seat.
func (r rollout) whole(m *world.Member) bool {
	return r.Seated(m) && m.Data != world.Broken && m.LostClaim() == nil
}

// reportUnavailable says what a cluster that runs and cannot serve is waiting for.
func (r rollout) reportUnavailable() {
	switch {
	case r.available || r.Halted:
	case r.C.Engine.Quorum && !r.Quorate() && r.Some(r.Counted):
		size := r.Count(r.Counted)
		r.Wait("NoQuorum", fmt.Sprintf("%d of %d members are ready, and %d must be", r.Count(r.Serves), size, r.Needed(size)))
	case r.C.Engine.Primary.By == model.ByNone || !r.Some((*world.Member).Ready):
	default:
		message := "waiting for exactly one ready member to have the label " + r.C.Keys.Role + "=" + r.C.Engine.Primary.PrimaryRole
		if !r.C.Engine.Peers() {
			message += "; if the engine promotes none, spec.primary can name one, which gives up the writes that it lacks"
		}
		if silent := r.First(func(m *world.Member) bool { return r.Leads(m) && !m.Ready() }); silent != nil {
			message += ". If the node of " + silent.Name + " is dead, delete the Node: an engine may wait for that member until then"
		}
		r.Wait("NoPrimary", message)
	}
}
