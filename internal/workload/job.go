// Package workload reads what Kubernetes says in the status of Jobs, Pods and PVCs. The planner, and the
// functions of packages restore and clone that need no model, judge these objects by the same rules.
package workload

import (
	"cmp"
	"slices"
	"strings"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// JobPhase is how far a Job has come.
type JobPhase int

// The phases. Only a Job's conditions count: a failed Pod with a retry left is still JobRunning.
const (
	NoJob JobPhase = iota
	JobRunning
	JobComplete
	JobFailed
)

// maxMessage keeps what is quoted from Kubernetes small enough for a condition and for saved state.
const maxMessage = 1024

// PhaseOf returns the phase of a Job, which may be nil.
func PhaseOf(job *batchv1.Job) JobPhase {
	switch {
	case job == nil:
		return NoJob
	case condition(job, batchv1.JobFailed) != nil:
		return JobFailed
	case condition(job, batchv1.JobComplete) != nil:
		return JobComplete
	}
	return JobRunning
}

func condition(job *batchv1.Job, outcome batchv1.JobConditionType) *batchv1.JobCondition {
	for i := range job.Status.Conditions {
		if c := &job.Status.Conditions[i]; c.Type == outcome && c.Status == corev1.ConditionTrue {
			return c
		}
	}
	return nil
}

// Owns reports whether a Pod belongs to this very Job, which may be nil, and not to an earlier one of its name.
func Owns(job *batchv1.Job, pod *corev1.Pod) bool {
	return job != nil && slices.ContainsFunc(pod.OwnerReferences, func(owner metav1.OwnerReference) bool {
		return owner.Kind == "Job" && owner.Name == job.Name && owner.UID == job.UID
	})
}

// PodsOf returns those of the Pods that a Job [Owns].
func PodsOf(job *batchv1.Job, pods []*corev1.Pod) []*corev1.Pod {
	return slices.DeleteFunc(slices.Clone(pods), func(pod *corev1.Pod) bool { return !Owns(job, pod) })
}

// FailureOf explains why a Job failed: with the termination message of its latest failed Pod, or else with
// its own condition. The Pods must be in a stable order.
func FailureOf(job *batchv1.Job, pods []*corev1.Pod) string {
	var last *corev1.ContainerStateTerminated
	for _, pod := range PodsOf(job, pods) {
		for _, status := range pod.Status.ContainerStatuses {
			ended := status.State.Terminated
			if ended == nil || ended.ExitCode == 0 || strings.TrimSpace(ended.Message) == "" {
				continue
			}
			if last == nil || !ended.FinishedAt.Before(&last.FinishedAt) {
				last = ended
			}
		}
	}
	if last != nil {
		return tail(last.Message)
	}
	if failed := condition(job, batchv1.JobFailed); failed != nil {
		return strings.Trim(failed.Reason+": "+failed.Message, ": ")
	}
	return ""
}

// TerminationMessage returns that of a completed Job's first container. It reports false if no Pod shows it.
func TerminationMessage(job *batchv1.Job, pods []*corev1.Pod) (string, bool) {
	for _, pod := range PodsOf(job, pods) {
		for _, status := range pod.Status.ContainerStatuses {
			isTask := len(pod.Spec.Containers) > 0 && status.Name == pod.Spec.Containers[0].Name
			if ended := status.State.Terminated; isTask && ended != nil && ended.ExitCode == 0 {
				return tail(ended.Message), true
			}
		}
	}
	return "", false
}

func tail(message string) string {
	message = strings.TrimSpace(message)
	return strings.ToValidUTF8(message[max(0, len(message)-maxMessage):], "")
}

// EndOf returns when a Job completed or failed. It is zero if it has not, or does not say.
func EndOf(job *batchv1.Job) time.Time {
	if ended := cmp.Or(condition(job, batchv1.JobFailed), condition(job, batchv1.JobComplete)); ended != nil {
		return ended.LastTransitionTime.Time
	}
	return time.Time{}
}

// HasNoPod reports whether the Job controller has taken a Job up, and has never made a Pod for it.
func HasNoPod(job *batchv1.Job) bool {
	suspended := job.Spec.Suspend != nil && *job.Spec.Suspend
	counted := job.Status.Active + job.Status.Failed + job.Status.Succeeded
	return job.Status.StartTime != nil && counted == 0 && !suspended && PhaseOf(job) == JobRunning
}
