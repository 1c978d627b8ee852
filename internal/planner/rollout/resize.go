package rollout

import (
	"cmp"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/podwright/podwright/internal/drift"
	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/planner/draft"
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/plan"
)

// maxResizeTries is how often a resize is sent again before the Pod is replaced. A plan never learns that a
// request was refused, as it is before 1.33 or for more than the node has. It only finds the resize still undone,
// which a crash can cause too.
const maxResizeTries = 4

func (r rollout) resizeTries(m *observed.Member) int {
	tries, _ := strconv.Atoi(m.Pod.Annotations[r.Cluster.Private.ResizeTries]) // Anything else counts as none.
	return tries
}

// resize changes one member's CPU and memory in place, the primary last.
func (r rollout) resize(changes []change) {
	for _, m := range r.Members {
		if !m.Running() {
			continue
		}
		if state, _ := resizeState(m.Pod); state != "" {
			r.plan.Wait(plan.ReasonResizing, "the kubelet has not resized Pod "+m.Name+" yet ("+state+")")
			// Its own resize goes ahead, since that may be the remedy.
			changes = slices.DeleteFunc(changes, func(c change) bool { return c.Member != m })
		}
	}
	if len(changes) == 0 {
		return
	}
	c := changes[max(0, slices.IndexFunc(changes, func(c change) bool { return c.Member != r.Primary }))]
	if c.drift.MetadataPatch != nil {
		r.plan.Do(podPatch(c.Member, c.drift.MetadataPatch, "record that a resize begins"))
	}
	again, triesKey := drift.Resizing(c.Pod, &r.Cluster.Keys), r.Cluster.Private.ResizeTries
	if again {
		tries := strconv.Itoa(r.resizeTries(c.Member) + 1)
		r.plan.Do(r.plan.Patch(kind.Pod, c.Pod, "count another try of the resize", nil, draft.Edits{triesKey: &tries}))
	}
	resize := podPatch(c.Member, c.drift.ResizePatch, c.reason())
	resize.PatchType, resize.Subresource = types.StrategicMergePatchType, "resize"
	r.plan.Do(resize, podPatch(c.Member, c.drift.ResizedPatch, "record the new resources"))
	if again {
		r.plan.Do(r.plan.Patch(kind.Pod, c.Pod, "the resize was accepted", nil, draft.Edits{triesKey: nil}))
	}
}

// resizeStalled reports whether the kubelet has said that it cannot give a Pod the resources in its spec.
// Deferred counts, since nothing says that the node will ever have room.
func resizeStalled(pod *corev1.Pod) bool {
	state, current := resizeState(pod)
	return current && slices.Contains([]string{corev1.PodReasonInfeasible, corev1.PodReasonDeferred, corev1.PodReasonError}, state)
}

// resizeState returns the kubelet's word for an unfinished resize, and whether that is about the Pod's latest spec.
func resizeState(pod *corev1.Pod) (state string, current bool) {
	for _, stage := range []corev1.PodConditionType{corev1.PodResizePending, corev1.PodResizeInProgress} {
		for _, c := range pod.Status.Conditions {
			if c.Type == stage && c.Status == corev1.ConditionTrue {
				return cmp.Or(c.Reason, string(stage)), c.ObservedGeneration == 0 || c.ObservedGeneration >= pod.Generation
			}
		}
	}
	return string(pod.Status.Resize), true // A kubelet before 1.33 writes nothing else.
}
