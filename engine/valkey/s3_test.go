package valkey_test

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/engine/valkey"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
)

func TestOnlyJobsGetTheSidecarThatReachesS3(t *testing.T) {
	options := valkey.Options{LabellerImage: "registry.example/curl:8"}
	bucket := model.Location{S3: &model.S3{Bucket: "backups", Access: model.Access{SecretName: "s3"}}}

	before, restoring := withEngine(t, cache(nil), options), withEngine(t, cache(restore(model.Source{Repository: &bucket})), options)
	if diff := cmp.Diff(member(t, before), member(t, restoring)); diff != "" {
		t.Errorf("a restore from S3 changes the members' Pods:\n%s", diff)
	}

	cluster := withEngine(t, cache(func(s *model.Spec) { s.Backup = &model.Backup{Repository: bucket, Schedule: "@daily"} }), options)
	var pod corev1.PodSpec
	for _, obj := range testcluster.Must(podwright.Render(cluster, podwright.Options{})) {
		if cronJob, ok := obj.(*batchv1.CronJob); ok {
			pod = cronJob.Spec.JobTemplate.Spec.Template.Spec
		}
	}
	// An ordinary container would keep the Job from ending.
	if len(pod.InitContainers) != 1 || pod.InitContainers[0].RestartPolicy == nil || pod.InitContainers[0].Image != options.LabellerImage {
		t.Fatalf("want one native sidecar on the labeller's image, got %v", pod.InitContainers)
	}
	for _, container := range []corev1.Container{pod.InitContainers[0], pod.Containers[0]} {
		if !slices.ContainsFunc(container.VolumeMounts, func(mount corev1.VolumeMount) bool { return mount.Name == "exchange" }) {
			t.Errorf("the container %s lacks the shared directory", container.Name)
		}
	}
}
