package observed

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/internal/workload"
)

// Member is one database server, as it was observed.
type Member struct {
	Number int32
	// Name is its Pod's name.
	Name string
	// Wanted says that its number is below spec.members.
	Wanted bool
	// Foreign says that someone else's object has the name of its Pod or of one of its PVCs.
	Foreign bool
	// Pod is nil if there is none. It may be terminating.
	Pod *corev1.Pod

	// PVCs has an entry for each of the cluster's volumes, which is nil for a missing PVC.
	PVCs []*corev1.PersistentVolumeClaim
	// DataPVCs are those of them that exist, and are for volumes that hold data.
	DataPVCs []*corev1.PersistentVolumeClaim
	// LeftoverPVCs are for volumes that the spec no longer has.
	LeftoverPVCs []*corev1.PersistentVolumeClaim
	// UnlabelledPVCs are someone else's, and have the names of its own.
	UnlabelledPVCs []*corev1.PersistentVolumeClaim

	Recorded
}

// HasPod reports whether the member has a Pod, in whatever state.
func (m *Member) HasPod() bool { return m.Pod != nil }

// Running reports whether the member has a Pod that has not ended and is not being deleted.
func (m *Member) Running() bool { return m.HasPod() && !Deleting(m.Pod) && !workload.Ended(m.Pod) }

// Ready reports whether the member is running and passes its readiness probes.
func (m *Member) Ready() bool { return m.Running() && workload.Ready(m.Pod) }

// Active reports whether the member is wanted, or is scaled away and has yet to stop.
func (m *Member) Active() bool { return m.Wanted || m.HasPod() }

// FailsToStart reports whether a member has a Pod that something keeps from starting.
func (m *Member) FailsToStart() bool { return m.HasPod() && workload.StartFailureOf(m.Pod) != nil }

// HasDataPVC reports whether the member has a PVC for its data, whatever that holds.
func (m *Member) HasDataPVC() bool { return m.Data != None }

// HasAllPVCs reports whether the member has a PVC for each volume.
func (m *Member) HasAllPVCs() bool { return !slices.Contains(m.PVCs, nil) }

// HoldsData reports whether the member's PVCs hold data, or part of it.
func (m *Member) HoldsData() bool { return m.Data != None && m.Data != Empty }

// WasFilled reports whether the member has had a whole set of data, even if it has lost part of it since.
func (m *Member) WasFilled() bool { return m.Data == Filled || m.Data == Broken }

// FillsFor reports whether the member's PVCs are half filled for a purpose.
func (m *Member) FillsFor(purpose Purpose) bool { return m.Data == Filling && m.Request.For == purpose }

// Recordable reports whether what the member's Pod shows is about the data on its PVCs, and so may be written on them.
func (m *Member) Recordable() bool {
	return !m.Foreign && m.Data != None && m.Data != Filling && !m.podPredatesPVCs()
}

// IsBehind reports whether the member is recorded as lacking writes.
func (m *Member) IsBehind() bool { return m.Standing == Behind || m.Standing == Demoted }

// WasReplica reports whether the member was last recorded beside another that was the primary.
func (m *Member) WasReplica() bool { return m.Standing != NoStanding }

// WasPrimary reports whether the member was last recorded as the primary, although another may have a later term.
func (m *Member) WasPrimary() bool { return m.Term > 0 && !m.WasReplica() }

// WasReady reports whether a peer has been seen ready on the data that it has. A clone has no origin until then.
func (m *Member) WasReady() bool {
	untriedClone := m.Request.For == ForClone && m.origin == Origin{}
	return m.Data != Empty && !untriedClone
}

// HasDeletingPVC reports whether one of the member's PVCs is being deleted.
func (m *Member) HasDeletingPVC() bool {
	return slices.ContainsFunc(m.PVCs, func(pvc *corev1.PersistentVolumeClaim) bool { return pvc != nil && Deleting(pvc) })
}

// LostPVC returns a PVC of the member whose volume is gone, or nil.
func (m *Member) LostPVC() *corev1.PersistentVolumeClaim {
	for _, pvc := range m.PVCs {
		if pvc != nil && pvc.Status.Phase == corev1.ClaimLost {
			return pvc
		}
	}
	return nil
}

// HasSoundPVCs reports whether none of the member's PVCs is lost or being deleted.
func (m *Member) HasSoundPVCs() bool { return !m.HasDeletingPVC() && m.LostPVC() == nil }
