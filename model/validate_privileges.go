package model

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/validate"
)

// privilegesFit checks the main container's security context as it will be: the restricted default,
// which forbids escalation, under the engine's fields and then the user's.
func (c *checker) privilegesFit(cluster *Cluster) {
	var none corev1.SecurityContext
	engine := cmp.Or(cluster.Engine.Template.Spec.Containers[cluster.Engine.mainIndex()].SecurityContext, &none)
	user, p := cmp.Or(cluster.Spec.Pod.ContainerSecurityContext, &none), validate.Top("spec").Child("pod")
	if user.AllowPrivilegeEscalation == nil && !ptr.Deref(engine.AllowPrivilegeEscalation, false) {
		c.NoEscalation(p.Child("containerSecurityContext"), user)
	}
	for i, mount := range cluster.Spec.Pod.VolumeMounts {
		if ptr.Deref(mount.MountPropagation, "") == corev1.MountPropagationBidirectional && !ptr.Deref(cmp.Or(user.Privileged, engine.Privileged), false) {
			c.Invalid(p.Child("volumeMounts").Index(i).Child("mountPropagation"), corev1.MountPropagationBidirectional, "needs a privileged container")
		}
	}
}
