package component

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/podwright/podwright/internal/converge"
	"github.com/podwright/podwright/plan"
)

const crdKind = "CustomResourceDefinition.apiextensions.k8s.io"

// scopes holds the custom kinds that have no namespace.
type scopes map[schema.GroupKind]bool

func scopesOf(objects []plan.Object, listed []schema.GroupKind) scopes {
	s := scopes{}
	for _, kind := range listed {
		s[kind] = true
	}
	for _, obj := range objects {
		if plan.RefOf(obj).GroupKind().String() != crdKind {
			continue
		}
		// An unreadable object is reported when it is rendered.
		if crd, err := converge.Fields(obj); err == nil {
			s[definedBy(crd)] = text(crd, "spec", "scope") == "Cluster"
		}
	}
	return s
}

func definedBy(crd map[string]any) schema.GroupKind {
	return schema.GroupKind{Group: text(crd, "spec", "group"), Kind: text(crd, "spec", "names", "kind")}
}

// namespace returns where an object of a kind goes.
func (s scopes) namespace(kind schema.GroupKind, given, fallback string) string {
	if s[kind] || slices.Contains(clusterScopedKinds(kind.Group), kind.Kind) {
		return ""
	}
	return cmp.Or(given, fallback)
}

// clusterScopedKinds returns the stored kinds without a namespace in one of
// Kubernetes' own groups.
func clusterScopedKinds(group string) []string {
	switch group {
	case "":
		return []string{"Namespace", "Node", "PersistentVolume"}
	case "admissionregistration.k8s.io":
		return []string{"MutatingAdmissionPolicy", "MutatingAdmissionPolicyBinding", "MutatingWebhookConfiguration",
			"ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding", "ValidatingWebhookConfiguration"}
	case "apiextensions.k8s.io":
		return []string{"CustomResourceDefinition"}
	case "apiregistration.k8s.io":
		return []string{"APIService"}
	case "certificates.k8s.io":
		return []string{"CertificateSigningRequest", "ClusterTrustBundle"}
	case "flowcontrol.apiserver.k8s.io":
		return []string{"FlowSchema", "PriorityLevelConfiguration"}
	case "networking.k8s.io":
		return []string{"IngressClass", "IPAddress", "ServiceCIDR"}
	case "node.k8s.io":
		return []string{"RuntimeClass"}
	case "rbac.authorization.k8s.io":
		return []string{"ClusterRole", "ClusterRoleBinding"}
	case "resource.k8s.io":
		return []string{"DeviceClass", "DeviceTaintRule", "ResourceSlice"}
	case "scheduling.k8s.io":
		return []string{"PriorityClass"}
	case "storage.k8s.io":
		return []string{"CSIDriver", "CSINode", "StorageClass", "VolumeAttachment", "VolumeAttributesClass"}
	case "storagemigration.k8s.io":
		return []string{"StorageVersionMigration"}
	}
	return nil
}

// nested returns the value at a path, or nil. It copies nothing.
func nested(fields map[string]any, path ...string) any {
	value, _, _ := unstructured.NestedFieldNoCopy(fields, path...)
	return value
}

func text(fields map[string]any, path ...string) string {
	value, _ := nested(fields, path...).(string)
	return value
}
