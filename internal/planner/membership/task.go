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

var reasons = map[model.TaskName]struct{ waiting, failed string }{
	model.TaskJoin:  {plan.ReasonJoinWaiting, plan.ReasonJoinFailed},
	model.TaskLeave: {plan.ReasonLeaveWaiting, plan.ReasonLeaveFailed},
}

// run reports whether a task has been done for a member. It begins one only if that is possible now.
// Until the Job has completed, the engine may still be counting a member that leaves.
//
//guard:return true breaks TestCases/a peer keeps its Pod and claims
func (r peers) run(task model.TaskName, m *observed.Member, possible bool) bool {
	name, what := r.JobName(task), m.Name+" "+string(task)+"s"
	if r.Jobs[name] == nil && !possible {
		r.plan.Wait(reasons[task].waiting, what+" once enough other members are ready")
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
		r.plan.Block(reasons[task].failed, "", m.Name+" could not "+string(task)+"; delete Job "+name+" to try again: "+outcome.Why)
	}
	return outcome.Complete
}

// removeJobs reports whether neither task has a Job.
func (r peers) removeJobs(reason string) bool {
	joinIsGone := r.plan.RemoveJob(r.JobName(model.TaskJoin), reason)
	return r.plan.RemoveJob(r.JobName(model.TaskLeave), reason) && joinIsGone
}
