package membership

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

// isPrepared reports whether a member has PVCs that it could start on. The other steps see to that.
func (r peers) isPrepared(m *observed.Member) bool {
	usableData := m.Data == observed.Empty || r.HasCurrentData(m)
	settledPVCs := m.HasAllPVCs() && m.HasSoundPVCs() && m.Request != observed.CloneKept && !r.NeedsNewPVCs(m)
	return usableData && settledPVCs && !r.plan.Held(m) && !m.HasPod()
}

// mayJoin reports whether the majority can do without a member that the engine counts before it runs. If that one then
// failed to start, the cluster would stop. An only member has no other way to grow.
//
//guard:return true breaks TestCases/no peer joins a bare majority
func (r peers) mayJoin(m *observed.Member) bool {
	size, ready := r.Count(r.InMembership), r.Count(r.ReadyPeer)
	if r.InMembership(m) || ready == size || ready >= r.QuorumOf(size+1) {
		return true
	}
	r.plan.Wait(plan.ReasonJoinWaiting, m.Name+" joins once more members are ready, since it makes the majority larger")
	return false
}

// join takes a member from the task that announces it to its first readiness.
func (r peers) join(m *observed.Member) {
	next := *r.Membership
	switch {
	case r.ReadyPeer(m) && !r.Cluster.Has(model.TaskStarted):
		r.endJoin(m)
	case r.callsOffJoin(m):
		// The task may have had its effect, so only leaving undoes it.
		if r.removeJobs(m.Name + " leaves before it has run") {
			next.Members, next.Joining, next.Leaving = next.Listed(), nil, &m.Number
			r.amend(next, m.Name+" leaves before it has run")
		}
	case r.HasJoined(m) && r.Cluster.Has(model.TaskStarted):
		if r.removeJoinAndLeave(m.Name+" has been admitted") && r.hasRunStarted(m) && m.Ready() {
			r.endJoin(m)
		}
	case r.HasJoined(m):
		r.removeJobs(m.Name + " has been admitted")
	case r.plan.Held(m) || m.Data == observed.Broken || m.Data == observed.Filling || m.HasDeletingPVC():
		// Another step reports it.
	case r.mustRejoin(m):
		// It has lost its PVCs again, and leaves once the cluster is available.
	case !r.plan.CreatePVCs(m, "member "+m.Name+" needs it", observed.Empty):
		r.plan.Hold(m)
	case r.announce(m) && r.plan.Annotate(m, "it has been admitted with these PVCs", observed.Joined):
		next.Members = next.Listed()
		r.amend(next, m.Name+" is counted")
	}
}

func (r peers) endJoin(m *observed.Member) {
	next := *r.Membership
	next.Joining = nil
	r.amend(next, m.Name+" has joined")
}

// hasRunStarted reports whether the task that follows a member's start has completed. It does not wait for the member to be
// ready, or the cluster available, since either may take that task. The finished Job is the record until the join ends.
//
//guard:return true breaks TestCases/a peer has not joined until
func (r peers) hasRunStarted(m *observed.Member) bool {
	return r.run(model.TaskStarted, m, m.Running() && m.Pod.Status.Phase == corev1.PodRunning)
}

// callsOffJoin reports whether a member that has yet to run is scaled away, or has lost the PVCs with which it joined.
func (r peers) callsOffJoin(m *observed.Member) bool {
	scaledAway := !m.Wanted && !r.cannotShrink()
	mustGo := scaledAway || r.mustRejoin(m) || r.standsInTheWay(m)
	return mustGo && r.Available()
}

// standsInTheWay reports whether a member has yet to be announced, while another that has lost its PVCs is still counted.
// Engines such as etcd add nobody while a voter is down, so each would wait for the other.
//
//guard:return false breaks TestCases/two dead peers are replaced
func (r peers) standsInTheWay(m *observed.Member) bool {
	return m.JoinState != observed.Joined && r.SomeOther(m, func(other *observed.Member) bool {
		return r.mustRejoin(other) && !other.Ready() && !other.Foreign
	})
}

// announce reports whether the engine has been told of a new member.
func (r peers) announce(m *observed.Member) bool {
	// An earlier run of the task may itself have made the majority need this member.
	running := r.Count(func(other *observed.Member) bool { return r.HasJoined(other) && other.Running() })
	stalled := r.Cluster.Engine.Quorum && !r.Some(r.ReadyPeer) && running >= r.QuorumOf(r.Count(r.InMembership))
	return r.run(model.TaskJoin, m, r.Available() || stalled)
}
