package rollout

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/internal/planner/safety"
	"github.com/podwright/podwright/internal/workload"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

func (r rollout) canHandOver() bool {
	return r.Cluster.Has(model.TaskSwitchover) && !r.CallerNamesPrimary() && r.Some(r.isCandidate)
}

func (r rollout) isCandidate(m *observed.Member) bool {
	return m != r.Primary && !r.plan.Deferred(m) && safety.IsSwitchoverCandidate(r.View, m)
}

// barredPrimary returns a change that only moves the role, if the primary has been put in a group with neverPrimary.
func (r rollout) barredPrimary(stops []change) []change {
	switch {
	case r.Primary == nil || r.plan.Held(r.Primary) || r.Electable(r.Primary) || r.CallerNamesPrimary():
	case !r.canHandOver():
		r.plan.Block(plan.ReasonPrimaryBarred, "spec.groups", "the primary "+r.Primary.Name+" is in a group with neverPrimary, and cannot hand over: "+
			"make another member the primary, or turn neverPrimary off")
	case r.Paused():
		r.blockOnPause("members are out of date")
	case safety.AwaitsWindow(r.View, r.Primary):
		r.plan.AwaitWindow("the rollout")
	case !slices.ContainsFunc(stops, func(c change) bool { return c.Member == r.Primary }):
		return []change{{Member: r.Primary}}
	}
	return nil
}

// version changes with the members' Pod, so that a Job that is stuck on a bad image goes when the model is fixed.
func (r rollout) version() string {
	if pod := r.DesiredPod(r.Members[0]); pod != nil {
		return r.DigestOf(pod) + "/"
	}
	return ""
}

// clearSwitchover removes a Job that is no longer needed, and reports whether there is any.
// One that is still at work is left to finish, since the labels move before it is done.
func (r rollout) clearSwitchover(needed bool) bool {
	live := r.Jobs[r.JobName(model.TaskSwitchover)]
	switch {
	case live == nil:
		return false
	case needed:
	case workload.PhaseOf(live) == workload.JobRunning && !observed.Deleting(live) && strings.HasPrefix(r.RequestOf(live), r.version()):
		r.plan.Wait(plan.ReasonJobRunning, "Job "+live.Name+" is switching the primary over")
	default:
		r.plan.RemoveJob(live.Name, "the switchover is over")
	}
	return true
}

func (r rollout) switchOver(primary change) {
	candidates := r.Names(r.isLastingCandidate)
	if len(candidates) == 0 {
		candidates = r.Names(r.isCandidate)
	}
	name, reason := r.JobName(model.TaskSwitchover), "the primary "+primary.Name+" hands over"
	if primary.desired != nil || !primary.Wanted {
		reason += " before it is stopped"
	}
	outcome := r.plan.RunJob(build.JobRequest{
		Task: model.TaskSwitchover,
		Name: name,
		ID:   r.version() + primary.Name + "/" + string(primary.Pod.UID),
		Env: []corev1.EnvVar{
			{Name: "PODWRIGHT_FROM", Value: primary.Name},
			{Name: "PODWRIGHT_CANDIDATES", Value: strings.Join(candidates, " ")},
		},
	}, reason)
	switch {
	case outcome.Failed:
		r.plan.Block(plan.ReasonSwitchoverFailed, "", "the primary "+primary.Name+" did not hand over; delete Job "+name+" to try again: "+outcome.Why)
	case outcome.Complete:
		// The labels are late or the role came back. Running the task again is safe in both cases.
		r.plan.RemoveJob(name, primary.Name+" still looks like the primary")
	}
}
