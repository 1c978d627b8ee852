package restoring

import (
	"cmp"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/planner/world"
	"github.com/podwright/podwright/model"
)

// restore advances a restore that is due, up to the point where one member holds the new data.
func (r restorer) restore() {
	m := r.target()
	request, err := build.RestoreRequest(r.C, m.Number)
	if r.Fail(err) {
		return
	}
	*r.state = model.RestoreState{ID: r.asked}
	if m != r.likeliest() {
		r.state.Member = ptr.To(m.Number)
	}
	m = r.inTurn(m, &request)
	switch {
	case !r.checked(m, request) || r.Some(func(other *world.Member) bool { return (other == m || r.fillsAll() && other.Wanted) && r.unfit(other) }):
		r.state.Phase = model.RestoreChecking
		r.Remove(request.Name, "it was made for an earlier request")
		r.rejoin()
		return
	case !r.stopped(m, request):
		r.state.Phase = model.RestoreStopping
	default:
		r.state.Phase = model.RestoreRestoring
		r.replaceData(m, request)
	}
	r.HoldAll()
}

func (r restorer) replaceData(m *world.Member, request build.JobRequest) {
	if reset := r.AgentObjects("the agent's record of the old data must not outlive it"); len(reset) > 0 {
		r.Confirm(m)
		r.Do(reset...)
		return
	}
	if phase, _ := r.run(m, request, "restore "+text(r.asked)+" replaces the data of "+m.Name); phase == world.JobComplete && r.stage(m, request) {
		r.release(m, world.ForRestore, request.ID, "restore "+text(r.asked)+" has finished")
	}
}

// target returns the member to restore on. While the cluster runs, a replica that is ready shows that a Job
// can run on its claims, and the saved state carries that choice through the stop.
func (r restorer) target() *world.Member {
	likeliest, primary := r.likeliest(), r.Server()
	if r.C.Engine.Primary.By == model.ByCaller || r.C.Engine.Peers() {
		return likeliest
	}
	spare := func(m *world.Member) bool { return r.fit(m) && m != primary && m != r.Leader() }
	if r.state.ID == r.asked && r.state.Phase != model.RestoreChecking {
		return cmp.Or(r.First(func(m *world.Member) bool { return spare(m) && ptr.Equal(r.state.Member, &m.Number) }), likeliest)
	}
	return cmp.Or(r.First(func(m *world.Member) bool { return primary != nil && spare(m) && m.Ready() }), likeliest)
}

// unfit keeps a cluster that serves from being stopped for a member on which no Job could start.
func (r restorer) unfit(m *world.Member) bool {
	pending := func(pod *corev1.Pod) bool {
		return pod != nil && pod.Status.Phase == corev1.PodPending && pod.Labels[r.C.Keys.Member] == strconv.Itoa(int(m.Number)) && world.ObstacleOf(pod) != nil
	}
	if r.Server() == nil || m.LostClaim() == nil && !pending(m.Pod) && !slices.ContainsFunc(r.JobPods, pending) {
		return false
	}
	r.BlockOn("RestoreTargetUnfit", "spec.restore", "the restore would fill the claims of "+m.Name+", on which no Pod can start, so nothing is stopped: "+
		"mend that member, or lower spec.members to 1 to restore over the primary's data")
	return true
}

// likeliest returns the member to restore on, going by the claims alone. One whose data is lost already is the cheapest. Any other
// than the one that would lead keeps the newest data whole until the restore has succeeded.
func (r restorer) likeliest() *world.Member {
	if r.C.Engine.Primary.By == model.ByCaller {
		return r.firstMember()
	}
	leader, half := r.Leader(), r.halfRestored()
	for _, choice := range []func(*world.Member) bool{
		func(m *world.Member) bool { return m == half },
		func(m *world.Member) bool { return m.Fills(world.ForRestore) || m.Fills(world.ForBootstrap) },
		func(m *world.Member) bool { return r.Roster != nil && (!r.Seated(m) || m.Data == world.Broken) },
		func(m *world.Member) bool { return m != leader && m != r.LastPrimary() },
		func(m *world.Member) bool { return m != leader },
	} {
		if m := r.First(func(m *world.Member) bool { return r.fit(m) && choice(m) }); m != nil {
			return m
		}
	}
	// A replica whose claim is lost is still the better one to wait for.
	return cmp.Or(r.First(func(m *world.Member) bool { return m.Wanted && m != leader && r.Electable(m) }), r.firstMember())
}

// firstMember returns the member that spec.primary names, or else the first that may lead.
func (r restorer) firstMember() *world.Member {
	if m := r.First(func(m *world.Member) bool { return m.Wanted && m.Number == r.NamedPrimary && r.Electable(m) }); m != nil {
		return m
	}
	return r.First(r.Electable)
}

// fit reports whether a member could be restored, and then lead.
func (r restorer) fit(m *world.Member) bool {
	return m.Wanted && m.LostClaim() == nil && r.Electable(m)
}

// checked reports whether the cluster may be stopped. The finished Job is the record of that.
func (r restorer) checked(m *world.Member, request build.JobRequest) bool {
	// What an earlier attempt left stopped, or has no data, has nothing more to lose.
	down := (m.Fills(world.ForRestore) || r.fillsAll() && r.halfRestored() != nil || !r.Some(r.Current)) && !r.Some((*world.Member).HasPod)
	if r.C.Spec.Restore.SkipCheck || !r.C.Has(model.TaskCheck) || down || reservedFor(m, request) {
		return true
	}
	request.Task, request.Name = model.TaskCheck, jobName(r.C, model.TaskCheck)
	if r.Jobs[request.Name] == nil && r.Server() == nil {
		message := "the restore is checked once " + r.Awaited() + "; set spec.restore.skipCheck for a cluster that stays down"
		if r.C.Spec.Hibernate {
			r.BlockOn("CheckNeedsPrimary", "spec.hibernate", message)
		} else {
			r.Wait("CheckNeedsPrimary", message)
		}
		return false
	}
	phase, _ := r.Run(request, "restore "+text(r.asked)+" is checked before anything stops")
	return phase == world.JobComplete
}

// stopped reports whether every member and Job has stopped, and the target is then reserved.
func (r restorer) stopped(target *world.Member, request build.JobRequest) bool {
	if r.Some(isHeld) {
		r.Wait("RestoreWaiting", "the restore goes on once nobody else's object is in the way")
		return false
	}
	reason := "restore " + text(r.asked) + " stops the cluster"
	quiet := r.StopJobs(jobName(r.C, model.TaskRestore), reason)
	if r.C.Engine.Primary.By == model.ByCaller && target.Pod != nil && target == r.LastPrimary() {
		// No replica can take over here, so a primary that is about to be overwritten goes first, and hands them its last writes.
		r.Retire(target)
		r.Stop(target, reason)
		return false
	}
	return r.StopAll(reason) && quiet && r.reserve(target, request, "restore "+text(r.asked)+" replaces its data", world.RestoreID(r.asked))
}
