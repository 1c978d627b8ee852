package restoring

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/converge"
	"github.com/podwright/podwright/internal/job"
	"github.com/podwright/podwright/internal/step"
)

// reserve writes on a stopped member's claims that a request is about to fill them, and reports
// whether that has been seen. Any view that shows the mark also shows every Pod made before it.
func (r restorer) reserve(m *step.Member, request job.Request, marks step.Edits, reason string) bool {
	if r.request(m) == request.ID {
		if live := r.Jobs[request.Name]; live != nil && r.RequestOf(live) == request.ID && job.PhaseOf(live) == job.Complete {
			// Some of the claims may already have their final mark.
			return true
		}
	} else if !r.Remove(request.Name, "it was made for an earlier request") || !r.idle(m) {
		return false
	}
	if slices.ContainsFunc(m.Claims, func(claim *corev1.PersistentVolumeClaim) bool { return claim != nil && step.Deleting(claim) }) {
		// A finished Job's Pod, too, keeps a claim from going.
		r.Remove(request.Name, "its claims are being deleted")
		r.Wait("DeletingClaims", "a claim of "+m.Name+" is being deleted")
		return false
	}
	marks[r.C.Keys.Data], marks[r.C.Keys.Request] = ptr.To(string(step.Filling)), &request.ID
	reserved := r.Mark(m, reason, marks)
	for i, live := range m.Claims {
		if live == nil {
			reserved = false
			if claim := r.newClaim(m, i, marks); claim != nil {
				r.Do(converge.Create(claim, reason))
			}
		}
	}
	return reserved
}

func (r restorer) newClaim(m *step.Member, volume int, marks step.Edits) *corev1.PersistentVolumeClaim {
	claim := r.NewClaim(m, volume, step.Filling)
	if claim != nil && r.C.Volumes[volume].Data {
		for key, value := range marks {
			metav1.SetMetaDataAnnotation(&claim.ObjectMeta, key, *value)
		}
	}
	return claim
}

func (r restorer) idle(m *step.Member) bool {
	if r.Busy(m) {
		r.Wait("JobRunning", "a Job still uses the claims of "+m.Name)
		return false
	}
	return true
}

// run runs the Job on a member that is reserved for it.
func (r restorer) run(m *step.Member, request job.Request, reason string) (job.Phase, string) {
	if r.Jobs[request.Name] == nil && r.FilesCurrent {
		if !r.idle(m) {
			return job.Running, ""
		}
		r.Confirm(m)
	}
	return r.Run(request, reason)
}

// release marks a member's claims as holding the data that the cluster starts from.
func (r restorer) release(m *step.Member, reason string) {
	r.Mark(m, reason, step.Edits{r.C.Keys.Data: ptr.To(string(step.Filled)), r.C.Keys.Request: nil, r.C.Keys.Term: r.NextTerm()})
}

func (r restorer) withLineage(marks step.Edits) step.Edits {
	if r.Lineage > 0 {
		marks[r.C.Keys.RestoreID] = ptr.To(text(r.Lineage))
	}
	return marks
}
