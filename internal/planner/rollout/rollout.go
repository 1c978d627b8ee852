// Package rollout plans the members' ordinary life: starting, replacing, reconfiguring, scaling in and hibernating.
package rollout

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/hash"
	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/planner/draft"
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/internal/planner/safety"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

type rollout struct {
	*observed.View
	plan *draft.Plan
	// nodes has an entry for each node that has been asked for, which is nil if there is no such Node.
	nodes map[string]*corev1.Node
}

// Step plans for the members that no earlier step holds.
func Step(v *observed.View, p *draft.Plan) {
	r := rollout{View: v, plan: p}
	r.nodes = r.readNodes()
	r.recordRebuilds()
	r.maintainPVCs()
	if v.Hibernates() {
		r.hibernate()
		return
	}
	r.recordLastPods()
	r.start()
	r.assignRoles()
	changes := r.compare()
	configured := r.reconfigure()
	r.replace(changes, configured)
	r.report()
}

// KeepAlive is all that is done for a cluster whose spec is refused.
func KeepAlive(v *observed.View, p *draft.Plan) {
	r := rollout{View: v, plan: p}
	if v.Hibernates() {
		r.hibernate()
		return
	}
	r.start()
	r.report()
}

func (r rollout) hibernate() {
	const reason = "the cluster hibernates"
	r.plan.RemoveJob(r.JobName(model.TaskSwitchover), reason)
	r.plan.RemoveJob(r.JobName(model.TaskReconfigure), reason)
	if r.plan.StopAll(reason) {
		r.plan.Remark(plan.ReasonHibernating, "spec.hibernate", "every member is stopped, and the PVCs are kept")
		r.reportLostData()
	}
}

func (r rollout) allReady() bool { return safety.AllReady(r.View, r.plan.Deferred) }

// manages reports whether a member runs, and is this step's to change.
func (r rollout) manages(m *observed.Member) bool { return m.Running() && !r.plan.Held(m) }

func (r rollout) blockOnPause(what string) {
	r.plan.Block(plan.ReasonRolloutPaused, "spec.rollout.paused", what+", and the rollout is paused")
}

func (r rollout) blockOnHeldPrimary(message string) {
	r.plan.Block(plan.ReasonPrimaryHeld, "spec.rollout.holdPrimary", message)
}

// assignRoles writes the role label where the caller names the primary. It demotes first, so that the
// primary Service never has two members.
func (r rollout) assignRoles() {
	if !r.CallerNamesPrimary() || safety.FirstToStart(r.View) == nil {
		return
	}
	key := r.Cluster.Keys.Role
	for _, promoting := range []bool{false, true} {
		for _, m := range r.Members {
			role, inThisPass := build.NamedRole(r.Cluster, m.Number), promoting == (m.Number == r.Cluster.NamedPrimary())
			if inThisPass && r.manages(m) && m.Pod.Labels[key] != role {
				r.plan.Do(r.plan.Patch(kind.Pod, m.Pod, "spec.primary makes it a "+role, draft.Edits{key: &role}, r.voidDigest(m)))
			}
		}
	}
}

// voidDigest returns the edit that has a Pod replaced even if spec.primary is put back. Its container reads its role as
// it starts, and may restart while the file names another member.
//
//guard:return nil breaks TestNextReplacesAPodWhoseRoleHasMovedAndMovedBack
func (r rollout) voidDigest(m *observed.Member) draft.Edits {
	if r.Cluster.Has(model.TaskReconfigure) || r.UpToDate(m) {
		return nil
	}
	return draft.Edits{r.Cluster.Keys.Digest: ptr.To(string(hash.Strings("its role has moved")))}
}
