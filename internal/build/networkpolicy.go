package build

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/resolve"
)

// networkPolicy closes all of the cluster's Pods, except to each other and to those whom the spec names.
func networkPolicy(c *resolve.Resolved) *networkingv1.NetworkPolicy {
	own := metav1.LabelSelector{MatchLabels: c.Keys.ClusterSelector(c.Name)}
	rules := []networkingv1.NetworkPolicyIngressRule{{From: []networkingv1.NetworkPolicyPeer{{PodSelector: own.DeepCopy()}}}}
	admit := func(peers []networkingv1.NetworkPolicyPeer, ports []string) {
		// An empty list would stand for everyone, or for every port.
		if len(peers) == 0 || len(ports) == 0 {
			return
		}
		rule := networkingv1.NetworkPolicyIngressRule{From: peers}
		for _, name := range ports {
			// By name, so that old and new Pods are both reached while a port changes.
			rule.Ports = append(rule.Ports, networkingv1.NetworkPolicyPort{Protocol: ptr.To(corev1.ProtocolTCP), Port: ptr.To(intstr.FromString(name))})
		}
		rules = append(rules, rule)
	}
	var published []string
	for _, port := range clientPorts(c) {
		published = append(published, port.InContainer())
	}
	policy := c.Spec.NetworkPolicy.DeepCopy()
	admit(policy.Clients, published)
	admit(policy.Monitors, metricsPorts(c))
	return &networkingv1.NetworkPolicy{
		TypeMeta:   kind.NetworkPolicy.Type(),
		ObjectMeta: c.Meta(kind.NetworkPolicy, c.Base),
		Spec:       networkingv1.NetworkPolicySpec{PodSelector: own, Ingress: rules, PolicyTypes: []networkingv1.PolicyType{networkingv1.PolicyTypeIngress}},
	}
}

func metricsPorts(c *resolve.Resolved) []string {
	var names []string
	for _, port := range c.Engine.Ports {
		names = append(names, port.InContainer())
	}
	containers := slices.Concat(c.Engine.Template.Spec.InitContainers, c.Engine.Template.Spec.Containers)
	for _, sidecar := range slices.Concat(c.Engine.Sidecars, c.Spec.Sidecars) {
		containers = append(containers, sidecar.Container)
	}
	for _, container := range containers {
		for _, port := range container.Ports {
			names = append(names, port.Name)
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return !strings.HasPrefix(name, "metrics") })
}
