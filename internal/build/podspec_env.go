package build

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
)

func (b podBuilder) appendBuiltins(env []corev1.EnvVar) []corev1.EnvVar {
	c := b.c
	primary, replicas := c.PrimaryService(), c.ReplicaService()
	if c.Engine.Primary.By == model.ByNone {
		primary, replicas = naming.AllService(c.Name), naming.AllService(c.Name)
	}
	env = append(env, []corev1.EnvVar{
		fromField("POD_NAME", "metadata.name"),
		fromField("POD_NAMESPACE", "metadata.namespace"),
		fromField("POD_IP", "status.podIP"),
		{Name: "PODWRIGHT_CLUSTER", Value: c.Base},
		{Name: "PODWRIGHT_PEER_DOMAIN", Value: c.Host(c.PeerService())},
		{Name: "PODWRIGHT_PRIMARY_HOST", Value: c.Host(primary)},
		{Name: "PODWRIGHT_REPLICA_HOST", Value: c.Host(replicas)},
		{Name: "PODWRIGHT_LABEL_DOMAIN", Value: c.Keys.Domain},
	}...)
	if c.Names.RoleLabel != "" {
		env = append(env, corev1.EnvVar{Name: "PODWRIGHT_ROLE_LABEL", Value: c.Names.RoleLabel})
	}
	if c.CertificateSecret() != "" {
		env = append(env, corev1.EnvVar{Name: "PODWRIGHT_TLS_DIR", Value: tlsPath})
	}
	return env
}

func fromField(name, path string) corev1.EnvVar {
	return corev1.EnvVar{Name: name, ValueFrom: &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{FieldPath: path}}}
}

func (b podBuilder) appendCredentials(env []corev1.EnvVar) []corev1.EnvVar {
	for _, credential := range b.c.Engine.Credentials {
		place := b.c.Credential(credential.Key)
		env = append(env, corev1.EnvVar{Name: credential.Env, ValueFrom: &corev1.EnvVarSource{SecretKeyRef: &corev1.SecretKeySelector{
			LocalObjectReference: corev1.LocalObjectReference{Name: place.Name},
			Key:                  place.Key,
		}}})
	}
	return env
}
