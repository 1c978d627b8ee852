package valkey

import (
	"cmp"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/engine/internal/preset"
	"github.com/podwright/podwright/model"
)

const (
	serverPort   = 6379
	sentinelPort = 26379

	dataVolume = "data"
	dataMount  = "/data"
	// roleFile is written by sentinel.sh.
	roleFile = "/tmp/valkey/role"

	replicationKey = "replication-password"
	replicationEnv = "REPLICATION_PASSWORD"
)

func memberPod(cluster *model.Cluster, options Options) corev1.PodSpec {
	return corev1.PodSpec{
		// A primary hands over and then writes its data out.
		TerminationGracePeriodSeconds: ptr.To[int64](300),
		// Only the labeller gets a token, even if the caller adds rules.
		AutomountServiceAccountToken: ptr.To(false),
		// As a native sidecar it outlives the server, and so sees its handover through.
		InitContainers: []corev1.Container{sentinel(cluster, options)},
		Containers: []corev1.Container{{
			Name:      "valkey",
			Command:   preset.Command("start"),
			Lifecycle: &corev1.Lifecycle{PreStop: &corev1.LifecycleHandler{Exec: &corev1.ExecAction{Command: preset.Command("stop")}}},
			// There is no liveness probe: a server that runs a long command is silent too, and Sentinel replaces a hung primary.
			ReadinessProbe: &corev1.Probe{
				ProbeHandler:  corev1.ProbeHandler{Exec: &corev1.ExecAction{Command: preset.Command("ready")}},
				PeriodSeconds: 10, TimeoutSeconds: 10, FailureThreshold: 3,
			},
		}},
	}
}

func sentinel(cluster *model.Cluster, options Options) corev1.Container {
	return corev1.Container{
		Name:          "sentinel",
		Command:       preset.Command("sentinel"),
		RestartPolicy: ptr.To(corev1.ContainerRestartPolicyAlways),
		Ports:         []corev1.ContainerPort{{Name: "sentinel", ContainerPort: sentinelPort}},
		Env: []corev1.EnvVar{
			{Name: replicationEnv, ValueFrom: &corev1.EnvVarSource{SecretKeyRef: &corev1.SecretKeySelector{
				LocalObjectReference: corev1.LocalObjectReference{Name: cluster.Credential(replicationKey).Name}, Key: cluster.Credential(replicationKey).Key,
			}}},
			{Name: "VALKEY_DOWN_AFTER", Value: strconv.Itoa(int(cmp.Or(options.DownAfterSeconds, defaultDownAfter)))},
			// Empty for a bare Pod. A StatefulSet starts all members at once, so the first must wait for the rest.
			{Name: "VALKEY_STATEFULSET_POD", ValueFrom: &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{
				FieldPath: "metadata.labels['" + appsv1.StatefulSetPodNameLabel + "']",
			}}},
		},
		VolumeMounts: []corev1.VolumeMount{{Name: dataVolume, MountPath: dataMount}},
		Resources:    sidecarResources(),
	}
}

// sidecarResources has no CPU limit, since a throttled Sentinel distrusts its clock and stops acting.
func sidecarResources() corev1.ResourceRequirements {
	return corev1.ResourceRequirements{
		Requests: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("10m"), corev1.ResourceMemory: resource.MustParse("32Mi")},
		Limits:   corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("128Mi")},
	}
}
