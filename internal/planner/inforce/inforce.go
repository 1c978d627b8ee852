// Package inforce works out the spec in force: the user's spec, less what the members must not be given yet. That is
// an image for which the data has yet to be upgraded, a role that has yet to be proved safe, a primary that lacks writes,
// and the files of a rollout that is paused or waits for its window. This happens once, before any step, and nothing changes the result.
package inforce

import (
	"maps"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/internal/planner/safety"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/plan"
)

// Result is the view under the spec in force, and what was held back.
type Result struct {
	*observed.View
	Upgrade Upgrade
	// UsedWaivers is what the PVCs are to record of spec.standby.
	UsedWaivers observed.UsedWaivers
	// Notes tell the user what is held back.
	Notes []plan.Note
	// SettingsAwaitWindow says that changed settings are held back until spec.rollout.window opens.
	SettingsAwaitWindow bool
	// FilesPaused says that changed files are held back by spec.rollout.paused.
	FilesPaused bool
}

// resolver edits its own copy of the spec, which the view reads.
type resolver struct {
	Result
	spec *resolve.Resolved
	// podsDiffer says that the desired Pods are not those of the user's spec.
	podsDiffer bool
}

// Resolve returns the spec in force. It leaves the given view, and the spec in it, as they are.
func Resolve(requested *observed.View) Result {
	spec := requested.Cluster.ShallowCopy()
	r := &resolver{Result: Result{View: requested.Under(spec), Upgrade: readUpgrade(requested)}, spec: spec}
	r.holdImage()
	r.ignoreUsedWaivers()
	r.holdClusterRole()
	r.holdPrimary()
	r.resolveFiles()
	r.holdSettings(requested)
	r.askAgentToPromote()
	r.announceSnapshot()
	r.listMembers()
	build.GrantLeaving(spec, r.Names(runsOnAfterScaleIn))
	switch {
	case requested.Cluster.Equal(spec):
		// Nothing is held back, so the steps can use what has been built from the user's spec.
		r.View = requested
	case r.podsDiffer:
		r.View = r.WithNewPods()
	}
	return r.Result
}

// askAgentToPromote tells an agent that would promote no member which lacks writes to promote the named one all the
// same. The file is a script, so it restarts nobody, and the term tells one request from the next.
func (r *resolver) askAgentToPromote() {
	if named := safety.NamedPrimary(r.View); named != nil && r.Primary == nil && r.AgentRemembers() {
		r.addScript(build.NamedPrimaryFile, named.Name+" "+strconv.FormatInt(int64(r.NextTerm()), 10))
	}
}

// announceSnapshot tells a member that its data comes from the snapshot of a bootstrap. That may be an old one of this very
// cluster, which the engine would take for its current data, and back up over all that has been written since.
func (r *resolver) announceSnapshot() {
	if m := r.First(func(m *observed.Member) bool { return m.Request == observed.BootstrapBySnapshot }); m != nil {
		r.addScript(build.FromSnapshotFile, m.Name+" "+string(m.DataPVCs[0].UID)+"\n")
	}
}

func (r *resolver) addScript(name, text string) {
	scripts := map[string]string{name: text}
	maps.Copy(scripts, r.spec.Engine.Scripts)
	r.spec.Engine.Scripts = scripts
}

// listMembers gives the members' files the lists as they stand, which may not yet be as the spec has them.
func (r *resolver) listMembers() {
	lists := &r.spec.MemberLists
	if r.Membership != nil {
		lists.Members, lists.Founders = r.Membership.Listed(), r.Membership.Founders
	} else if !r.Peers() && r.spec.Engine.Primary.Labeller != nil {
		// A member that is being scaled away may be the primary, whose label its successor has to remove.
		for _, m := range r.Members {
			if m.HasPod() && runsOnAfterScaleIn(m) {
				lists.Members = append(slices.Clip(lists.Members), m.Number)
			}
		}
	}
	lists.NeverPrimary = slices.DeleteFunc(slices.Clone(lists.NeverPrimary), func(number int32) bool {
		m := r.Member(number)
		return m != nil && r.mustBeAbleToLead(m)
	})
}

// mustBeAbleToLead exempts the member with the newest data from neverPrimary until it has handed over.
// Otherwise the agent would elect one that lacks writes.
//
//guard:return m == r.Primary breaks TestCases/a last primary that must never be one
func (r *resolver) mustBeAbleToLead(m *observed.Member) bool {
	isOrWasPrimary := m == r.Primary
	if r.Primary == nil {
		isOrWasPrimary = m == r.LastPrimary
	}
	founding := !r.EverHadData() && m.Running() && m == safety.FirstToStart(r.View)
	return isOrWasPrimary || founding
}

func (r *resolver) resolveFiles() {
	live := observed.Live[corev1.ConfigMap](r.View, kind.ConfigMap, naming.ConfigMap(r.spec.Name))
	if live != nil && !r.Ours(live) {
		return
	}
	if live != nil && r.Paused() {
		r.holdFiles(live)
	} else {
		r.keepUnusedScripts(live)
	}
}

// holdFiles keeps the live settings and scripts while the rollout is paused. A member that restarts would read the new ones,
// and an agent may pass them on to all.
//
//guard:return breaks TestCases/a paused rollout keeps
func (r *resolver) holdFiles(live *corev1.ConfigMap) {
	if build.KeepFiles(r.spec, live) {
		r.podsDiffer, r.FilesPaused = true, true
		r.Notes = append(r.Notes, plan.Note{
			Status: plan.Blocked, Reason: plan.ReasonRolloutPaused, Field: "spec.rollout.paused", Message: "settings or scripts have changed, and the rollout is paused",
		})
	}
}

// runsOnAfterScaleIn reports whether a member beyond spec.members still runs, or may have to start first.
func runsOnAfterScaleIn(m *observed.Member) bool {
	mayStartFirst := m.HoldsData() && !m.IsBehind()
	needsRights := m.HasPod() || mayStartFirst
	return needsRights && !m.Wanted && !m.Foreign
}
