package observed

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// Lineage says where the cluster's newest data comes from.
type Lineage struct {
	// RestoreID is the restore that the data descends from: the highest on a filled member. New PVCs get it, and
	// a filled member with a lower one must not start. UpgradeID is the same for upgrades.
	RestoreID, UpgradeID int64
	// ClosedRestoreID is the highest ID of a restore that must not run.
	ClosedRestoreID int64
	// UndoneUpgradeID is the highest ID of an upgrade whose data a restore has replaced.
	UndoneUpgradeID int64
	// Origin is zero for data that began before any origin was recorded.
	Origin Origin
	// Following is empty unless the cluster is a standby.
	Following Following
}

func (v *View) readLineage() {
	for _, m := range v.Members {
		v.ClosedRestoreID = max(v.ClosedRestoreID, m.ClosedRestoreID)
		if m.Data == Filled {
			v.RestoreID, v.UpgradeID = max(v.RestoreID, m.RestoreID), max(v.UpgradeID, m.UpgradeID)
			v.UndoneUpgradeID = max(v.UndoneUpgradeID, m.undoneUpgradeID)
		}
	}
}

// readOrigin takes the origin, and whom the cluster follows, from the member with the highest term.
func (v *View) readOrigin() {
	term := Term(-1)
	for _, m := range v.Members {
		outsider := v.Membership != nil && !v.HasJoined(m)
		// Peers have no terms, and one that has just been cloned has no origin.
		stillUnknown := v.Membership != nil && v.Origin == Origin{}
		newer := m.Term > term || stillUnknown
		if m.WasFilled() && !outsider && newer {
			v.Origin, v.Following, term = m.origin, m.following, m.Term
		}
	}
	if wanted := v.Cluster.WantedStandby(); wanted != nil && v.Following != "" {
		// A standby may follow another cluster at any time.
		v.Following = Follow(wanted)
	}
	first := v.ActingPrimary
	if v.Peers() {
		first = v.First(func(m *Member) bool { return v.ReadyPeer(m) && m.Recordable() })
	}
	if first != nil && !v.HasData() {
		v.Origin = NewOrigin(first, ForNewDatabase)
	}
}

// HasCurrentData reports whether a member holds a whole set of data that is in the cluster's lineage.
// A replica that lags has current data too. Whether it has every write is a matter of its standing.
func (v *View) HasCurrentData(m *Member) bool { return m.Data == Filled && v.InLineage(m) }

// InLineage reports whether a member's PVCs are from after the cluster's latest restore and upgrade.
// Data from before a restore has later positions than the restored data, so it could be elected and undo the restore.
//
//guard:return m.RestoreID >= v.RestoreID breaks TestCases/an upgrade keeps every row
func (v *View) InLineage(m *Member) bool {
	return m.RestoreID >= v.RestoreID && m.UpgradeID >= v.UpgradeID
}

// HasData reports whether any PVC holds data, or part of it.
func (v *View) HasData() bool { return v.Some((*Member).HoldsData) }

// EverHadData reports whether any PVC shows that the cluster has had data. Even an empty PVC shows that, if it was
// made beside a primary: the database existed, and an empty one must not take its place.
//
//guard:return v.Membership != nil || v.HasData() breaks TestCases/empty PVCs that have followed
func (v *View) EverHadData() bool {
	return v.Membership != nil || v.HasData() || v.Some((*Member).WasReplica)
}

// MayHoldUnseenData reports whether PVCs that count as empty may hold a database that no plan has seen ready: they
// have been bound, or their peers were free to start. Those of a bootstrap are bound by its Job, and do not count.
func (v *View) MayHoldUnseenData() bool {
	if v.Bootstrapping() != nil {
		return false
	}
	bound := func(pvc *corev1.PersistentVolumeClaim) bool { return pvc.Status.Phase == corev1.ClaimBound }
	return v.Membership != nil || v.Some(func(m *Member) bool { return slices.ContainsFunc(m.DataPVCs, bound) })
}

// Bootstrapping returns the member that a bootstrap has begun to fill, or nil.
func (v *View) Bootstrapping() *Member {
	return v.First(func(m *Member) bool { return m.FillsFor(ForBootstrap) })
}
