package build_test

import (
	"reflect"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
)

func TestAJobThatStartsAServerHasTheMembersLibraries(t *testing.T) {
	libraries, data := corev1.VolumeMount{Name: "libraries", MountPath: "/extra"}, corev1.VolumeMount{Name: "data", MountPath: "/extra-data"}
	c := shop(t, model.ByLabel, func(c *model.Cluster) {
		c.Engine.Tasks[model.TaskTrial] = model.Task{Container: corev1.Container{Command: []string{"try"}}}
		c.Spec.Pod.Volumes = []corev1.Volume{{Name: "libraries", VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}}}
		c.Spec.Pod.VolumeMounts = []corev1.VolumeMount{libraries, data}
		c.Spec.Pod.InitContainers = []corev1.Container{
			{Name: "fills", Image: "tool", VolumeMounts: []corev1.VolumeMount{libraries}},
			{Name: "touches-data", Image: "tool", VolumeMounts: []corev1.VolumeMount{libraries, data}},
			{Name: "stays", Image: "tool", VolumeMounts: []corev1.VolumeMount{libraries}, RestartPolicy: ptr.To(corev1.ContainerRestartPolicyAlways)},
			{Name: "waits", Image: "tool"},
		}
	})
	for task, want := range map[model.TaskName][]string{
		model.TaskSwitchover: nil,
		model.TaskTrial:      {"/extra", "fills"},
		model.TaskRestore:    {"/extra", "/extra-data", "fills"},
	} {
		var got []string
		pod := testcluster.Must(build.Job(c, build.JobRequest{Task: task, Name: "job"})).Spec.Template.Spec
		for _, mount := range pod.Containers[0].VolumeMounts {
			if reflect.DeepEqual(mount, libraries) || reflect.DeepEqual(mount, data) {
				got = append(got, mount.MountPath)
			}
		}
		for _, container := range pod.InitContainers {
			got = append(got, container.Name)
		}
		wantEqual(t, string(task), got, want)
	}
}
