package rollout

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/converge"
	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/planner/draft"
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/internal/planner/safety"
	"github.com/podwright/podwright/plan"
)

var startReasons = map[safety.Start]string{
	safety.StartsFirst:        "it starts first",
	safety.StartsBesideOthers: "the member has no Pod",
	safety.StartsToCompare:    "it may have taken over unseen",
}

// start creates the missing Pods, for the members that package safety lets start.
func (r rollout) start() {
	first := safety.FirstToStart(r.View)
	for _, m := range r.Members {
		if r.plan.Held(m) || m.Running() {
			continue
		}
		switch start := safety.MayStart(r.View, m, first); {
		case m.HasPod() && observed.Deleting(m.Pod):
			r.plan.Stop(m, "")
		case m.HasPod():
			r.plan.DoFirst(draft.Delete(kind.Pod, m.Pod, "the Pod has ended, and nothing restarts a bare Pod"))
		case start == safety.MustWait && !m.Wanted:
		case !r.fitToStart(m):
		case start != safety.MustWait:
			r.create(m, first, startReasons[start])
		case first != nil:
			r.awaitFirst(first)
		}
	}
}

func (r rollout) awaitFirst(first *observed.Member) {
	message := "the other members start once " + first.Name + " is ready"
	if r.EverHadData() {
		message += "; if it cannot start, set spec.primary anew to name another, which gives up the writes that only " + first.Name + " has"
	}
	r.plan.Wait(plan.ReasonStartingFirstMember, message)
}

// fitToStart reports whether a member's PVCs are fit to start on, and says why not.
func (r rollout) fitToStart(m *observed.Member) bool {
	switch safety.FitnessOf(r.View, m) {
	case safety.Fit:
		return true
	case safety.Incomplete:
		// maintainPVCs has reported it.
	case safety.HalfFilled:
		r.plan.Block(plan.ReasonHalfFilledClaims, "", "the PVCs of "+m.Name+" are half filled, and it never starts on them: restore again, or delete them")
	case safety.Outdated:
		r.plan.Block(plan.ReasonOutdatedData, "", "the data of "+m.Name+" is from before the last restore or upgrade, and would undo it: delete its PVCs")
	case safety.UsedByJob:
		r.plan.AwaitJobsOf(m)
	case safety.BeingDeleted:
		r.plan.Wait(plan.ReasonDeletingClaims, "a PVC of "+m.Name+" is being deleted")
	}
	return false
}

func (r rollout) create(m, first *observed.Member, reason string) {
	pod := r.lastPodToReturnAs(m)
	if pod == nil && r.Refused {
		// No Pod can be built from this spec.
		pod = r.fallbackPod(m)
	}
	asLastPod := pod != nil
	urgent := r.mayCreateFirst(m, asLastPod)
	switch {
	case pod == nil && r.Refused:
		r.plan.Wait(plan.ReasonMemberNotRecorded, "the PVCs of "+m.Name+" record no Pod, so it returns only once the change is taken back")
		return
	case pod == nil:
		pod = r.DesiredPod(m)
		if fallback := r.fallbackPod(m); fallback != nil {
			r.plan.DoLast(converge.Create(withHistory(m, fallback), "its new Pod was refused, so it returns as it was"))
		}
	case r.plan.FilesCurrent && !r.Paused():
		// The server may refuse the Pod that it had, and the new spec may be the remedy. Otherwise the name is taken by then.
		if desired := r.DesiredPod(m); desired != nil {
			r.plan.DoLast(converge.Create(withHistory(m, desired), "the Pod that it had was refused"))
		}
	}
	if pod == nil {
		return
	}
	if safety.MustCompareData(r.View, first) {
		build.Contest(pod)
	}
	action, preconditions := converge.Create(withHistory(m, pod), reason), r.preconditionsToStart(m, asLastPod)
	if urgent {
		r.plan.DoFirst(action, preconditions...)
		return
	}
	r.plan.Require(preconditions...)
	r.plan.DoOptional(action)
}

// mayCreateFirst reports whether a member's Pod needs nothing else in the plan, so that no refused request can keep it down.
// That holds for the Pod that it had, and for a new one whose PVCs and files are there.
//
//guard:return false breaks TestCases/no refused request
func (r rollout) mayCreateFirst(m *observed.Member, asLastPod bool) bool {
	prepared := m.HoldsData() && m.HasAllPVCs() && r.plan.FilesCurrent
	selfSufficient := asLastPod || prepared
	// With a Pod there and no primary, the cluster is in an outage, and a name that is not yet recorded as stale would count.
	awaitsRecord := r.Primary == nil && r.plan.Records(observed.StalePrimary(true))
	return selfSufficient && !awaitsRecord
}

func (r rollout) preconditionsToStart(m *observed.Member, asLastPod bool) []draft.Precondition {
	var preconditions []draft.Precondition
	// Only these write to PVCs that have been in use, so other clusters are spared the requests.
	restores := r.Cluster.Spec.Restore != nil || r.plan.State.Restore.ID != 0
	// A view of the PVCs from before a rollout stopped this member would bring its old Pod back.
	undoesRollout := asLastPod && r.plan.State.Stopping != nil && r.plan.State.Stopping.Member == m.Number
	if restores || r.Membership != nil || r.plan.State.Changeover || undoesRollout {
		preconditions = r.plan.UnchangedPVCs(m)
	}
	if safety.NeedsPrimaryToStay(r.View, m) {
		preconditions = append(preconditions, r.plan.PrimaryStays())
	}
	return preconditions
}

// withHistory tells a Pod how its member joined, and which upgrade its data has been through.
func withHistory(m *observed.Member, pod *corev1.Pod) *corev1.Pod {
	if m.JoinState == observed.Joined {
		build.Joined(pod)
	}
	if m.UpgradeID > 0 {
		build.Upgraded(pod, m.UpgradeID)
	}
	return pod
}
