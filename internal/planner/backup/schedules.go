// Package backup plans a cluster's backups: the first one, the scheduled ones and those on request.
package backup

import (
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/planner/draft"
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/internal/workload"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/plan"
)

// lastEnded returns the latest of a CronJob's Jobs that has ended, or nil.
func (b backer) lastEnded(cronJob string) *batchv1.Job {
	var last *batchv1.Job
	// The CronJob numbers its Jobs by the minute, but one that a person makes from it has any name.
	for _, job := range b.SortedJobs() {
		latest := last == nil || !job.CreationTimestamp.Before(&last.CreationTimestamp)
		if latest && observed.MadeBy(job, cronJob) && workload.PhaseOf(job) != workload.JobRunning {
			last = job
		}
	}
	return last
}

// reportSchedules says so if the latest scheduled backup of any kind failed.
func (b backer) reportSchedules() {
	for _, schedule := range []struct{ cronJob, field string }{
		{naming.CronJob(b.Cluster.Name), "spec.backup.schedule"},
		{naming.DifferentialCronJob(b.Cluster.Name), "spec.backup.differentialSchedule"},
		{naming.IncrementalCronJob(b.Cluster.Name), "spec.backup.incrementalSchedule"},
	} {
		if last := b.lastEnded(schedule.cronJob); workload.PhaseOf(last) == workload.JobFailed {
			b.plan.Block(plan.ReasonScheduledBackupFailed, schedule.field, "Job "+last.Name+" failed; delete it, or wait for the next one to succeed: "+b.FailureOf(last))
		}
	}
}

// reportVerification gives the outcome of the latest verification as a condition. Until the current data
// is backed up in the current repository, a verification can only be of something else.
func (b backer) reportVerification(backedUp bool) {
	if b.Cluster.Spec.Backup.VerifySchedule == "" {
		return
	}
	cronJob := naming.VerifyCronJob(b.Cluster.Name)
	condition := metav1.Condition{Type: plan.ConditionBackupVerified, Status: metav1.ConditionUnknown, Reason: "NotVerifiedYet", Message: "no verification has ended yet"}
	var last *batchv1.Job
	if backedUp {
		last = b.lastEnded(cronJob)
	}
	switch workload.PhaseOf(last) {
	case workload.JobFailed:
		condition.Status, condition.Reason = metav1.ConditionFalse, plan.ReasonVerificationFailed
		condition.Message = "Job " + last.Name + " failed" + timing(last, " after ") + ": " + b.FailureOf(last)
		b.plan.Block(plan.ReasonVerificationFailed, "spec.backup.verifySchedule", "take a new backup and have it verified, or delete the Job: "+condition.Message)
	case workload.JobComplete:
		condition.Status, condition.Reason = metav1.ConditionTrue, "Verified"
		condition.Message = "Job " + last.Name + " restored and queried the latest backup" + timing(last, " in ")
		b.releaseScratch(last)
	}
	b.plan.SetCondition(condition)
	// No other is kept, so that deleting a failed one never brings an earlier success back.
	for _, job := range b.SortedJobs() {
		stillCounts := backedUp && workload.PhaseOf(job) == workload.JobRunning
		if observed.MadeBy(job, cronJob) && job != last && !stillCounts {
			b.plan.RemoveJob(job.Name, "its verification is out of date")
		}
	}
}

// timing says how long a Job took and when it ended, if its status tells.
func timing(job *batchv1.Job, lead string) string {
	end := workload.EndOf(job)
	if end.IsZero() || job.Status.StartTime == nil {
		return ""
	}
	return lead + end.Sub(job.Status.StartTime.Time).String() + ", at " + end.UTC().Format(time.RFC3339)
}

// releaseScratch deletes a verification's Pods, since their PVCs last as long as they do.
func (b backer) releaseScratch(job *batchv1.Job) {
	for _, pod := range b.JobPods {
		if metav1.IsControlledBy(pod, job) && !observed.Deleting(pod) {
			b.plan.DoLast(draft.Delete(kind.Pod, pod, "its verification has succeeded, and its scratch PVCs go with it"))
		}
	}
}

// jobNodePatience is how long a backup's node may be silent before the backup is given up.
const jobNodePatience = 5 * time.Minute

// abandonJobsOnDeadNodes deletes a scheduled Job whose Pod is on a silent node. Kubernetes ends no Job while a Pod of it
// may be running, whatever its deadline, and its CronJob starts no other until then. These Jobs mount no member's PVC.
func (b backer) abandonJobsOnDeadNodes() {
	for _, job := range b.SortedJobs() {
		if !b.IsScheduled(job) || workload.PhaseOf(job) != workload.JobRunning {
			continue
		}
		if slices.ContainsFunc(b.PodsOf(job), func(pod *corev1.Pod) bool { return b.plan.HasLasted(observed.SilentSince(pod), jobNodePatience) }) {
			action := draft.Delete(kind.Job, job, "its Pod is on a node that does not report, and holds up every later backup")
			// Otherwise the Job would stay for as long as its Pod.
			action.Propagation = metav1.DeletePropagationBackground
			b.plan.DoOptional(action)
		}
	}
}
