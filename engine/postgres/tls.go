package postgres

import corev1 "k8s.io/api/core/v1"

// hasTLS says that the members have a certificate.
func (b *builder) hasTLS() bool { return b.cluster.CertificateSecret() != "" }

// alwaysTLS says that every member has had a certificate from the start, so that none can be locked out for lacking one.
// Patroni's API then uses it too. That never changes under running members, which could no longer be told to hand over.
func (b *builder) alwaysTLS() bool { return b.cluster.Environment.Encrypt }

// requiresTLS says that clients without TLS are rejected.
func (b *builder) requiresTLS() bool { return b.cluster.Spec.TLS != nil && !b.options.AllowPlaintext }

// trustsIssuer says that every member has a certificate from cert-manager for the cluster's names, and its authority.
func (b *builder) trustsIssuer() bool { return b.requiresTLS() && b.cluster.Spec.TLS.Issuer != nil }

// trustsOwnAuthority says the same of a certificate that Podwright makes.
func (b *builder) trustsOwnAuthority() bool {
	return b.cluster.MakesCertificate() && !b.options.AllowPlaintext
}

// tlsEnv tells the agent both. The agent sets up how members verify the cluster's own authority, since only
// it knows whether its Pod follows another cluster, which has another.
func (b *builder) tlsEnv() (env []corev1.EnvVar) {
	if b.alwaysTLS() {
		env = append(env, corev1.EnvVar{Name: "PODWRIGHT_API_TLS", Value: "true"})
	}
	if b.trustsOwnAuthority() {
		env = append(env, corev1.EnvVar{Name: "PODWRIGHT_OWN_AUTHORITY", Value: tlsDir + "/ca.crt"})
	}
	return env
}

// apiScheme is how Patroni's API is spoken to. Empty means HTTP.
func (b *builder) apiScheme() corev1.URIScheme {
	if b.alwaysTLS() {
		return corev1.URISchemeHTTPS
	}
	return ""
}
