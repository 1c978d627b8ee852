package model

import corev1 "k8s.io/api/core/v1"

// Services shapes the Services that clients connect to.
type Services struct {
	// Primary leads to the member that takes writes. Where an agent writes Endpoints, it shapes the
	// leader Service, since the primary Service is then headless.
	Primary Service `json:"primary,omitempty,omitzero"`
	// Replicas leads to the ready replicas.
	Replicas Service `json:"replicas,omitempty,omitzero"`
}

// Service shapes one Service, with Kubernetes' own field names and types.
type Service struct {
	// Labels go on the Service.
	Labels map[string]string `json:"labels,omitempty"`
	// Annotations go on the Service.
	Annotations map[string]string `json:"annotations,omitempty"`
	// Type is ClusterIP, the default, NodePort or LoadBalancer.
	Type corev1.ServiceType `json:"type,omitempty"`
	// Headless gives a ClusterIP Service no address of its own.
	Headless bool `json:"headless,omitempty"`
	// NodePort fixes the node port of the engine's first port. By default Kubernetes picks one.
	NodePort int32 `json:"nodePort,omitempty"`
	// LoadBalancerClass needs the type LoadBalancer.
	LoadBalancerClass *string `json:"loadBalancerClass,omitempty"`
	// LoadBalancerSourceRanges needs the type LoadBalancer.
	LoadBalancerSourceRanges []string `json:"loadBalancerSourceRanges,omitempty"`
	// ExternalTrafficPolicy needs the type NodePort or LoadBalancer.
	ExternalTrafficPolicy corev1.ServiceExternalTrafficPolicy `json:"externalTrafficPolicy,omitempty"`
	// InternalTrafficPolicy is Cluster or Local.
	InternalTrafficPolicy corev1.ServiceInternalTrafficPolicy `json:"internalTrafficPolicy,omitempty"`
	// IPFamilyPolicy is SingleStack, PreferDualStack or RequireDualStack.
	IPFamilyPolicy corev1.IPFamilyPolicy `json:"ipFamilyPolicy,omitempty"`
	// IPFamilies lists IPv4, IPv6 or both.
	IPFamilies []corev1.IPFamily `json:"ipFamilies,omitempty"`
}
