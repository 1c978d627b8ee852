package draft

import (
	"cmp"
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/converge"
	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/internal/workload"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

// Outcome is how the Job for a request stands. The zero value means that it has yet to end, or to be made.
type Outcome struct {
	Complete, Failed bool
	// Why quotes a failed Job.
	Why string
}

// RunJob sees to it that a Job runs for a request. A Job of the same name for another request is removed first.
// The finished Job stays until [Plan.RemoveJob], as the record of its outcome.
func (p *Plan) RunJob(request build.JobRequest, reason string) Outcome {
	v, live := p.view, p.view.Jobs[request.Name]
	switch phase := workload.PhaseOf(live); {
	case v.HasForeignJob(request.Name):
		p.ReportForeign(kind.Job, request.Name)
	case live == nil && !p.FilesCurrent:
		p.AwaitFiles("Job " + request.Name)
	case live == nil:
		if desired, err := build.Job(v.Cluster, request); !p.Fail(err) {
			metav1.SetMetaDataAnnotation(&desired.ObjectMeta, v.Cluster.Keys.Digest, p.Fingerprint())
			p.DoOptional(converge.Create(desired, reason))
		}
	case observed.Deleting(live) || v.RequestOf(live) != request.ID:
		p.RemoveJob(request.Name, "it was made for an earlier request")
	case phase == workload.JobRunning && p.hasNoPod(live):
		// ReportStuckJobs says more.
	case phase == workload.JobRunning:
		p.Wait(plan.ReasonJobRunning, "Job "+request.Name+" is running: "+reason)
	case phase == workload.JobFailed:
		return Outcome{Failed: true, Why: v.FailureOf(live)}
	default:
		return Outcome{Complete: true}
	}
	return Outcome{}
}

// WouldCreateJob reports whether [Plan.RunJob] would make the Job of a name in this plan.
func (p *Plan) WouldCreateJob(name string) bool { return p.view.Jobs[name] == nil && p.FilesCurrent }

// AwaitFiles says that a Job or a Pod is not made until the ConfigMap is current.
func (p *Plan) AwaitFiles(what string) {
	p.Wait(plan.ReasonWaitingForFiles, what+" waits for the ConfigMap with its scripts")
}

// AwaitJobsOf reports whether no Job uses a member's PVCs, and otherwise says that the plan waits for that.
func (p *Plan) AwaitJobsOf(m *observed.Member) bool {
	used := p.view.UsedByJob(m)
	if used {
		p.Wait(plan.ReasonJobRunning, "a Job still uses the PVCs of "+m.Name)
	}
	return !used
}

// RunJobOn is [Plan.RunJob] for a Job that writes to a stopped member's PVCs. It is made only while no other Job uses
// them, and only if they are as they were seen.
func (p *Plan) RunJobOn(m *observed.Member, request build.JobRequest, reason string) Outcome {
	if p.WouldCreateJob(request.Name) {
		if !p.AwaitJobsOf(m) {
			return Outcome{}
		}
		p.RequireUnchanged(m)
	}
	return p.RunJob(request, reason)
}

// RemoveJob deletes a Job with its Pods, and reports whether it is gone.
func (p *Plan) RemoveJob(name, reason string) bool {
	live := p.view.Jobs[name]
	switch {
	case live == nil:
		return true
	case observed.Deleting(live):
		p.Wait(plan.ReasonJobStopping, "Job "+name+" is stopping")
	case !p.writesJob(name):
		p.Do(Delete(kind.Job, live, reason))
	}
	return false
}

func (p *Plan) writesJob(name string) bool {
	return slices.ContainsFunc(p.main, func(e entry) bool { return e.Ref.Kind == kind.Job.Name && e.Ref.Name == name })
}

// StopJobs removes every Job that is at work, or has worked on a member, except one. It reports whether they are gone.
func (p *Plan) StopJobs(except, reason string) bool {
	gone := true
	for _, job := range p.view.SortedJobs() {
		inTheWay := workload.PhaseOf(job) == workload.JobRunning || job.Labels[p.view.Cluster.Keys.Member] != ""
		if inTheWay && job.Name != except {
			gone = p.RemoveJob(job.Name, reason) && gone
		}
	}
	return gone
}

// ReportStuckJobs reports the Jobs that cannot run. One that has not started is removed once the spec has changed,
// since that may be the remedy, and its step then makes it again.
func (p *Plan) ReportStuckJobs() {
	for _, job := range p.view.SortedJobs() {
		if observed.Deleting(job) || p.writesJob(job.Name) {
			continue
		}
		if workload.PhaseOf(job) != workload.JobRunning {
			p.releaseDeletingPVCs(job)
			continue
		}
		if p.hasNoPod(job) {
			p.Wait(plan.ReasonJobHasNoPod, "Job "+job.Name+" has no Pod, which a quota or an admission policy may be refusing: its events say why")
		}
		if ptr.Deref(job.Spec.Suspend, false) {
			p.Block(plan.ReasonJobSuspended, "", "Job "+job.Name+" is suspended: resume it, or delete it")
		}
		for _, pod := range p.view.PodsOf(job) {
			switch failure := workload.StartFailureOf(pod); {
			case failure == nil || pod.Status.Phase != corev1.PodPending:
			case p.madeForOtherSpec(job, failure):
				p.RemoveJob(job.Name, "it cannot start, and the spec has changed")
			default:
				p.ReportStartFailure(plan.ReasonJobCannotStart, "Job "+job.Name, failure)
			}
		}
	}
}

// hasNoPod asks the Pods too, since the Job's status can lag behind them.
func (p *Plan) hasNoPod(job *batchv1.Job) bool {
	return workload.HasNoPod(job) && len(p.view.PodsOf(job)) == 0
}

// releaseDeletingPVCs removes a finished Job whose Pod keeps a member's PVC from going.
func (p *Plan) releaseDeletingPVCs(job *batchv1.Job) {
	if p.view.Some(func(m *observed.Member) bool { return m.HasDeletingPVC() && p.view.IsFor(job, m) }) {
		p.RemoveJob(job.Name, "its Pod holds a PVC that is being deleted")
	}
}

func (p *Plan) madeForOtherSpec(job *batchv1.Job, failure *workload.StartFailure) bool {
	c := p.view.Cluster
	if madeFor := job.Annotations[c.Keys.Digest]; madeFor != "" {
		return madeFor != p.Fingerprint()
	}
	// A CronJob's Jobs have no hash annotation, so only an image that is no longer wanted tells.
	image := cmp.Or(c.Engine.Tasks[model.TaskName(job.Labels[c.Keys.Task])].Container.Image, c.Spec.Image)
	return failure.OfImage && !slices.ContainsFunc(job.Spec.Template.Spec.Containers, func(c corev1.Container) bool { return c.Image == image })
}

// Fingerprint changes with every edit of the cluster.
func (p *Plan) Fingerprint() string {
	fingerprint, err := model.Fingerprint(p.view.Cluster.Cluster)
	p.Fail(err)
	return fingerprint
}
