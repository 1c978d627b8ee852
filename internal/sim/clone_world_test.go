package sim_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/internal/sim"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

const (
	snapshots   = "VolumeSnapshot"
	restoreSize = "12Gi"
)

// cloneWorld plays the backup and clone tasks and a CSI driver, for one run.
type cloneWorld struct {
	// failing names what fails: a task, or snapshots.
	failing string
	// mayDeleteData lets a plan delete a claim on which a member has run.
	mayDeleteData bool

	latest   sim.Disk
	contents map[types.UID]sim.Disk
	ranOn    map[types.UID]bool
	// since is the number of rows when the stage began, which a fresh copy has. copies counts those taken since.
	since, copies int
}

func (w *cloneWorld) setUp(s *sim.Sim) {
	*w = cloneWorld{contents: map[types.UID]sim.Disk{}, ranOn: map[types.UID]bool{}}
	s.Tasks[model.TaskBackup] = sim.Task{Finish: w.backUp}
	s.Tasks[model.TaskClone] = sim.Task{
		Begin:  func(s *sim.Sim, _ *corev1.Pod, member string) { *s.Disk(member) = sim.Disk{Partial: true} },
		Finish: w.clone,
	}
	s.Controllers = append(s.Controllers, w.cutSnapshots, w.provision)
	s.MayDeleteClaims = true
	s.Guards = append(s.Guards, func(s *sim.Sim, action plan.Action) {
		if action.Verb == plan.Delete && w.ranOn[action.Ref.UID] && !w.mayDeleteData {
			s.Failf("%s deletes a member's data unasked", action)
		}
		if action.Verb == plan.Create && action.Ref.Kind == "Pod" && s.Disk(action.Ref.Name).Partial {
			s.Failf("%s starts on a half-filled claim", action.Ref.Name)
		}
	})
}

func installCSI(s *sim.Sim) {
	s.Put(&storagev1.StorageClass{
		TypeMeta:   metav1.TypeMeta{APIVersion: "storage.k8s.io/v1", Kind: "StorageClass"},
		ObjectMeta: metav1.ObjectMeta{Name: "fast"}, Provisioner: "disks.example",
	})
	s.Put(&unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "snapshot.storage.k8s.io/v1", "kind": "VolumeSnapshotClass", "metadata": map[string]any{"name": "quick"}, "driver": "disks.example",
	}})
}

func isUp(pod *corev1.Pod) bool {
	return pod != nil && pod.DeletionTimestamp == nil && len(pod.Status.Conditions) > 0
}

func (w *cloneWorld) backUp(s *sim.Sim, pod *corev1.Pod, _ string) error {
	forClone := sim.Env(pod, "PODWRIGHT_BACKUP_CAUSE") == "clone"
	switch {
	case forClone && w.failing == "backup":
		return errors.New("the bucket is full")
	case !isUp(s.Pod(s.Leader)):
		return sim.ErrNotYet
	case forClone:
		w.copies++
	}
	w.latest = s.Acked
	return nil
}

func (w *cloneWorld) clone(s *sim.Sim, pod *corev1.Pod, member string) error {
	copied := w.latest
	if from := sim.Env(pod, "PODWRIGHT_FROM"); from != "" {
		if !isUp(s.Pod(from)) {
			return errors.New(from + " is down")
		}
		copied = *s.Disk(from)
	}
	if w.failing == "clone" {
		return errors.New("the disk is full")
	}
	w.fill(s, member, copied)
	return nil
}

func (w *cloneWorld) fill(s *sim.Sim, member string, copied sim.Disk) {
	if copied.Rows < w.since {
		s.Failf("%s gets an old copy: %d rows, and there were %d before the scale-out", member, copied.Rows, w.since)
	}
	*s.Disk(member) = copied
}

func (w *cloneWorld) cutSnapshots(s *sim.Sim) {
	for _, obj := range s.List(snapshots) {
		snapshot, _ := obj.(*unstructured.Unstructured)
		if snapshot.Object["status"] != nil || s.Chance(2) {
			continue
		}
		status := map[string]any{"readyToUse": false, "error": map[string]any{"message": "the quota is used up"}}
		if w.failing != snapshots {
			claim, _, _ := unstructured.NestedString(snapshot.Object, "spec", "source", "persistentVolumeClaimName")
			w.contents[snapshot.GetUID()] = *s.Disk(strings.TrimPrefix(claim, "data-"))
			w.copies++
			status = map[string]any{"readyToUse": true, "restoreSize": restoreSize}
		}
		sim.Edit(s.Server, snapshot, func(snapshot *unstructured.Unstructured) { snapshot.Object["status"] = status })
	}
}

// provision binds a claim from a snapshot once a Pod uses it, and only while the snapshot exists.
func (w *cloneWorld) provision(s *sim.Sim) {
	for _, obj := range s.List(claims) {
		claim := s.Claim(obj.GetName())
		users := s.Users(claim.Name)
		w.ranOn[claim.UID] = w.ranOn[claim.UID] || slices.ContainsFunc(users, isUp)
		if claim.Spec.DataSource == nil || claim.Status.Phase == corev1.ClaimBound || claim.DeletionTimestamp != nil || len(users) == 0 || s.Chance(2) {
			continue
		}
		snapshot := s.Get(snapshots, claim.Spec.DataSource.Name)
		if snapshot == nil {
			continue
		}
		if claim.Spec.Resources.Requests.Storage().Cmp(resource.MustParse(restoreSize)) < 0 {
			s.Failf("claim %s is smaller than its snapshot", claim.Name)
		}
		if content, cut := w.contents[snapshot.GetUID()]; cut {
			w.fill(s, strings.TrimPrefix(claim.Name, "data-"), content)
			sim.Edit(s.Server, claim, func(claim *corev1.PersistentVolumeClaim) { claim.Status.Phase = corev1.ClaimBound })
		}
	}
}

// scaleOut begins a scale-out, for which every copy taken so far is too old.
func (w *cloneWorld) scaleOut(n int32) func(*sim.Sim) {
	return func(s *sim.Sim) {
		w.since, w.copies = s.Acked.Rows, 0
		s.Cluster.Spec.Members = ptr.To(n)
	}
}

func (w *cloneWorld) tookCopies(want int) func(*sim.Sim) error {
	return func(*sim.Sim) error {
		if w.copies != want {
			return fmt.Errorf("%d copies were taken, want %d", w.copies, want)
		}
		return nil
	}
}

// nothingTemporary allows only the Job that records the first backup.
func nothingTemporary(s *sim.Sim) error {
	for _, obj := range slices.Concat(s.List("Job"), s.List(snapshots)) {
		if obj.GetName() != "shop-backup" {
			return fmt.Errorf("%s is left", plan.RefOf(obj))
		}
	}
	return nil
}

func cloneFailed(reason string) func(*sim.Sim) error {
	return func(s *sim.Sim) error {
		if !slices.ContainsFunc(s.Result.Members, func(m podwright.MemberStatus) bool {
			return m.Clone.Phase == model.CloneFailed && strings.Contains(m.Clone.Message, reason) && s.Pod(m.Name) == nil
		}) {
			return fmt.Errorf("no member has failed with %q: %+v", reason, s.Result.Members)
		}
		return nil
	}
}
