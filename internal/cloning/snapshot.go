package cloning

import (
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podwright/podwright/hash"
	"github.com/podwright/podwright/internal/converge"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/internal/step"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/plan"
)

// spent ends the request of a snapshot from which no more claims are made. No member starts before it
// is written, so a snapshot that outlives its scale-out is never taken for a fresh one.
const spent = "/spent"

func snapshotName(c *resolve.Resolved, state *model.State) string {
	if maySnapshot(c) {
		return naming.Snapshot(c.Name, c.Volumes[dataVolumes(c)[0]].Name)
	}
	return state.Clone.Snapshot
}

func (c *cloner) findSnapshot() *step.VolumeSnapshot {
	name := snapshotName(c.C, &c.State)
	if name == "" {
		return nil
	}
	found := step.Find[step.VolumeSnapshot](c.World, step.SnapshotQuery(c.C, name))
	if len(found) == 0 {
		return nil
	}
	if c.Ours(found[0]) {
		c.State.Clone.Snapshot = name
	}
	return found[0]
}

// snapshotID changes with whatever makes an earlier snapshot useless.
func (c *cloner) snapshotID() string {
	spec := &c.C.Spec.ScaleOut
	return prefix + hash.Strings(strconv.FormatInt(c.Lineage, 10), spec.RetryID, spec.SnapshotClassName).Hex()
}

// snapshotIs reports whether there is a snapshot of ours, not being deleted, with today's ID and the given end.
func (c *cloner) snapshotIs(end string) bool {
	s := c.snapshot
	return s != nil && c.Ours(s) && !step.Deleting(s) && s.Annotations[c.C.Keys.Request] == c.snapshotID()+end
}

// open reports whether claims may still be made from the snapshot.
func (c *cloner) open() bool {
	return c.snapshotIs("") && slices.ContainsFunc(c.Members, func(m *step.Member) bool {
		// If the source has lost its data since, the snapshot may have been cut too late.
		return c.Current(m) && slices.ContainsFunc(c.dataClaims(m), func(claim *corev1.PersistentVolumeClaim) bool {
			return claim.Name == c.snapshot.Spec.Source.Claim
		})
	})
}

// unbound reports whether a member has a claim that still needs the temporary snapshot.
func (c *cloner) unbound(m *step.Member) bool {
	for i, claim := range m.Claims {
		if claim != nil && claim.Status.Phase != corev1.ClaimBound && claim.Spec.VolumeName == "" &&
			claim.Spec.DataSource != nil && claim.Spec.DataSource.Name == naming.Snapshot(c.C.Name, c.C.Volumes[i].Name) {
			return true
		}
	}
	return false
}

// stranded says why a claim that was made from the snapshot is of no use, if that is so.
func (c *cloner) stranded(m *step.Member) string {
	switch unbound := c.unbound(m); {
	case !unbound && m.Data != step.Filling:
	case !m.Wanted || c.C.Spec.Hibernate:
		return "no member is going to start on it"
	case slices.ContainsFunc(c.dataClaims(m), deleting):
		return "it is being deleted"
	case !maySnapshot(c.C):
		return "it comes from a snapshot, which is no longer wanted"
	case unbound && !c.snapshotIs("") && !c.snapshotIs(spent):
		return "it is not bound, and its snapshot is gone or out of date"
	}
	return ""
}

// fromSnapshot takes the one snapshot, and makes the members' claims from it once it is ready.
func (c *cloner) fromSnapshot(members []*step.Member, class string) {
	s, name := c.snapshot, snapshotName(c.C, &c.State)
	if s == nil && !slices.ContainsFunc(c.Members, c.unbound) {
		volume := c.C.Volumes[dataVolumes(c.C)[0]].Name
		desired, err := NewSnapshot(c.C, SnapshotRequest{Name: name, Volume: volume, Member: c.source.Number, Class: class, ID: c.snapshotID()})
		if c.Fail(err) {
			return
		}
		c.State.Clone.Snapshot = name
		c.Confirm(c.source)
		c.Do(converge.Create(desired, "new members are cloned from "+c.source.Name))
	}
	open := c.open()
	for _, m := range members {
		switch {
		case s != nil && !c.Ours(s):
			c.Foreign(step.SnapshotKind, name)
			c.set(m, model.CloneFailed, model.CloneSnapshot, "VolumeSnapshot "+name+" belongs to someone else")
		case s != nil && !open:
			c.Wait("CloneWaiting", "a fresh snapshot is taken once the earlier VolumeSnapshot "+name+" is gone")
			c.set(m, model.CloneNotStarted, model.CloneSnapshot, "waiting for an earlier snapshot to go")
		case s != nil && s.Status.ReadyToUse:
			c.createClaims(m, step.Filling, bySnapshot, func(claim *corev1.PersistentVolumeClaim) {
				claim.Spec.DataSource = step.SnapshotSource(name)
				c.Enlarge(claim, s.Status.RestoreSize)
			})
			c.progress(m, model.CloneSnapshot, "its claims are being created")
		case s != nil && s.Status.Error.Message != "":
			c.fail(m, model.CloneSnapshot, "SnapshotFailed", retryField, "VolumeSnapshot "+name+" failed; "+retry+s.Status.Error.Message)
		default:
			c.progress(m, model.CloneSnapshot, "VolumeSnapshot "+name+" is not ready to use yet")
		}
	}
}

// tendSnapshot closes the snapshot once no fresh member wants it, then releases the members that were
// made from it, and deletes it when their claims are bound. Under WaitForFirstConsumer that takes their Pods.
func (c *cloner) tendSnapshot(wanted bool) {
	if wanted && c.open() {
		for _, m := range c.snapped {
			c.progress(m, model.CloneSnapshot, "waiting for the other new members' claims")
		}
		return
	}
	unspent := c.snapshotIs("")
	for _, m := range c.snapped {
		if unspent {
			c.progress(m, model.CloneSnapshot, "the snapshot is being closed")
		} else {
			c.release(m, bySnapshot, model.CloneSnapshot)
		}
	}
	if unspent && slices.ContainsFunc(c.Members, c.unbound) {
		action, err := converge.MergePatch(c.snapshotObject(), step.SnapshotVersion, step.SnapshotKind, "it serves no later scale-out",
			map[string]map[string]map[string]string{"metadata": {"annotations": {c.C.Keys.Request: c.snapshotID() + spent}}})
		c.Fail(err)
		c.Do(action)
	}
	c.removeSnapshot("no new member needs it any more")
}

func (c *cloner) snapshotObject() plan.Object {
	return &metav1.PartialObjectMetadata{ObjectMeta: c.snapshot.ObjectMeta}
}

func (c *cloner) removeSnapshot(reason string) {
	switch s := c.snapshot; {
	case s == nil || !c.Ours(s):
	case step.Deleting(s):
		c.Wait("ObjectDeleting", "VolumeSnapshot "+s.Name+" is being deleted")
	case slices.ContainsFunc(c.Members, c.unbound):
		c.Wait("ClaimNotBound", "VolumeSnapshot "+s.Name+" is kept until the claims made from it are bound")
	default:
		c.DoLast(converge.Delete(c.snapshotObject(), step.SnapshotVersion, step.SnapshotKind, reason))
	}
}
