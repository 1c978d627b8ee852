package cloning

import (
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/hash"
	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/converge"
	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/planner/draft"
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/plan"
)

// closed ends the request ID of a snapshot from which no more PVCs are made. No member starts before it
// is written, so a snapshot that outlives its scale-out is never taken for a fresh one.
const closed = "/spent"

func snapshotName(c *resolve.Resolved, state *model.State) string {
	if maySnapshot(c) {
		return naming.Snapshot(c.Name, c.Volumes[dataVolumes(c)[0]].Name)
	}
	return state.Clone.Snapshot
}

func (c *cloner) findSnapshot() *build.VolumeSnapshot {
	name := snapshotName(c.Cluster, &c.plan.State)
	if name == "" {
		return nil
	}
	found := observed.Find[build.VolumeSnapshot](c.View, observed.SnapshotQuery(c.Cluster, name))
	if len(found) == 0 {
		return nil
	}
	if c.Ours(found[0]) {
		c.plan.State.Clone.Snapshot = name
	}
	return found[0]
}

// snapshotID changes with whatever makes an earlier snapshot useless.
func (c *cloner) snapshotID() string {
	spec := &c.Cluster.Spec.ScaleOut
	lineage := strconv.FormatInt(c.RestoreID, 10)
	if c.UpgradeID > 0 {
		lineage += "/" + strconv.FormatInt(c.UpgradeID, 10)
	}
	return requestID(hash.Strings(lineage, spec.RetryID, spec.SnapshotClassName).Hex())
}

// ownsSnapshot keeps a plan from deleting someone else's snapshot that has the name.
//
//guard:return c.snapshot != nil breaks TestSomeoneElsesSnapshot
func (c *cloner) ownsSnapshot() bool { return c.snapshot != nil && c.Ours(c.snapshot) }

func (c *cloner) snapshotHasID(suffix string) bool {
	s := c.snapshot
	return s != nil && c.Ours(s) && !observed.Deleting(s) && s.Annotations[c.Cluster.Private.Request] == c.snapshotID()+suffix
}

func (c *cloner) snapshotIsOpen() bool   { return c.snapshotHasID("") }
func (c *cloner) snapshotIsClosed() bool { return c.snapshotHasID(closed) }

// snapshotIsUsable reports whether PVCs may still be made from the snapshot.
func (c *cloner) snapshotIsUsable() bool {
	return c.snapshotIsOpen() && c.Some(func(m *observed.Member) bool {
		// If the source has lost its data since, the snapshot may have been cut too late.
		return c.HasCurrentData(m) && slices.ContainsFunc(m.DataPVCs, func(pvc *corev1.PersistentVolumeClaim) bool {
			return pvc.Name == c.snapshot.Spec.Source.PVC
		})
	})
}

// snapshotAbortReason is [cloner.abortReason] for a PVC that was made from the snapshot.
func (c *cloner) snapshotAbortReason(m *observed.Member) string {
	switch unbound := c.AwaitsSnapshot(m); {
	case !unbound && m.Data != observed.Filling:
	case !m.Wanted || c.Hibernates():
		return "no member is going to start on it"
	case m.HasDeletingPVC():
		return "it is being deleted"
	case !maySnapshot(c.Cluster):
		return "it comes from a snapshot, which is no longer wanted"
	case unbound && !c.snapshotIsOpen() && !c.snapshotIsClosed():
		return "it is not bound, and its snapshot is gone or out of date"
	}
	return ""
}

