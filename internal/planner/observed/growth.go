package observed

import (
	"encoding/json"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/podwright/podwright/internal/resolve"
)

// This file works out the size of a volume that has a maxSize. Nothing is stored: the PVCs show how far it has grown.

// growAt is the percentage at which a volume grows.
const growAt = 80

// Usage is what a member says of one of its file systems.
type Usage struct {
	// Bytes is its size. It is zero if the member has not said.
	Bytes       int64 `json:"bytes"`
	UsedPercent int   `json:"usedPercent"`
}

// UsageOf returns what a member says of the volume at an index. It counts while the member is unready, which a full disk makes it.
func (v *View) UsageOf(m *Member, volume int) Usage {
	if !m.Running() || m.PVCs[volume] == nil || m.Pod.Annotations[v.Cluster.Keys.Facts] == "" {
		return Usage{}
	}
	var facts struct {
		Volumes map[string]Usage `json:"volumes"`
	}
	if json.Unmarshal([]byte(m.Pod.Annotations[v.Cluster.Keys.Facts]), &facts) != nil {
		return Usage{}
	}
	const largest = 1 << 60
	if usage := facts.Volumes[v.Cluster.Volumes[volume].Name]; usage.Bytes > 0 && usage.Bytes < largest && usage.UsedPercent <= 100 {
		return usage
	}
	return Usage{}
}

// IsShared reports whether a file system is far larger than its PVC, as that of a node or an NFS server is. Growing the PVC would not help.
func (u Usage) IsShared(pvc *corev1.PersistentVolumeClaim) bool {
	return u.Bytes/2 > max(pvc.Status.Capacity.Storage().Value(), pvc.Spec.Resources.Requests.Storage().Value())
}

// needs returns the size that a file system asks for, or zero. That follows from its own size and not from the PVC's,
// so a statement from before an expansion does not cause another.
//
//guard:return (pvc.Spec.Resources.Requests.Storage().Value() * 3 / 2) * int64(min(1, u.UsedPercent/growAt)) breaks TestCases/a volume grows once
func (u Usage) needs(pvc *corev1.PersistentVolumeClaim) int64 {
	if u.UsedPercent < growAt || u.IsShared(pvc) {
		return 0
	}
	const gibibyte = 1 << 30
	return (u.Bytes + u.Bytes/2 + gibibyte - 1) / gibibyte * gibibyte
}

// withGrownSize returns a member's PVC as the spec has it, or a larger copy.
//
//guard:return pvc breaks TestCases/a volume grows up to
func (v *View) withGrownSize(pvc *corev1.PersistentVolumeClaim, m *Member, volume int) *corev1.PersistentVolumeClaim {
	if size := v.grownSize(m, volume); size.Cmp(*pvc.Spec.Resources.Requests.Storage()) > 0 {
		pvc = pvc.DeepCopy()
		pvc.Spec.Resources.Requests = corev1.ResourceList{corev1.ResourceStorage: size}
	}
	return pvc
}

// grownSize returns how far a volume has grown or must grow, within its maxSize, or zero. The members' data volumes grow together,
// since any member may have to take a copy of another or become the primary. With no member it is the size for a copy of the data.
func (v *View) grownSize(member *Member, volume int) resource.Quantity {
	spec := &v.Cluster.Volumes[volume]
	if spec.MaxSize == nil {
		return resource.Quantity{}
	}
	var bytes int64
	for _, m := range v.Members {
		pvc := m.PVCs[volume]
		holdsTheSameData := spec.Data && m.Active()
		if counts := m == member || holdsTheSameData; !counts || pvc == nil || m.Foreign {
			continue
		}
		bytes = max(bytes, v.UsageOf(m, volume).needs(pvc))
		// A group's own size is no growth.
		if asked := pvc.Spec.Resources.Requests.Storage(); asked.Cmp(v.Cluster.For(m.Number).Volumes[volume].Size) > 0 {
			bytes = max(bytes, asked.Value())
		}
	}
	if bytes >= spec.MaxSize.Value() {
		return spec.MaxSize.DeepCopy()
	}
	return *resource.NewQuantity(bytes, resource.BinarySI)
}

// GrownCluster returns the spec in force with the sizes to which its volumes have grown, for a Job that holds a copy of the data.
func (v *View) GrownCluster() *resolve.Resolved {
	if !slices.ContainsFunc(v.Cluster.Volumes, func(volume resolve.Volume) bool { return volume.MaxSize != nil }) {
		return v.Cluster
	}
	grown := v.Cluster.ShallowCopy()
	grown.Volumes = slices.Clone(grown.Volumes)
	for i := range grown.Volumes {
		if size := v.grownSize(nil, i); size.Cmp(grown.Volumes[i].Size) > 0 {
			grown.Volumes[i].Size = size
		}
	}
	return grown
}
