package draft

import (
	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/internal/planner/safety"
	"github.com/podwright/podwright/internal/workload"
	"github.com/podwright/podwright/plan"
)

// Stop deletes a member's Pod in whatever state it is by then, unless it is gone or going.
func (p *Plan) Stop(m *observed.Member, reason string) {
	if p.hasPodToDelete(m) {
		p.Do(Delete(kind.Pod, m.Pod, reason))
	}
}

// StopAsSeen is [Plan.Stop] for the Pod only as it was seen. It may have become ready, or the primary, since.
func (p *Plan) StopAsSeen(m *observed.Member, reason string) {
	if p.hasPodToDelete(m) {
		p.Do(AsSeen(Delete(kind.Pod, m.Pod, reason), m.Pod))
	}
}

func (p *Plan) hasPodToDelete(m *observed.Member) bool {
	if m.HasPod() && observed.Deleting(m.Pod) {
		p.Wait(plan.ReasonMemberStopping, "Pod "+m.Name+" is stopping, which on a dead node lasts until the Node is deleted")
		return false
	}
	return m.HasPod()
}

// StopAll stops the members that are not held, and reports whether all of their Pods are gone. The
// primary goes last, and only once the PVCs say that it has the newest data and that the others lack some.
func (p *Plan) StopAll(reason string) bool {
	v := p.view
	if m := safety.MayLeadUnrecognised(v); m != nil {
		p.Wait(plan.ReasonNoPrimary, "the members stop once it is clear whether "+m.Name+" is the primary again, or its node is dead")
		return false
	}
	toStop := func(m *observed.Member) bool { return m.HasPod() && !p.Held(m) }
	replicasRun := v.Some(func(m *observed.Member) bool { return toStop(m) && !safety.StopsLast(v, m) })
	for _, m := range v.Members {
		if m.Foreign && p.Held(m) {
			continue
		}
		p.ForgetLastPod(m)
		if safety.WasOutlasted(v, m, replicasRun) {
			p.RecordStanding(m, "the primary has outlasted it", observed.Behind)
		}
		awaitsReplicas := safety.StopsLast(v, m) && replicasRun
		switch {
		case !toStop(m) || awaitsReplicas || safety.AwaitsTerm(v, m):
		case safety.MayHaveUnseenReplica(v, m):
			edits := Edits{v.Cluster.Private.ReplicaStarting: nil}
			p.Do(AsSeen(p.Patch(kind.Pod, m.Pod, "a view that shows this also shows every replica", nil, edits), m.Pod))
		default:
			p.StopAsSeen(m, reason)
		}
	}
	return !v.Some(toStop)
}

// ForgetLastPod drops the record of a member's Pod, so that its next Pod is the desired one.
func (p *Plan) ForgetLastPod(m *observed.Member) {
	if m.LastPod != "" || m.SupersededPod != "" {
		p.Record(m, "its Pod is replaced", observed.LastPod(""), observed.Superseded(false))
	}
}

// ReportStartFailure says that a Pod cannot start. The plan is Blocked if that is likely to last.
func (p *Plan) ReportStartFailure(reason, what string, failure *workload.StartFailure) {
	note := plan.Note{Status: plan.Progressing, Reason: reason, Message: what + " cannot start: " + failure.Message}
	if failure.Lasting {
		note.Status = plan.Blocked
	}
	if failure.OfImage {
		note.Field = "spec.image"
	}
	p.Note(note)
}

// AwaitFreshView is for a ready Pod whose member seems to have no data. That cannot be, so the plan leaves it alone.
func (p *Plan) AwaitFreshView(m *observed.Member) {
	p.Wait(plan.ReasonStaleView, "Pod "+m.Name+" is ready, so this observation of its PVCs is out of date")
}
