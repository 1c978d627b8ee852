package observed

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/podedit"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/model"
)

// This file compares the members' Pods with those that the spec in force describes.

func (v *View) buildPods() {
	if pods, err := resolve.Memo(v.Cluster, "Pods", build.NewPods); !v.failed(err) {
		v.desiredPods = pods
	}
}

// DesiredPod returns a new copy of the Pod that a member should have. It is nil if that fails the plan.
func (v *View) DesiredPod(m *Member) *corev1.Pod {
	pod, err := v.desiredPods.Pod(m.Number)
	v.failed(err)
	return pod
}

// Unchanged reports whether a member's Pod is plainly the desired one. It is a shortcut: false says nothing.
func (v *View) Unchanged(m *Member) bool { return v.desiredPods.Unchanged(m.Pod, m.Number) }

// UpToDate reports whether a member has a Pod with the desired digest.
func (v *View) UpToDate(m *Member) bool {
	if !m.HasPod() || v.Unchanged(m) {
		return m.HasPod()
	}
	desired := v.DesiredPod(m)
	return desired != nil && v.DigestOf(desired) == v.DigestOf(m.Pod)
}

// exitArchiveNotEmpty is the status by which a member without data says that its archive holds a database.
const exitArchiveNotEmpty = 65

// RefusesToCreate reports whether a member's database is down because it has no data, and must not begin empty.
func (v *View) RefusesToCreate(m *Member) bool {
	if !m.Running() || !v.Cluster.Engine.Tasks[model.TaskRestore].Resumes {
		return false
	}
	return slices.ContainsFunc(m.Pod.Status.ContainerStatuses, func(status corev1.ContainerStatus) bool {
		ended := cmp.Or(status.State.Terminated, status.LastTerminationState.Terminated)
		isDown := status.State.Running == nil && ended != nil
		return status.Name == v.Cluster.Engine.Container && isDown && ended.ExitCode == exitArchiveNotEmpty
	})
}

// DigestOf returns a Pod's hash annotation.
func (v *View) DigestOf(pod *corev1.Pod) string { return pod.Annotations[v.Cluster.Keys.Digest] }

// HasWantedRepository reports whether a member that writes to the backup repository itself runs with the wanted one.
func (v *View) HasWantedRepository(m *Member) bool {
	if !v.Cluster.Engine.Archives {
		return true
	}
	desired := v.DesiredPod(m)
	return desired != nil && equality.Semantic.DeepEqual(v.repositoryOf(m.Pod), v.repositoryOf(desired))
}

// repositoryOf returns what a Pod is told about its repository, and the volume that holds it.
func (v *View) repositoryOf(pod *corev1.Pod) corev1.PodSpec {
	var told corev1.PodSpec
	for _, container := range pod.Spec.Containers {
		if container.Name != v.Cluster.Engine.Container {
			continue
		}
		told.Containers = []corev1.Container{{Env: RepositoryEnv(container)}}
		for _, mount := range container.VolumeMounts {
			if mount.MountPath == podedit.Repository.Dir() || mount.MountPath == podedit.Second.Dir() {
				told.Volumes = append(told.Volumes, slices.DeleteFunc(slices.Clone(pod.Spec.Volumes), func(v corev1.Volume) bool { return v.Name != mount.Name })...)
			}
		}
	}
	return told
}

// RepositoryEnv returns those of a container's variables that describe the repositories.
func RepositoryEnv(container corev1.Container) []corev1.EnvVar {
	return slices.DeleteFunc(slices.Clone(container.Env), func(v corev1.EnvVar) bool {
		return !strings.HasPrefix(v.Name, podedit.Repository.Prefix()) && !strings.HasPrefix(v.Name, podedit.Second.Prefix())
	})
}
