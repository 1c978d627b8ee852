package model

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

const maxGroups = 16

// Group is some members with settings of their own, and a Service. A member keeps its name and its PVCs
// when it enters or leaves a group.
type Group struct {
	// +kubebuilder:validation:MaxLength=15
	// +kubebuilder:validation:Pattern=`^[a-z0-9]+$`

	// Name is up to 15 lower-case letters and digits.
	Name string `json:"name"`

	// +kubebuilder:validation:MaxItems=1000
	// +kubebuilder:validation:items:Minimum=0
	// +kubebuilder:validation:items:Maximum=999

	// Members lists members by number. Each can be in one group. One beyond spec.members is there once it is wanted.
	Members []int32 `json:"members"`
	// NeverPrimary keeps these members from becoming the primary, and out of the replica Service.
	NeverPrimary bool `json:"neverPrimary,omitempty"`
	// Pod overrides spec.pod for these members.
	Pod GroupPod `json:"pod,omitempty,omitzero"`

	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=64

	// Volumes overrides entries of spec.volumes.
	Volumes []GroupVolume `json:"volumes,omitempty"`

	// +kubebuilder:validation:MaxProperties=4096

	// Config adds to and overrides spec.config. A change restarts these members.
	Config map[string]string `json:"config,omitempty"`
	// Service shapes the Service that leads to the group's ready members.
	Service Service `json:"service,omitempty,omitzero"`
}

// GroupPod holds the fields of [Pod] that a group can set. Labels, annotations and variables are added, and any other
// field that is set takes the place of that in spec.pod.
type GroupPod struct {
	// +kubebuilder:validation:MaxProperties=1024

	// Labels go on the group's Pods.
	Labels map[string]string `json:"labels,omitempty"`

	// +kubebuilder:validation:MaxProperties=1024

	// Annotations go on the group's Pods.
	Annotations map[string]string `json:"annotations,omitempty"`

	// +kubebuilder:validation:MaxItems=256

	// Env adds to and overrides spec.pod.env, in the main container.
	Env []corev1.EnvVar `json:"env,omitempty"`

	// +kubebuilder:validation:MaxItems=256
	// +kubebuilder:validation:items:MaxLength=4096

	// Args follow the engine's own arguments of the main container. The presets take none.
	Args []string `json:"args,omitempty"`
	// Resources are those of the main container.
	Resources *corev1.ResourceRequirements `json:"resources,omitempty"`

	// +kubebuilder:validation:MaxProperties=1024

	// NodeSelector limits the nodes that the Pods run on.
	NodeSelector map[string]string `json:"nodeSelector,omitempty"`
	// Affinity is passed on as it is.
	Affinity *corev1.Affinity `json:"affinity,omitempty"`

	// +kubebuilder:validation:MaxItems=256

	// Tolerations are passed on as they are.
	Tolerations []corev1.Toleration `json:"tolerations,omitempty"`

	// +kubebuilder:validation:MaxLength=253

	// PriorityClassName is passed on as it is.
	PriorityClassName string `json:"priorityClassName,omitempty"`
}

// GroupVolume overrides one entry of spec.volumes.
type GroupVolume struct {
	// +kubebuilder:validation:MaxLength=20

	// Name is that of the entry.
	Name string `json:"name"`
	// Size defaults to the entry's.
	Size *resource.Quantity `json:"size,omitempty"`

	// +kubebuilder:validation:MaxLength=253

	// StorageClassName defaults to the entry's.
	StorageClassName *string `json:"storageClassName,omitempty"`
}

func (s *Spec) neverPrimary(member int32) bool {
	return slices.ContainsFunc(s.Groups, func(g Group) bool { return g.NeverPrimary && slices.Contains(g.Members, member) })
}
