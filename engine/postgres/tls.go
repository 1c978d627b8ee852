package postgres

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/naming"
)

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
	return b.cluster.ServesOwnCertificate() && !b.options.AllowPlaintext
}

// tlsEnv tells the agent both. The agent sets up how members verify the cluster's own authority, since only
// it knows whether its Pod follows another cluster, which has another.
func (b *builder) tlsEnv() (env []corev1.EnvVar) {
	if b.alwaysTLS() {
		env = append(env, corev1.EnvVar{Name: "PODWRIGHT_API_TLS", Value: b.apiTLSDir()})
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

// apiTLSDir holds the certificate of Patroni's API, which is always the one that Podwright makes. Patroni 3.0 insists on
// verifying its peers, and one that cannot holds its elections blind. A user's certificate may come with no authority,
// and differs between the members while it is being introduced.
func (b *builder) apiTLSDir() string {
	if b.cluster.ServesOwnCertificate() {
		return tlsDir
	}
	return "/podwright/api-tls"
}

// addAPICertificate mounts that certificate, unless it is the one that clients are shown too.
func (b *builder) addAPICertificate() {
	if !b.alwaysTLS() || b.cluster.ServesOwnCertificate() {
		return
	}
	secret, pod := naming.Certificate(b.cluster.Name), &b.engine.Template.Spec
	if b.cluster.CertificateSecret() == secret {
		b.refuse(field.NewPath("spec", "tls", "secretName"), secret, "this is the Secret that Podwright makes: name another, or remove the name to use it")
	}
	pod.Volumes = append(pod.Volumes, corev1.Volume{Name: "api-tls", VolumeSource: corev1.VolumeSource{
		Secret: &corev1.SecretVolumeSource{SecretName: secret, DefaultMode: ptr.To[int32](0o440)},
	}})
	pod.Containers[0].VolumeMounts = append(pod.Containers[0].VolumeMounts, corev1.VolumeMount{Name: "api-tls", MountPath: b.apiTLSDir(), ReadOnly: true})
}
