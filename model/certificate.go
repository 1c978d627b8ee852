package model

import (
	"cmp"

	"github.com/podwright/podwright/naming"
)

// CertificateSecret returns the name of the Secret with the members' certificate. It is empty if they have none.
func (c *Cluster) CertificateSecret() string {
	switch {
	case c.Spec.TLS != nil:
		return cmp.Or(c.Spec.TLS.SecretName, naming.Certificate(c.Name))
	case c.EncryptsByDefault():
		return naming.Certificate(c.Name)
	}
	return ""
}

// EncryptsByDefault reports whether environment.encrypt is set, and the engine follows it.
func (c *Cluster) EncryptsByDefault() bool { return c.Environment.Encrypt && c.Engine.OptionalTLS }

// MakesCertificate reports whether Podwright makes a certificate, with an authority of the cluster's own. Under
// environment.encrypt it does even if clients are shown another, so that the members always have one in common.
func (c *Cluster) MakesCertificate() bool { return c.EncryptsByDefault() || c.ServesOwnCertificate() }

// ServesOwnCertificate reports whether clients are shown the certificate that Podwright makes.
func (c *Cluster) ServesOwnCertificate() bool {
	return c.CertificateSecret() != "" && (c.Spec.TLS == nil || *c.Spec.TLS == TLS{})
}
