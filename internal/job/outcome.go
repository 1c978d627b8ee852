package job

import (
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
)

// Phase is how far a Job has come.
type Phase int

// The phases. Only a Job's conditions count: a failed Pod with a retry left is still Running.
const (
	Running Phase = iota
	Complete
	Failed
)

// maxReason keeps a reason small enough for a condition's message and for saved state.
const maxReason = 1024

// PhaseOf returns a Job's phase.
func PhaseOf(job *batchv1.Job) Phase {
	switch {
	case condition(job, batchv1.JobFailed) != nil:
		return Failed
	case condition(job, batchv1.JobComplete) != nil:
		return Complete
	}
	return Running
}

func condition(job *batchv1.Job, kind batchv1.JobConditionType) *batchv1.JobCondition {
	for i := range job.Status.Conditions {
		if c := &job.Status.Conditions[i]; c.Type == kind && c.Status == corev1.ConditionTrue {
			return c
		}
	}
	return nil
}

// Reason explains why a Job failed: with the last words of its latest failed Pod among pods, which
// must be in a stable order, or else with the Job's own condition.
func Reason(job *batchv1.Job, pods []*corev1.Pod) string {
	var last *corev1.ContainerStateTerminated
	for _, pod := range pods {
		if !Owns(job, pod) {
			continue
		}
		for _, status := range pod.Status.ContainerStatuses {
			if ended := status.State.Terminated; ended != nil && ended.ExitCode != 0 && strings.TrimSpace(ended.Message) != "" &&
				(last == nil || !ended.FinishedAt.Before(&last.FinishedAt)) {
				last = ended
			}
		}
	}
	if last != nil {
		message := strings.TrimSpace(last.Message)
		return strings.ToValidUTF8(message[max(0, len(message)-maxReason):], "")
	}
	if failed := condition(job, batchv1.JobFailed); failed != nil {
		return strings.Trim(failed.Reason+": "+failed.Message, ": ")
	}
	return ""
}

// Owns reports whether a Pod belongs to this very Job, and not to an earlier one of its name.
func Owns(job *batchv1.Job, pod *corev1.Pod) bool {
	for _, owner := range pod.OwnerReferences {
		if owner.Kind == "Job" && owner.Name == job.Name && owner.UID == job.UID {
			return true
		}
	}
	return false
}
