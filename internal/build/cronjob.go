package build

import (
	"cmp"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
)

// scheduledDeadline is how many seconds a scheduled Job may take, unless its task says otherwise.
const scheduledDeadline = 24 * 60 * 60

// CronJobs returns one CronJob for each of the schedules in spec.backup that is set.
// Their Jobs reach the primary through its Service, so they need no change after a failover.
func CronJobs(c *resolve.Resolved, suspend bool) ([]*batchv1.CronJob, error) {
	backup := c.Spec.Backup
	if backup == nil {
		return nil, nil
	}
	partial := func(name, kind string) JobRequest {
		request := BackupRequest(c, name, "", "scheduled")
		request.Env = append(request.Env, corev1.EnvVar{Name: "PODWRIGHT_BACKUP_KIND", Value: kind})
		return request
	}
	var all []*batchv1.CronJob
	for _, each := range []struct {
		schedule string
		request  JobRequest
	}{
		{backup.Schedule, BackupRequest(c, naming.CronJob(c.Name), "", "scheduled")},
		{backup.DifferentialSchedule, partial(naming.DifferentialCronJob(c.Name), "differential")},
		{backup.IncrementalSchedule, partial(naming.IncrementalCronJob(c.Name), "incremental")},
		{backup.VerifySchedule, JobRequest{Task: model.TaskVerify, Name: naming.VerifyCronJob(c.Name)}},
	} {
		if each.schedule == "" {
			continue
		}
		made, err := cronJob(c, each.schedule, each.request, suspend)
		if err != nil {
			return nil, err
		}
		all = append(all, made)
	}
	return all, nil
}

func cronJob(c *resolve.Resolved, schedule string, request JobRequest, suspend bool) (*batchv1.CronJob, error) {
	template, err := Job(c, request)
	if err != nil {
		return nil, err
	}
	// Until a run has ended no other begins, so one that never starts would be the last.
	template.Spec.ActiveDeadlineSeconds = cmp.Or(template.Spec.ActiveDeadlineSeconds, ptr.To[int64](scheduledDeadline))
	return resolve.Finish(c, &batchv1.CronJob{
		TypeMeta:   kind.CronJob.Type(),
		ObjectMeta: c.Meta(kind.CronJob, request.Name),
		Spec: batchv1.CronJobSpec{
			Schedule:          schedule,
			TimeZone:          ptr.To(c.Spec.Backup.TimeZone),
			ConcurrencyPolicy: batchv1.ForbidConcurrent,
			Suspend:           ptr.To(suspend || c.Spec.Hibernate),
			JobTemplate: batchv1.JobTemplateSpec{
				ObjectMeta: metav1.ObjectMeta{Labels: template.Labels, Annotations: template.Annotations},
				Spec:       template.Spec,
			},
		},
	})
}
