package cloning

import (
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"

	"github.com/podwright/podwright/hash"
	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/internal/workload"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/plan"
)

const (
	retryField = "spec.scaleOut.retryID"
	retry      = "change spec.scaleOut.retryID to try again, or choose another method: "
)

func (c *cloner) copiesFromPeer() bool { return c.Cluster.Engine.Tasks[model.TaskClone].FromPeer }

func (c *cloner) needsBackup() bool {
	return !c.copiesFromPeer() && c.Cluster.Spec.ScaleOut.BackupID == ""
}

// backupJob returns the Job that takes the backup for new members, or nil.
func (c *cloner) backupJob() *batchv1.Job { return c.Jobs[naming.CloneBackup(c.Cluster.Name)] }

// reserve creates the fresh members' PVCs for the clone task.
func (c *cloner) reserve(members []*observed.Member) {
	stage := observed.CloneByTask
	if c.needsBackup() {
		stage = observed.CloneAwaitsBackup
	}
	for _, m := range members {
		// A finished backup goes first, so that it is never taken for this member's fresh one.
		if workload.PhaseOf(c.backupJob()) != workload.JobComplete {
			c.plan.CreatePVCsOfHeld(m, needs(m), observed.Filling, stage)
		}
		c.progress(m, model.CloneBackup, "its PVCs are being created")
	}
}

// runTasks advances the members that the clone task fills, and removes the Jobs that none of them needs.
func (c *cloner) runTasks() {
	var waiting []*observed.Member
	for _, m := range c.byTask {
		switch {
		case c.taskHasFilled(m):
			c.keepJob = append(c.keepJob, m)
			c.release(m, observed.CloneByTask, model.CloneBackup)
		case c.Hibernates():
			c.awaitSource(model.CloneBackup, m)
		case !c.plan.CreatePVCsOfHeld(m, needs(m), observed.Filling, m.Request):
			c.progress(m, model.CloneBackup, "its PVCs are being created")
		case c.archivesElsewhere() && c.needsBackup() && !c.taskIsFilling(m):
			c.deferClone(m)
		case m.Request == observed.CloneAwaitsBackup && c.needsBackup():
			waiting = append(waiting, m)
		default:
			c.keepJob = append(c.keepJob, m)
			c.fill(m)
		}
	}
	c.backUp(waiting)
	for _, m := range c.Members {
		if len(c.Jobs) > 0 && !slices.Contains(c.keepJob, m) {
			c.plan.RemoveJob(c.MemberJobName(model.TaskClone, m), "the member needs it no more")
		}
	}
}

// deferClone lets the rollout go first, which gives the primary the repository that the backup is to go to.
func (c *cloner) deferClone(m *observed.Member) {
	if !c.Server.Wanted {
		c.block(m, model.CloneBackup, plan.ReasonCloneMethodUnusable, methodField, "the primary "+c.Server.Name+" is scaled away, and never gets the repository: use Auto")
		return
	}
	c.plan.Defer(m)
	c.plan.Annotate(m, "it needs a backup in the new repository", observed.CloneAwaitsBackup)
	c.progress(m, model.CloneBackup, "the backup is taken once the primary has been restarted with the repository")
}

// backUp takes one backup for all the members that wait for one, and records it on their PVCs.
func (c *cloner) backUp(waiting []*observed.Member) {
	name := naming.CloneBackup(c.Cluster.Name)
	if len(waiting) == 0 {
		// A failed one is what makes Auto choose another method.
		choiceIsOpen := c.startsOver || len(c.fresh) > 0
		if decidesChoice := choiceIsOpen && workload.PhaseOf(c.backupJob()) == workload.JobFailed; !decidesChoice {
			c.plan.RemoveJob(name, "no new member waits for it")
		}
		return
	}
	var primary *observed.Member
	if c.source != nil {
		primary = c.Server
	}
	id, ok := c.attemptID(name, requestID(""), primary)
	if !ok {
		c.awaitSource(model.CloneBackup, waiting...)
		return
	}
	outcome := c.plan.RunJob(build.BackupRequest(c.Cluster, name, id, "clone"), "new members are cloned from a fresh backup")
	for _, m := range waiting {
		if outcome.Failed {
			c.block(m, model.CloneBackup, plan.ReasonCloneFailed, retryField, "the backup in Job "+name+" failed; "+retry+outcome.Why)
			continue
		}
		if outcome.Complete {
			c.plan.Annotate(m, "a fresh backup has been taken for it", observed.Filling, observed.CloneByTask)
		}
		c.progress(m, model.CloneBackup, "Job "+name+" is taking a backup")
	}
}

