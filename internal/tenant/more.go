package tenant

import (
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"

	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/quantity"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/plan"
)

var deploymentFields = names("template replicas selector strategy minReadySeconds revisionHistoryLimit paused progressDeadlineSeconds")

// listedTemplates finds what the engine's Deployments ask for, before the spec adds to their Pods.
func (s *search) listedTemplates() {
	for _, object := range s.cluster.Engine.Objects {
		var deployment appsv1.Deployment
		if quantity.Unmarshal(object.JSON, &deployment) != nil || deployment.TypeMeta != kind.Deployment.Type() {
			continue
		}
		if spec := &deployment.Spec.Template.Spec; spec.ServiceAccountName == "" {
			spec.ServiceAccountName = naming.ServiceAccount(s.cluster.Name)
		}
		s.template("", &deployment.Spec.Template)
	}
}

// asked checks what the spec has asked of an object that no overlay may change.
func (s *search) asked(obj plan.Object) {
	switch k := kind.Of(obj.GetObjectKind().GroupVersionKind().ToAPIVersionAndKind()); {
	case k == kind.Role:
		for _, key := range s.cluster.Engine.ReadSecrets {
			s.secret("rules", key.Name)
		}
	case k == kind.ConfigMap:
		for i := range s.cluster.Engine.Connections {
			// The driver copies the password to a Secret that any Pod may use.
			if connection := &s.cluster.Engine.Connections[i]; obj.GetName() == naming.Connection(s.cluster.Name, connection.Name) {
				s.secret("password", connection.Password.Name)
			}
		}
	case k == kind.Certificate && s.cluster.Spec.TLS != nil && s.cluster.Spec.TLS.Issuer != nil:
		issuer := s.cluster.Spec.TLS.Issuer
		// Nothing says whether another project's kind stays within the namespace.
		if !slices.Contains([]string{"", "Issuer"}, issuer.Kind) || !slices.Contains([]string{"", kind.Certificate.Group()}, issuer.Group) {
			s.need("spec", "issuerRef", issuer.Name, "issuers", s.allowed.Issuers)
		}
		for _, name := range issuer.DNSNames {
			s.need("spec", item("", "dnsNames", name), name, "dnsNames", s.allowed.DNSNames)
		}
	}
}

// secret goes past what the engine has. A preset names a Secret in its templates because the spec or its options do,
// and nothing tells such a name from one that the engine's author chose.
func (s *search) secret(path, name string) {
	listed := ListsSecret(s.allowed, name)
	if holdsClusterKey(name) && name != naming.Certificate(s.cluster.Name) {
		// Neither an empty list nor a pattern was written with these in mind.
		listed = slices.Contains(s.allowed.Secrets, name)
	}
	if !listed && !slices.Contains(OwnSecrets(s.cluster), name) {
		s.found = append(s.found, finding{power{"secrets", name}, join(path, "Secret"), "secrets"})
	}
}

// OwnSecrets returns the Secrets that a spec may use because they have its cluster's name.
func OwnSecrets(cluster *model.Cluster) []string {
	own := []string{naming.Credentials(cluster.Name)}
	if cluster.MakesCertificate() {
		own = append(own, naming.Certificate(cluster.Name))
	}
	for _, key := range cluster.Engine.GeneratedPasswords {
		own = append(own, key.Name)
	}
	return own
}

// ListsSecret reports whether a spec may use a Secret whoever's it is. The rules are nil for a trusted spec.
func ListsSecret(rules *model.Tenant, name string) bool {
	return rules == nil || len(rules.Secrets) == 0 || matches(rules.Secrets, name)
}

// holdsClusterKey reports whether a Secret has the name of some cluster's authority or certificate. With either key, a Pod
// could pose as that cluster. Only the name can tell, since the cluster may be created after the Pod.
func holdsClusterKey(name string) bool {
	return strings.HasSuffix(name, "-authority") || strings.HasSuffix(name, "-members-tls")
}

// networkPolicy allows what stays within the namespace. Policies add up, so any other peer would open what an administrator has closed.
func (s *search) networkPolicy(spec *networkingv1.NetworkPolicySpec) {
	for i, rule := range spec.Ingress {
		for j, peer := range rule.From {
			if origin := originOf(peer); origin != "" && origin != s.cluster.Namespace {
				s.need(item("spec", "ingress", strconv.Itoa(i)), item("", "from", strconv.Itoa(j)), origin, "clients", s.allowed.Clients)
			}
		}
	}
}

// originOf returns a peer's range of addresses or its one namespace, * if it may be in any, and nothing if it is in the policy's own.
func originOf(peer networkingv1.NetworkPolicyPeer) string {
	switch {
	case peer.IPBlock != nil:
		return peer.IPBlock.CIDR
	case peer.NamespaceSelector == nil:
		return ""
	case peer.NamespaceSelector.MatchLabels[corev1.LabelMetadataName] != "":
		return peer.NamespaceSelector.MatchLabels[corev1.LabelMetadataName]
	}
	return "*"
}
