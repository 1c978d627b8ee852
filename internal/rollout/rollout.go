// Package rollout plans the members' ordinary life: starting, replacing, reconfiguring, scaling in and hibernating.
package rollout

import (
	"slices"
	"strconv"

	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/step"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
)

type rollout struct {
	*step.World
	// primary is the ready primary, or nil.
	primary *step.Member
}

// Step plans for the members that no earlier step holds.
func Step(w *step.World) {
	r := rollout{World: w, primary: w.Primary()}
	Record(w)
	r.maintainClaims()
	if w.C.Spec.Hibernate {
		r.hibernate()
		return
	}
	if !r.namedPrimaryFits() {
		return
	}
	r.start()
	r.assignRoles()
	changes := r.compare()
	configured := r.reconfigure()
	r.replace(changes, configured)
	r.report()
}

// Record writes on the claims what has been learnt about their data, so that it outlives the saved state.
func Record(w *step.World) {
	primary, last := w.Primary(), w.LastPrimary()
	for _, m := range w.Members {
		if m.Held || !m.Ready() || m.Data != step.Empty && !w.Current(m) {
			continue
		}
		marks, reason := step.Edits{}, "the member is ready, so its claims hold data"
		if hasEmptyClaim(w, m) {
			marks[w.C.Keys.Data] = ptr.To(string(step.Filled))
			if m.RestoreID < w.Lineage {
				marks[w.C.Keys.RestoreID] = ptr.To(strconv.FormatInt(w.Lineage, 10))
			}
		}
		if m == primary && m != last {
			marks[w.C.Keys.Term] = w.NextTerm()
			reason = "the member is the primary, and starts first if all are stopped"
		}
		w.Mark(m, reason, marks)
	}
}

func hasEmptyClaim(w *step.World, m *step.Member) bool {
	for _, claim := range m.Claims {
		if claim != nil && claim.Annotations[w.C.Keys.Data] == string(step.Empty) {
			return true
		}
	}
	return false
}

func (r rollout) hibernate() {
	r.Remove(naming.Job(r.C.Name, string(model.TaskSwitchover)), "the cluster hibernates")
	r.Remove(naming.Job(r.C.Name, string(model.TaskReconfigure)), "the cluster hibernates")
	if r.StopAll("the cluster hibernates") {
		r.Remark("Hibernating", "spec.hibernate", "every member is stopped, and the claims are kept")
	}
}

// report says what is still missing from a healthy cluster.
func (r rollout) report() {
	for _, m := range r.Members {
		if m.Wanted && !m.Held && m.Running() && !m.Ready() {
			r.Wait("MemberNotReady", "Pod "+m.Name+" is not ready"+whyNotReady(m.Pod))
		}
	}
	if r.primary == nil && slices.ContainsFunc(r.Members, (*step.Member).Ready) {
		r.Wait("NoPrimary", "waiting for exactly one ready member to have the label "+r.C.Keys.Role+"="+r.C.Engine.Primary.PrimaryRole)
	}
}
