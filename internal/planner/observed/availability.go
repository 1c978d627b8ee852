package observed

import (
	"cmp"

	"github.com/podwright/podwright/model"
)

// Available reports whether the cluster can serve: it has a primary, a majority or a ready member, whichever its
// engine needs. No step decides that for itself.
func (v *View) Available() bool { return v.Server != nil }

func (v *View) server() *Member {
	switch {
	case !v.Peers():
		return v.Primary
	case !v.HasQuorum():
		return nil
	case v.Cluster.Engine.Primary.By != model.ByNone:
		return v.Primary
	}
	stays := func(m *Member) bool { return v.ReadyPeer(m) && m.Wanted && !v.IsLeaving(m) }
	return cmp.Or(v.First(stays), v.First(v.ReadyPeer))
}

// Awaited says, for a message and after "once" or "until", what a cluster that is not available waits for.
func (v *View) Awaited() string {
	switch {
	case v.Cluster.Engine.Primary.By != model.ByNone:
		return "there is a primary"
	case v.Cluster.Engine.Quorum:
		return "a majority of the members is ready"
	}
	return "a member is ready"
}

// QuorumOf returns how many of so many peers must be ready.
func (v *View) QuorumOf(size int) int {
	if v.Cluster.Engine.Quorum {
		return size/2 + 1
	}
	return 1
}

// HasQuorum reports whether enough peers are ready. One on its way in or out counts only while it is ready,
// since the engine may not count it yet, or any more.
func (v *View) HasQuorum() bool {
	size := v.Count(func(m *Member) bool {
		if v.IsJoining(m) || v.IsLeaving(m) {
			return v.ReadyPeer(m)
		}
		return v.InMembership(m)
	})
	return v.Count(v.ReadyPeer) >= v.QuorumOf(size)
}
