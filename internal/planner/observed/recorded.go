package observed

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/internal/annotation"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/model"
)

// Recorded sums up the annotations on a member's data PVCs. The PVCs can differ, since they are patched one by one.
// Each field is described at the [Annotation] of its name.
type Recorded struct {
	Data Data
	// PartlyEmpty says that at least one of the PVCs is annotated as Empty.
	PartlyEmpty bool
	Request     Request

	Term     Term
	Standing Standing
	// StalePrimary may be about to change. Ask package safety whether spec.primary counts.
	StalePrimary bool
	JoinState    JoinState
	SpareSince   SpareSince
	// At most one of these is set.
	LastPod, SupersededPod LastPod

	RestoreID, ClosedRestoreID int64
	UpgradeID, ClosedUpgradeID int64
	UpgradeFrom                UpgradeFrom
	Image                      Image
	StoppedFor                 StoppedFor

	RebuildID   int64
	ReplicaNode ReplicaNode
	NodeLost    bool

	Untouched   Untouched
	UsedWaivers UsedWaivers

	podVersion      int64
	staleLabel      StaleLabel
	undoneUpgradeID int64
	origin          Origin
	following       Following
}

func (m *Member) readAnnotations(c *resolve.Resolved) {
	for i, pvc := range m.PVCs {
		if pvc != nil && c.Volumes[i].Data {
			m.DataPVCs = append(m.DataPVCs, pvc)
		}
	}
	m.readData(c)
	if len(m.DataPVCs) == 0 {
		return
	}
	// A set is patched in order, so its first PVC is the first to show that one of these has come or gone.
	keys, first := &c.Private, m.DataPVCs[0].Annotations
	m.UpgradeFrom, m.following = UpgradeFrom(first[keys.UpgradeFrom]), Following(first[keys.Following])
	m.StoppedFor, m.Image = StoppedFor(first[keys.StoppedFor]), Image(first[keys.Image])
	m.ReplicaNode, m.NodeLost = ReplicaNode(first[keys.ReplicaNode]), first[keys.NodeLost] != ""
	m.JoinState, m.SpareSince = JoinState(first[keys.JoinState]), SpareSince(parseTime(first[keys.SpareSince]))
	for _, pvc := range m.DataPVCs {
		m.merge(pvc.Annotations, keys)
		// A PVC that was restored into another Kubernetes cluster has a version from before its own beginning.
		if version := parseNumber(pvc.Annotations[keys.PodVersion]); version > 0 && version < parseNumber(pvc.ResourceVersion) {
			m.podVersion = max(m.podVersion, version)
		}
	}
	m.Request = m.readRequest(keys)
	if first[keys.LastPodSuperseded] != "" {
		m.LastPod, m.SupersededPod = "", m.LastPod
	}
	if m.JoinState != NotJoined && m.Data != Broken && len(m.DataPVCs) < c.DataVolumeCount() {
		m.JoinState = inconsistent
	}
}

// merge takes the highest of each ID, and of two PVCs in one term the worse standing.
func (r *Recorded) merge(annotations map[string]string, keys *annotation.Keys) {
	r.RestoreID = max(r.RestoreID, parseNumber(annotations[keys.RestoreID]))
	r.ClosedRestoreID = max(r.ClosedRestoreID, parseNumber(annotations[keys.ClosedRestoreID]))
	r.UpgradeID = max(r.UpgradeID, parseNumber(annotations[keys.UpgradeID]))
	r.ClosedUpgradeID = max(r.ClosedUpgradeID, parseNumber(annotations[keys.ClosedUpgradeID]))
	r.undoneUpgradeID = max(r.undoneUpgradeID, parseNumber(annotations[keys.UndoneUpgradeID]))
	r.RebuildID = max(r.RebuildID, parseNumber(annotations[keys.RebuildID]))
	switch term, standing := Term(parseNumber(annotations[keys.Term])), Standing(annotations[keys.Standing]); {
	case term > r.Term, term == r.Term && standing.worseThan(r.Standing):
		r.Term, r.Standing = term, standing
	}
	r.StalePrimary = r.StalePrimary || annotations[keys.StalePrimary] != ""
	r.origin = cmp.Or(r.origin, Origin(ParseRequest(annotations[keys.Origin])))
	r.staleLabel = cmp.Or(r.staleLabel, parseStaleLabel(annotations[keys.StaleLabel]))
	r.UsedWaivers.add(annotations[keys.UsedWaivers])
	if before, is := annotations[keys.Untouched]; is {
		id, fromSnapshot := strings.CutSuffix(before, untouchedSnapshot)
		r.Untouched = Untouched{Is: true, RestoreID: parseNumber(id), FromSnapshot: fromSnapshot}
	}
	r.LastPod = cmp.Or(r.LastPod, LastPod(annotations[keys.LastPod]))
	if JoinState(annotations[keys.JoinState]) != r.JoinState {
		r.JoinState = inconsistent
	}
}

func (m *Member) readRequest(keys *annotation.Keys) Request {
	var stage Request
	for _, pvc := range m.DataPVCs {
		switch request := ParseRequest(pvc.Annotations[keys.Request]); {
		case request.For == ForClone, request.AwaitsFirstStart():
			stage = request
		case Data(pvc.Annotations[keys.Data]) == Filling:
			// Another step has taken over whatever a clone began.
			return request
		}
	}
	return stage
}

func (m *Member) readData(c *resolve.Resolved) {
	var filling, filled bool
	for _, pvc := range m.DataPVCs {
		data := Data(pvc.Annotations[c.Private.Data])
		m.PartlyEmpty = m.PartlyEmpty || data == Empty
		filling = filling || data == Filling
		filled = filled || data != Empty
	}
	switch {
	case filling:
		m.Data = Filling
	case m.hasDroppedDataVolume(c), filled && m.lacksPartOfItsSet(c):
		m.Data = Broken
	case filled:
		m.Data = Filled
	case m.PartlyEmpty:
		m.Data = Empty
	}
}

// lacksPartOfItsSet reports whether one of a member's data PVCs is missing, lost or being deleted.
// A server that starts on its data without its log, or the other way round, corrupts both.
//
//guard:return false breaks TestCases/half a set of PVCs
func (m *Member) lacksPartOfItsSet(c *resolve.Resolved) bool {
	return len(m.DataPVCs) < c.DataVolumeCount() || slices.ContainsFunc(m.DataPVCs, func(pvc *corev1.PersistentVolumeClaim) bool {
		return Deleting(pvc) || pvc.Status.Phase == corev1.ClaimLost
	})
}

// hasDroppedDataVolume reports whether a data volume has left the spec, which leaves the member with part of its data.
func (m *Member) hasDroppedDataVolume(c *resolve.Resolved) bool {
	return slices.ContainsFunc(m.LeftoverPVCs, func(pvc *corev1.PersistentVolumeClaim) bool {
		return Data(pvc.Annotations[c.Private.Data]) != Empty && slices.ContainsFunc(c.Engine.Mounts, func(mount model.Mount) bool {
			return !mount.Scratch && mount.Volume == pvc.Labels[c.Keys.Volume]
		})
	})
}
