package rollout

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/converge"
	"github.com/podwright/podwright/internal/drift"
	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/planner/draft"
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/internal/planner/safety"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/plan"
)

// maintainPVCs creates, grows and relabels the members' PVCs. It deletes only on the user's word.
func (r rollout) maintainPVCs() {
	for _, m := range r.Members {
		lost, inUse := m.LostPVC(), m.Active() || r.InMembership(m)
		switch {
		case inUse && lost != nil && !observed.Deleting(lost):
			r.plan.Block(plan.ReasonClaimLost, "", "PVC "+lost.Name+" has lost its volume: bring the volume back, or delete all the PVCs of "+m.Name+" and its Pod")
		case r.plan.Held(m):
			r.growReserved(m)
		case inUse && m.Data == observed.Broken:
			r.plan.Block(plan.ReasonIncompleteClaims, "spec.volumes", "the data PVCs of "+m.Name+" are not the set that the spec lists: "+
				"put the volumes back as they were, or delete all its PVCs and its Pod to copy the data again")
		case m.Wanted:
			if m.Data != observed.Filling {
				r.createPVCs(m)
			}
			r.updatePVCs(m)
		case safety.MayDeleteScaledAway(r.View, m, r.plan.Deferred):
			if !r.plan.AwaitsDeadNodes(m) {
				r.plan.DeletePVCs(m, slices.Concat(m.PVCs, m.LeftoverPVCs), "the member is scaled away, and spec.claims.whenScaled is Delete")
			}
		case r.mayStartAgain(m):
			r.createPVCs(m)
		}
	}
}

// growReserved grows the PVCs that a Job is to fill, which may have failed for lack of space.
//
//guard:return breaks TestCases/a resume that ran out of space
func (r rollout) growReserved(m *observed.Member) {
	if !m.Wanted || m.Data != observed.Filling {
		return
	}
	for i, live := range m.PVCs {
		if live == nil || observed.Deleting(live) || live.Status.Phase != corev1.ClaimBound {
			continue
		}
		if desired := r.DesiredPVC(m, i); desired != nil && asksForMore(desired, live) {
			r.resizePVC(live, desired, func() string { return fmt.Sprintf("spec.volumes[%d]", i) })
		}
	}
}

func (r rollout) createPVCs(m *observed.Member) {
	r.plan.CreatePVCs(m, "member "+m.Name+" needs it", observed.Empty)
}

// mayStartAgain reports whether a member that is scaled away may need a new Pod, to hand over or to leave.
func (r rollout) mayStartAgain(m *observed.Member) bool {
	if r.HasJoined(m) {
		return true
	}
	runsOrLeads := m.HasPod() || m == safety.FirstToStart(r.View)
	return m.Data == observed.Filled && runsOrLeads
}

func (r rollout) updatePVCs(m *observed.Member) {
	r.reportNewPVCs(m)
	for i, live := range m.PVCs {
		if live == nil {
			continue
		}
		desired := r.DesiredPVC(m, i)
		if desired == nil {
			continue
		}
		r.relabel(live, desired)
		// Its turn to be replaced may be long in coming, and it must not fill up meanwhile.
		outgrown := r.Cluster.Volumes[i].MaxSize != nil && asksForMore(desired, live)
		if outgrown || !r.NeedsReplacing(m, live) {
			r.resizePVC(live, desired, func() string { return fmt.Sprintf("spec.volumes[%d]", i) })
		}
	}
}

// RepositoryPVC creates and updates the PVC that holds the backups, where Podwright makes it. It is never deleted.
func RepositoryPVC(v *observed.View, p *draft.Plan) {
	desired, err := resolve.Memo(v.Cluster, "repository PVC", build.RepositoryPVC)
	switch r := (rollout{View: v, plan: p}); {
	case p.Fail(err) || desired == nil:
	case v.Repository == nil:
		p.DoApart(converge.Create(desired, "it holds the backups"))
	case !v.HasClusterLabel(v.Repository):
		p.ReportForeign(kind.PVC, desired.Name)
	case v.Repository.Status.Phase == corev1.ClaimLost:
		p.Block(plan.ReasonClaimLost, "", "PVC "+desired.Name+" has lost its volume, and with it the backups: bring the volume back, or delete the PVC")
	default:
		r.relabel(v.Repository, desired)
		r.resizePVC(v.Repository, desired, func() string { return "spec.backup.repository.volume" })
	}
}

func (r rollout) relabel(live, desired *corev1.PersistentVolumeClaim) {
	if observed.Deleting(live) {
		return
	}
	labels, annotations := drift.Relabel(&live.ObjectMeta, &desired.ObjectMeta, &r.Cluster.Keys)
	if len(labels)+len(annotations) > 0 {
		r.plan.DoLast(r.plan.Patch(kind.PVC, live, "its labels or annotations changed", labels, annotations))
	}
}
