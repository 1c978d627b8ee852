package converge

import (
	"errors"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/podwright/podwright/plan"
)

// Immutable returns the path of a field in which two versions of an object differ, and that no update can change.
// It is empty if there is none. It does not look into templates, which a live object has full of defaults.
func Immutable(live, desired plan.Object) (string, error) {
	ref := plan.RefOf(desired)
	if isCore(ref, "Service") {
		have, haveErr := As[corev1.Service](live)
		want, wantErr := As[corev1.Service](desired)
		if err := errors.Join(haveErr, wantErr); err != nil {
			return "", err
		}
		return ImmutableChange(&have.Spec, &want.Spec), nil
	}
	liveFields, liveErr := Fields(live)
	desiredFields, desiredErr := Fields(desired)
	if err := errors.Join(liveErr, desiredErr); err != nil {
		return "", err
	}
	for _, f := range immutableFields(ref, liveFields) {
		have, want := f.in(liveFields), f.in(desiredFields)
		if f.ifSet && want == nil {
			continue
		}
		if Difference(f.path, have, want) != "" || !f.ifSet && Difference(f.path, want, have) != "" {
			return f.path, nil
		}
	}
	return "", nil
}

// immutable describes a field that the server does not let change.
type immutable struct {
	path string
	// fallback is the server's default.
	fallback any
	// ifSet means that the server picks a value where there is none.
	ifSet bool
}

func immutableFields(ref plan.Ref, live map[string]any) []immutable {
	switch ref.GroupKind().String() {
	case "Deployment.apps", "DaemonSet.apps", "ReplicaSet.apps":
		return []immutable{{path: "spec.selector"}}
	case "StatefulSet.apps":
		return []immutable{{path: "spec.selector"}, {path: "spec.serviceName"}, {path: "spec.podManagementPolicy", fallback: "OrderedReady"}}
	case "Job.batch":
		return []immutable{{path: "spec.selector", ifSet: true}, {path: "spec.completions", ifSet: true},
			{path: "spec.completionMode", fallback: "NonIndexed"}, {path: "spec.podFailurePolicy", ifSet: true},
			{path: "spec.successPolicy"}, {path: "spec.backoffLimitPerIndex"}}
	case "RoleBinding.rbac.authorization.k8s.io", "ClusterRoleBinding.rbac.authorization.k8s.io":
		return []immutable{{path: "roleRef.kind"}, {path: "roleRef.name"}}
	case "PersistentVolumeClaim":
		return []immutable{{path: "spec.storageClassName", ifSet: true}, {path: "spec.volumeName", ifSet: true},
			{path: "spec.accessModes"}, {path: "spec.volumeMode", fallback: "Filesystem"}}
	case "StorageClass.storage.k8s.io":
		return []immutable{{path: "provisioner"}, {path: "parameters"},
			{path: "reclaimPolicy", fallback: "Delete"}, {path: "volumeBindingMode", fallback: "Immediate"}}
	case "PriorityClass.scheduling.k8s.io":
		return []immutable{{path: "value"}}
	case "ConfigMap", "Secret":
		fields := []immutable{{path: "type", fallback: "Opaque"}}
		if sealed, _ := live["immutable"].(bool); sealed {
			fields = append(fields, immutable{path: "data"}, immutable{path: "binaryData"}, immutable{path: "immutable"})
		}
		return fields
	}
	return nil
}

func (f immutable) in(fields map[string]any) any {
	if value, _, _ := unstructured.NestedFieldNoCopy(fields, strings.Split(f.path, ".")...); value != nil && value != "" {
		return value
	}
	return f.fallback
}
