// Package fill holds what restore.Decide and clone.Volumes share: the annotations in which they record
// their progress on the caller's PVCs and Jobs, and a view of the caller's objects.
//
// The annotations are stored in users' clusters, so their keys and values never change. They are not the
// planner's, which also say who was the primary, and which these two functions could not keep true.
package fill

import (
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podwright/podwright/internal/converge"
	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/plan"
)

const (
	// StateKey is the annotation that holds a [State].
	StateKey       = naming.DefaultDomain + "/unfilled"
	lastRestoreKey = naming.DefaultDomain + "/last-restore"
)

// State says why no member may start on a PVC.
type State string

// The states. One that this release does not know is not Filled either.
const (
	// Filled is the state of every PVC without the annotation, so the caller's own PVCs count as holding data.
	Filled State = ""
	// Bootstrapping is a new PVC that a bootstrap has yet to fill.
	Bootstrapping State = "bootstrapping"
	// Restoring is a PVC whose data a restore in place may have begun to overwrite.
	Restoring State = "restoring"
	// Restored is a PVC that waits until the other members' older data is gone.
	Restored State = "restored"
	// RestoreFailed is a PVC on which a restore failed or was withdrawn.
	RestoreFailed State = "restore-failed"
	// Founding is an empty PVC of a new set's first member, which waits until that member has all of its PVCs.
	Founding State = "founding"
	// AwaitingBackup is a new member's PVC for which a fresh backup has yet to be taken.
	AwaitingBackup State = "awaiting-backup"
	// Cloning is a new member's PVC that a Job has yet to fill.
	Cloning State = "cloning"
)

// Record is what the annotations of a PVC say.
type Record struct {
	State State
	// LastRestore is the highest restore ID that has been used. Under Restoring, it is the restore at work.
	LastRestore int64
}

// RecordOf reads the annotations of a PVC.
func RecordOf(pvc *corev1.PersistentVolumeClaim) Record {
	id, _ := strconv.ParseInt(pvc.Annotations[lastRestoreKey], 10, 64) // Most PVCs have none, which reads as 0.
	return Record{State(pvc.Annotations[StateKey]), id}
}

// annotations maps each key to its value, or to nil where it is left out.
func (r Record) annotations() map[string]*string {
	values := map[string]*string{StateKey: nil, lastRestoreKey: nil}
	if state := string(r.State); r.State != Filled {
		values[StateKey] = &state
	}
	if id := strconv.FormatInt(r.LastRestore, 10); r.LastRestore > 0 {
		values[lastRestoreKey] = &id
	}
	return values
}

// Annotate returns the action that writes a record on a PVC, provided that the PVC is still as it was observed.
func Annotate(pvc *corev1.PersistentVolumeClaim, record Record, reason string) plan.Action {
	return Patch(kind.PVC, pvc, reason, map[string]any{"metadata": map[string]any{"annotations": record.annotations()}})
}

// Create returns the action that creates a copy of a PVC, with a record.
func Create(desired *corev1.PersistentVolumeClaim, record Record, reason string) plan.Action {
	pvc := &corev1.PersistentVolumeClaim{TypeMeta: kind.PVC.Type(), ObjectMeta: *desired.ObjectMeta.DeepCopy(), Spec: *desired.Spec.DeepCopy()}
	for key, value := range record.annotations() {
		if value != nil {
			metav1.SetMetaDataAnnotation(&pvc.ObjectMeta, key, *value)
		}
	}
	return converge.Create(pvc, reason)
}
