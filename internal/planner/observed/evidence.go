package observed

import (
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
)

// A label and a Ready condition say what was true when they were written. A Pod on a dead node keeps both until Kubernetes
// notices, which is after the engine has failed over, and a cache can show Pods from any time. So a member takes the
// term from the last primary only on evidence that is newer than that term. Otherwise its older data would start first.

// NodeGrace is longer than Kubernetes takes to mark the Pods of a dead node as not ready, which is 40 to 50 seconds by default.
const NodeGrace = 75 * time.Second

// labelIsOutdated reports whether a member's primary label is from before the last primary took over.
func (v *View) labelIsOutdated(m *Member) bool {
	return v.HasLeftoverLabel(m) || v.podsPredateTerm(m) || v.labelPredatesStanding(m)
}

// labelPredatesStanding reports whether a member's Pod is shown as it was before the member was last seen without the label.
// The member may have been the primary for a moment that no plan saw, and the last primary's term says nothing of that.
//
//guard:return false breaks TestCases/a label from before the member was last seen as a replica
func (v *View) labelPredatesStanding(m *Member) bool {
	return m.wasUnlabelled() && v.HasPrimaryLabel(m) && m.podPredatesStanding()
}

// wasUnlabelled reports whether a member lacked the primary's label when its standing was recorded.
func (m *Member) wasUnlabelled() bool { return m.Standing == InSync || m.Standing == Behind }

func (m *Member) podPredatesStanding() bool {
	version := parseNumber(m.Pod.ResourceVersion)
	return version > 0 && version <= m.podVersion
}

// HasLeftoverLabel reports whether a member has kept the primary's label through a takeover, and nothing shows that it means it.
func (v *View) HasLeftoverLabel(m *Member) bool {
	if v.Peers() || m == v.LastPrimary || !v.HasPrimaryLabel(m) {
		return false
	}
	return v.keptLabelWhenSucceeded(m) && !v.hasRegainedRole(m) && !v.isFreshlyNamed(m)
}

// keptLabelWhenSucceeded reports whether a member had the label when another took over, and has not become ready anew since.
// Where the caller names the primary, a plan writes the label, and so it needs no node to be alive.
//
//guard:return false breaks TestCases/a dead primary that is still ready
//guard:return m.staleLabel.Readiness == readinessOf(m.Pod) breaks TestCases/nor does it if the operator crashed
func (v *View) keptLabelWhenSucceeded(m *Member) bool {
	// The new term is written first, so a plan that was cut short leaves the former primary without a standing.
	notYetDemoted := m.WasPrimary() && v.predatesTerm(parseNumber(m.Pod.ResourceVersion))
	unchanged := notYetDemoted || m.staleLabel.Readiness == readinessOf(m.Pod)
	return unchanged && !v.CallerNamesPrimary()
}

// StaleLabelOf returns the annotation that makes the present label of a member's Pod count for nothing.
func (v *View) StaleLabelOf(m *Member) StaleLabel {
	if readiness := readinessOf(m.Pod); m.staleLabel.Readiness != readiness {
		return StaleLabel{Readiness: readiness, Since: v.Now.UTC().Truncate(time.Second)}
	}
	return m.staleLabel
}

func readinessOf(pod *corev1.Pod) string {
	var readySince int64
	if ready := podCondition(pod, corev1.PodReady); ready.Status == corev1.ConditionTrue {
		readySince = ready.LastTransitionTime.Unix()
	}
	return string(pod.UID) + "/" + strconv.FormatInt(readySince, 10)
}

// hasRegainedRole is for a member that lost the role and won it back between two plans, so that its Pod looks as it did.
// Its label counts again once no other claims the role, and Kubernetes would have found its node dead if it were.
//
//guard:return false breaks TestCases/a former primary regains the term
func (v *View) hasRegainedRole(m *Member) bool {
	claimed := v.SomeOther(m, func(other *Member) bool { return v.RunsAsPrimary(other) && !NodeIsSilent(other.Pod) })
	return !claimed && v.nodeIsProvedAlive(m)
}

