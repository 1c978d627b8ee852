package sim

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

const (
	pvcKind      = "PersistentVolumeClaim"
	snapshotKind = "VolumeSnapshot"
	restoreSize  = "12Gi"
)

// PVC returns a PVC to read, or nil.
func (s *Sim) PVC(name string) *corev1.PersistentVolumeClaim {
	pvc, _ := s.Get(pvcKind, name).(*corev1.PersistentVolumeClaim)
	return pvc
}

// InstallCSI adds the storage class fast, whose driver takes snapshots.
func (s *Sim) InstallCSI() {
	s.Put(&storagev1.StorageClass{
		TypeMeta:   metav1.TypeMeta{APIVersion: "storage.k8s.io/v1", Kind: "StorageClass"},
		ObjectMeta: metav1.ObjectMeta{Name: "fast"}, Provisioner: "disks.example",
	})
	s.Put(&unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "snapshot.storage.k8s.io/v1", "kind": "VolumeSnapshotClass", "metadata": map[string]any{"name": "quick"}, "driver": "disks.example",
	}})
}

// mustMove reports whether the user has asked for a member's PVCs to be replaced.
func (s *Sim) mustMove(member string) bool {
	volume, pvc := s.volumeOf(member, s.Cluster.Spec.Volumes[0]), s.dataPVCs(member)[0]
	if pvc == nil || s.Cluster.Spec.Claims.WhenChanged != model.Delete {
		return false
	}
	otherClass := volume.StorageClassName != nil && !ptr.Equal(volume.StorageClassName, pvc.Spec.StorageClassName)
	// The simulated driver rounds a snapshot up, so a PVC made from one may be larger.
	rounded := pvc.Spec.DataSource != nil && pvc.Annotations[s.Private.MadeFor] == ptr.Deref(volume.StorageClassName, "")+"/"+volume.Size.String()
	largest := ptr.Deref(volume.MaxSize, volume.Size)
	return otherClass || !rounded && largest.Cmp(*pvc.Spec.Resources.Requests.Storage()) < 0
}

func pvcsOf(pod *corev1.Pod) []string {
	var names []string
	for _, volume := range pod.Spec.Volumes {
		if volume.PersistentVolumeClaim != nil {
			names = append(names, volume.PersistentVolumeClaim.ClaimName)
		}
	}
	return names
}

// users returns the Pods that mount a PVC and have not ended.
func (s *Sim) users(pvc string) []*corev1.Pod {
	var users []*corev1.Pod
	for _, obj := range s.List("Pod") {
		if pod := obj.(*corev1.Pod); !ended(pod) && slices.Contains(pvcsOf(pod), pvc) {
			users = append(users, pod)
		}
	}
	return users
}

// runStorage binds a PVC at once, or once a Pod uses it, as WaitForFirstConsumer does, and removes a deleted one
// once no Pod that has a node does, even one that has ended.
func (s *Sim) runStorage() {
	for _, obj := range s.List(snapshotKind) {
		if snapshot := obj.(*unstructured.Unstructured); s.isDue(snapshot) && !s.Chance(2) {
			s.cut(snapshot)
		}
	}
	for _, obj := range s.List(pvcKind) {
		switch pvc := obj.(*corev1.PersistentVolumeClaim); {
		case pvc.DeletionTimestamp != nil:
			if !slices.ContainsFunc(s.List("Pod"), func(obj plan.Object) bool { return protects(obj.(*corev1.Pod), pvc.Name) }) {
				s.Remove(pvcKind, pvc.Name)
			}
		case pvc.Status.Phase == corev1.ClaimBound || pvc.Status.Phase == corev1.ClaimLost, !s.bindsAtOnce && len(s.users(pvc.Name)) == 0:
		case pvc.Spec.DataSource == nil || !s.Chance(2) && s.provision(pvc):
			Edit(s.Server, pvc, func(pvc *corev1.PersistentVolumeClaim) { pvc.Status.Phase = corev1.ClaimBound })
		}
	}
}

func protects(pod *corev1.Pod, pvc string) bool {
	hasNode := pod.Status.Phase == corev1.PodRunning || ended(pod)
	return hasNode && slices.Contains(pvcsOf(pod), pvc)
}

// isDue reports whether the snapshot controller tries to cut a snapshot, as it does again after an error.
func (s *Sim) isDue(snapshot *unstructured.Unstructured) bool {
	_, failed, _ := unstructured.NestedMap(snapshot.Object, "status", "error")
	return snapshot.Object["status"] == nil || failed && s.canCut(snapshot) != nil
}

// canCut returns the PVC to copy, if that is possible now.
func (s *Sim) canCut(snapshot *unstructured.Unstructured) *corev1.PersistentVolumeClaim {
	source, _, _ := unstructured.NestedString(snapshot.Object, "spec", "source", "persistentVolumeClaimName")
	if pvc := s.PVC(source); pvc != nil && pvc.Status.Phase == corev1.ClaimBound && !s.faults[failing.on("snapshot")] {
		return pvc
	}
	return nil
}

func (s *Sim) cut(snapshot *unstructured.Unstructured) {
	status := map[string]any{"readyToUse": false, "error": map[string]any{"message": "the quota is used up"}}
	if pvc := s.canCut(snapshot); pvc != nil {
		s.disks[snapshot.GetUID()] = s.Disk(s.memberOf(pvc))
		s.Copies++
		status = map[string]any{"readyToUse": true, "restoreSize": restoreSize}
	}
	Edit(s.Server, snapshot, func(snapshot *unstructured.Unstructured) { snapshot.Object["status"] = status })
}

// provision fills a PVC from its snapshot, which must still exist.
func (s *Sim) provision(pvc *corev1.PersistentVolumeClaim) bool {
	snapshot := s.Get(snapshotKind, pvc.Spec.DataSource.Name)
	if snapshot == nil {
		return false
	}
	if pvc.Spec.Resources.Requests.Storage().Cmp(resource.MustParse(restoreSize)) < 0 {
		s.Failf("PVC %s is smaller than its snapshot", pvc.Name)
	}
	content, cut := s.disks[snapshot.GetUID()]
	if cut {
		s.fillWithCopy(s.memberOf(pvc), content.Data)
	}
	return cut
}

// fillWithCopy gives a new member its data, which is behind from the start.
func (s *Sim) fillWithCopy(member string, copied Data) {
	if copied.Rows < s.CopiesNeed {
		s.Failf("%s gets an old copy: %d rows, and there were %d before the scale-out", member, copied.Rows, s.CopiesNeed)
	}
	s.write(member, Disk{Data: copied, seenBehind: true})
}
