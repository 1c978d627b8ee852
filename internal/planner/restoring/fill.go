package restoring

import (
	"strconv"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/planner/world"
)

// reserve writes on a stopped member's claims that a request is about to fill them, and reports
// whether that has been seen. Any view that shows the mark also shows every Pod made before it.
func (r restorer) reserve(m *world.Member, request build.JobRequest, reason string, marks ...world.Mark) bool {
	if r.dropsClone(m) {
		return false
	}
	if live := r.Jobs[request.Name]; live != nil && live.Labels[r.C.Keys.Member] != strconv.Itoa(int(m.Number)) {
		r.Remove(request.Name, "it was made for an earlier request")
		return false
	}
	if r.staged(m, request.ID) {
		return true
	}
	if reservedFor(m, request) {
		if live := r.Jobs[request.Name]; live != nil && r.RequestOf(live) == request.ID && world.PhaseOf(live) == world.JobComplete {
			if r.fillsAll() && (m.LosesClaim() || len(r.DataClaims(m)) < r.DataVolumeCount()) {
				// The member could never be staged, and the Job must not pass for having filled a new claim.
				r.Remove(request.Name, "a claim that it filled has been deleted")
				return false
			}
			// Some of the claims may already have their final mark.
			return true
		}
	} else if !r.Remove(request.Name, "it was made for an earlier request") || !r.idle(m) {
		return false
	}
	if m.LosesClaim() {
		// A finished Job's Pod, too, keeps a claim from going.
		r.Remove(request.Name, "its claims are being deleted")
		r.Wait("DeletingClaims", "a claim of "+m.Name+" is being deleted")
		return false
	}
	if !r.FilesCurrent && !reservedFor(m, request) {
		// The mark gives the data up, so it waits until nothing but the Job is left to wait for.
		r.Wait("WaitingForFiles", "Job "+request.Name+" waits for the ConfigMap with its scripts")
		return false
	}
	marks = append(marks, world.Filling, world.ParseRequest(request.ID), world.NoSeat, world.UpgradeID(r.Upgraded))
	marked := r.Mark(m, reason, marks...)
	return r.CreateClaims(m, reason, marks...) && marked
}

func reservedFor(m *world.Member, request build.JobRequest) bool {
	return m.Data == world.Filling && m.Request == world.ParseRequest(request.ID)
}

func (r restorer) idle(m *world.Member) bool {
	if r.Busy(m) {
		r.Wait("JobRunning", "a Job still uses the claims of "+m.Name)
		return false
	}
	return true
}

// run runs the Job on a member that is reserved for it.
func (r restorer) run(m *world.Member, request build.JobRequest, reason string) (world.JobPhase, string) {
	if r.staged(m, request.ID) {
		return world.JobComplete, ""
	}
	if r.Jobs[request.Name] == nil && r.FilesCurrent {
		if !r.idle(m) {
			return world.JobRunning, ""
		}
		r.Confirm(m)
	}
	return r.Run(request, reason)
}

// release marks a member's claims as holding the data that the cluster starts from.
func (r restorer) release(m *world.Member, purpose world.Purpose, requestID, reason string) {
	follows := r.C.WantedStandby()
	if purpose == world.ForBootstrap {
		// One that is to take over begins as a standby too, and replays what it can get.
		follows = r.C.Standby
	}
	var image world.Image
	if r.C.Spec.Hibernate {
		// The one that the claims had was that of the data before.
		image = world.Image(r.C.Spec.Image)
	}
	marks := []world.Mark{world.Filled, world.Request{}, r.NextTerm(), world.Leading, r.NewOrigin(m, purpose), world.Follow(follows), image}
	if r.C.Engine.Peers() {
		founders := build.RestoredMembers(r.C, m.Number)
		marks = append(marks, world.Founder, r.Succeeding(world.Roster{Members: founders, Founders: founders, From: requestID}))
	}
	r.Mark(m, reason, marks...)
}

// dropsClone deletes the claims of a stopped member that a clone's snapshot has yet to fill, and reports
// whether it has such. They would bring the old data, or never bind once the snapshot is gone.
func (r restorer) dropsClone(m *world.Member) bool {
	awaits := r.AwaitsSnapshot(m)
	if awaits {
		r.DeleteDataClaims(m, "a restore has overtaken the snapshot that it comes from")
	}
	return awaits
}
