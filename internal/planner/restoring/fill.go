package restoring

import (
	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/planner/draft"
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/internal/workload"
	"github.com/podwright/podwright/plan"
)

// A Job fills a member in three phases, each of which is seen before the next begins: reserve, run and release.

const earlierRequest = "it was made for an earlier request"

// reserve writes on a stopped member's PVCs that a request is about to fill them, and reports
// whether that has been seen. Any view that shows the annotation also shows every Pod made before it.
func (r restorer) reserve(m *observed.Member, request build.JobRequest, reason string, annotations ...observed.Annotation) bool {
	live, reserved := r.Jobs[request.Name], reservedFor(m, request.ID)
	switch {
	case r.dropUnfilledClone(m):
	case live != nil && !r.IsFor(live, m):
		r.plan.RemoveJob(request.Name, earlierRequest)
	case staged(m, request.ID):
		return true
	case reserved && workload.PhaseOf(live) == workload.JobComplete && r.RequestOf(live) == request.ID:
		return r.stillHasWhatWasFilled(m, request)
	case !reserved && !r.clearOfJobs(m, request):
	case m.HasDeletingPVC():
		// A finished Job's Pod, too, keeps a PVC from going.
		r.plan.RemoveJob(request.Name, "its PVCs are being deleted")
		r.plan.Wait(plan.ReasonDeletingClaims, "a PVC of "+m.Name+" is being deleted")
	case r.mustAwaitFiles(reserved):
		r.plan.AwaitFiles("Job " + request.Name)
	default:
		annotations = append(annotations, observed.Filling, observed.ParseRequest(request.ID), observed.NotJoined, observed.UpgradeID(max(r.UpgradeID, m.UpgradeID)))
		annotated := r.plan.Annotate(m, reason, annotations...)
		return r.plan.CreatePVCs(m, reason, annotations...) && annotated
	}
	return false
}

func reservedFor(m *observed.Member, requestID string) bool {
	return m.Data == observed.Filling && m.Request == observed.ParseRequest(requestID)
}

// stillHasWhatWasFilled is asked after the Job has completed, when some of the PVCs may already be released.
func (r restorer) stillHasWhatWasFilled(m *observed.Member, request build.JobRequest) bool {
	lostOne := m.HasDeletingPVC() || len(m.DataPVCs) < r.Cluster.DataVolumeCount()
	if r.fillsAll() && lostOne {
		// The member could never be staged, and the Job must not pass for having filled a new PVC.
		r.plan.RemoveJob(request.Name, "a PVC that it filled has been deleted")
		return false
	}
	return true
}

func (r restorer) clearOfJobs(m *observed.Member, request build.JobRequest) bool {
	return r.plan.RemoveJob(request.Name, earlierRequest) && r.plan.AwaitJobsOf(m)
}

// mustAwaitFiles puts a reservation off until nothing but the Job is left to wait for, since it gives the data up.
//
//guard:return false breaks TestNothingIsMarkedWhileTheFilesAreMissing
func (r restorer) mustAwaitFiles(reserved bool) bool { return !r.plan.FilesCurrent && !reserved }

// run runs the Job on a member that is reserved for it.
func (r restorer) run(m *observed.Member, request build.JobRequest, reason string) draft.Outcome {
	if staged(m, request.ID) {
		return draft.Outcome{Complete: true}
	}
	if r.plan.WouldCreateJob(request.Name) && !r.giveUpData(m) {
		return draft.Outcome{}
	}
	return r.plan.RunJobOn(m, request, reason)
}

// giveUpData takes the last way back off a member's PVCs, and reports whether a Job may follow in this plan.
// Otherwise a member could start on what that Job has half written.
//
//guard:return true breaks TestCases/a restore that has begun to write
func (r restorer) giveUpData(m *observed.Member) bool {
	writes := r.plan.MayAnnotate(m)
	return r.plan.Annotate(m, "its Job may write to it from now on", observed.Untouched{}) || writes
}

// release annotates a member's PVCs as holding the data that the cluster starts from. The new term makes it start first.
func (r restorer) release(m *observed.Member, purpose observed.Purpose, requestID, reason string) {
	follows := r.Cluster.WantedStandby()
	if purpose == observed.ForBootstrap {
		// One that is to take over begins as a standby too, and replays what it can get.
		follows = r.Cluster.Standby
	}
	var stage observed.Request
	if m.Request == observed.BootstrapBySnapshot {
		stage = m.Request
	} else if purpose == observed.ForBootstrap && r.resumes() {
		stage = observed.ResumeUntried
	}
	var image observed.Image
	if r.Hibernates() {
		// The one that the PVCs had was that of the data before.
		image = observed.Image(r.Cluster.Spec.Image)
	}
	annotations := []observed.Annotation{
		observed.Filled, stage, r.NextTerm(), observed.NoStanding, observed.NewOrigin(m, purpose), observed.Follow(follows), image,
		observed.UndoneUpgradeID(m.UpgradeID),
	}
	if r.Peers() {
		founders := build.RestoredMembers(r.Cluster, m.Number)
		annotations = append(annotations, observed.Founder, r.NextMembership(observed.Membership{Members: founders, Founders: founders, From: requestID}))
	}
	r.plan.Annotate(m, reason, annotations...)
}

// dropUnfilledClone deletes the PVCs of a stopped member that a clone's snapshot has yet to fill, and reports
// whether it has such. They would bring the old data, or never bind once the snapshot is gone.
func (r restorer) dropUnfilledClone(m *observed.Member) bool {
	awaits := r.AwaitsSnapshot(m)
	if awaits {
		r.plan.DeletePVCs(m, m.DataPVCs, "a restore has overtaken the snapshot that it comes from")
	}
	return awaits
}
