package restoring

import (
	"maps"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/job"
	"github.com/podwright/podwright/internal/step"
	"github.com/podwright/podwright/model"
)

// restore advances a restore that is due, up to the point where one member holds the new data.
func (r restorer) restore() {
	m := r.target()
	request, err := InPlace(r.C, m.Number)
	if r.Fail(err) {
		return
	}
	*r.state = model.RestoreState{ID: r.asked, Phase: model.RestoreChecking}
	if !r.checked(m, request) {
		r.Remove(request.Name, "it was made for an earlier request")
		r.rejoin()
		return
	}
	defer r.holdAll()
	r.state.Phase = model.RestoreStopping
	if r.some(isHeld) {
		r.Wait("RestoreWaiting", "the restore goes on once nobody else's object is in the way")
		return
	}
	if !r.stop(m, request) {
		return
	}
	r.state.Phase = model.RestoreRestoring
	if reset := r.AgentObjects("the agent's record of the old data must not outlive it"); len(reset) > 0 {
		r.Confirm(m)
		r.Do(reset...)
		return
	}
	if phase, _ := r.run(m, request, "restore "+text(r.asked)+" replaces the data of "+m.Name); phase == job.Complete {
		r.release(m, "restore "+text(r.asked)+" has finished")
	}
}

// target returns the member to restore on. One whose data is lost already is the cheapest. The last
// primary is the likeliest to match the backup, so that an engine can copy only what differs.
func (r restorer) target() *step.Member {
	if r.C.Engine.Primary.By == model.ByCaller {
		return r.firstMember()
	}
	begun := r.find(func(m *step.Member) bool { return m.Wanted && (r.fills(m, forRestore) || r.fills(m, forBootstrap)) })
	for _, m := range []*step.Member{r.halfRestored(), begun, r.LastPrimary()} {
		if m != nil && m.Wanted {
			return m
		}
	}
	return r.firstMember()
}

// firstMember returns the member that spec.primary names, or else member 0.
func (r restorer) firstMember() *step.Member {
	if m := r.find(func(m *step.Member) bool { return m.Wanted && m.Number == r.C.NamedPrimary() }); m != nil {
		return m
	}
	return r.Members[0]
}

// checked reports whether the cluster may be stopped. The finished Job is the record of that.
func (r restorer) checked(m *step.Member, request job.Request) bool {
	// What an earlier attempt left stopped has nothing more to lose.
	down := m.Data == step.Filling && !r.some(hasPod)
	if r.C.Spec.Restore.SkipCheck || !r.C.Has(model.TaskCheck) || down || r.request(m) == request.ID {
		return true
	}
	request.Task, request.Name = model.TaskCheck, jobName(r.C, model.TaskCheck)
	if r.Jobs[request.Name] == nil && r.Primary() == nil {
		const message = "the restore is checked once there is a primary; set spec.restore.skipCheck for a cluster that stays down"
		if r.C.Spec.Hibernate {
			r.BlockOn("CheckNeedsPrimary", "spec.hibernate", message)
		} else {
			r.Wait("CheckNeedsPrimary", message)
		}
		return false
	}
	phase, _ := r.Run(request, "restore "+text(r.asked)+" is checked before anything stops")
	return phase == job.Complete
}

// stop reports whether every member and Job has stopped, and the target is reserved.
//
// The target goes first. It is usually the primary, which hands its last writes to the replicas as it
// shuts down, so that the members that stay untouched hold all that was acknowledged.
func (r restorer) stop(target *step.Member, request job.Request) bool {
	reason := "restore " + text(r.asked) + " stops the cluster"
	quiet := r.stopJobs(reason)
	if target.Pod != nil {
		r.Stop(target, reason)
		return false
	}
	if !r.reserve(target, request, step.Edits{r.C.Keys.RestoreID: ptr.To(text(r.asked))}, "restore "+text(r.asked)+" replaces its data") {
		return false
	}
	return r.recordHeir() && r.StopAll(reason) && quiet
}

// stopJobs removes every Job that is at work, or has worked on a member, except the restore's own.
func (r restorer) stopJobs(reason string) bool {
	quiet := true
	for _, name := range slices.Sorted(maps.Keys(r.Jobs)) {
		live := r.Jobs[name]
		if name != jobName(r.C, model.TaskRestore) && (job.PhaseOf(live) == job.Running || live.Labels[r.C.Keys.Member] != "") {
			quiet = r.Remove(name, reason) && quiet
		}
	}
	return quiet
}

// recordHeir writes down which member starts first if the restore is abandoned: one that has taken
// over from the target, or else one that was keeping up. It reports whether that is written.
func (r restorer) recordHeir() bool {
	last := r.LastPrimary()
	heir := r.find(func(m *step.Member) bool { return r.Current(m) && r.Leads(m) })
	if heir == nil && last != nil && !last.Ready() && !r.some(stopping) {
		heir = r.find(func(m *step.Member) bool { return r.Current(m) && m.Ready() })
	}
	return heir == nil || heir == last ||
		r.Mark(heir, "the member has the latest data, and starts first if the restore is abandoned", step.Edits{r.C.Keys.Term: r.NextTerm()})
}

func stopping(m *step.Member) bool { return m.Pod != nil && step.Deleting(m.Pod) }
