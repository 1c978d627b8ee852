package resolve

import (
	"cmp"
	"maps"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/labeller"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
)

// FilesPath is where every container finds the engine's scripts and files.
const FilesPath = "/podwright/files"

// namesAtATime is the step in which the Role's list of Pods grows. It names more than there are, because a primary
// that a StatefulSet scales away must still be able to give its label up. label.sh has the same number.
const namesAtATime = 16

// addLabeller writes an engine's labeller out as containers, scripts and a rule, as if the engine had listed them.
// The cluster has its defaults, and shares only its scripts with the caller's.
func addLabeller(cluster *model.Cluster) {
	engine := &cluster.Engine
	wanted := engine.Primary.Labeller
	if wanted == nil {
		return
	}
	pod, container := &engine.Template.Spec, labellerContainer(wanted.Image)
	scripts := map[string]string{labeller.LabelScript: labeller.Script(labeller.LabelScript)}
	if len(wanted.Command) > 0 {
		scripts[labeller.RoleScript] = labeller.Script(labeller.RoleScript)
		engine.Sidecars = append(engine.Sidecars, roleSidecar(wanted.Command))
		container.VolumeMounts = append(container.VolumeMounts, corev1.VolumeMount{Name: labeller.RoleVolume, MountPath: labeller.RolePath})
	}
	// Validation has left nothing in these values that a shell would read.
	scripts[labeller.Settings] = "role_file=" + cmp.Or(wanted.File, labeller.RolePath+"/role") +
		"\nprimary_value=" + engine.Primary.PrimaryRole + "\nreplica_value=" + engine.Primary.ReplicaRole + "\n"
	maps.Copy(scripts, engine.Scripts)
	engine.Scripts = scripts

	// As the first native sidecar it is the last to stop, and so sees a handover through.
	pod.InitContainers = append([]corev1.Container{container}, pod.InitContainers...)
	// The order of the volumes is in the Pod's digest, so moving this one would restart every member that has others.
	pod.Volumes = append([]corev1.Volume{tokenVolume()}, pod.Volumes...)
	if len(engine.Rules) == 0 {
		pod.AutomountServiceAccountToken = cmp.Or(pod.AutomountServiceAccountToken, ptr.To(false))
	}
	engine.Rules = append([]rbacv1.PolicyRule{labellerRule(cluster.Name, *cluster.Spec.Members)}, engine.Rules...)
}

func labellerContainer(image string) corev1.Container {
	return corev1.Container{
		Name:          labeller.Container,
		Image:         image,
		Command:       []string{FilesPath + "/" + labeller.LabelScript},
		RestartPolicy: ptr.To(corev1.ContainerRestartPolicyAlways),
		VolumeMounts:  []corev1.VolumeMount{{Name: labeller.TokenVolume, MountPath: labeller.TokenPath, ReadOnly: true}},
		Resources: corev1.ResourceRequirements{
			Requests: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("10m"), corev1.ResourceMemory: resource.MustParse("32Mi")},
			Limits:   corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("128Mi")},
		},
	}
}

// roleSidecar sees what the main container does, as a probe would. Its limit leaves room for a client on a large runtime.
func roleSidecar(command []string) model.Sidecar {
	return model.Sidecar{
		Container: corev1.Container{
			Name:    labeller.RoleContainer,
			Command: append([]string{FilesPath + "/" + labeller.RoleScript}, command...),
			Resources: corev1.ResourceRequirements{
				Requests: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("10m"), corev1.ResourceMemory: resource.MustParse("64Mi")},
				Limits:   corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("512Mi")},
			},
		},
		InheritEnv: true, InheritMounts: true,
		Shared: []model.SharedVolume{{Name: labeller.RoleVolume, MountPath: labeller.RolePath}},
	}
}

func labellerRule(cluster string, members int32) rbacv1.PolicyRule {
	pods := make([]string, (max(members, 1)+namesAtATime-1)/namesAtATime*namesAtATime)
	for n := range int32(len(pods)) {
		pods[n] = naming.Member(cluster, n)
	}
	return rbacv1.PolicyRule{APIGroups: []string{""}, Resources: []string{"pods"}, ResourceNames: pods, Verbs: []string{"get", "patch"}}
}

func tokenVolume() corev1.Volume {
	return corev1.Volume{Name: labeller.TokenVolume, VolumeSource: corev1.VolumeSource{Projected: &corev1.ProjectedVolumeSource{
		Sources: []corev1.VolumeProjection{
			{ServiceAccountToken: &corev1.ServiceAccountTokenProjection{Path: "token"}},
			{ConfigMap: &corev1.ConfigMapProjection{LocalObjectReference: corev1.LocalObjectReference{Name: "kube-root-ca.crt"}}},
		},
	}}}
}

// RoutesByLabelAlone reports whether the primary Service ignores readiness, which a silent kubelet withdraws from a healthy
// primary. The labeller makes that safe, since a new primary unlabels the former one. An engine that hands over does not need it,
// unless it has nobody to hand over to.
func (c *Resolved) RoutesByLabelAlone() bool {
	wanted := c.Engine.Primary.Labeller
	return wanted != nil && (!wanted.HandsOver || c.Members == 1)
}
