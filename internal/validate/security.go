package validate

import (
	"math"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
)

// PodSecurity checks a security context that will be laid over runAsNonRoot: true.
func (c *Checker) PodSecurity(p *Path, s *corev1.PodSecurityContext) {
	if s == nil {
		return
	}
	c.ID(p.Child("runAsUser"), s.RunAsUser)
	c.ID(p.Child("runAsGroup"), s.RunAsGroup)
	c.ID(p.Child("fsGroup"), s.FSGroup)
	for i := range s.SupplementalGroups {
		c.ID(p.Child("supplementalGroups").Index(i), &s.SupplementalGroups[i])
	}
	// Under runAsNonRoot, the kubelet would refuse to start the Pod.
	c.rootUser(p, s.RunAsUser, ptr.Deref(s.RunAsNonRoot, true))
	if s.FSGroupChangePolicy != nil {
		NeedOneOf(c, p.Child("fsGroupChangePolicy"), *s.FSGroupChangePolicy, corev1.FSGroupChangeOnRootMismatch, corev1.FSGroupChangeAlways)
	}
	c.seccomp(p.Child("seccompProfile"), s.SeccompProfile)
}

// ContainerSecurity checks a container's security context.
func (c *Checker) ContainerSecurity(p *Path, s *corev1.SecurityContext) {
	if s == nil {
		return
	}
	c.ID(p.Child("runAsUser"), s.RunAsUser)
	c.ID(p.Child("runAsGroup"), s.RunAsGroup)
	c.rootUser(p, s.RunAsUser, ptr.Deref(s.RunAsNonRoot, false))
	if !ptr.Deref(s.AllowPrivilegeEscalation, true) {
		c.NoEscalation(p, s)
	}
	c.seccomp(p.Child("seccompProfile"), s.SeccompProfile)
}

// ID checks the number of a user or a group, which may be nil.
func (c *Checker) ID(p *Path, id *int64) { c.Between(p, ptr.Deref(id, 0), 0, math.MaxInt32) }

func (c *Checker) rootUser(p *Path, user *int64, nonRoot bool) {
	if nonRoot && user != nil && *user == 0 {
		c.Invalid(p.Child("runAsUser"), 0, "is root: use another user, or set runAsNonRoot: false")
	}
}

func (c *Checker) seccomp(p *Path, profile *corev1.SeccompProfile) {
	if profile == nil {
		return
	}
	NeedOneOf(c, p.Child("type"), profile.Type,
		corev1.SeccompProfileTypeRuntimeDefault, corev1.SeccompProfileTypeLocalhost, corev1.SeccompProfileTypeUnconfined)
	if profile.Type == corev1.SeccompProfileTypeLocalhost {
		c.Need(p.Child("localhostProfile"), ptr.Deref(profile.LocalhostProfile, ""), InnerPath)
	}
}

// NoEscalation refuses what the API server does in a container that may not escalate its privileges.
func (c *Checker) NoEscalation(p *Path, s *corev1.SecurityContext) {
	const remedy = "needs allowPrivilegeEscalation: true"
	if ptr.Deref(s.Privileged, false) {
		c.Invalid(p.Child("privileged"), true, remedy)
	}
	if s.Capabilities != nil && slices.Contains(s.Capabilities.Add, "CAP_SYS_ADMIN") {
		c.Invalid(p.Child("capabilities").Child("add"), "CAP_SYS_ADMIN", remedy)
	}
}
