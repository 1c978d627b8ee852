package cloning

import (
	"slices"
	"strings"

	"github.com/podwright/podwright/hash"
	"github.com/podwright/podwright/internal/job"
	"github.com/podwright/podwright/internal/step"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
)

const (
	retryField = "spec.scaleOut.retryID"
	retry      = "change spec.scaleOut.retryID to try again, or choose another method: "
)

func (c *cloner) needsBackup() bool { return !fromPeer(c.C) && c.C.Spec.ScaleOut.BackupID == "" }

// reserve creates the fresh members' claims for the clone task.
func (c *cloner) reserve(members []*step.Member) {
	earlier := c.Jobs[naming.CloneBackup(c.C.Name)]
	for _, m := range members {
		// A finished backup goes first, so that it is never taken for this member's fresh one.
		if earlier == nil || job.PhaseOf(earlier) != job.Complete {
			c.createClaims(m, step.Filling, c.firstMark())
		}
		c.progress(m, model.CloneBackup, "its claims are being created")
	}
}

func (c *cloner) firstMark() mark {
	if c.needsBackup() {
		return awaitingBackup
	}
	return byTask
}

// runTasks advances the members that the clone task fills, and removes the Jobs that none of them needs.
func (c *cloner) runTasks() {
	var waiting []*step.Member
	for _, m := range c.copying {
		switch {
		case c.copied(m):
			c.needed = append(c.needed, m)
			c.release(m, byTask, model.CloneBackup)
		case c.C.Spec.Hibernate:
			c.awaitSource(model.CloneBackup, m)
		case !c.createClaims(m, step.Filling, c.markOf(m)):
			c.progress(m, model.CloneBackup, "its claims are being created")
		case c.markOf(m) == awaitingBackup && c.needsBackup():
			waiting = append(waiting, m)
		default:
			c.needed = append(c.needed, m)
			c.fill(m)
		}
	}
	c.backUp(waiting)
	for _, m := range c.Members {
		if len(c.Jobs) > 0 && !slices.Contains(c.needed, m) {
			c.Remove(jobName(c.C, m.Number), "the member needs it no more")
		}
	}
}

// backUp takes one backup for all the members that wait for one, and records it on their claims.
func (c *cloner) backUp(waiting []*step.Member) {
	name := naming.CloneBackup(c.C.Name)
	if len(waiting) == 0 {
		c.Remove(name, "no new member waits for it")
		return
	}
	var primary *step.Member
	if c.source != nil {
		primary = c.Primary()
	}
	id, ok := c.attempt(name, prefix, primary)
	if !ok {
		c.awaitSource(model.CloneBackup, waiting...)
		return
	}
	phase, why := c.Run(job.Backup(c.C, name, id, "clone"), "new members are cloned from a fresh backup")
	for _, m := range waiting {
		switch phase {
		case job.Failed:
			c.fail(m, model.CloneBackup, "CloneFailed", retryField, "the backup in Job "+name+" failed; "+retry+why)
			continue
		case job.Complete:
			c.Mark(m, "a fresh backup has been taken for it", c.edits(step.Filling, byTask))
		case job.Running:
		}
		c.progress(m, model.CloneBackup, "Job "+name+" is taking a backup")
	}
}

// fill runs the clone task on a member whose claims have all been seen reserved.
func (c *cloner) fill(m *step.Member) {
	name := jobName(c.C, m.Number)
	id, ok := c.attempt(name, c.claimsID(m), c.source)
	if !ok {
		c.awaitSource(model.CloneBackup, m)
		return
	}
	c.progress(m, model.CloneBackup, "Job "+name+" fills its claims")
	if !c.Mark(m, "the clone task is about to write to it", c.edits(step.Filling, byTask)) {
		return
	}
	if c.Jobs[name] == nil && c.FilesCurrent {
		if c.Busy(m) {
			return
		}
		c.Confirm(m)
	}
	var source int32
	if c.source != nil {
		source = c.source.Number
	}
	request := Request(c.C, m.Number, source)
	request.ID = id
	if phase, why := c.Run(request, "the new member "+m.Name+" needs the data"); phase == job.Failed {
		c.fail(m, model.CloneBackup, "CloneFailed", retryField, "Job "+name+" failed; "+retry+why)
	}
}

// attempt returns the ID under which a Job is to run, or false if that takes a source and there is none.
//
// The ID ends with the Pod that was the source when the Job was made. A failover disturbs no Job that
// works, and one that failed is tried again unasked only if that Pod has gone since, or is down.
func (c *cloner) attempt(name, start string, source *step.Member) (string, bool) {
	asked := struct {
		Image   string          `json:"image"`
		Retry   string          `json:"retry"`
		Backup  string          `json:"backup"`
		Place   *model.Location `json:"place"`
		Archive string          `json:"archive"`
		Lineage int64           `json:"lineage"`
	}{Image: c.C.Spec.Image, Retry: c.C.Spec.ScaleOut.RetryID, Backup: c.C.Spec.ScaleOut.BackupID, Lineage: c.Lineage}
	if backup := c.C.Spec.Backup; backup != nil && !fromPeer(c.C) {
		asked.Place, asked.Archive = &backup.Repository, backup.Archive
	}
	digest, err := hash.Of(&asked)
	c.Fail(err)
	start += digest.Hex() + "/"
	if live := c.Jobs[name]; live != nil && !step.Deleting(live) {
		pod, current := strings.CutPrefix(c.RequestOf(live), start)
		if current && (job.PhaseOf(live) != job.Failed || slices.ContainsFunc(c.Members, func(m *step.Member) bool { return m.Ready() && podID(m) == pod })) {
			return c.RequestOf(live), true
		}
	}
	if source == nil {
		return "", false
	}
	return start + podID(source), true
}

func podID(m *step.Member) string { return m.Name + "/" + string(m.Pod.UID) }

// claimsID ties a Job to the very claims that it fills, and not to earlier ones of their names.
func (c *cloner) claimsID(m *step.Member) string {
	var uids []string
	for _, claim := range c.dataClaims(m) {
		uids = append(uids, string(claim.UID))
	}
	return prefix + hash.Strings(uids...).Hex() + "/"
}

// copied reports whether the clone task has finished on a member's claims, whatever the spec says by now.
func (c *cloner) copied(m *step.Member) bool {
	live := c.Jobs[jobName(c.C, m.Number)]
	return live != nil && job.PhaseOf(live) == job.Complete && strings.HasPrefix(c.RequestOf(live), c.claimsID(m))
}
