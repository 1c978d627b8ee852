package observed

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/internal/workload"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
)

// This file compares the members' PVCs with those that the spec in force describes.

// ReplacesPVCs reports whether the spec asks for data PVCs to be replaced where a patch cannot make them fit it.
// Without that request, a changed class or size deletes nothing.
//
//guard:return !v.inSet breaks TestCases/PVCs of another class stay
func (v *View) ReplacesPVCs() bool {
	return v.Cluster.Spec.Claims.WhenChanged == model.Delete && !v.inSet
}

// NeedsNewPVCs reports whether a wanted member is to be rebuilt, or has a PVC that [View.NeedsReplacing].
func (v *View) NeedsNewPVCs(m *Member) bool {
	misfits := v.ReplacesPVCs() && m.Wanted && slices.ContainsFunc(m.PVCs, func(pvc *corev1.PersistentVolumeClaim) bool { return v.NeedsReplacing(m, pvc) })
	return misfits || v.NeedsRebuild(m)
}

// NeedsRebuild reports whether the spec asks for a wanted member's data to be copied again, whatever its PVCs are like.
func (v *View) NeedsRebuild(m *Member) bool {
	lostItsNode := m.NodeLost && v.Cluster.Spec.Claims.WhenNodeLost == model.Delete
	asked := v.IsAskedToRebuild(m) || lostItsNode
	return asked && m.Wanted && m.HasDataPVC() && !v.inSet
}

// IsAskedToRebuild reports whether spec.rebuild names a member, with an ID that is newer than its PVCs.
// Without that, a request that stays in the file would delete every copy that is made for it.
//
//guard:return v.Cluster.Spec.Rebuild != nil && *v.Cluster.Spec.Rebuild.Member == m.Number breaks TestCases/a rebuild runs once
func (v *View) IsAskedToRebuild(m *Member) bool {
	rebuild := v.Cluster.Spec.Rebuild
	return rebuild != nil && ptr.Equal(rebuild.Member, &m.Number) && rebuild.ID > m.RebuildID
}

// LastRebuildID returns the highest ID that the spec or any PVC has.
func (v *View) LastRebuildID() RebuildID {
	id := ptr.Deref(v.Cluster.Spec.Rebuild, model.Rebuild{}).ID
	for _, m := range v.Members {
		id = max(id, m.RebuildID)
	}
	return RebuildID(id)
}

// DesiredPVC returns the PVC that a member should have for a volume, by its index. It is nil if that fails the plan.
// Later plans may get the same object, so it is only for comparing.
func (v *View) DesiredPVC(m *Member, volume int) *corev1.PersistentVolumeClaim {
	c := v.Cluster
	derive := func(c *resolve.Resolved) (*corev1.PersistentVolumeClaim, error) {
		return build.PVC(c, c.Volumes[volume], m.Number)
	}
	pvc, err := resolve.Memo(c, "PVC "+c.Volumes[volume].Name+"/"+m.Name, derive)
	if v.failed(err) {
		return nil
	}
	return v.withGrownSize(pvc, m, volume)
}

// NeedsReplacing reports whether the spec asks to have one of a member's PVCs, which may be nil, replaced.
func (v *View) NeedsReplacing(m *Member, live *corev1.PersistentVolumeClaim) bool {
	if live == nil || !v.ReplacesPVCs() {
		return false
	}
	volume := slices.Index(m.PVCs, live)
	desired := v.DesiredPVC(m, volume)
	if desired == nil || !v.Cluster.Volumes[volume].Data || v.wasMadeFor(live, desired) {
		return false
	}
	want := desired.Spec.Resources.Requests.Storage()
	shrinks := want.Cmp(SizeOf(live)) < 0
	// A request can be lowered only to above the capacity.
	revertsExpansion := want.Cmp(SizeOf(live)) == 0 && want.Cmp(*live.Spec.Resources.Requests.Storage()) < 0
	return HasOtherClass(live, desired) || shrinks || revertsExpansion
}

// wasMadeFor reports whether a PVC was asked for just as it is desired now. Admission changed it as it was made, and
// would do the same to the next one, so that the member's data would be deleted again and again.
//
//guard:return false breaks TestNextReplacesNoClaimTwice
func (v *View) wasMadeFor(live, desired *corev1.PersistentVolumeClaim) bool {
	return live.Annotations[v.Cluster.Private.MadeFor] == ClassAndSize(desired)
}

// ClassAndSize returns the value of the annotation that says what a PVC was made for.
func ClassAndSize(pvc *corev1.PersistentVolumeClaim) string {
	return ptr.Deref(pvc.Spec.StorageClassName, "") + "/" + pvc.Spec.Resources.Requests.Storage().String()
}

// HasOtherClass reports whether the desired PVC names a StorageClass that the live one does not have.
func HasOtherClass(live, desired *corev1.PersistentVolumeClaim) bool {
	class := desired.Spec.StorageClassName
	return class != nil && *class != ptr.Deref(live.Spec.StorageClassName, "")
}

// SizeOf returns what a PVC asks for, or what it has if an expansion has not got that far.
func SizeOf(pvc *corev1.PersistentVolumeClaim) resource.Quantity {
	asked, has := pvc.Spec.Resources.Requests.Storage(), pvc.Status.Capacity.Storage()
	if !has.IsZero() && has.Cmp(*asked) < 0 {
		return *has
	}
	return *asked
}

// AwaitsSnapshot reports whether a member has a PVC that still needs a clone's temporary snapshot, and so holds nothing yet.
func (v *View) AwaitsSnapshot(m *Member) bool {
	for i, pvc := range m.PVCs {
		if pvc == nil || pvc.Spec.DataSource == nil {
			// Most have none, and the name need not be built.
			continue
		}
		if workload.AwaitsSnapshot(pvc, naming.Snapshot(v.Cluster.Name, v.Cluster.Volumes[i].Name)) {
			return true
		}
	}
	return false
}

// ExpansionFailed reports whether the driver has given up on the size that a PVC asks for now.
// The statuses that end in Failed are those of Kubernetes before 1.31.
func ExpansionFailed(pvc *corev1.PersistentVolumeClaim) bool {
	switch pvc.Status.AllocatedResourceStatuses[corev1.ResourceStorage] {
	case corev1.PersistentVolumeClaimNodeResizeInfeasible, "NodeResizeFailed":
		return true
	case corev1.PersistentVolumeClaimControllerResizeInfeasible, "ControllerResizeFailed":
		// The controller tries again for another size. The node does not.
		tried := pvc.Status.AllocatedResources.Storage()
		return tried.IsZero() || tried.Cmp(*pvc.Spec.Resources.Requests.Storage()) == 0
	default:
		return false
	}
}
