package draft

import (
	"time"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/internal/planner/safety"
	"github.com/podwright/podwright/plan"
)

// A plan reads no clock, and the caller need not pass a time. Time may turn waiting into Blocked, or make a check stale.
// It never proves that a machine is off.

// HasLasted reports whether so much time has passed since a moment. If it has yet to, the plan asks to be made again then.
// It is false if the caller has passed no time, or the moment is not known.
func (p *Plan) HasLasted(since time.Time, duration time.Duration) bool {
	if p.view.Now.IsZero() || since.IsZero() {
		return false
	}
	end := since.Add(duration)
	if !p.view.Now.Before(end) {
		return true
	}
	p.LookAgainIn(end.Sub(p.view.Now))
	return false
}

// LookAgainIn asks for the plan to be made again after a while, even if no object has changed.
func (p *Plan) LookAgainIn(duration time.Duration) {
	at := p.view.Now.Add(duration).UTC()
	sooner := p.LookAgainAt.IsZero() || at.Before(p.LookAgainAt)
	if sooner && !p.view.Now.IsZero() {
		p.LookAgainAt = at
	}
}

// AwaitsDeadNodes reports whether a stopped member must keep its data until Kubernetes would have noticed any node that died
// before it stopped, and then says so.
func (p *Plan) AwaitsDeadNodes(m *observed.Member) bool {
	v := p.view
	switch since := time.Time(m.SpareSince); {
	case !safety.MayHoldLastWrites(v, m) || p.HasLasted(since, observed.NodeGrace):
		return false
	case v.Now.IsZero():
		p.Block(plan.ReasonClaimsInUse, "", m.Name+" may have the last writes if another member's node has just died, and it takes a clock to rule that out: "+
			"pass the time in Input.Now or plan --now, or delete its PVCs yourself")
		return true
	case since.IsZero():
		p.Annotate(m, "its data goes if the others stay ready", observed.SpareSince(v.Now))
	}
	p.Wait(plan.ReasonDiscardWaiting, m.Name+" keeps its data until Kubernetes has had time to notice any member whose node is dead")
	return true
}

// snapshotPatience is how long the snapshot controller is left to retry, which it does after every error.
const snapshotPatience = 15 * time.Minute

// AwaitsRetry reports whether a VolumeSnapshot with an error may yet succeed, and then says that the plan waits for it.
func (p *Plan) AwaitsRetry(snapshot *build.VolumeSnapshot) bool {
	if p.HasLasted(snapshot.CreationTimestamp.Time, snapshotPatience) {
		return false
	}
	p.Wait(plan.ReasonSnapshotNotReady, "VolumeSnapshot "+snapshot.Name+" reports an error, and its controller tries again: "+snapshot.Status.Error.Message)
	return true
}

// AwaitWindow says that something waits for spec.rollout.window, which is closed.
func (p *Plan) AwaitWindow(what string) {
	window := p.view.Window
	if p.Note(window.Note(what)); !window.Opens.IsZero() {
		p.LookAgainIn(window.Opens.Sub(p.view.Now))
	}
}
