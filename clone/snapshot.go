package clone

import (
	"maps"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright/hash"
	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/converge"
	"github.com/podwright/podwright/internal/fill"
	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/workload"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/plan"
)

// snapshot is whatever has the name of the set's temporary VolumeSnapshot.
type snapshot struct {
	name string
	// live is nil if there is none, and so is read.
	live *unstructured.Unstructured
	read *build.VolumeSnapshot
	ours bool
	// current says that new members may be made from it.
	current bool
}

func (s snapshot) exists() bool { return s.live != nil && s.read.DeletionTimestamp == nil }

func (s *scaler) readSnapshot() error {
	name := naming.Join(s.StatefulSet.Name, "clone")
	s.snapshot = snapshot{name: name, live: fill.Named(fill.In(s.StatefulSet.Namespace, s.Snapshots), name)}
	if s.snapshot.live == nil {
		return nil
	}
	read, err := converge.As[build.VolumeSnapshot](s.snapshot.live)
	if err != nil {
		return field.Invalid(field.NewPath("snapshots"), name, err.Error())
	}
	request, source := fill.RequestOf(read), fill.Named(s.view.PVCs, read.Spec.Source.PVC)
	s.snapshot.read, s.snapshot.ours = read, request.Purpose == s.purpose()
	s.snapshot.current = s.BySnapshot && s.snapshot.exists() && request == s.snapshotRequest(source)
	return nil
}

// snapshotRequest changes with whatever makes an earlier snapshot useless. After a restore, it would bring the old data back.
func (s *scaler) snapshotRequest(source *corev1.PersistentVolumeClaim) fill.Request {
	return fill.Request{
		Purpose: s.purpose(),
		Options: hash.Strings(s.SnapshotClassName, strconv.FormatInt(s.lastRestore, 10)),
		PVCs:    fill.Identify(source),
	}
}

func (s *scaler) awaitsSnapshot(m *member) bool {
	return m.any(func(pvc *corev1.PersistentVolumeClaim) bool { return workload.AwaitsSnapshot(pvc, s.snapshot.name) })
}

// fillFromSnapshot takes one snapshot, and makes the members' PVCs from it once it is ready. They need no
// annotation, since Kubernetes starts no Pod on them before they are provisioned.
func (s *scaler) fillFromSnapshot(members []*member) {
	if len(members) == 0 || !s.hasSource() {
		return
	}
	switch snapshot := s.snapshot; {
	case snapshot.live == nil:
		s.takeSnapshot()
	case !snapshot.ours:
		s.block(plan.ReasonForeignObject, "VolumeSnapshot "+snapshot.name+" belongs to someone else: delete it")
	case !snapshot.current:
		s.wait(plan.ReasonCloneWaiting, "a fresh snapshot is taken once the earlier VolumeSnapshot "+snapshot.name+" is gone")
	case snapshot.read.Status.ReadyToUse:
		for _, m := range members {
			if s.idle(m) {
				s.createPVCs(m, snapshot.read.Status.RestoreSize, s.fromSnapshot)
			}
		}
	case snapshot.read.Status.Error.Message != "":
		// The snapshot controller tries again, and clears the error once it succeeds.
		s.wait(plan.ReasonCloneWaiting, "VolumeSnapshot "+snapshot.name+" is being retried after an error: "+snapshot.read.Status.Error.Message)
	default:
		s.wait(plan.ReasonCloneWaiting, "VolumeSnapshot "+snapshot.name+" is not ready to use yet")
	}
}

func (s *scaler) fromSnapshot(pvc *corev1.PersistentVolumeClaim) fill.State {
	pvc.Spec.DataSource, pvc.Spec.DataSourceRef = s.snapshot.read.AsSource(), nil
	return fill.Filled
}

func (s *scaler) takeSnapshot() {
	set, source := s.StatefulSet, s.source.data[0]
	meta := metav1.ObjectMeta{
		Name: s.snapshot.name, Namespace: set.Namespace, Labels: maps.Clone(set.Labels),
		Annotations: s.snapshotRequest(source).Annotations(), OwnerReferences: set.OwnerReferences,
	}
	s.confirm(source)
	s.change(converge.Create(build.NewSnapshot(meta, source.Name, s.SnapshotClassName), "new members are cloned from "+s.source.name))
}

// removeSnapshot keeps the snapshot until every PVC made from it is bound. Under WaitForFirstConsumer that takes their Pods.
func (s *scaler) removeSnapshot(toFill []*member) {
	wanted := s.snapshot.current && len(toFill) > 0
	switch {
	case !s.snapshot.ours || wanted:
	case slices.ContainsFunc(s.members, s.awaitsSnapshot):
		s.wait(plan.ReasonCloneWaiting, "VolumeSnapshot "+s.snapshot.name+" is kept until the PVCs made from it are bound")
	default:
		s.actions = append(s.actions, fill.Delete(kind.Snapshot, s.snapshot.live, "no new member needs it")...)
	}
}
