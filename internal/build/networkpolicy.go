package build

import (
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/quantity"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/model"
)

// networkPolicy closes all of the cluster's Pods, except to each other and to those whom the spec names.
func networkPolicy(c *resolve.Resolved) *networkingv1.NetworkPolicy {
	own := metav1.LabelSelector{MatchLabels: c.Keys.ClusterSelector(c.Name)}
	rules := []networkingv1.NetworkPolicyIngressRule{{From: []networkingv1.NetworkPolicyPeer{{PodSelector: own.DeepCopy()}}}}
	admit := func(peers []networkingv1.NetworkPolicyPeer, ports []networkingv1.NetworkPolicyPort) {
		// An empty list would stand for everyone, or for every port.
		if len(peers) > 0 && len(ports) > 0 {
			rules = append(rules, networkingv1.NetworkPolicyIngressRule{From: peers, Ports: ports})
		}
	}
	var published []networkingv1.NetworkPolicyPort
	for _, port := range clientPorts(c) {
		// By name, so that old and new Pods are both reached while a port changes.
		published = append(published, tcp(intstr.FromString(port.InContainer())))
	}
	policy := c.Spec.NetworkPolicy.DeepCopy()
	admit(policy.Clients, published)
	admit(policy.Monitors, MetricsPorts(c))
	return &networkingv1.NetworkPolicy{
		TypeMeta:   kind.NetworkPolicy.Type(),
		ObjectMeta: c.Meta(kind.NetworkPolicy, c.Base),
		Spec:       networkingv1.NetworkPolicySpec{PodSelector: own, Ingress: rules, PolicyTypes: []networkingv1.PolicyType{networkingv1.PolicyTypeIngress}},
	}
}

// MetricsPorts returns the ports whose names start with metrics, of the members and of the engine's Deployments. It gives numbers, since
// an exporter runs as a native sidecar, and some enforcers of policies look for a port's name only in the ordinary containers.
func MetricsPorts(c *resolve.Resolved) []networkingv1.NetworkPolicyPort {
	var numbers []int32
	for _, port := range c.Engine.Ports {
		if strings.HasPrefix(port.InContainer(), metricsPrefix) {
			numbers = append(numbers, port.Port)
		}
	}
	numbers = appendPodMetrics(numbers, &c.Engine.Template.Spec)
	for _, sidecars := range [][]model.Sidecar{c.Engine.Sidecars, c.Spec.Sidecars} {
		for i := range sidecars {
			numbers = appendMetrics(numbers, &sidecars[i].Container)
		}
	}
	for _, object := range c.Engine.Objects {
		var deployment appsv1.Deployment
		if quantity.Unmarshal(object.JSON, &deployment) == nil && deployment.TypeMeta == kind.Deployment.Type() {
			numbers = appendPodMetrics(numbers, &deployment.Spec.Template.Spec)
		}
	}
	slices.Sort(numbers)
	var ports []networkingv1.NetworkPolicyPort
	for _, number := range slices.Compact(numbers) {
		ports = append(ports, tcp(intstr.FromInt32(number)))
	}
	return ports
}

const metricsPrefix = "metrics"

func appendPodMetrics(numbers []int32, pod *corev1.PodSpec) []int32 {
	for _, containers := range [][]corev1.Container{pod.InitContainers, pod.Containers} {
		for i := range containers {
			numbers = appendMetrics(numbers, &containers[i])
		}
	}
	return numbers
}

func appendMetrics(numbers []int32, container *corev1.Container) []int32 {
	for _, port := range container.Ports {
		if strings.HasPrefix(port.Name, metricsPrefix) {
			numbers = append(numbers, port.ContainerPort)
		}
	}
	return numbers
}

func tcp(port intstr.IntOrString) networkingv1.NetworkPolicyPort {
	return networkingv1.NetworkPolicyPort{Protocol: ptr.To(corev1.ProtocolTCP), Port: &port}
}
