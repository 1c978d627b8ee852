package plan

import (
	"cmp"
	"slices"
)

// Sort puts objects in install order: each kind comes after the kinds that it
// needs. Objects of one rank keep their order. Remove objects in reverse.
func Sort(objects []Object) {
	type ranked struct {
		rank int
		obj  Object
	}
	all := make([]ranked, len(objects))
	for i, obj := range objects {
		all[i] = ranked{Rank(RefOf(obj)), obj}
	}
	slices.SortStableFunc(all, func(a, b ranked) int { return cmp.Compare(a.rank, b.rank) })
	for i := range all {
		objects[i] = all[i].obj
	}
}

// Rank returns the place of an object's kind in install order, lowest first.
// Only the order of ranks is stable, not their values.
func Rank(ref Ref) int {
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
