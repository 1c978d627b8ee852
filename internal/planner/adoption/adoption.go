// Package adoption takes over a database that something else has run. docs/adoption.md has the phases.
// Until the first member has a Pod, it changes nothing of the old objects but their owner references,
// so there is nothing to undo when it is called off.
package adoption

import (
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podwright/podwright/internal/converge"
	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/planner/draft"
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

const adoptField = "spec.adopt"

type adopter struct {
	*observed.View
	plan *draft.Plan
	// first is the member whose PVCs the last primary used.
	first *observed.Member
	// found holds the members that have PVCs to take over.
	found []*observed.Member
	old   oldWorkload
	// services holds the Services to take over.
	services []service
}

// Due reports whether an adoption is under way. [Step] then plans in place of every other step.
func Due(v *observed.View) bool {
	first := firstMember(v)
	switch {
	case v.Cluster.Spec.Adopt == nil:
		// It is too late to call it off once a member has started.
		return first != nil
	case first == nil || !hasPVCsToAdopt(first):
		return wouldStartEmpty(v)
	}
	return !v.SomeOther(first, mayHaveLed)
}

// wouldStartEmpty reports whether a cluster that is to adopt finds no PVC at all. A name is then mistyped,
// and an empty database must not take the old one's place.
//
//guard:return false breaks TestAdoptionRefusesWhatDoesNotFit
func wouldStartEmpty(v *observed.View) bool {
	return !v.EverHadData() && !v.Some((*observed.Member).HasPod)
}

// mayHaveLed reports whether a member's own PVCs show that the cluster has a database already.
func mayHaveLed(m *observed.Member) bool {
	upToDate := m.HoldsData() && !m.IsBehind()
	return m.Term > 0 || upToDate
}

func hasPVCsToAdopt(m *observed.Member) bool { return len(m.UnlabelledPVCs) > 0 }

// firstMember returns the member that has started on PVCs which are not yet labelled, or else the named one.
func firstMember(v *observed.View) *observed.Member {
	m := v.First(func(m *observed.Member) bool { return hasPVCsToAdopt(m) && started(v, m) })
	if adopt := v.Cluster.Spec.Adopt; m == nil && adopt != nil {
		return v.Member(*adopt.Primary)
	}
	return m
}

func started(v *observed.View, m *observed.Member) bool {
	return m.HasPod() && metav1.HasAnnotation(m.Pod.ObjectMeta, v.Cluster.Private.Adopted)
}

// Conclude removes what an adoption that is over, or was called off, has left, and then does what [Guard] does.
func Conclude(v *observed.View, p *draft.Plan) {
	adopter{View: v, plan: p}.removeJobs("no adoption is under way")
	if Guard(v, p) && v.Cluster.Spec.Adopt != nil {
		p.Remark(plan.ReasonAdoptionOver, adoptField, "the cluster has data of its own, so spec.adopt does nothing more, and can be removed")
	}
}

// Guard keeps members from starting beside an old workload that is back, and reports whether there is none.
// It outlasts the adopted PVCs, since those that replace them have the same names.
func Guard(v *observed.View, p *draft.Plan) bool {
	a, asked := adopter{View: v, plan: p, old: readWorkload(v, &p.State)}, Queries(v.Cluster, &p.State) != nil
	p.State.Adopted = p.State.Adopted || slices.ContainsFunc(v.PVCs, a.wasAdopted)
	switch {
	case asked:
		// No watch sees the old workload, which has none of the cluster's labels.
		p.LookAgainIn(lookForOldWorkload)
		a.holdSharedMembers()
		return a.oldStaysGone()
	case p.State.Adopted:
		p.Wait(plan.ReasonReadingWorkloads, "the next plan reads whatever else may use the adopted PVCs")
		a.holdStopped(func(*observed.Member) bool { return true })
	}
	return !p.State.Adopted
}

const lookForOldWorkload = 30 * time.Second

func (a adopter) wasAdopted(pvc *corev1.PersistentVolumeClaim) bool {
	return a.HasClusterLabel(pvc) && metav1.HasAnnotation(pvc.ObjectMeta, a.Cluster.Private.Adopted)
}

func (a adopter) removeJobs(reason string) {
	for _, job := range a.SortedJobs() {
		if job.Labels[a.Cluster.Keys.Task] == string(model.TaskInspect) {
			a.plan.RemoveJob(job.Name, reason)
		}
	}
}

// Step plans an adoption that is due.
func Step(v *observed.View, p *draft.Plan) {
	a := adopter{View: v, plan: p, first: firstMember(v), old: readWorkload(v, &p.State)}
	a.services = a.readServices()
	for _, m := range v.Members {
		if hasPVCsToAdopt(m) {
			a.found = append(a.found, m)
		}
	}
	switch {
	case a.first != nil && started(v, a.first):
		a.takeOver()
	case !a.fits():
		// A finished Job's Pod would keep a PVC that the user deletes from going.
		a.removeJobs("the adoption cannot go on")
	case !a.inspect():
	case !a.disown():
	case !a.oldIsGone():
	case v.Hibernates():
		p.Block(plan.ReasonAdoptionHeld, "spec.hibernate", "the PVCs are fit to adopt, and "+a.first.Name+" starts on them once spec.hibernate is off")
	default:
		a.start()
	}
	p.ReportStuckJobs()
}

// start makes the first Pod. From here on, the old workload may not be able to use the data.
func (a adopter) start() {
	if deletions := a.plan.AgentObjectDeletions("it is from before the adoption"); len(deletions) > 0 {
		a.plan.Do(deletions...)
		return
	}
	if !a.plan.FilesCurrent {
		a.plan.AwaitFiles(a.first.Name)
		return
	}
	pod := a.DesiredPod(a.first)
	if pod == nil {
		return
	}
	var inspected []string
	for _, m := range a.found {
		for _, pvc := range m.UnlabelledPVCs {
			inspected = append(inspected, string(pvc.UID))
		}
	}
	metav1.SetMetaDataAnnotation(&pod.ObjectMeta, a.Cluster.Private.Adopted, strings.Join(inspected, " "))
	for _, pvc := range a.first.UnlabelledPVCs {
		a.plan.Require(a.plan.Unchanged(kind.PVC, pvc))
	}
	a.plan.Do(converge.Create(pod, "its PVCs are those of the last primary, so it starts first"))
}

// pvcsOf returns those of a member's PVCs that exist, whoever's they are.
func pvcsOf(m *observed.Member) []*corev1.PersistentVolumeClaim {
	pvcs := slices.DeleteFunc(slices.Concat(m.UnlabelledPVCs, m.PVCs), func(pvc *corev1.PersistentVolumeClaim) bool { return pvc == nil })
	slices.SortFunc(pvcs, func(a, b *corev1.PersistentVolumeClaim) int { return strings.Compare(a.Name, b.Name) })
	return pvcs
}

func named(pvcs []*corev1.PersistentVolumeClaim, name string) *corev1.PersistentVolumeClaim {
	if i := slices.IndexFunc(pvcs, func(pvc *corev1.PersistentVolumeClaim) bool { return pvc.Name == name }); i >= 0 {
		return pvcs[i]
	}
	return nil
}
