package observed

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/internal/annotation"
	"github.com/podwright/podwright/internal/quantity"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/model"
)

// Annotation is one fact about a member's data. It is stored on each of the member's data PVCs, where it outlives
// the Pods, the saved state and the cluster itself. Only this package knows in what form.
type Annotation interface {
	entry(keys *annotation.Keys) (key, value string)
}

// Data says what a member's data PVCs hold. Empty, Filling and Filled are stored.
type Data string

const (
	// None means that the member has no data PVC.
	None Data = ""
	// Empty means that the member has never been seen ready, so nothing is known to be on its PVCs. It may have begun to
	// copy or make a database all the same. Some of its PVCs may still be missing.
	Empty Data = "empty"
	// Filling means that a Job or a snapshot has begun to write, and has not been seen to finish. The member must not start.
	Filling Data = "filling"
	// Filled means that the PVCs hold data. So does a PVC without the annotation, since nothing says otherwise.
	Filled Data = "filled"
	// Broken means that some PVCs hold data and another of the set is missing, lost or being deleted. The member must not start.
	Broken Data = "broken"
)

// Purpose says which step a [Request] belongs to.
type Purpose string

// The purposes. No request has ForAdoption or ForNewDatabase, which serve an [Origin].
const (
	ForRestore     Purpose = "restore"
	ForBootstrap   Purpose = "bootstrap"
	ForDiscard     Purpose = "discard"
	ForClone       Purpose = "clone"
	ForAdoption    Purpose = "adopt"
	ForNewDatabase Purpose = "empty"
)

// Request says what a member's PVCs are being filled for. The zero value is no request.
type Request struct {
	For Purpose
	// Detail is the step's own: the rest of the ID of the Job that may write, or a stage of a clone.
	Detail string
}

// The stages of a clone. They stay on the PVCs until the member has been ready.
var (
	CloneAwaitsBackup = Request{ForClone, "awaiting-backup"}
	CloneByTask       = Request{ForClone, "task"}
	CloneBySnapshot   = Request{ForClone, "snapshot"}
	CloneByEngine     = Request{ForClone, "empty"}
	CloneKept         = Request{ForClone, "kept"}
	CloneReused       = Request{ForClone, "reused"}
)

// The stages of a bootstrap that stay on the PVCs until the member has been ready.
var (
	// ResumeUntried is that of a resume. If the archive was empty, the PVCs hold nothing until then.
	ResumeUntried = Request{ForBootstrap, "untried"}
	// BootstrapBySnapshot is that of data which no Job has looked at.
	BootstrapBySnapshot = Request{ForBootstrap, "snapshot"}
)

// AwaitsFirstStart reports whether the request is one of those two stages.
func (r Request) AwaitsFirstStart() bool { return r == ResumeUntried || r == BootstrapBySnapshot }

// ParseRequest reads a stored request, or the ID of a Job that serves one.
func ParseRequest(id string) Request {
	purpose, detail, _ := strings.Cut(id, "/")
	return Request{Purpose(purpose), detail}
}

// ID returns the stored form, which is also the ID of the Job that serves the request.
func (r Request) ID() string {
	if r == (Request{}) {
		return ""
	}
	return string(r.For) + "/" + r.Detail
}

// Restores reports whether the request is for the restore with an ID, whatever its options.
func (r Request) Restores(id int64) bool {
	number, _, _ := strings.Cut(r.Detail, "/")
	return r.For == ForRestore && number == strconv.FormatInt(id, 10)
}

// Term is on the PVCs of a member that has been the primary. It rises with each new primary, and 0 is no term.
type Term int64

// PodVersion is the highest resource version among the members' Pods when a member's term or standing last changed.
// What a Pod said up to then does not count against that record.
type PodVersion int64

// StaleLabel says that a member's Pod still had the primary's label when another had taken over.
type StaleLabel struct {
	// Readiness identifies the Pod and its spell of readiness, so that this ceases to apply once the kubelet is heard from again.
	Readiness string
	// Since is when that was first seen, if the caller passed a time.
	Since time.Time
}

// Standing says how a member stood to the primary when both were last seen.
type Standing string

const (
	// NoStanding is that of the primary itself, and of a member on which nothing has been recorded.
	NoStanding Standing = ""
	// InSync means that it was ready beside the primary.
	InSync Standing = "in-step"
	// Behind means that the primary was ready without it, and may have taken writes that it lacks.
	Behind Standing = "behind"
	// Demoted is Behind for a former primary whose Pod still has the label, which therefore says nothing.
	Demoted Standing = "deposed"
)

func (s Standing) worseThan(other Standing) bool {
	worstFirst := []Standing{Behind, Demoted, InSync, NoStanding}
	return slices.Index(worstFirst, s) < slices.Index(worstFirst, other)
}

