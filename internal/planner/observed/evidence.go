package observed

import (
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
)

// A label and a Ready condition say what was true when they were written. A Pod on a dead node keeps both until Kubernetes
// notices, which is after the engine has failed over, and a cache can show Pods from any time. So a member takes the
// term from the last primary only on evidence that is newer than that term. Otherwise its older data would start first.

// labelIsOutdated reports whether a member's primary label is from before the last primary took over.
func (v *View) labelIsOutdated(m *Member) bool {
	if v.Peers() || m == v.LastPrimary {
		return false
	}
	leftOver := v.keptLabelWhenSucceeded(m) && !v.successorHasGone() && !v.isFreshlyNamed(m)
	return leftOver || v.podsPredateTerm()
}

// keptLabelWhenSucceeded reports whether a member had the label when another took over, and nothing has been heard of it since.
// Where the caller names the primary, a plan writes the label, and so it needs no node to be alive.
//
//guard:return false breaks TestCases/a dead primary that is still ready
//guard:return m.staleLabel == StaleLabelOf(m) breaks TestCases/nor does it if the operator crashed
func (v *View) keptLabelWhenSucceeded(m *Member) bool {
	// The new term is written first, so a plan that was cut short leaves the former primary without a standing.
	notYetDemoted := m.WasPrimary() && v.predatesTerm(parseNumber(m.Pod.ResourceVersion))
	unchanged := notYetDemoted || m.staleLabel == StaleLabelOf(m)
	return unchanged && !v.CallerNamesPrimary()
}

// StaleLabelOf returns the annotation that makes the present label of a member's Pod count for nothing.
func StaleLabelOf(m *Member) StaleLabel {
	var readySince int64
	if ready := podCondition(m.Pod, corev1.PodReady); ready.Status == corev1.ConditionTrue {
		readySince = ready.LastTransitionTime.Unix()
	}
	return StaleLabel(string(m.Pod.UID) + "/" + strconv.FormatInt(readySince, 10))
}

// successorHasGone reports whether the last primary's own Pod shows that the role has moved on. Either it is a ready replica,
// or Kubernetes has found its node dead, as it would by then have found any node that died before.
//
//guard:return false breaks TestCases/a former primary regains the term
//guard:return v.LastPrimary != nil && v.LastPrimary.Ready() && !v.HasPrimaryLabel(v.LastPrimary) breaks TestCases/or once the node of its successor
func (v *View) successorHasGone() bool {
	last := v.LastPrimary
	if last == nil || !last.HasPod() {
		return false
	}
	follows := last.Ready() && !v.HasPrimaryLabel(last)
	return follows || NodeIsSilent(last.Pod)
}

// isFreshlyNamed reports whether spec.primary vouches for a member, as the way out where nothing else can.
func (v *View) isFreshlyNamed(m *Member) bool {
	return ptr.Equal(v.Cluster.Spec.Primary, &m.Number) && !m.StalePrimary && m.WasReplica()
}

// podsPredateTerm reports whether no Pod in the view has been written since the latest term was given.
//
//guard:return false breaks TestCases/pods that are older than the claims
func (v *View) podsPredateTerm() bool {
	return v.predatesTerm(v.newestPodVersion())
}

// predatesTerm is false for 0, which stands for a resource version that is no number, and so cannot be compared.
func (v *View) predatesTerm(podVersion int64) bool {
	return v.LastPrimary != nil && podVersion > 0 && podVersion <= v.LastPrimary.podVersion
}

// ReadinessIsOutdated reports whether a member's Pod is shown as it was before the member fell behind.
// It would otherwise be recorded as in sync again, and could then start first.
//
//guard:return false breaks TestCases/nor do they put a member back in step
func (m *Member) ReadinessIsOutdated() bool {
	version := parseNumber(m.Pod.ResourceVersion)
	return m.Standing == Behind && version > 0 && version <= m.podVersion
}

// podPredatesPVCs reports whether a member's Pod was ready before one of its PVCs was made, and so on an earlier PVC of that
// name. The new one must also be without a volume, so that a node's clock decides nothing alone.
func (m *Member) podPredatesPVCs() bool {
	return m.Ready() && slices.ContainsFunc(m.DataPVCs, func(pvc *corev1.PersistentVolumeClaim) bool {
		readySince := podCondition(m.Pod, corev1.PodReady).LastTransitionTime
		return pvc.Status.Phase == corev1.ClaimPending && !readySince.IsZero() && readySince.Before(&pvc.CreationTimestamp)
	})
}

func (v *View) newestPodVersion() int64 {
	var newest int64
	for _, m := range v.Members {
		if m.HasPod() {
			newest = max(newest, parseNumber(m.Pod.ResourceVersion))
		}
	}
	return newest
}

// PodVersion returns the annotation that goes with a record which is made on the strength of this view.
func (v *View) PodVersion() PodVersion { return PodVersion(v.newestPodVersion()) }

// NodeIsSilent reports whether a Pod is unready only because its kubelet has stopped reporting. The node controller then
// changes the Ready condition alone. The Pod may be running all the while.
func NodeIsSilent(pod *corev1.Pod) bool {
	ready := podCondition(pod, corev1.PodReady)
	byGate := ready.Reason == "ReadinessGatesNotReady"
	return ready.Status == corev1.ConditionFalse && !byGate && podCondition(pod, corev1.ContainersReady).Status == corev1.ConditionTrue
}

// podCondition returns the zero value for a condition that a Pod lacks.
func podCondition(pod *corev1.Pod, conditionType corev1.PodConditionType) corev1.PodCondition {
	if i := slices.IndexFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool { return c.Type == conditionType }); i >= 0 {
		return pod.Status.Conditions[i]
	}
	return corev1.PodCondition{}
}
