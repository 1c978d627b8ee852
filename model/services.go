package model

import (
	"reflect"

	corev1 "k8s.io/api/core/v1"
)

// Services shapes the Services that clients connect to.
type Services struct {
	// Primary leads to the member that takes writes. Where an agent writes Endpoints, it shapes the
	// leader Service, since the primary Service is then headless.
	Primary Service `json:"primary,omitempty,omitzero"`
	// Replicas leads to the ready replicas.
	Replicas Service `json:"replicas,omitempty,omitzero"`
	// All asks for a Service that leads to every ready member. An engine with no primary always has it.
	All *Service `json:"all,omitempty"`
	// PerMember asks for a Service for each member, with its Pod's name. Its nodePort is member 0's, and each next member gets one more.
	PerMember *Service `json:"perMember,omitempty"`
}

// +kubebuilder:validation:XValidation:rule="has(self.type) && self.type in ['NodePort', 'LoadBalancer'] ? !(has(self.headless) && self.headless) : !(has(self.nodePort) && self.nodePort != 0) && !(has(self.externalTrafficPolicy) && size(self.externalTrafficPolicy) > 0)",message="headless needs the type ClusterIP; nodePort and externalTrafficPolicy need NodePort or LoadBalancer"
// +kubebuilder:validation:XValidation:rule="has(self.type) && self.type == 'LoadBalancer' || !has(self.loadBalancerClass) && !(has(self.loadBalancerSourceRanges) && size(self.loadBalancerSourceRanges) > 0)",message="loadBalancerClass and loadBalancerSourceRanges need the type LoadBalancer"

// Service shapes one Service, with Kubernetes' own field names and types.
type Service struct {
	// +kubebuilder:validation:MaxProperties=1024

	// Labels go on the Service.
	Labels map[string]string `json:"labels,omitempty"`

	// +kubebuilder:validation:MaxProperties=1024

	// Annotations go on the Service.
	Annotations map[string]string `json:"annotations,omitempty"`

	// +kubebuilder:validation:Enum="";ClusterIP;NodePort;LoadBalancer

	// Type is "ClusterIP", the default, "NodePort" or "LoadBalancer".
	Type corev1.ServiceType `json:"type,omitempty"`
	// Headless gives a ClusterIP Service no address of its own.
	Headless bool `json:"headless,omitempty"`

	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=65535

	// NodePort fixes the node port of the engine's first port. By default Kubernetes picks one.
	NodePort int32 `json:"nodePort,omitempty"`

	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=317

	// LoadBalancerClass needs the type LoadBalancer.
	LoadBalancerClass *string `json:"loadBalancerClass,omitempty"`

	// +kubebuilder:validation:MaxItems=1024
	// +kubebuilder:validation:items:MaxLength=128
	// +kubebuilder:validation:items:Pattern=`[0-9a-fA-F:]/[0-9]`

	// LoadBalancerSourceRanges needs the type LoadBalancer.
	LoadBalancerSourceRanges []string `json:"loadBalancerSourceRanges,omitempty"`

	// +kubebuilder:validation:Enum="";Cluster;Local

	// ExternalTrafficPolicy needs the type "NodePort" or "LoadBalancer".
	ExternalTrafficPolicy corev1.ServiceExternalTrafficPolicy `json:"externalTrafficPolicy,omitempty"`

	// +kubebuilder:validation:Enum="";Cluster;Local

	// InternalTrafficPolicy is Cluster or Local.
	InternalTrafficPolicy corev1.ServiceInternalTrafficPolicy `json:"internalTrafficPolicy,omitempty"`

	// +kubebuilder:validation:Enum="";SingleStack;PreferDualStack;RequireDualStack

	// IPFamilyPolicy is SingleStack, PreferDualStack or RequireDualStack.
	IPFamilyPolicy corev1.IPFamilyPolicy `json:"ipFamilyPolicy,omitempty"`

	// +kubebuilder:validation:MaxItems=2
	// +kubebuilder:validation:items:Enum=IPv4;IPv6

	// IPFamilies lists IPv4, IPv6 or both.
	IPFamilies []corev1.IPFamily `json:"ipFamilies,omitempty"`
}

func (s *Service) isSet() bool { return !reflect.ValueOf(s).Elem().IsZero() }
