package observed

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/internal/workload"
)

// This file reads what a Pod's status says of its node.

// NodeIsSilent reports whether a Pod is unready only because its kubelet has stopped reporting. The node controller then
// changes the Ready condition alone. The Pod may be running all the while.
func NodeIsSilent(pod *corev1.Pod) bool {
	ready := podCondition(pod, corev1.PodReady)
	byGate := ready.Reason == "ReadinessGatesNotReady"
	return ready.Status == corev1.ConditionFalse && !byGate && podCondition(pod, corev1.ContainersReady).Status == corev1.ConditionTrue
}

// SilentSince returns since when a Pod's kubelet has failed to report, or to confirm that the Pod has stopped. It is zero if it has not.
func SilentSince(pod *corev1.Pod) time.Time {
	switch {
	case NodeIsSilent(pod):
		return podCondition(pod, corev1.PodReady).LastTransitionTime.Time
	case Deleting(pod) && pod.Spec.NodeName != "" && !workload.Ended(pod):
		// This is the end of its grace period.
		return pod.DeletionTimestamp.Time
	}
	return time.Time{}
}

// UnschedulableSince returns since when the scheduler has found no node for a Pod. It is zero if it has not.
func UnschedulableSince(pod *corev1.Pod) time.Time {
	if scheduled := podCondition(pod, corev1.PodScheduled); scheduled.Status == corev1.ConditionFalse && scheduled.Reason == corev1.PodReasonUnschedulable {
		return scheduled.LastTransitionTime.Time
	}
	return time.Time{}
}

// podCondition returns the zero value for a condition that a Pod lacks.
func podCondition(pod *corev1.Pod, conditionType corev1.PodConditionType) corev1.PodCondition {
	if i := slices.IndexFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool { return c.Type == conditionType }); i >= 0 {
		return pod.Status.Conditions[i]
	}
	return corev1.PodCondition{}
}
