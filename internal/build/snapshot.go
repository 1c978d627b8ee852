package build

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/resolve"
)

// SnapshotRequest asks for a VolumeSnapshot of one member's volume.
type SnapshotRequest struct {
	Name, Volume string
	Member       int32
	// Class may be empty, for the driver's default.
	Class string
	// ID is kept in the annotation Keys.Request, unless it is empty.
	ID string
}

// Snapshot returns the VolumeSnapshot for a request, with the spec's overlays applied.
func Snapshot(c *resolve.Resolved, request SnapshotRequest) (*unstructured.Unstructured, error) {
	meta := c.Meta(kind.Snapshot, request.Name)
	meta.Labels[c.Keys.Volume] = request.Volume
	if request.ID != "" {
		resolve.Add(&meta, nil, map[string]string{c.Private.Request: request.ID})
	}
	return resolve.Overlay(c, NewSnapshot(meta, c.ClaimName(request.Volume, request.Member), request.Class))
}

// NewSnapshot returns a VolumeSnapshot of a PVC. The class may be empty, for the driver's default.
func NewSnapshot(meta metav1.ObjectMeta, pvc, class string) *unstructured.Unstructured {
	spec := map[string]any{"source": map[string]any{"persistentVolumeClaimName": pvc}}
	if class != "" {
		spec["volumeSnapshotClassName"] = class
	}
	snapshot := &unstructured.Unstructured{Object: map[string]any{"apiVersion": kind.Snapshot.APIVersion, "kind": kind.Snapshot.Name, "spec": spec}}
	setMeta(snapshot, &meta)
	return snapshot
}

// VolumeSnapshot is the part of that kind which a clone or a bootstrap reads. Its own Go types are in a
// module that the root does not require.
type VolumeSnapshot struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		Source struct {
			PVC string `json:"persistentVolumeClaimName"`
		} `json:"source"`
	} `json:"spec"`
	Status struct {
		ReadyToUse   bool              `json:"readyToUse"`
		CreationTime metav1.Time       `json:"creationTime"`
		RestoreSize  resource.Quantity `json:"restoreSize"`
		Error        struct {
			Message string `json:"message"`
		} `json:"error"`
	} `json:"status"`
}

// AsSource returns the data source of a PVC that is a copy of the snapshot.
func (s *VolumeSnapshot) AsSource() *corev1.TypedLocalObjectReference {
	group, _, _ := strings.Cut(kind.Snapshot.APIVersion, "/")
	return &corev1.TypedLocalObjectReference{APIGroup: &group, Kind: kind.Snapshot.Name, Name: s.Name}
}

// FromSnapshot makes a new PVC a copy of a snapshot, and large enough for it.
func FromSnapshot(c *resolve.Resolved, pvc *corev1.PersistentVolumeClaim, snapshot *VolumeSnapshot) {
	pvc.Spec.DataSource = snapshot.AsSource()
	Enlarge(c, pvc, snapshot.Status.RestoreSize)
}
