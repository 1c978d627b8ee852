package model

import corev1 "k8s.io/api/core/v1"

// Placement says where the Pods of a Deployment run. A field that is set takes the place of what they would get from spec.pod.
type Placement struct {
	// +kubebuilder:validation:MaxProperties=1024

	// NodeSelector limits the nodes that the Pods run on.
	NodeSelector map[string]string `json:"nodeSelector,omitempty"`
	// Affinity is passed on as it is.
	Affinity *corev1.Affinity `json:"affinity,omitempty"`

	// +kubebuilder:validation:MaxItems=256

	// Tolerations are passed on as they are.
	Tolerations []corev1.Toleration `json:"tolerations,omitempty"`

	// +kubebuilder:validation:MaxItems=64

	// TopologySpreadConstraints replace the default. One without a labelSelector selects the Deployment's Pods.
	TopologySpreadConstraints []corev1.TopologySpreadConstraint `json:"topologySpreadConstraints,omitempty"`

	// +kubebuilder:validation:MaxLength=253

	// PriorityClassName is passed on as it is.
	PriorityClassName string `json:"priorityClassName,omitempty"`
}
