package observed

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/workload"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
)

// JobName returns the name of the cluster's one Job for a task.
func (v *View) JobName(task model.TaskName) string { return naming.Job(v.Cluster.Name, string(task)) }

// MemberJobName returns the name of a member's own Job for a task.
func (v *View) MemberJobName(task model.TaskName, m *Member) string {
	return naming.MemberJob(v.Cluster.Name, string(task), m.Number)
}

// SortedJobs returns the cluster's Jobs in the order of their names.
func (v *View) SortedJobs() []*batchv1.Job {
	if len(v.Jobs) == 0 {
		return nil
	}
	return slices.SortedFunc(maps.Values(v.Jobs), func(a, b *batchv1.Job) int { return strings.Compare(a.Name, b.Name) })
}

// HasForeignJob reports whether someone else's Job has a name.
func (v *View) HasForeignJob(name string) bool {
	return v.Jobs[name] == nil && slices.ContainsFunc(v.allJobs, func(job *batchv1.Job) bool { return job.Name == name })
}

// RequestOf returns the ID of the request that a Job was made for.
func (v *View) RequestOf(job *batchv1.Job) string { return job.Annotations[v.Cluster.Private.Request] }

// MadeBy reports whether the CronJob of a name has made a Job.
func MadeBy(job *batchv1.Job, cronJob string) bool {
	controller := metav1.GetControllerOfNoCopy(job)
	return controller != nil && controller.Kind == kind.CronJob.Name && controller.Name == cronJob
}

// IsFor reports whether a Job or a Pod has a member's label, and so mounts its PVCs.
func (v *View) IsFor(obj metav1.Object, m *Member) bool {
	return obj.GetLabels()[v.Cluster.Keys.Member] == strconv.Itoa(int(m.Number))
}

// UsedByJob reports whether a Job, or the Pod of one, may still write to a member's PVCs.
func (v *View) UsedByJob(m *Member) bool {
	for _, job := range v.Jobs {
		if v.IsFor(job, m) && workload.PhaseOf(job) == workload.JobRunning {
			return true
		}
	}
	return slices.ContainsFunc(v.JobPods, func(pod *corev1.Pod) bool { return v.IsFor(pod, m) && !workload.Ended(pod) })
}

// PodsOf returns the Pods of this very Job, and not those of an earlier one of its name.
func (v *View) PodsOf(job *batchv1.Job) []*corev1.Pod { return workload.PodsOf(job, v.JobPods) }

// FailureOf explains why a Job failed.
func (v *View) FailureOf(job *batchv1.Job) string { return workload.FailureOf(job, v.JobPods) }

// TerminationMessage returns that of a completed Job's task. It reports false if no Pod shows it.
func (v *View) TerminationMessage(job *batchv1.Job) (string, bool) {
	return workload.TerminationMessage(job, v.JobPods)
}
