package restoring

import (
	"cmp"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/model"
)

// A restore that fills every member takes them one by one, and stages each: it makes it a founder while its PVCs still
// count as half filled. None is released until all are staged, so that they all hold the outcome of one request.

func (r restorer) fillsAll() bool { return r.Cluster.Engine.Tasks[model.TaskRestore].EveryMember }

// staged reports whether a member has been filled for a request, and waits for the others.
func staged(m *observed.Member, requestID string) bool {
	return reservedFor(m, requestID) && m.JoinState == observed.Founder && m.HasSoundPVCs()
}

// firstUnstaged returns a wanted member that a request has yet to fill, or nil. If one were released before it, the rest
// would have to join a cluster that has no majority.
//
//guard:return nil breaks TestCases/restored peers need not join
func (r restorer) firstUnstaged(requestID string) *observed.Member {
	return r.First(func(m *observed.Member) bool { return m.Wanted && !staged(m, requestID) })
}

// nextToFill returns the member to fill now, and points the request at it. The target goes first.
func (r restorer) nextToFill(target *observed.Member, request *build.JobRequest) *observed.Member {
	targetIsDue := target.Wanted && !staged(target, request.ID)
	if !r.fillsAll() || targetIsDue {
		return target
	}
	m := cmp.Or(r.firstUnstaged(request.ID), r.Members[0])
	request.Member = m.Number
	return m
}

// stage records that a member's Job has completed, and reports whether the restore has.
func (r restorer) stage(m *observed.Member, request build.JobRequest) bool {
	if !r.fillsAll() {
		return true
	}
	return r.plan.Annotate(m, "it is filled, and waits for the other members", observed.Founder) && r.firstUnstaged(request.ID) == nil
}

// releaseStaged releases a member that was filled along with the first, and reports whether it is such a one.
func (r restorer) releaseStaged(m *observed.Member) bool {
	if r.Membership == nil || !r.InMembership(m) || !staged(m, r.Membership.From) {
		return false
	}
	r.plan.Annotate(m, "every member is filled", observed.Filled, observed.Request{}, observed.NoStanding, r.Origin, r.Membership)
	return true
}
