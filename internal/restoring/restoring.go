// Package restoring plans a bootstrap and a restore in place. docs/backup-and-restore.md has the
// state diagram. Every phase is read from the claims, the Jobs and the Pods; the saved state only
// remembers how the last restore ended.
package restoring

import (
	"slices"
	"strings"

	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/internal/step"
	"github.com/podwright/podwright/model"
)

type restorer struct {
	*step.World
	// asked is the ID of the enabled restore, or 0.
	asked int64
	// state is the World's own.
	state *model.RestoreState
}

// Step plans before all other steps, and holds the members that they must leave alone.
// It reports whether the cluster's data is being replaced, so that no backup should start.
func Step(w *step.World) bool {
	r := restorer{World: w, state: &w.State.Restore}
	if spec := w.C.Spec.Restore; spec != nil && spec.Enabled {
		r.asked = spec.ID
	}
	defer r.report()
	if !slices.ContainsFunc(w.C.Volumes, func(v resolve.Volume) bool { return v.Data }) {
		return r.refuseWithoutClaims()
	}
	r.adoptLineage()
	r.noticeFailure()
	if r.due() {
		r.restore()
		return true
	}
	return r.conclude() || r.bootstrap() || r.rejoin()
}

func (r restorer) refuseWithoutClaims() bool {
	const message = "no volume holds the engine's data, so there is nothing to restore onto"
	if r.asked > 0 {
		r.BlockOn("NoDataVolume", "spec.restore", message)
	}
	if r.C.Spec.Bootstrap != nil {
		r.BlockOn("NoDataVolume", "spec.bootstrap", message)
		r.holdAll()
	}
	return false
}

// adoptLineage makes a cluster that is made anew count the restore in its spec as done, since
// that request was meant for an earlier cluster.
func (r restorer) adoptLineage() {
	if r.some(func(m *step.Member) bool { return holdsData(m) && !r.fills(m, forBootstrap) }) {
		return
	}
	for _, m := range r.Members {
		r.Lineage = max(r.Lineage, m.RestoreID)
	}
	if !r.HasData() && !r.some(hasPod) {
		r.Lineage = max(r.Lineage, r.asked)
	}
	for _, m := range r.Members {
		if m.Data == step.Empty && m.RestoreID < r.Lineage && !m.Held && !r.HasData() {
			// All must have the ID before any starts, or the rest would look outdated.
			r.Mark(m, "a new cluster takes the restore ID in its spec as done", r.withLineage(step.Edits{}))
			defer r.holdAll()
		}
	}
}

// due reports whether the enabled restore is one that has yet to end.
func (r restorer) due() bool {
	if r.asked <= max(r.Lineage, r.closedID()) || r.asked < r.state.ID || r.asked == r.state.ID && !unfinished(r.state.Phase) {
		return false
	}
	return !r.some(func(m *step.Member) bool {
		return m.RestoreID > r.asked || m.RestoreID == r.asked && !r.fills(m, forRestore)
	})
}

func unfinished(phase model.RestorePhase) bool {
	return phase == model.RestoreChecking || phase == model.RestoreStopping || phase == model.RestoreRestoring
}

// request returns what a member's half-filled claims are being filled for, if this step began it.
func (r restorer) request(m *step.Member) string {
	for _, claim := range m.Claims {
		if claim != nil && claim.Annotations[r.C.Keys.Data] == string(step.Filling) {
			return claim.Annotations[r.C.Keys.Request]
		}
	}
	return ""
}

func (r restorer) fills(m *step.Member, purpose string) bool {
	return m.Data == step.Filling && strings.HasPrefix(r.request(m), purpose)
}

// halfRestored returns the member on which the latest restore has begun and not finished, or nil.
func (r restorer) halfRestored() *step.Member {
	var half *step.Member
	for _, m := range r.Members {
		if r.fills(m, forRestore) && m.RestoreID > r.Lineage && (half == nil || m.RestoreID > half.RestoreID) {
			half = m
		}
	}
	return half
}

func (r restorer) find(test func(*step.Member) bool) *step.Member {
	if i := slices.IndexFunc(r.Members, test); i >= 0 {
		return r.Members[i]
	}
	return nil
}

func (r restorer) some(test func(*step.Member) bool) bool { return r.find(test) != nil }

func hasPod(m *step.Member) bool    { return m.Pod != nil }
func isHeld(m *step.Member) bool    { return m.Held }
func holdsData(m *step.Member) bool { return m.Data != step.None && m.Data != step.Empty }

func (r restorer) holdAll() {
	for _, m := range r.Members {
		m.Held = true
	}
}
