package inforce

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/internal/workload"
	"github.com/podwright/podwright/model"
)

// keepUnusedScripts keeps the scripts of a feature that has been turned off for as long as a Pod may need them.
// If the ConfigMap is lost, nothing says which features those Pods have, so they get every script.
//
//guard:return breaks TestAScriptGoesOnceNoPodCanNeedIt
func (r *resolver) keepUnusedScripts(live *corev1.ConfigMap) {
	r.spec.ShipScripts(func(set model.ScriptSet) bool {
		mayHaveBeenShipped := live == nil || build.HasAny(live.Data, set)
		return !set.Used && mayHaveBeenShipped && r.mayRunEarlierSpec()
	})
}

// mayRunEarlierSpec reports whether a Pod that today's spec does not describe runs, or may yet be made.
func (r *resolver) mayRunEarlierSpec() bool {
	if r.Window.Closed {
		// A Deployment may be waiting for it, with the Pods of an earlier spec.
		return true
	}
	for _, job := range r.Jobs {
		if workload.PhaseOf(job) == workload.JobRunning {
			return true
		}
	}
	for _, pod := range r.JobPods {
		if !workload.Ended(pod) {
			return true
		}
	}
	return r.Some(func(m *observed.Member) bool {
		hasRun := m.HasPod() || m.HoldsData()
		return hasRun && !r.isOnlyEverAsDesired(m)
	})
}

// isOnlyEverAsDesired reports whether a member runs as the user's spec has it, and has no earlier Pod to return as.
func (r *resolver) isOnlyEverAsDesired(m *observed.Member) bool {
	recorded := cmp.Or(m.LastPod, m.SupersededPod).Digest()
	if !m.Active() {
		return recorded == ""
	}
	if r.podsDiffer || !m.Ready() || !r.UpToDate(m) {
		return false
	}
	return recorded == "" || recorded == r.DigestOf(m.Pod)
}
