// Package store is the operator: its resource, its hand-written StatefulSet, and its reconciler.
// It runs a PostgreSQL primary, always member 0, with streaming replicas and no failover.
//
// +groupName=stores.example.com
// +versionName=v1
package store

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/podwright/podwright/restore"
)

var groupVersion = schema.GroupVersion{Group: "stores.example.com", Version: "v1"}

// AddToScheme registers the resource.
func AddToScheme(scheme *runtime.Scheme) {
	scheme.AddKnownTypes(groupVersion, &Store{}, &StoreList{})
	metav1.AddToGroupVersion(scheme, groupVersion)
}

// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name=Restore,type=string,JSONPath=.status.restore.step
// +kubebuilder:printcolumn:name=Scaling,type=string,JSONPath=.status.scaling

// Store is a database. It needs a Secret of its own name with the key password, and a PVC for its backups.
type Store struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
	Spec              Spec   `json:"spec"`
	Status            Status `json:"status,omitempty"`
}

// Spec is what the user asks for.
type Spec struct {
	// Image has PostgreSQL's programs on its PATH, and the user 999.
	Image string `json:"image"`
	// Replicas counts the primary too.
	Replicas int32 `json:"replicas"`
	// Backups names a PVC with a directory for each backup, as pg_basebackup writes it. Members mount it at /backups.
	Backups string `json:"backups"`
	// Bootstrap names the backup that a new store starts from.
	Bootstrap string `json:"bootstrap,omitempty"`
	// Restore names the backup that replaces the data, whenever RestoreID rises.
	Restore   string `json:"restore,omitempty"`
	RestoreID int64  `json:"restoreID,omitempty"`
}

// Status says how the store stands.
type Status struct {
	// Restore is the last decision about a restore.
	Restore restore.Status `json:"restore,omitempty"`
	// Scaling is the status of the last plan for new members, and Message has its notes.
	Scaling string `json:"scaling,omitempty"`
	Message string `json:"message,omitempty"`
}

// +kubebuilder:object:root=true

// StoreList is a list of stores.
type StoreList struct { //nolint:revive // Kubernetes derives the kind of a list from this name.
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []Store `json:"items"`
}

func (s *Store) owner() *metav1.OwnerReference {
	return metav1.NewControllerRef(s, groupVersion.WithKind("Store"))
}
