package observed

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// StartFailure is what keeps a Pod from starting.
type StartFailure struct {
	// Message quotes the kubelet or the scheduler.
	Message string
	// Lasting says that waiting is unlikely to help.
	Lasting bool
	// OfImage says that the image cannot be had.
	OfImage bool
}

// manyCrashes is how often a container must have crashed before that counts as lasting. A member may crash a few times while it waits for another.
const manyCrashes = 5

// These are the reasons that the kubelet gives for a container that waits.
var (
	startingReasons = []string{"", "ContainerCreating", "PodInitializing"}
	imageReasons    = []string{"ErrImagePull", "ImagePullBackOff", "ErrImageNeverPull", "InvalidImageName", "ImageInspectError"}
)

// StartFailureOf returns what keeps a Pod from starting, or nil if its status names nothing.
func StartFailureOf(pod *corev1.Pod) *StartFailure {
	for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		waiting := status.State.Waiting
		if waiting == nil || slices.Contains(startingReasons, waiting.Reason) {
			continue
		}
		failure := &StartFailure{
			Message: quote("container "+status.Name, waiting.Reason, waiting.Message),
			Lasting: true, OfImage: slices.Contains(imageReasons, waiting.Reason),
		}
		if waiting.Reason == "CrashLoopBackOff" {
			failure.Lasting = status.RestartCount >= manyCrashes
			if last := status.LastTerminationState.Terminated; last != nil {
				failure.Message = quote("container "+status.Name, waiting.Reason, last.Reason, last.Message)
			}
		}
		return failure
	}
	for _, condition := range pod.Status.Conditions {
		if condition.Type == corev1.PodScheduled && condition.Status == corev1.ConditionFalse {
			// A node may be on its way.
			return &StartFailure{Message: quote(condition.Reason, condition.Message)}
		}
	}
	return nil
}

// FailsToStart reports whether a member has a Pod with a [StartFailure].
func (m *Member) FailsToStart() bool { return m.HasPod() && StartFailureOf(m.Pod) != nil }

func quote(parts ...string) string {
	for i, part := range parts {
		parts[i] = tail(part)
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ": ")
}
