package sim

import (
	"cmp"
	"encoding/json"
	"regexp"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/model"
)

// namedPVC finds a PVC wherever a model can name one, in an overlay too.
var namedPVC = regexp.MustCompile(`"claimName":"([^"]+)"`)

const defaultClass = "default"

// furnish supplies what a user's own model takes for granted: the PVCs that it names and, if it asks
// for snapshots, a driver that takes them.
func (s *Sim) furnish() {
	if s.furnishedFor == nil {
		return
	}
	spec := &s.Cluster.Spec
	if spec.ScaleOut.Method == model.CloneSnapshot || spec.ScaleOut.SnapshotClassName != "" {
		s.supplySnapshots()
	}
	if s.furnishedFor == s.Cluster {
		return
	}
	s.furnishedFor = s.Cluster
	encoded, err := json.Marshal(s.Cluster)
	if err != nil {
		s.Failf("%w", err)
	}
	for _, match := range namedPVC.FindAllSubmatch(encoded, -1) {
		if name := string(match[1]); s.PVC(name) == nil {
			s.Put(&corev1.PersistentVolumeClaim{
				TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: pvcKind},
				ObjectMeta: metav1.ObjectMeta{Name: name, Namespace: model.Default(s.Cluster).Namespace},
				Status:     corev1.PersistentVolumeClaimStatus{Phase: corev1.ClaimBound},
			})
		}
	}
}

func (s *Sim) supplySnapshots() {
	const driver = "disks.example"
	if name := cmp.Or(s.Cluster.Spec.ScaleOut.SnapshotClassName, defaultClass); s.Get("VolumeSnapshotClass", name) == nil {
		s.Put(&unstructured.Unstructured{Object: map[string]any{
			"apiVersion": "snapshot.storage.k8s.io/v1", "kind": "VolumeSnapshotClass", "metadata": map[string]any{"name": name}, "driver": driver,
		}})
	}
	for _, obj := range s.List(pvcKind) {
		pvc := obj.(*corev1.PersistentVolumeClaim)
		name := ptr.Deref(pvc.Spec.StorageClassName, defaultClass)
		if pvc.Spec.StorageClassName == nil {
			Edit(s.Server, pvc, func(pvc *corev1.PersistentVolumeClaim) { pvc.Spec.StorageClassName = &name })
		}
		if name != "" && s.Get("StorageClass", name) == nil {
			class := &storagev1.StorageClass{TypeMeta: metav1.TypeMeta{APIVersion: "storage.k8s.io/v1", Kind: "StorageClass"}, Provisioner: driver}
			if class.Name = name; name == defaultClass {
				metav1.SetMetaDataAnnotation(&class.ObjectMeta, "storageclass.kubernetes.io/is-default-class", "true")
			}
			s.Put(class)
		}
	}
}