// StalePrimary says that spec.primary named the member while there was no outage. In a later outage it is ignored.
type StalePrimary bool

// RestoreID is the restore that the data descends from.
type RestoreID int64

// Untouched is on PVCs that are reserved for a restore whose Job has never been asked for. They still hold their data, and
// this is the RestoreID that it had.
type Untouched struct {
	Is        bool
	RestoreID int64
	// FromSnapshot says that the data was at the stage [BootstrapBySnapshot].
	FromSnapshot bool
}

// UsedWaivers lists the fields of spec.standby that have given up what they were set for, and give up nothing more.
type UsedWaivers struct{ TakeOver, Rewind bool }

// ClosedRestoreID is a restore that must not run: it failed, was abandoned, or stood in the spec of a new cluster.
type ClosedRestoreID int64

// UpgradeID is the last upgrade that the data has been through.
type UpgradeID int64

// ClosedUpgradeID is an upgrade that must not run: it failed, was abandoned, or came with no new image.
type ClosedUpgradeID int64

// UndoneUpgradeID is an upgrade whose data a restore has replaced since.
type UndoneUpgradeID int64

// UpgradeFrom is the image that the data needs, while the spec has one that it is to be upgraded for.
type UpgradeFrom string

// Image is the image that a member ran before a hibernation, during which nothing else shows that.
type Image string

// RebuildID is the highest spec.rebuild that asks nothing of these PVCs: they are newer, or it was not meant for them.
type RebuildID int64

// ReplicaNode is the node on which a member was last ready as a replica, if it has not had the primary's label since.
// Such a member holds nothing that the primary lacks. It is recorded only under spec.claims.whenNodeLost.
type ReplicaNode string

// NodeLost says that the [ReplicaNode] has been deleted, and that no other node would run the member.
type NodeLost bool

// SpareSince says since when a stopped peer's data has been due to be deleted. It goes once the member has a Pod again.
type SpareSince time.Time

// StoppedFor says that the member ran alone as the primary, and that none may start until a change is made or given up.
type StoppedFor string

// Origin says what began a line of data: a purpose, and the UID of its first PVC. A backup counts only for its own origin.
type Origin Request

// NewOrigin returns the origin of a line of data that begins on a member.
func NewOrigin(m *Member, purpose Purpose) Origin {
	return Origin{For: cmp.Or(purpose, ForNewDatabase), Detail: string(m.DataPVCs[0].UID)}
}

// String returns the stored form, which is empty for the zero value.
func (o Origin) String() string {
	if o.Detail == "" {
		return ""
	}
	return Request(o).ID()
}

// DataVolumes has the names of the volumes that hold the data, sorted and joined by commas.
type DataVolumes string

// DataVolumesOf returns the data volumes that a spec lists.
func DataVolumesOf(c *resolve.Resolved) DataVolumes {
	var names []string
	for _, volume := range c.Volumes {
		if volume.Data {
			names = append(names, volume.Name)
		}
	}
	slices.Sort(names)
	return DataVolumes(strings.Join(names, ","))
}

// LastPod is the Pod that a member was last ready as: its digest, a space and its JSON.
// An evicted member can return as that, whatever has happened to the spec since.
type LastPod string

// Superseded says that a plan has meant to replace the [LastPod]. The member then returns as that only if the new Pod is refused.
type Superseded bool

// Digest returns the recorded Pod's digest. It is empty if no Pod is recorded.
func (p LastPod) Digest() string {
	digest, _, _ := strings.Cut(string(p), " ")
	return digest
}

// Pod returns the recorded Pod, or nil.
func (p LastPod) Pod() *corev1.Pod {
	_, encoded, _ := strings.Cut(string(p), " ")
	pod := &corev1.Pod{}
	if quantity.Unmarshal([]byte(encoded), pod) != nil || len(pod.Spec.Containers) == 0 {
		return nil
	}
	return pod
}

// Following says whom a standby follows, as JSON. It outlasts spec.standby until the promotion has been proved safe.
type Following string

// Follow returns the annotation of a standby, or for nil that of a primary cluster.
func Follow(standby *model.Standby) Following {
	if standby == nil {
		return ""
	}
	text, _ := json.Marshal(standby) // The type has nothing that could fail.
	return Following(text)
}

// Standby returns whom the annotation names. One that is damaged still says that the cluster is a standby.
func (f Following) Standby() *model.Standby {
	if f == "" {
		return nil
	}
	spec := model.Spec{Image: "none"}
	if json.Unmarshal([]byte(f), &spec.Standby) != nil || len(model.ValidateSpec(&spec, nil)) > 0 {
		spec.Standby = nil
	}
	return cmp.Or(spec.Standby, &model.Standby{})
}
