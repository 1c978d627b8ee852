package build_test

import (
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
)

func TestATaskReachesOnlyWhatItNeeds(t *testing.T) {
	c := shop(t, model.ByLabel, func(c *model.Cluster) {
		c.Spec.Backup.Repository = model.Location{Volume: &model.VolumeLocation{ClaimName: "backups"}}
	})
	for task, want := range map[model.TaskName][]string{
		model.TaskSwitchover:  nil,
		model.TaskReconfigure: nil,
		model.TaskBackup:      {"backups"},
		model.TaskDiscard:     {"data-shop-1"},
		model.TaskRestore:     {"backups", "data-shop-1"},
	} {
		var claims []string
		for _, volume := range testcluster.Must(build.Job(c, build.JobRequest{Task: task, Name: "job", Member: 1})).Spec.Template.Spec.Volumes {
			if volume.PersistentVolumeClaim != nil {
				claims = append(claims, volume.PersistentVolumeClaim.ClaimName)
			}
		}
		slices.Sort(claims)
		wantEqual(t, string(task), claims, want)
	}
}

func TestWhoseResourcesAJobGets(t *testing.T) {
	cpu := func(count int64) corev1.ResourceRequirements {
		if count == 0 {
			return corev1.ResourceRequirements{}
		}
		return corev1.ResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceCPU: *resource.NewQuantity(count, resource.DecimalSI)}}
	}
	for _, tc := range []struct {
		reason          string
		task            model.TaskName
		jobs, own, want int64
	}{
		{"the user's come first", model.TaskRestore, 1, 2, 1},
		{"then the task's", model.TaskRestore, 0, 2, 2},
		{"then a member's, on its data", model.TaskRestore, 0, 0, 3},
		{"but not elsewhere", model.TaskBackup, 0, 0, 0},
	} {
		c := shop(t, model.ByLabel, func(c *model.Cluster) {
			c.Spec.Jobs.Resources, c.Spec.Pod.Resources = cpu(tc.jobs), cpu(3)
			c.Engine.Tasks[tc.task] = model.Task{Container: corev1.Container{Command: []string{"admin"}, Resources: cpu(tc.own)}}
		})
		container := testcluster.Must(build.Job(c, build.JobRequest{Task: tc.task, Name: "job"})).Spec.Template.Spec.Containers[0]
		wantEqual(t, tc.reason, container.Resources.Requests.Cpu().Value(), tc.want)
	}
}

func TestARequestsArgumentsStayText(t *testing.T) {
	job := testcluster.Must(build.Job(shop(t, model.ByLabel, nil), build.JobRequest{Task: model.TaskCheck, Name: "job", Args: []string{"$(STORE_PASSWORD)"}}))
	wantEqual(t, "the kubelet must not expand them", job.Spec.Template.Spec.Containers[0].Args, []string{"$$(STORE_PASSWORD)"})
}
