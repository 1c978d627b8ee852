// Package api holds the example's custom resource.
//
// +kubebuilder:object:generate=true
// +groupName=example.podwright.dev
// +versionName=v1
package api

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/podwright/podwright/driver"
	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/model"
)

// GroupVersion is the resource's API group and version.
var GroupVersion = schema.GroupVersion{Group: "example.podwright.dev", Version: "v1"}

// AddToScheme registers the resource.
func AddToScheme(scheme *runtime.Scheme) {
	scheme.AddKnownTypes(GroupVersion, &Database{}, &DatabaseList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)
}

// Database is a PostgreSQL cluster.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name=Members,type=integer,JSONPath=.status.members
// +kubebuilder:printcolumn:name=Ready,type=integer,JSONPath=.status.ready
// +kubebuilder:printcolumn:name=Primary,type=string,JSONPath=.status.primary
// +kubebuilder:printcolumn:name=Status,type=string,JSONPath=.status.phase
// +kubebuilder:printcolumn:name=Reason,type=string,JSONPath=`.status.conditions[?(@.type=="Settled")].reason`
// +kubebuilder:printcolumn:name="Last Backup",type=date,JSONPath=.status.backups.latest
// +kubebuilder:printcolumn:name="Restorable From",type=string,JSONPath=.status.backups.restorableFrom
// +kubebuilder:printcolumn:name="Restorable Until",type=string,JSONPath=.status.backups.restorableUntil
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=.metadata.creationTimestamp
type Database struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec DatabaseSpec `json:"spec"`
	// The default keeps Flux from taking a Database that the operator has not seen for a healthy one.
	// +kubebuilder:default={"observedGeneration":-1}
	Status driver.Status `json:"status,omitempty,omitzero"`
}

// DatabaseSpec is Podwright's spec, and the options of the one engine that this operator runs.
//
// Only this type can say which volumes hold data, and see the options come or go as a whole.
//
// +kubebuilder:validation:XValidation:rule="has(self.volumes) && self.volumes.exists(v, v.name == 'data')",message="add the volume data"
// +kubebuilder:validation:XValidation:rule="(has(self.volumes) && self.volumes.exists(v, v.name == 'wal')) == (has(oldSelf.volumes) && oldSelf.volumes.exists(v, v.name == 'wal'))",message="the volume wal holds data, and cannot be added or removed"
// +kubebuilder:validation:XValidation:rule="self.?postgres.?useEndpoints.orValue(false) == oldSelf.?postgres.?useEndpoints.orValue(false)",message="postgres.useEndpoints cannot change"
type DatabaseSpec struct {
	model.Spec `json:",inline"`
	// Postgres shapes the engine.
	Postgres postgres.Options `json:"postgres,omitempty,omitzero"`
}

// DatabaseList is a list of databases.
//
// +kubebuilder:object:root=true
type DatabaseList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Database `json:"items"`
}