// fill runs the clone task on a member whose PVCs have all been seen reserved.
func (c *cloner) fill(m *observed.Member) {
	name := c.MemberJobName(model.TaskClone, m)
	id, ok := c.attemptID(name, pvcsID(m), c.source)
	if !ok {
		c.awaitSource(model.CloneBackup, m)
		return
	}
	c.progress(m, model.CloneBackup, "Job "+name+" fills its PVCs")
	if !c.plan.Annotate(m, "the clone task is about to write to it", observed.Filling, observed.CloneByTask) {
		return
	}
	if c.plan.WouldCreateJob(name) && c.UsedByJob(m) {
		return
	}
	var source int32
	if c.source != nil {
		source = c.source.Number
	}
	request := build.CloneRequest(c.Cluster, m.Number, source)
	request.ID = id
	if outcome := c.plan.RunJobOn(m, request, "the new member "+m.Name+" needs the data"); outcome.Failed {
		c.block(m, model.CloneBackup, plan.ReasonCloneFailed, retryField, "Job "+name+" failed; "+retry+outcome.Why)
	}
}

// attemptID returns the ID under which a Job is to run, or false if that takes a source and there is none.
//
// The ID ends with the Pod that was the source when the Job was made. A failover disturbs no Job that
// works, and one that failed is tried again unasked only if that Pod has gone since, or is down.
func (c *cloner) attemptID(name, start string, source *observed.Member) (string, bool) {
	start += c.askedID()
	if live := c.Jobs[name]; live != nil && !observed.Deleting(live) {
		pod, current := strings.CutPrefix(c.RequestOf(live), start)
		sourceIsUp := c.Some(func(m *observed.Member) bool { return m.Ready() && podID(m) == pod })
		if failedWithItsSource := workload.PhaseOf(live) == workload.JobFailed && !sourceIsUp; current && !failedWithItsSource {
			return c.RequestOf(live), true
		}
	}
	if source == nil {
		return "", false
	}
	return start + podID(source), true
}

// askedID changes with whatever makes an unfinished Job useless.
func (c *cloner) askedID() string {
	spec := &c.Cluster.Spec
	asked := struct {
		Image   string          `json:"image"`
		Retry   string          `json:"retry"`
		Backup  string          `json:"backup"`
		Place   *model.Location `json:"place"`
		Archive string          `json:"archive"`
		Lineage int64           `json:"lineage"`
	}{Image: spec.Image, Retry: spec.ScaleOut.RetryID, Backup: spec.ScaleOut.BackupID, Lineage: c.RestoreID}
	if spec.Backup != nil && !c.copiesFromPeer() {
		asked.Place, asked.Archive = &spec.Backup.Repository, spec.Backup.Archive
	}
	digest, err := hash.Of(&asked)
	c.plan.Fail(err)
	return digest.Hex() + "/"
}

// taskIsFilling reports whether the clone task runs on a member's PVCs, for what the spec asks today.
func (c *cloner) taskIsFilling(m *observed.Member) bool {
	live := c.Jobs[c.MemberJobName(model.TaskClone, m)]
	return workload.PhaseOf(live) == workload.JobRunning && strings.HasPrefix(c.RequestOf(live), pvcsID(m)+c.askedID())
}

// taskHasFilled reports whether the clone task has finished on a member's PVCs, whatever the spec says by now.
func (c *cloner) taskHasFilled(m *observed.Member) bool {
	live := c.Jobs[c.MemberJobName(model.TaskClone, m)]
	return workload.PhaseOf(live) == workload.JobComplete && strings.HasPrefix(c.RequestOf(live), pvcsID(m))
}

func podID(m *observed.Member) string { return m.Name + "/" + string(m.Pod.UID) }

// pvcsID ties a Job to the very PVCs that it fills, and not to earlier ones of their names.
func pvcsID(m *observed.Member) string {
	var uids []string
	for _, pvc := range m.DataPVCs {
		uids = append(uids, string(pvc.UID))
	}
	return requestID(hash.Strings(uids...).Hex() + "/")
}

// requestID returns the ID of one of this step's Jobs or snapshots.
func requestID(detail string) string {
	return observed.Request{For: observed.ForClone, Detail: detail}.ID()
}
