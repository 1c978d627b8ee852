// Package restoring plans a bootstrap and a restore in place. docs/backup-and-restore.md has the
// phases. Every phase is read from the PVCs, the Jobs and the Pods; the saved state only
// remembers how the last restore ended.
package restoring

import (
	"strconv"

	"github.com/podwright/podwright/internal/planner/draft"
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

type restorer struct {
	*observed.View
	plan *draft.Plan
	// asked is the ID of the enabled restore, or 0.
	asked int64
	// state is the plan's own.
	state *model.RestoreState
}

// Step plans before the other steps that touch members, and holds those that they must leave alone.
// It reports whether the cluster's data is being replaced, so that no backup should start.
func Step(v *observed.View, p *draft.Plan) bool {
	r := restorer{View: v, plan: p, state: &p.State.Restore}
	if spec := v.Cluster.EnabledRestore(); spec != nil {
		r.asked = spec.ID
	}
	defer r.report()
	if v.Cluster.DataVolumeCount() == 0 {
		r.refuseWithoutPVCs()
		return false
	}
	r.noticeFailure()
	if r.isNewCluster() {
		// The new PVCs record the ID as closed, and not as restored: nothing says that it ran.
		p.ClosedRestoreID = r.asked
	}
	if !r.isClosed() && !r.hasRun() {
		r.restore()
		return true
	}
	replacing := r.releaseUntouched() || r.conclude() || r.startAfresh() || r.bootstrap() || r.rejoin()
	if r.asked > r.RestoreID {
		// The PVCs that show that it has run may be on their way out, so new ones inherit that.
		p.ClosedRestoreID = max(p.ClosedRestoreID, r.asked)
		r.rememberBeyondPVCs()
	}
	return replacing
}

// rememberBeyondPVCs puts the enabled restore's ID in a saved state that has lost it, while the last PVCs that show it are
// being deleted. Otherwise it would run once more, and its old target would take the place of a resume.
//
//guard:return breaks TestCases/a restore that stays in the file does not run after a resume
func (r restorer) rememberBeyondPVCs() {
	stays := func(m *observed.Member) bool { return m.HasDataPVC() && !m.HasDeletingPVC() }
	if r.state.ID < r.asked && !r.Some(stays) {
		*r.state = model.RestoreState{ID: r.asked}
	}
}

func (r restorer) refuseWithoutPVCs() {
	const message = "no volume holds the engine's data, so there is nothing to restore onto"
	if r.asked > 0 {
		r.plan.Block(plan.ReasonNoDataVolume, "spec.restore", message)
	}
	if r.Cluster.Spec.Bootstrap != nil {
		r.plan.Block(plan.ReasonNoDataVolume, "spec.bootstrap", message)
		r.plan.HoldAll()
	}
}

// isNewCluster reports whether a restore in the spec was meant for an earlier cluster, and so must not run. A cluster
// that has lived and lost every PVC is not new: for that one, the restore is the way back.
//
//guard:return false breaks TestCases/a new cluster never runs
//guard:return !r.Some((*observed.Member).HasDataPVC) breaks TestCases/a restore that is asked for as the last PVC
func (r restorer) isNewCluster() bool {
	hasLived := r.state.ID > 0 || r.plan.State.Backup.Base != ""
	asksAnew := hasLived && !r.seenToEnd()
	return !r.Some((*observed.Member).HasDataPVC) && !asksAnew
}

// isClosed reports whether there is no restore, or the PVCs say that it failed or was abandoned.
// A reverted file must not run it on a cluster that has moved on.
//
//guard:return r.asked == 0 breaks TestRestore/abandoning a failed restore
func (r restorer) isClosed() bool { return r.asked <= r.plan.ClosedRestoreID }

// hasRun reports whether the enabled restore, or a later one, has got past its Job. It asks the PVCs too, so that
// losing the saved state never overwrites the writes since.
//
//guard:return r.asked == r.state.ID && !unfinished(r.state.Phase) breaks TestCases/a restore runs once
func (r restorer) hasRun() bool {
	return r.seenToEnd() || r.Some(func(m *observed.Member) bool {
		released := m.RestoreID == r.asked && !m.FillsFor(observed.ForRestore)
		return released || m.RestoreID > r.asked
	})
}

// seenToEnd reports whether the data or the saved state shows that the enabled restore, or a later one, is over.
func (r restorer) seenToEnd() bool {
	ended := r.asked == r.state.ID && !unfinished(r.state.Phase)
	return ended || r.asked <= r.RestoreID || r.asked < r.state.ID
}

func unfinished(phase model.RestorePhase) bool {
	return phase == model.RestoreChecking || phase == model.RestoreStopping || phase == model.RestoreRestoring
}

func succeeded(phase model.RestorePhase) bool {
	return phase == model.RestoreStarting || phase == model.RestoreRejoining || phase == model.RestoreComplete
}

// halfRestored returns the member on which the latest restore has begun and not finished, or nil.
func (r restorer) halfRestored() *observed.Member {
	var half *observed.Member
	latest := r.RestoreID
	for _, m := range r.Members {
		if m.FillsFor(observed.ForRestore) && m.RestoreID > latest {
			half, latest = m, m.RestoreID
		}
	}
	return half
}

func text(id int64) string { return strconv.FormatInt(id, 10) }
