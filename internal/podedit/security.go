package podedit

import (
	"reflect"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
)

// Restricted returns a container's part of Pod Security's restricted profile, with a read-only root.
// The Pod must supply runAsNonRoot and a seccomp profile: set here, they would hide a user's choice there.
func Restricted() *corev1.SecurityContext {
	return &corev1.SecurityContext{
		AllowPrivilegeEscalation: ptr.To(false),
		Capabilities:             &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
		ReadOnlyRootFilesystem:   ptr.To(true),
	}
}

// Restrict gives a container of someone else's Pod the restricted profile, under the fields that it sets itself.
func Restrict(spec *corev1.PodSpec, container *corev1.Container) {
	container.SecurityContext = Override(securityContext(spec, container), container.SecurityContext)
}

// securityContext returns what a sidecar needs to pass the restricted profile in this Pod.
func securityContext(spec *corev1.PodSpec, host *corev1.Container) *corev1.SecurityContext {
	pod := ptr.Deref(spec.SecurityContext, corev1.PodSecurityContext{})
	if spec.OS != nil && spec.OS.Name == corev1.Windows {
		// The API server refuses the other fields there.
		return &corev1.SecurityContext{RunAsNonRoot: ptr.To(ptr.Deref(pod.RunAsNonRoot, true))}
	}
	sc := Restricted()
	// The profile does not ask for it, and an unknown image may write anywhere.
	sc.ReadOnlyRootFilesystem = nil
	if pod.SeccompProfile == nil {
		sc.SeccompProfile = &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault}
	}
	// The main container's user can open what the two share, and lets an image that defaults to root start.
	if main := host.SecurityContext; pod.RunAsUser == nil && main != nil && ptr.Deref(main.RunAsUser, 0) != 0 {
		sc.RunAsUser = ptr.To(*main.RunAsUser)
		if main.RunAsGroup != nil {
			sc.RunAsGroup = ptr.To(*main.RunAsGroup)
		}
	}
	// In a Pod that asks for root, the kubelet would refuse to start a container that forbids it.
	if pod.RunAsNonRoot == nil && !ptr.Equal(pod.RunAsUser, ptr.To[int64](0)) {
		sc.RunAsNonRoot = ptr.To(true)
	}
	return sc
}

// Override moves each field that a layer sets into base, so that setting one field does not undo the
// other defaults. It walks by reflection to cover the fields of newer Kubernetes versions too.
func Override[T corev1.PodSecurityContext | corev1.SecurityContext](base *T, layers ...*T) *T {
	to := reflect.ValueOf(base).Elem()
	for _, layer := range layers {
		if layer == nil {
			continue
		}
		from := reflect.ValueOf(layer).Elem()
		for i := range from.NumField() {
			if !from.Field(i).IsZero() {
				to.Field(i).Set(from.Field(i))
			}
		}
	}
	return base
}
