package testcluster

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/model"
)

func (d dice) pod() model.Pod {
	pod := model.Pod{
		Labels:      d.labels(),
		Annotations: d.annotations(),
		Resources:   maybe(d, resources(pick(d, "250m", "3", "3000m"), pick(d, "2.5Gi", "512Mi"))),
		Env:         d.env(),
		EnvFrom: maybe(d, []corev1.EnvFromSource{{
			Prefix: maybe(d, "APP_"), SecretRef: &corev1.SecretEnvSource{LocalObjectReference: corev1.LocalObjectReference{Name: "extra"}},
		}}),
		SecurityContext:          maybe(d, &corev1.PodSecurityContext{RunAsUser: ptr.To[int64](1000450000), SupplementalGroups: []int64{4}}),
		ContainerSecurityContext: maybe(d, &corev1.SecurityContext{ReadOnlyRootFilesystem: ptr.To(false)}),
		InitContainers:           maybe(d, []corev1.Container{{Name: "prepare", Image: "registry.example/tools:1", Args: []string{d.text()}}}),
		NodeSelector:             maybe(d, map[string]string{"example.com/disk": "ssd"}),
		Affinity:                 maybe(d, d.affinity()),
		Tolerations: maybe(d, []corev1.Toleration{pick(d,
			corev1.Toleration{Operator: corev1.TolerationOpExists},
			corev1.Toleration{Key: "dedicated", Value: "databases", Effect: corev1.TaintEffectNoSchedule},
			corev1.Toleration{Key: "flaky", Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoExecute, TolerationSeconds: ptr.To[int64](30)},
		)}),
		TopologySpreadConstraints: maybe(d, []corev1.TopologySpreadConstraint{{
			MaxSkew: 2, TopologyKey: corev1.LabelTopologyZone, WhenUnsatisfiable: corev1.DoNotSchedule, MinDomains: maybe(d, ptr.To[int32](2)),
		}}),
		ImagePullSecrets:              maybe(d, []corev1.LocalObjectReference{{Name: "registry"}}),
		ImagePullPolicy:               pick(d, "", corev1.PullAlways, corev1.PullIfNotPresent),
		ServiceAccountName:            maybe(d, "default"),
		TerminationGracePeriodSeconds: maybe(d, ptr.To(pick[int64](d, 0, 600))),
	}
	if d.sometimes() {
		pod.Volumes = []corev1.Volume{{Name: "user-files", VolumeSource: pick(d,
			corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{Medium: corev1.StorageMediumMemory}},
			corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: "files", DefaultMode: ptr.To[int32](0o440)}},
			corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: "imports"}},
		)}}
		pod.VolumeMounts = []corev1.VolumeMount{{Name: "user-files", MountPath: pick(d, "/etc/user", "/tmp", "/tmp/"), SubPath: maybe(d, "part")}}
	}
	return pod
}

func (d dice) env() []corev1.EnvVar {
	var env []corev1.EnvVar
	for i := range d.IntN(4) {
		name := fmt.Sprintf(pick(d, "SETTING_%d", "dotted.name-%d"), i)
		env = append(env, pick(d,
			corev1.EnvVar{Name: name, Value: d.text()},
			corev1.EnvVar{Name: name, ValueFrom: &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{
				FieldPath: pick(d, "spec.nodeName", "metadata.labels['team']"),
			}}},
			corev1.EnvVar{Name: name, ValueFrom: &corev1.EnvVarSource{SecretKeyRef: &corev1.SecretKeySelector{
				LocalObjectReference: corev1.LocalObjectReference{Name: "extra"}, Key: "token",
			}}},
		))
	}
	return env
}

func (d dice) affinity() *corev1.Affinity {
	return pick(d,
		&corev1.Affinity{NodeAffinity: &corev1.NodeAffinity{RequiredDuringSchedulingIgnoredDuringExecution: &corev1.NodeSelector{
			NodeSelectorTerms: []corev1.NodeSelectorTerm{{MatchExpressions: []corev1.NodeSelectorRequirement{
				{Key: corev1.LabelArchStable, Operator: corev1.NodeSelectorOpIn, Values: []string{"amd64", "arm64"}},
			}}},
		}}},
		&corev1.Affinity{PodAntiAffinity: &corev1.PodAntiAffinity{PreferredDuringSchedulingIgnoredDuringExecution: []corev1.WeightedPodAffinityTerm{{
			Weight: 100,
			PodAffinityTerm: corev1.PodAffinityTerm{
				TopologyKey: corev1.LabelHostname, LabelSelector: &metav1.LabelSelector{MatchLabels: map[string]string{"noisy": "true"}},
			},
		}}}},
	)
}

func (d dice) sidecar(i int) model.Sidecar {
	name := fmt.Sprintf("helper-%d", i)
	s := model.Sidecar{
		Container: corev1.Container{
			Name: name, Image: "registry.example/helper:1", Env: d.env(), Resources: maybe(d, resources("10m", "64Mi")),
			VolumeMounts: maybe(d, []corev1.VolumeMount{{Name: "data", MountPath: "/view", ReadOnly: true}}),
		},
		DefaultEnv:    d.env(),
		InheritEnv:    d.sometimes(),
		InheritMounts: d.sometimes(),
		Shared:        maybe(d, []model.SharedVolume{{Name: "sockets", MountPath: "/run/sockets"}}),
	}
	if d.sometimes() {
		s.Container.Ports = []corev1.ContainerPort{{Name: name, ContainerPort: int32(9100 + i)}} //nolint:gosec // i is below 3.
		s.Container.ReadinessProbe = &corev1.Probe{ProbeHandler: corev1.ProbeHandler{HTTPGet: &corev1.HTTPGetAction{Port: intstr.FromString(name)}}}
	}
	return s
}
