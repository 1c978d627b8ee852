package adoption

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/converge"
	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/planner/draft"
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/plan"
)

// takeOver makes the Services and the PVCs the cluster's own. It labels the first member's PVCs last, since that ends the adoption.
func (a adopter) takeOver() {
	for _, mount := range a.Cluster.Engine.Mounts {
		listed := slices.ContainsFunc(a.Cluster.Volumes, func(v resolve.Volume) bool { return v.Name == mount.Volume })
		mounted := slices.ContainsFunc(a.first.Pod.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == mount.Volume })
		if listed != mounted && !mount.Scratch {
			a.refuse("spec.volumes", a.first.Name+" has started on other volumes than these: list only volumes that the old members have, and all of them")
			return
		}
	}
	for _, s := range a.services {
		a.takeService(s)
	}
	if !a.noStrangerUses(a.foundPVCs()) {
		// Once the first member's PVCs were labelled, nothing would adopt the rest.
		return
	}
	for _, m := range a.found {
		if m != a.first && a.wasInspected(m) {
			a.takePVCs(m)
		}
	}
	a.takePVCs(a.first)
}

// wasInspected reports whether a member's PVCs are those that were inspected.
func (a adopter) wasInspected(m *observed.Member) bool {
	inspected := strings.Fields(a.first.Pod.Annotations[a.Cluster.Private.Adopted])
	return !slices.ContainsFunc(m.UnlabelledPVCs, func(pvc *corev1.PersistentVolumeClaim) bool { return !slices.Contains(inspected, string(pvc.UID)) })
}

// takePVCs labels a member's PVCs. All but the first member count as behind until they have been ready.
func (a adopter) takePVCs(m *observed.Member) {
	annotations := []observed.Annotation{
		observed.Filled, observed.DataVolumesOf(a.Cluster), observed.Request{}, observed.Term(0), observed.Behind, observed.StalePrimary(false), observed.LastPod(""),
	}
	if m == a.first {
		annotations = append(annotations, observed.Term(1), observed.NoStanding, observed.Origin{For: observed.ForAdoption, Detail: string(m.UnlabelledPVCs[0].UID)})
	}
	if restore := a.Cluster.EnabledRestore(); restore != nil {
		// It was not meant for data that the cluster did not have yet.
		annotations = append(annotations, observed.ClosedRestoreID(restore.ID))
	}
	for _, volume := range a.Cluster.Volumes {
		desired, err := build.PVC(a.Cluster, volume, m.Number)
		if a.plan.Fail(err) {
			return
		}
		live := named(m.UnlabelledPVCs, desired.Name)
		if live == nil {
			continue
		}
		var metadata ownerless
		if volume.Data {
			metadata.Annotations = a.plan.EditsFor(annotations...)
		}
		metadata.Annotations = metadata.Annotations.With(a.Cluster.Private.Adopted, ptr.To("true"))
		for key, value := range desired.Labels {
			metadata.Labels = metadata.Labels.With(key, &value)
		}
		for key, value := range desired.Annotations {
			metadata.Annotations = metadata.Annotations.With(key, &value)
		}
		a.patchMetadata(kind.PVC, live, "it is adopted as a PVC of "+m.Name, metadata)
	}
}

// ownerless is the metadata of a merge patch that also drops every owner reference.
type ownerless struct {
	Labels      draft.Edits             `json:"labels,omitempty"`
	Annotations draft.Edits             `json:"annotations,omitempty"`
	Owners      []metav1.OwnerReference `json:"ownerReferences"`
}

func (a adopter) patchMetadata(k *kind.Kind, live plan.Object, reason string, metadata ownerless) {
	action, err := converge.MergePatch(live, k.APIVersion, k.Name, reason, map[string]ownerless{"metadata": metadata})
	a.plan.Fail(err)
	a.plan.Do(draft.AsSeen(action, live))
}

// disown drops the references by which removing the old owner would take the PVCs and Services along.
// It reports whether none is left, and only then is the user asked to remove it.
//
//guard:return true breaks TestCases/an adopted cluster grows
func (a adopter) disown() bool {
	if !a.retainPVCs(a.old.users(a.foundPVCs())) {
		// Its controller would put the references back.
		return false
	}
	done := true
	drop := func(k *kind.Kind, obj plan.Object) {
		if len(obj.GetOwnerReferences()) > 0 {
			done = false
			a.patchMetadata(k, obj, "removing its owner must not take it along", ownerless{})
		}
	}
	for _, m := range a.found {
		for _, pvc := range m.UnlabelledPVCs {
			drop(kind.PVC, pvc)
		}
	}
	for _, s := range a.services {
		drop(kind.Service, s.live)
	}
	return done
}
