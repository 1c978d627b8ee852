package membership

import (
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

// wording holds the reasons of a task's notes, and what they say of its member.
var wording = map[model.TaskName]struct{ waiting, failed, does, awaits, cannot string }{
	model.TaskJoin:    {plan.ReasonJoinWaiting, plan.ReasonJoinFailed, "joins", "enough other members are ready", "join"},
	model.TaskStarted: {plan.ReasonJoinWaiting, plan.ReasonJoinFailed, "finishes joining", "its Pod has started", "finish joining"},
	model.TaskLeave:   {plan.ReasonLeaveWaiting, plan.ReasonLeaveFailed, "leaves", "enough other members are ready", "leave"},
}

// run reports whether a task has been done for a member. It begins one only if that is possible now.
// Until the Job has completed, the engine may still be counting a member that leaves.
//
//guard:return true breaks TestCases/a peer keeps its Pod and PVCs
func (r peers) run(task model.TaskName, m *observed.Member, possible bool) bool {
	name, words := r.JobName(task), wording[task]
	what := m.Name + " " + words.does
	if r.Jobs[name] == nil && !possible {
		r.plan.Wait(words.waiting, what+" once "+words.awaits)
		return false
	}
	if !r.Cluster.Has(task) {
		return r.plan.RemoveJob(name, "the engine has no such task")
	}
	isOther := func(other *observed.Member) bool { return other != m && r.HasJoined(other) }
	if other := r.First(isOther); other != nil && r.Jobs[name] == nil {
		// A stale view must not make a member leave that has joined again since.
		r.plan.RequireUnchanged(other)
	}
	outcome := r.plan.RunJob(build.JobRequest{
		Task: task, Name: name, ID: m.Name + "/" + strconv.FormatInt(r.Membership.Version, 10),
		Env: []corev1.EnvVar{{Name: "PODWRIGHT_MEMBER", Value: m.Name}, {Name: "PODWRIGHT_MEMBERS", Value: strings.Join(r.Names(isOther), " ")}},
	}, what)
	if outcome.Failed {
		r.plan.Block(words.failed, "", m.Name+" could not "+words.cannot+"; delete Job "+name+" to try again: "+outcome.Why)
	}
	return outcome.Complete
}

// removeJobs reports whether none of the tasks has a Job.
func (r peers) removeJobs(reason string) bool {
	startedIsGone := r.plan.RemoveJob(r.JobName(model.TaskStarted), reason)
	return r.removeJoinAndLeave(reason) && startedIsGone
}

func (r peers) removeJoinAndLeave(reason string) bool {
	joinIsGone := r.plan.RemoveJob(r.JobName(model.TaskJoin), reason)
	return r.plan.RemoveJob(r.JobName(model.TaskLeave), reason) && joinIsGone
}
