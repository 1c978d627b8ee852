package component

import (
	"cmp"
	"slices"

	"github.com/podwright/podwright/plan"
)

// rank returns the place of an object's kind in install order: each kind comes after those that it needs.
func rank(ref plan.Ref) int {
	switch ref.GroupKind().String() {
	case "Namespace":
		return 0
	case "CustomResourceDefinition.apiextensions.k8s.io":
		return 1
	// Limits bind only the Pods that come after them.
	case "PriorityClass.scheduling.k8s.io", "RuntimeClass.node.k8s.io", "StorageClass.storage.k8s.io", "IngressClass.networking.k8s.io",
		"ResourceQuota", "LimitRange", "NetworkPolicy.networking.k8s.io", "PodDisruptionBudget.policy":
		return 2
	case "ServiceAccount":
		return 3
	case "ClusterRole.rbac.authorization.k8s.io", "Role.rbac.authorization.k8s.io":
		return 4
	// The server lets a caller bind only a role that it can look up.
	case "ClusterRoleBinding.rbac.authorization.k8s.io", "RoleBinding.rbac.authorization.k8s.io":
		return 5
	case "Secret", "ConfigMap":
		return 6
	case "PersistentVolume":
		return 7
	case "PersistentVolumeClaim":
		return 8
	case "Service":
		return 9
	// Endpoints without a Service are collected.
	case "Endpoints", "EndpointSlice.discovery.k8s.io":
		return 10
	case "Pod", "ReplicationController", "ReplicaSet.apps", "Deployment.apps", "StatefulSet.apps", "DaemonSet.apps":
		return 11
	case "Job.batch", "CronJob.batch":
		return 12
	// These send requests to a workload, and fail them while it is not there.
	case "APIService.apiregistration.k8s.io",
		"MutatingWebhookConfiguration.admissionregistration.k8s.io", "ValidatingWebhookConfiguration.admissionregistration.k8s.io":
		return 14
	}
	return 13
}

// byRank returns the items in install order, and otherwise as they stood.
func byRank[T any](items []T, refOf func(T) plan.Ref) []T {
	type place struct{ rank, index int }
	places := make([]place, len(items))
	for i, item := range items {
		places[i] = place{rank(refOf(item)), i}
	}
	slices.SortFunc(places, func(a, b place) int { return cmp.Or(a.rank-b.rank, a.index-b.index) })
	sorted := make([]T, len(items))
	for i, p := range places {
		sorted[i] = items[p.index]
	}
	return sorted
}
