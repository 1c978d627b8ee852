package backup

import (
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podwright/podwright/hash"
	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/planner/draft"
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/internal/workload"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

type backer struct {
	*observed.View
	plan *draft.Plan
	// job names the one Job for the first backup and those on request. Its request ID has the base and the request that it
	// covers. It stays until the next one, as the record that outlives the saved state.
	job string
}

// Step takes the first backup and those on request, and returns the CronJobs to keep.
// While the cluster's data is being replaced, it starts nothing and suspends the schedules.
func Step(v *observed.View, p *draft.Plan, replacing bool) []*batchv1.CronJob {
	b := backer{v, p, v.JobName(model.TaskBackup)}
	switch {
	case v.Cluster.Spec.Backup == nil:
		p.State.Backup = model.BackupState{}
		p.RemoveJob(b.job, "backups are turned off")
		return nil
	case b.isStandby():
		const reason = "a standby takes no backups"
		p.RemoveJob(b.job, reason)
		p.SetCondition(metav1.Condition{Type: plan.ConditionBackedUp, Status: metav1.ConditionFalse, Reason: "Standby", Message: reason + " until it is promoted"})
	default:
		b.backUp(replacing)
	}
	suspend, grown := replacing || b.isStandby(), v.GrownCluster()
	schedules, err := resolve.MemoFor(grown, "CronJobs", suspend, func() ([]*batchv1.CronJob, error) { return build.CronJobs(grown, suspend) })
	p.Fail(err)
	return schedules
}

// CoversCurrentData reports whether a backup of the cluster's present data has been seen to complete, in its present
// repository. One from before a restore or a fresh start is of another database.
//
//guard:return p.State.Backup.Base != "" breaks TestCases/a backup from before a restore
func CoversCurrentData(v *observed.View, p *draft.Plan) bool {
	return v.Cluster.Spec.Backup != nil && p.State.Backup.Base == backer{View: v, plan: p}.base()
}

// isStandby keeps a standby from writing to a repository, which may be that of the cluster that it follows.
//
//guard:return false breaks TestCases/a standby is filled
func (b backer) isStandby() bool { return b.Cluster.Standby != nil }

func (b backer) backUp(replacing bool) {
	state, live := &b.plan.State.Backup, b.Jobs[b.job]
	if workload.PhaseOf(live) == workload.JobComplete {
		state.Base, state.RequestID, _ = strings.Cut(b.RequestOf(live), "/")
	}
	base, request := b.base(), b.Cluster.Spec.Backup.RequestID
	b.reportBackedUp(state.Base == base)
	switch {
	case replacing:
	case state.Base != base:
		b.take(base, "first")
	case request != "" && request != state.RequestID:
		b.take(base, "requested")
	case workload.PhaseOf(live) == workload.JobFailed:
		b.plan.RemoveJob(b.job, "its request was withdrawn")
	}
	b.abandonJobsOnDeadNodes()
	b.reportSchedules()
	b.reportVerification(state.Base == base)
}

func (b backer) reportBackedUp(covered bool) {
	condition := metav1.Condition{Type: plan.ConditionBackedUp, Status: metav1.ConditionFalse, Reason: "NoBackupYet", Message: "the current data has no backup in this repository yet"}
	dataIsGone := !b.Some(b.HasCurrentData) && b.EverHadData() && !b.AwaitsFounders()
	servesOtherData := b.Available() && !b.HasCurrentData(b.Server) && b.HasData()
	switch {
	case dataIsGone || servesOtherData:
		condition.Status, condition.Reason, condition.Message = metav1.ConditionUnknown, "NoCurrentData", "no member is known to hold the current data"
	case covered && b.HasData():
		condition.Status, condition.Reason, condition.Message = metav1.ConditionTrue, "BackupExists", "the repository holds a backup of the current data"
	}
	b.plan.SetCondition(condition)
}

// base changes whenever the backups so far stop covering the cluster: with the place that they go to,
// and with each restore or fresh start, after which the history is another.
func (b backer) base() string {
	spec := b.Cluster.Spec.Backup
	place := spec.Repository.DeepCopy()
	if place.Volume != nil {
		place.Volume.Size, place.Volume.StorageClassName = nil, nil
	}
	digest, err := hash.Of(&struct {
		Repository *model.Location `json:"repository"`
		Second     *model.Location `json:"second,omitempty"`
		Archive    string          `json:"archive"`
		Engine     []corev1.EnvVar `json:"engine"`
		Lineage    int64           `json:"lineage"`
		Origin     string          `json:"origin"`
	}{place, spec.SecondRepository, spec.Archive, observed.RepositoryEnv(b.Cluster.Engine.Tasks[model.TaskBackup].Container), b.RestoreID, b.lineOfData()})
	b.plan.Fail(err)
	return digest.Hex()
}

// lineOfData keeps a backup of an earlier database from counting for a new one of the same name.
//
//guard:return "" breaks TestCases/new data is not taken
func (b backer) lineOfData() string { return b.Origin.String() }

func (b backer) take(base, cause string) {
	live := b.Jobs[b.job]
	switch phase := workload.PhaseOf(live); {
	case b.Hibernates():
		if phase != workload.JobComplete {
			b.plan.RemoveJob(b.job, "the cluster hibernates")
		}
		return
	case phase == workload.JobRunning && strings.HasPrefix(b.RequestOf(live), base+"/"):
		// A newer request waits for it, since the work done so far is worth keeping.
		b.plan.Wait(plan.ReasonJobRunning, "Job "+b.job+" is taking a backup")
		return
	case phase == workload.JobFailed:
	case !b.Available() || !b.HasCurrentData(b.Server):
		b.plan.Wait(plan.ReasonBackupWaiting, "the "+cause+" backup is taken once "+b.Awaited())
		return
	case !b.HasWantedRepository(b.Server):
		b.plan.Wait(plan.ReasonBackupWaiting, "the "+cause+" backup is taken once the primary has been restarted with the repository")
		return
	}
	request := build.BackupRequest(b.Cluster, b.job, base+"/"+b.Cluster.Spec.Backup.RequestID, cause)
	if outcome := b.plan.RunJob(request, "the "+cause+" backup is due"); outcome.Failed {
		b.plan.Block(plan.ReasonBackupFailed, "spec.backup", "the "+cause+" backup failed; delete Job "+b.job+" or change requestID to try again: "+outcome.Why)
	}
}
