package draft

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/converge"
	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/plan"
)

// NewPVC returns a member's PVC for the volume at an index. It is nil if that fails the plan.
// A data PVC gets the annotations, after those that it inherits from the cluster.
func (p *Plan) NewPVC(m *observed.Member, volume int, annotations ...observed.Annotation) *corev1.PersistentVolumeClaim {
	c := p.view.Cluster
	pvc := p.view.DesiredPVC(m, volume).DeepCopy()
	if pvc == nil || !c.Volumes[volume].Data {
		return pvc
	}
	for key, value := range p.encode(append(p.inherited(), annotations...)) {
		if value != "" {
			metav1.SetMetaDataAnnotation(&pvc.ObjectMeta, key, value)
		}
	}
	if p.view.ReplacesPVCs() {
		metav1.SetMetaDataAnnotation(&pvc.ObjectMeta, c.Private.MadeFor, observed.ClassAndSize(pvc))
		return pvc
	}
	// It is as large as any other in its member's group, so that the data fits.
	for _, other := range p.view.Members {
		sibling := other.PVCs[volume]
		inUse := sibling != nil && sibling.Status.Phase != corev1.ClaimPending && other.Active()
		if inUse && c.GroupOf(other.Number) == c.GroupOf(m.Number) {
			build.Enlarge(c, pvc, observed.SizeOf(sibling))
		}
	}
	return pvc
}

func (p *Plan) inherited() []observed.Annotation {
	v := p.view
	annotations := []observed.Annotation{
		observed.DataVolumesOf(v.Cluster), observed.UpgradeID(v.UpgradeID), observed.ClosedRestoreID(p.ClosedRestoreID), v.Following,
		v.LastRebuildID(),
	}
	if v.RestoreID > 0 {
		annotations = append(annotations, observed.RestoreID(v.RestoreID))
	}
	if v.Peers() {
		annotations = append(annotations, v.Membership)
	} else if v.Tracked {
		annotations = append(annotations, observed.Behind)
	}
	return annotations
}

// CreatePVCs creates those of a member's PVCs that are missing, and reports whether none was.
// If one is refused, the rest of the plan does not run.
func (p *Plan) CreatePVCs(m *observed.Member, reason string, annotations ...observed.Annotation) bool {
	return p.createPVCs(m, reason, annotations, func(action plan.Action) { p.Do(action) })
}

// CreatePVCsOfHeld is [Plan.CreatePVCs] for a member that nothing else in this plan touches, so that a refusal holds nothing up.
func (p *Plan) CreatePVCsOfHeld(m *observed.Member, reason string, annotations ...observed.Annotation) bool {
	return p.createPVCs(m, reason, annotations, p.DoOptional)
}

func (p *Plan) createPVCs(m *observed.Member, reason string, annotations []observed.Annotation, do func(plan.Action)) bool {
	for i, live := range m.PVCs {
		if live != nil {
			continue
		}
		if pvc := p.NewPVC(m, i, annotations...); pvc != nil {
			do(converge.Create(pvc, reason))
		}
	}
	return m.HasAllPVCs()
}

// DeletePVCs deletes some of a member's PVCs in order, and with them its data. Entries may be nil.
// The caller has asked package safety, and has seen to it that no Pod uses them.
func (p *Plan) DeletePVCs(m *observed.Member, pvcs []*corev1.PersistentVolumeClaim, reason string) {
	for _, pvc := range pvcs {
		if pvc != nil && p.mayDeleteNow(m, pvc) {
			p.Do(AsSeen(Delete(kind.PVC, pvc, reason), pvc))
		}
	}
}

// ReplaceDataPVCs deletes a member's data PVCs, each only if its successor passes a dry run. Those that need
// replacing go last, so that after a crash what is left of the set is still due.
func (p *Plan) ReplaceDataPVCs(m *observed.Member, reason string) {
	for _, due := range []bool{false, true} {
		for i, pvc := range m.PVCs {
			inThisPass := pvc != nil && p.view.Cluster.Volumes[i].Data && p.view.NeedsReplacing(m, pvc) == due
			if inThisPass && p.mayDeleteNow(m, pvc) {
				action := AsSeen(Delete(kind.PVC, pvc, reason), pvc)
				action.Replacement = p.NewPVC(m, i)
				p.Do(action)
			}
		}
	}
}

func (p *Plan) mayDeleteNow(m *observed.Member, pvc *corev1.PersistentVolumeClaim) bool {
	if observed.Deleting(pvc) {
		p.Wait(plan.ReasonDeletingClaims, "PVC "+pvc.Name+" is being deleted")
		return false
	}
	// A record moves the version on that the delete depends on.
	return !p.hasRecords(m)
}
