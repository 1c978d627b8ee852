package build

import (
	"cmp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/plan"
)

// CertificateNames returns every name by which a Service or a member is reached. The objects include the engine's own.
func CertificateNames(c *resolve.Resolved, objects []plan.Object) []string {
	var services []string
	for _, obj := range objects {
		if KindOf(obj) == kind.Service {
			services = append(services, obj.GetName())
		}
	}
	return slices.Concat(c.DNSNames(), naming.CertificateNames(c.Namespace, c.Environment.DNSDomain, c.PeerService(), services...))
}

// certificate asks cert-manager for the Secret of spec.tls.
func certificate(c *resolve.Resolved, listed []plan.Object) plan.Object {
	issuer := c.Spec.TLS.Issuer
	var names []any
	for _, name := range append(CertificateNames(c, listed), issuer.DNSNames...) {
		if !slices.Contains(names, any(name)) {
			names = append(names, name)
		}
	}
	obj := &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": kind.Certificate.APIVersion,
		"kind":       kind.Certificate.Name,
		"spec": map[string]any{
			"secretName": c.CertificateSecret(),
			"dnsNames":   names,
			"issuerRef":  map[string]any{"name": issuer.Name, "kind": cmp.Or(issuer.Kind, "Issuer"), "group": cmp.Or(issuer.Group, kind.Certificate.Group())},
			// Some engines show the same certificate to their peers.
			"usages": []any{"digital signature", "key encipherment", "server auth", "client auth"},
		},
	}}
	meta := c.Meta(kind.Certificate, c.Base)
	setMeta(obj, &meta)
	return obj
}

// annotateEncrypted lets an operator find out how a cluster was started, from the ConfigMap or from a member's Pod.
func annotateEncrypted(c *resolve.Resolved, meta *metav1.ObjectMeta) {
	if c.EncryptsByDefault() {
		metav1.SetMetaDataAnnotation(meta, c.Private.Encrypted, "true")
	}
}
