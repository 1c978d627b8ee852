package step

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/plan"
)

// The kind of a CSI snapshot, whose own Go types are in a module that the root does not require.
const (
	snapshotGroup   = "snapshot.storage.k8s.io"
	SnapshotVersion = snapshotGroup + "/v1"
	SnapshotKind    = "VolumeSnapshot"
)

// VolumeSnapshot is the part of that kind which a clone or a bootstrap reads.
type VolumeSnapshot struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		Source struct {
			Claim string `json:"persistentVolumeClaimName"`
		} `json:"source"`
	} `json:"spec"`
	Status struct {
		ReadyToUse  bool              `json:"readyToUse"`
		RestoreSize resource.Quantity `json:"restoreSize"`
		Error       struct {
			Message string `json:"message"`
		} `json:"error"`
	} `json:"status"`
}

// SnapshotQuery asks for snapshots by name, on a server that may not know the kind.
func SnapshotQuery(c *resolve.Resolved, names ...string) plan.Query {
	return plan.Query{APIVersion: SnapshotVersion, Kind: SnapshotKind, Namespace: c.Namespace, Names: names, Optional: true}
}

// SnapshotSource is the data source of a claim that copies a snapshot.
func SnapshotSource(name string) *corev1.TypedLocalObjectReference {
	return &corev1.TypedLocalObjectReference{APIGroup: ptr.To(snapshotGroup), Kind: SnapshotKind, Name: name}
}
