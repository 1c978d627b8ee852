package harness

import (
	"context"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
)

// Dump prints the end of every container's log, and the namespace's events.
func (e *Env) Dump() {
	pods, err := e.Pods(nil)
	if err != nil {
		e.T.Log(err)
	}
	for _, pod := range pods {
		for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
			e.T.Logf("%s/%s: %s, ready %t, %d restarts, labels %v\n%s", pod.Name, status.Name,
				pod.Status.Phase, status.Ready, status.RestartCount, pod.Labels, e.tail(pod.Name, status.Name, false))
			if status.RestartCount > 0 {
				e.T.Logf("%s/%s before its last restart:\n%s", pod.Name, status.Name, e.tail(pod.Name, status.Name, true))
			}
		}
	}
	events, err := e.core.Events(e.Namespace).List(context.Background(), metav1.ListOptions{})
	if err != nil {
		e.T.Log(err)
		return
	}
	var text strings.Builder
	for _, event := range events.Items {
		fmt.Fprintf(&text, "%s %s x%d: %s\n", event.InvolvedObject.Name, event.Reason, event.Count, event.Message)
	}
	e.T.Logf("events:\n%s", text.String())
}

func (e *Env) tail(pod, container string, previous bool) string {
	options := &corev1.PodLogOptions{Container: container, Previous: previous, TailLines: ptr.To[int64](120)}
	text, err := e.core.Pods(e.Namespace).GetLogs(pod, options).DoRaw(context.Background())
	if err != nil {
		return err.Error()
	}
	return string(text)
}