// nodeIsProvedAlive reports whether a member is still Ready after Kubernetes has had time to notice its node. Failing a time,
// that the successor has become a ready replica must do.
//
//guard:return true breaks TestCases/nor does it while the role is between two others
func (v *View) nodeIsProvedAlive(m *Member) bool {
	last := v.LastPrimary
	if last != nil && last.HasPod() && NodeIsSilent(last.Pod) {
		// That node died later, and has been noticed.
		return true
	}
	if until := v.DoubtedUntil(m); !until.IsZero() {
		return !v.Now.Before(until)
	}
	return v.Now.IsZero() && last != nil && last.Ready()
}

// DoubtedUntil returns when a member that is still Ready with a leftover label will have proved its node alive.
// It is zero if the caller passes no time, or the member has yet to be recorded as demoted.
func (v *View) DoubtedUntil(m *Member) time.Time {
	switch {
	case v.Now.IsZero() || m.staleLabel.Readiness == "":
		return time.Time{}
	case m.staleLabel.Since.IsZero():
		// An earlier plan had no time.
		return v.Now
	}
	return m.staleLabel.Since.Add(NodeGrace)
}

// isFreshlyNamed reports whether spec.primary vouches for a member. It is the way out for a caller that passes no time.
// With a time it would only let a dead node's Pod take the term before Kubernetes has noticed the node.
func (v *View) isFreshlyNamed(m *Member) bool {
	return v.Now.IsZero() && ptr.Equal(v.Cluster.Spec.Primary, &m.Number) && !m.StalePrimary && m.WasReplica()
}

// podsPredateTerm reports whether no Pod in the view has been written since another member got the latest term.
//
//guard:return false breaks TestCases/nor to a demoted member
func (v *View) podsPredateTerm(m *Member) bool {
	return m != v.LastPrimary && v.predatesTerm(v.newestPodVersion())
}

// AwaitsNewerPods reports whether only the age of the Pods in the view still counts against a member's label.
func (v *View) AwaitsNewerPods(m *Member) bool {
	if !m.Ready() || !v.HasPrimaryLabel(m) {
		return false
	}
	regained := v.keptLabelWhenSucceeded(m) && !v.HasLeftoverLabel(m) && v.podsPredateTerm(m)
	return regained || v.labelPredatesStanding(m)
}

// predatesTerm is false for 0, which stands for a resource version that is no number, and so cannot be compared.
func (v *View) predatesTerm(podVersion int64) bool {
	return v.LastPrimary != nil && podVersion > 0 && podVersion <= v.LastPrimary.podVersion
}

// ReadinessIsOutdated reports whether a member's Pod is shown as it was before the member fell behind.
// It would otherwise be recorded as in sync again, and could then start first.
//
//guard:return false breaks TestCases/nor do they put a member back in step
func (m *Member) ReadinessIsOutdated() bool { return m.Standing == Behind && m.podPredatesStanding() }

// podPredatesPVCs reports whether a member's Pod was ready before one of its PVCs was made, and so on an earlier PVC of that
// name. The Pod must also be the older object, which the API server's clock says, so that a node's decides nothing alone.
//
//guard:return false breaks TestCases/a Pod that ran on an earlier PVC says nothing
func (m *Member) podPredatesPVCs() bool {
	return m.Ready() && slices.ContainsFunc(m.DataPVCs, func(pvc *corev1.PersistentVolumeClaim) bool {
		readySince := podCondition(m.Pod, corev1.PodReady).LastTransitionTime
		return !readySince.IsZero() && readySince.Before(&pvc.CreationTimestamp) && m.Pod.CreationTimestamp.Before(&pvc.CreationTimestamp)
	})
}

// ReadyOnItsPVCs reports whether a member is ready on the PVCs that it has now. A stale view can show a Pod whose PVCs are gone.
//
//guard:return m.Ready() breaks TestCases/no member starts beside a Pod whose PVCs are gone
func (v *View) ReadyOnItsPVCs(m *Member) bool {
	hasPVCs := m.HasDataPVC() || v.Cluster.DataVolumeCount() == 0
	return m.Ready() && hasPVCs && !m.podPredatesPVCs()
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
// It never falls, since the Pod with the highest version may be gone.
func (v *View) PodVersion(m *Member) PodVersion {
	return PodVersion(max(m.podVersion, v.newestPodVersion()))
}
