package build

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/podedit"
	"github.com/podwright/podwright/internal/resolve"
)

// podSecurity meets the restricted Pod Security Standard unless the engine or the user says otherwise.
func podSecurity(c *resolve.Resolved, engine, user *corev1.PodSecurityContext) *corev1.PodSecurityContext {
	context := &corev1.PodSecurityContext{
		RunAsNonRoot:   ptr.To(true),
		SeccompProfile: &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
		// Otherwise every start walks the whole volume, and changes the modes that the database set.
		FSGroupChangePolicy: ptr.To(corev1.FSGroupChangeOnRootMismatch),
	}
	// OpenShift assigns these from the namespace's range, and refuses any other.
	if !c.Environment.OpenShift {
		context.RunAsUser, context.RunAsGroup, context.FSGroup = ptr.To(c.Engine.User), ptr.To(c.Engine.User), ptr.To(c.Engine.User)
	}
	return podedit.Override(context, engine, user)
}

func containerSecurity(engine, user *corev1.SecurityContext) *corev1.SecurityContext {
	return podedit.Override(podedit.Restricted(), engine, user)
}