// fromSnapshot takes the one snapshot, and makes the members' PVCs from it once it is ready.
func (c *cloner) fromSnapshot(members []*observed.Member, class string) {
	s, name := c.snapshot, snapshotName(c.Cluster, &c.plan.State)
	if s == nil && !c.snapshotIsNeeded() {
		c.takeSnapshot(name, class)
	}
	usable := c.snapshotIsUsable()
	for _, m := range members {
		switch {
		case s != nil && !c.Ours(s):
			c.plan.ReportForeign(kind.Snapshot, name)
			c.set(m, model.CloneFailed, model.CloneSnapshot, "VolumeSnapshot "+name+" belongs to someone else")
		case s != nil && !usable:
			c.plan.Wait(plan.ReasonCloneWaiting, "a fresh snapshot is taken once the earlier VolumeSnapshot "+name+" is gone")
			c.set(m, model.CloneNotStarted, model.CloneSnapshot, "waiting for an earlier snapshot to go")
		case s != nil && s.Status.ReadyToUse:
			c.createFromSnapshot(m)
			c.progress(m, model.CloneSnapshot, "its PVCs are being created")
		case s != nil && s.Status.Error.Message != "" && c.plan.AwaitsRetry(s):
			c.set(m, model.CloneInProgress, model.CloneSnapshot, "VolumeSnapshot "+name+" is being tried again: "+s.Status.Error.Message)
		case s != nil && s.Status.Error.Message != "":
			c.block(m, model.CloneSnapshot, plan.ReasonSnapshotFailed, retryField, "VolumeSnapshot "+name+" failed; "+retry+s.Status.Error.Message)
		default:
			c.progress(m, model.CloneSnapshot, "VolumeSnapshot "+name+" is not ready to use yet")
		}
	}
}

func (c *cloner) takeSnapshot(name, class string) {
	volume := c.Cluster.Volumes[dataVolumes(c.Cluster)[0]].Name
	desired, err := build.Snapshot(c.Cluster, build.SnapshotRequest{Name: name, Volume: volume, Member: c.source.Number, Class: class, ID: c.snapshotID()})
	if c.plan.Fail(err) {
		return
	}
	c.plan.State.Clone.Snapshot = name
	c.plan.RequireUnchanged(c.source)
	c.plan.DoOptional(converge.Create(desired, "new members are cloned from "+c.source.Name))
}

func (c *cloner) createFromSnapshot(m *observed.Member) {
	for i, live := range m.PVCs {
		if live != nil {
			continue
		}
		pvc := c.plan.NewPVC(m, i, observed.Filling, observed.CloneBySnapshot)
		if pvc == nil {
			return
		}
		if c.Cluster.Volumes[i].Data {
			build.FromSnapshot(c.Cluster, pvc, c.snapshot)
		}
		c.plan.DoOptional(converge.Create(pvc, needs(m)))
	}
}

// advanceSnapshot closes the snapshot once no fresh member wants it, then releases the members that were
// made from it, and deletes it when their PVCs are bound. Under WaitForFirstConsumer that takes their Pods.
func (c *cloner) advanceSnapshot(wanted bool) {
	if wanted && c.snapshotIsUsable() {
		for _, m := range c.bySnapshot {
			c.progress(m, model.CloneSnapshot, "waiting for the other new members' PVCs")
		}
		return
	}
	open := c.snapshotIsOpen()
	for _, m := range c.bySnapshot {
		if open {
			c.progress(m, model.CloneSnapshot, "the snapshot is being closed")
		} else {
			c.release(m, observed.CloneBySnapshot, model.CloneSnapshot)
		}
	}
	if open && c.snapshotIsNeeded() {
		edits := draft.Edits{c.Cluster.Private.Request: ptr.To(c.snapshotID() + closed)}
		c.plan.Do(c.plan.Patch(kind.Snapshot, c.snapshotObject(), "it serves no later scale-out", nil, edits))
	}
	c.removeSnapshot("no new member needs it any more")
}

// snapshotIsNeeded reports whether a PVC that was made from the snapshot has yet to bind, which it never would without it.
//
//guard:return false breaks TestClone/snapshot/a cluster grows
func (c *cloner) snapshotIsNeeded() bool { return c.Some(c.AwaitsSnapshot) }

func (c *cloner) snapshotObject() plan.Object {
	return &metav1.PartialObjectMetadata{ObjectMeta: c.snapshot.ObjectMeta}
}

func (c *cloner) removeSnapshot(reason string) {
	switch s := c.snapshot; {
	case !c.ownsSnapshot():
	case observed.Deleting(s):
		c.plan.Wait(plan.ReasonObjectDeleting, "VolumeSnapshot "+s.Name+" is being deleted")
	case c.snapshotIsNeeded():
		c.plan.Wait(plan.ReasonClaimNotBound, "VolumeSnapshot "+s.Name+" is kept until the PVCs made from it are bound")
	default:
		c.plan.DoLast(draft.Delete(kind.Snapshot, c.snapshotObject(), reason))
	}
}
