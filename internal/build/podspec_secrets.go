package build

import (
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/podedit"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/model"
)

const (
	secretsVolume = "podwright-secrets"
	secretsPath   = "/podwright/secrets"
)

var locationPrefixes = []string{podedit.Repository.Prefix(), podedit.Second.Prefix(), podedit.Source.Prefix()}

// HasLiveSecrets reports whether a Pod follows its Secrets while it runs.
func HasLiveSecrets(spec *corev1.PodSpec) bool {
	return slices.ContainsFunc(spec.Volumes, func(volume corev1.Volume) bool { return volume.Name == secretsVolume })
}

// mountLiveSecrets gives a container a file for each credential and storage key among its variables. It runs after
// the overlays, which may point a variable elsewhere, and after the digest, so that a Pod without it is not replaced.
func mountLiveSecrets(c *resolve.Resolved, spec *corev1.PodSpec, name string) {
	i := slices.IndexFunc(spec.Containers, func(container corev1.Container) bool { return container.Name == name })
	if !c.Engine.LiveSecrets || i < 0 || HasLiveSecrets(spec) {
		return
	}
	container := &spec.Containers[i]
	sources := secretFiles(c, container.Env)
	if len(sources) == 0 || slices.ContainsFunc(container.VolumeMounts, func(mount corev1.VolumeMount) bool { return path.Clean(mount.MountPath) == secretsPath }) {
		return
	}
	spec.Volumes = append(spec.Volumes, corev1.Volume{Name: secretsVolume, VolumeSource: corev1.VolumeSource{Projected: &corev1.ProjectedVolumeSource{Sources: sources}}})
	container.VolumeMounts = append(container.VolumeMounts, corev1.VolumeMount{Name: secretsVolume, MountPath: secretsPath, ReadOnly: true})
	// It stands with the built-in variables, so that the engine's and the user's can refer to it.
	first := slices.IndexFunc(container.Env, func(variable corev1.EnvVar) bool { return isFollowed(c, variable.Name) })
	container.Env = slices.Insert(container.Env, first, corev1.EnvVar{Name: "PODWRIGHT_SECRETS_DIR", Value: secretsPath})
}

func secretFiles(c *resolve.Resolved, env []corev1.EnvVar) []corev1.VolumeProjection {
	var sources []corev1.VolumeProjection
	for i, variable := range env {
		overridden := slices.ContainsFunc(env[i+1:], func(later corev1.EnvVar) bool { return later.Name == variable.Name })
		if variable.ValueFrom == nil || variable.ValueFrom.SecretKeyRef == nil || overridden || !isFollowed(c, variable.Name) {
			continue
		}
		ref := variable.ValueFrom.SecretKeyRef
		at := slices.IndexFunc(sources, func(source corev1.VolumeProjection) bool { return source.Secret.Name == ref.Name })
		if at < 0 {
			at = len(sources)
			// The variable still requires its key, and the kubelet then names what is missing. A volume would hang without a word.
			sources = append(sources, corev1.VolumeProjection{Secret: &corev1.SecretProjection{LocalObjectReference: ref.LocalObjectReference, Optional: ptr.To(true)}})
		}
		sources[at].Secret.Items = append(sources[at].Secret.Items, corev1.KeyToPath{Key: ref.Key, Path: variable.Name})
	}
	return sources
}

func isFollowed(c *resolve.Resolved, variable string) bool {
	ours := slices.ContainsFunc(locationPrefixes, func(prefix string) bool { return strings.HasPrefix(variable, prefix) }) ||
		slices.ContainsFunc(c.Engine.Credentials, func(credential model.Credential) bool { return credential.Env == variable })
	// Any other name might be no name for a file.
	return ours && len(validation.IsCIdentifier(variable)) == 0
}
