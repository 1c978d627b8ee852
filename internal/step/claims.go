package step

import (
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podwright/podwright/internal/converge"
	"github.com/podwright/podwright/internal/generate"
)

const claimKind = "PersistentVolumeClaim"

// NewClaim returns a member's claim for the volume at an index. A data claim gets the mark and the
// cluster's lineage, and is as large as any other member's, so that the data fits.
// It is nil if that fails the plan.
func (w *World) NewClaim(m *Member, volume int, mark Data) *corev1.PersistentVolumeClaim {
	claim, err := generate.Claim(w.C, w.C.Volumes[volume], m.Number)
	if w.Fail(err) || !w.C.Volumes[volume].Data {
		return claim
	}
	metav1.SetMetaDataAnnotation(&claim.ObjectMeta, w.C.Keys.Data, string(mark))
	if w.Lineage > 0 {
		claim.Annotations[w.C.Keys.RestoreID] = strconv.FormatInt(w.Lineage, 10)
	}
	for _, other := range w.Members {
		if peer := other.Claims[volume]; peer != nil && (other.Wanted || other.Pod != nil) {
			w.Enlarge(claim, peer.Spec.Resources.Requests[corev1.ResourceStorage])
		}
	}
	return claim
}

// Enlarge makes a new claim at least as large as size. It records what the model asked for, so that
// the difference is not later taken for a wish to shrink.
func (w *World) Enlarge(claim *corev1.PersistentVolumeClaim, size resource.Quantity) {
	asked := claim.Spec.Resources.Requests[corev1.ResourceStorage]
	if size.Cmp(asked) <= 0 {
		return
	}
	if claim.Annotations[w.C.Keys.Size] == "" {
		metav1.SetMetaDataAnnotation(&claim.ObjectMeta, w.C.Keys.Size, asked.String())
	}
	claim.Spec.Resources.Requests = corev1.ResourceList{corev1.ResourceStorage: size.DeepCopy()}
}

// CreateClaims creates those of a member's claims that are missing, the data claims with the mark.
func (w *World) CreateClaims(m *Member, mark Data, reason string) {
	for i, live := range m.Claims {
		if live != nil {
			continue
		}
		if claim := w.NewClaim(m, i, mark); claim != nil {
			w.Do(converge.Create(claim, reason))
		}
	}
}

// Mark edits the annotations of a member's data claims, and reports whether they needed no edit.
// Each patch holds only for the claim as it was seen, so that an old view never undoes a newer mark.
func (w *World) Mark(m *Member, reason string, marks Edits) bool {
	marked := true
	for i, claim := range m.Claims {
		if claim == nil || !w.C.Volumes[i].Data || holds(claim.Annotations, marks) {
			continue
		}
		marked = false
		action := w.Patch(claimKind, claim, reason, nil, marks)
		action.Ref.ResourceVersion = claim.ResourceVersion
		w.Do(action)
	}
	return marked
}

func holds(entries map[string]string, edits Edits) bool {
	for key, want := range edits {
		if got, ok := entries[key]; ok != (want != nil) || ok && got != *want {
			return false
		}
	}
	return true
}

// DeleteClaims deletes all of a member's claims, and with them its data. The caller has checked that
// the user asked for this, and that no Pod uses them.
func (w *World) DeleteClaims(m *Member, reason string) {
	for _, claims := range [][]*corev1.PersistentVolumeClaim{m.Claims, m.Leftovers} {
		for _, claim := range claims {
			if claim == nil {
				continue
			}
			if Deleting(claim) {
				w.Wait("DeletingClaims", "claim "+claim.Name+" is being deleted")
				continue
			}
			action := converge.Delete(claim, "v1", claimKind, reason)
			action.Ref.ResourceVersion = claim.ResourceVersion
			w.Do(action)
		}
	}
}
