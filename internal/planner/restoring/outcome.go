package restoring

import (
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/internal/workload"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

// noticeFailure makes a failed Job final for its ID, whatever the options are by now.
func (r restorer) noticeFailure() {
	if r.seenToEnd() {
		return
	}
	for _, task := range []model.TaskName{model.TaskCheck, model.TaskRestore} {
		live := r.Jobs[r.JobName(task)]
		if workload.PhaseOf(live) == workload.JobFailed && observed.ParseRequest(r.RequestOf(live)).Restores(r.asked) {
			*r.state = model.RestoreState{ID: r.asked, Phase: model.RestoreFailed, Message: "Job " + live.Name + ": " + r.FailureOf(live)}
		}
	}
}

// conclude records how the last restore has ended, and reports whether the cluster must stay down.
func (r restorer) conclude() bool {
	r.recoverState()
	r.advancePhase()
	if r.leftNoData() {
		r.close()
	}
	if r.state.Phase == model.RestoreFailed {
		return r.stayFailed()
	}
	if honoured := r.asked == r.state.ID && succeeded(r.state.Phase); r.asked > 0 && !honoured {
		r.plan.Remark(plan.ReasonRestoreIDUsed, "spec.restore.id", r.title()+" is not newer than the cluster's data or its last restore, and does nothing: "+
			"a new restore needs a higher ID")
	}
	r.plan.RemoveJob(r.JobName(model.TaskCheck), "the restore is over")
	if r.Bootstrapping() == nil {
		r.plan.RemoveJob(r.JobName(model.TaskRestore), "the restore is over")
	}
	return false
}

// recoverState takes from the PVCs what a saved state that is lost or old does not have.
func (r restorer) recoverState() {
	if half := r.halfRestored(); half != nil && half.RestoreID > r.state.ID {
		*r.state = model.RestoreState{ID: half.RestoreID, Phase: model.RestoreFailed, Message: "its Job is gone, and the reason with it"}
	}
	// An ID on the PVCs may also be one that a new cluster took over from its spec.
	ran := r.Origin.For == observed.ForRestore ||
		r.Some(func(m *observed.Member) bool {
			return m.Wanted && m.Data == observed.Filled && m.RestoreID < r.RestoreID
		})
	if r.RestoreID > r.state.ID && ran {
		*r.state = model.RestoreState{ID: r.RestoreID, Phase: model.RestoreStarting}
	}
}

func (r restorer) advancePhase() {
	s, latest := r.state, max(r.RestoreID, r.plan.ClosedRestoreID)
	hasBrokenCopy := r.Some(func(m *observed.Member) bool { return m.RestoreID == s.ID && m.Data == observed.Broken })
	switch {
	case s.ID < latest:
		// It says nothing of how that one ended.
		*s = model.RestoreState{ID: latest}
	case s.Phase == "":
	case s.ID == r.RestoreID && s.Phase != model.RestoreComplete:
		*s = model.RestoreState{ID: s.ID, Phase: r.phaseAfterJob(), Reached: s.Reached}
	case s.ID == r.RestoreID:
	case succeeded(s.Phase) && !hasBrokenCopy:
		// Its data is gone.
		*s = model.RestoreState{ID: s.ID}
	case s.ID == r.asked && unfinished(s.Phase) && r.halfRestored() == nil && r.plan.ClosedRestoreID < s.ID:
		// Its ID is on PVCs that are not a whole set, which the rollout reports.
	case unfinished(s.Phase), s.Phase == model.RestoreFailed && s.ID != r.asked:
		s.Phase = model.RestoreAbandoned
	}
}

func (r restorer) phaseAfterJob() model.RestorePhase {
	switch {
	case !r.Some(func(m *observed.Member) bool { return m.Ready() && r.HasCurrentData(m) }):
		return model.RestoreStarting
	case r.Some(func(m *observed.Member) bool { return m.Wanted && !r.HasCurrentData(m) }):
		return model.RestoreRejoining
	}
	return model.RestoreComplete
}

// leftNoData reports whether the last restore is over, and the cluster's data does not come from it.
func (r restorer) leftNoData() bool {
	forgotten := r.state.Phase == "" && r.state.ID > r.RestoreID
	return forgotten || r.state.Phase == model.RestoreFailed || r.state.Phase == model.RestoreAbandoned
}

// close writes the last restore's ID on every PVC, so that neither lost state nor a reverted file runs it.
func (r restorer) close() {
	id := max(r.plan.ClosedRestoreID, r.state.ID)
	r.plan.ClosedRestoreID = id
	for _, m := range r.Members {
		if m.HasDataPVC() && !m.Foreign && m.ClosedRestoreID < id {
			r.plan.Annotate(m, "restore "+text(id)+" is over, and must not run again", observed.ClosedRestoreID(id))
		}
	}
}

// stayFailed keeps the failed Job for its log, and leaves the choice of what comes next to the user.
func (r restorer) stayFailed() bool {
	remedy, down := "ask again with a higher ID, or set enabled to false", r.mustStayDown()
	if down {
		remedy += " to go on with whatever the other PVCs hold"
		r.plan.HoldAll()
	}
	r.plan.Block(plan.ReasonRestoreFailed, "spec.restore", "restore "+text(r.state.ID)+" failed; "+remedy+": "+r.state.Message)
	return down
}

// mustStayDown reports whether a failed restore has stopped the cluster. Neither the old data nor an empty database
// may then serve unasked, since clients would take it for the restored one.
//
//guard:return r.halfRestored() != nil && !r.Some((*observed.Member).HasPod) breaks TestCases/a failed restore whose PVC
func (r restorer) mustStayDown() bool {
	reachedData := r.halfRestored() != nil || !r.HasData()
	return reachedData && !r.Some((*observed.Member).HasPod)
}
