package observed

import (
	"encoding/json"
	"slices"
	"time"

	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/model"
)

// Membership says which members the engine may be counting, where they are peers. Every data PVC has a copy,
// since a member that has lost its own PVCs must still be made to leave. The highest version counts.
type Membership struct {
	Version  int64   `json:"version"`
	Members  []int32 `json:"members"`
	Founders []int32 `json:"founders"`
	// From is the ID of the request that filled the founders, if one did.
	From string `json:"from,omitempty"`
	// At most one of these is set. Joining stays until the member has been ready.
	Joining *int32 `json:"joining,omitempty"`
	Leaving *int32 `json:"leaving,omitempty"`
	// LeavingSince is when Leaving was set, if the caller passed a time.
	LeavingSince time.Time `json:"leavingSince,omitzero"`
}

// parseMembership returns nil for anything but a membership.
func parseMembership(text string) *Membership {
	var m Membership
	if text == "" || json.Unmarshal([]byte(text), &m) != nil || len(m.Members) == 0 {
		return nil
	}
	if slices.ContainsFunc(m.Listed(), func(n int32) bool { return n < 0 || n >= model.MaxMembers }) {
		return nil
	}
	return &m
}

// Listed returns every member that the membership speaks of, by rising number.
func (m *Membership) Listed() []int32 {
	listed := slices.Clone(m.Members)
	for _, moving := range []*int32{m.Joining, m.Leaving} {
		if moving != nil {
			listed = append(listed, *moving)
		}
	}
	slices.Sort(listed)
	return slices.Compact(listed)
}

// JoinState is on the PVCs with which a peer has joined. New PVCs in their place lack it.
type JoinState string

// The states. A member whose PVCs disagree is inconsistent, which is never stored.
const (
	NotJoined    JoinState = ""
	Founder      JoinState = "founder"
	Joined       JoinState = "joined"
	inconsistent JoinState = "inconsistent"
)

func (v *View) readMembership() {
	for _, m := range v.Members {
		for _, pvc := range m.DataPVCs {
			membership := parseMembership(pvc.Annotations[v.Cluster.Private.Membership])
			if membership == nil {
				continue
			}
			v.membershipVersion = max(v.membershipVersion, membership.Version)
			later := v.Membership == nil || membership.Version > v.Membership.Version
			// A restore's membership counts only once all the PVCs of its first member are released.
			if later && m.Data != Filling {
				v.Membership = membership
			}
		}
	}
}

// addListedMembers adds the peers of which nothing is left. The engine counts them until they are made to leave.
//
//guard:return breaks TestCases/a peer of which nothing is left
func (v *View) addListedMembers(members memberSet) {
	for _, number := range v.Membership.Listed() {
		members.get(v.Cluster, number)
	}
	v.Members = members.sorted()
}

// NextMembership returns a membership as the version that follows all others.
func (v *View) NextMembership(membership Membership) *Membership {
	membership.Version = v.membershipVersion + 1
	return &membership
}

// KeepsMembership reports whether the members are peers with PVCs. Those without have nothing to lose.
func (v *View) KeepsMembership() bool { return v.Peers() && v.Cluster.DataVolumeCount() > 0 }

// MembershipOnEveryPVC reports whether every member has a copy of the membership. Nothing is done on the strength
// of one before that, since it could be lost with a single PVC.
func (v *View) MembershipOnEveryPVC() bool {
	key, value := v.Encode(v.Membership)
	return v.Membership != nil && !v.Some(func(m *Member) bool { return m.Recordable() && !m.AllHold(key, value) })
}

// InMembership reports whether the engine may be counting a member among its peers.
func (v *View) InMembership(m *Member) bool {
	switch {
	case v.Membership != nil:
		return slices.Contains(v.Membership.Members, m.Number)
	case v.KeepsMembership():
		// The PVCs come from Render, or from before the members were peers.
		return m.WasFilled() && v.InLineage(m) && m.Active()
	}
	return v.Peers() && m.Wanted
}

// HasJoined reports whether a peer is in the membership, and has the PVCs with which it joined.
func (v *View) HasJoined(m *Member) bool {
	if v.Membership == nil {
		return v.InMembership(m)
	}
	return v.InMembership(m) && joinedWithThesePVCs(m) && m.Data != Filling
}

// joinedWithThesePVCs tells a peer from one that has lost its disk. That one has forgotten its votes, so it must leave
// and join again before it starts.
//
//guard:return true breaks TestCases/a peer that has lost its PVCs
func joinedWithThesePVCs(m *Member) bool { return m.JoinState == Founder || m.JoinState == Joined }

// ReadyPeer reports whether a peer has joined and is ready.
func (v *View) ReadyPeer(m *Member) bool { return m.Ready() && v.HasJoined(m) }

// IsJoining reports whether a peer is on its way in.
func (v *View) IsJoining(m *Member) bool {
	return v.Membership != nil && ptr.Equal(v.Membership.Joining, &m.Number)
}

// IsLeaving reports whether a peer is on its way out.
func (v *View) IsLeaving(m *Member) bool {
	return v.Membership != nil && ptr.Equal(v.Membership.Leaving, &m.Number)
}

// HasLeft reports whether a peer is out of the membership, and its PVCs still hold what it had while it was in.
func (v *View) HasLeft(m *Member) bool {
	if v.Membership == nil || v.InMembership(m) || v.IsJoining(m) {
		return false
	}
	switch m.Data {
	case Empty:
		return m.JoinState != NotJoined
	case Filled:
		freshCopy := m.Request == CloneByTask || m.Request == CloneBySnapshot
		return m.JoinState != NotJoined || !freshCopy
	default:
		return false
	}
}

// AwaitsFounders reports whether the first peers are recorded, and none has been seen ready yet.
func (v *View) AwaitsFounders() bool { return v.Membership != nil && !v.HasData() }
