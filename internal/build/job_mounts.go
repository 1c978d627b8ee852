package build

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/model"
)

// withServer lists the tasks that may start a database server, which needs the libraries and files that a member's has.
var withServer = []model.TaskName{
	model.TaskTrial, model.TaskRehearsal, model.TaskUpgrade, model.TaskRestore, model.TaskImport, model.TaskClone, model.TaskVerify,
}

// serverMounts gives a Job's main container the members' mounts of spec.pod.volumes, and the init containers that fill those.
func (b podBuilder) serverMounts(container *corev1.Container) {
	for _, mount := range b.user.VolumeMounts {
		isTaken := slices.ContainsFunc(container.VolumeMounts, func(other corev1.VolumeMount) bool { return other.MountPath == mount.MountPath })
		if b.userVolume(mount) != nil && !isTaken {
			container.VolumeMounts = append(container.VolumeMounts, mount)
		}
	}
	b.user.InitContainers = slices.DeleteFunc(b.user.InitContainers, func(init corev1.Container) bool { return !b.onlyFills(&init, container) })
	b.userInitContainers()
}

// onlyFills reports whether an init container prepares an emptyDir of another container's, and can touch no member's data.
func (b podBuilder) onlyFills(init, main *corev1.Container) bool {
	fills := false
	for _, mount := range init.VolumeMounts {
		volume := b.userVolume(mount)
		if volume == nil {
			return false
		}
		isShared := slices.ContainsFunc(main.VolumeMounts, func(other corev1.VolumeMount) bool { return other.Name == mount.Name })
		if volume.EmptyDir != nil && isShared {
			fills = true
		}
	}
	return fills && init.RestartPolicy == nil
}

// userVolume returns the one of spec.pod.volumes that a mount names, or nil.
func (b podBuilder) userVolume(mount corev1.VolumeMount) *corev1.Volume {
	if i := slices.IndexFunc(b.user.Volumes, func(volume corev1.Volume) bool { return volume.Name == mount.Name }); i >= 0 {
		return &b.user.Volumes[i]
	}
	return nil
}
