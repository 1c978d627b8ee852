package clone

import (
	"maps"
	"slices"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/fill"
)

// member is one ordinal of the StatefulSet.
type member struct {
	// name is that of its Pod.
	name    string
	ordinal int
	// counted says that the set's present count covers it, and wanted that the wanted count does.
	counted, wanted bool
	// condemned says that the set's retention policy is about to delete its PVCs.
	condemned bool
	// dataNames are the names of its data PVCs. data has the PVCs, with nil for a missing one.
	dataNames []string
	data      []*corev1.PersistentVolumeClaim
}

// readMembers returns the members that are wanted or have a data PVC, in order.
func (s *scaler) readMembers() []*member {
	set, first := s.StatefulSet, fill.FirstOrdinal(s.StatefulSet)
	ordinals := sets.New[int]()
	for i := range int(s.Replicas) {
		ordinals.Insert(first + i)
	}
	for _, pvc := range s.view.PVCs {
		for _, volume := range s.data {
			if ordinal, ours := fill.OrdinalOf(set, volume, pvc.Name); ours {
				ordinals.Insert(ordinal)
			}
		}
	}
	members := make([]*member, 0, len(ordinals))
	for _, ordinal := range sets.List(ordinals) {
		within := func(count int32) bool { return first <= ordinal && ordinal < first+int(count) }
		m := &member{name: set.Name + "-" + strconv.Itoa(ordinal), ordinal: ordinal, counted: within(s.current()), wanted: within(s.Replicas)}
		for _, volume := range s.data {
			m.dataNames = append(m.dataNames, m.pvcName(volume))
			m.data = append(m.data, fill.Named(s.view.PVCs, m.pvcName(volume)))
		}
		m.condemned = !m.counted && s.policyDeletes(m)
		members = append(members, m)
	}
	return members
}

// policyDeletes reports whether the garbage collector is going to delete the PVCs of a member beyond the count.
// They show no sign of that but their owner, and a member that returned too soon would get empty ones in their place.
func (s *scaler) policyDeletes(m *member) bool {
	set := s.StatefulSet
	policy := set.Spec.PersistentVolumeClaimRetentionPolicy
	deletesWhenScaled := policy != nil && policy.WhenScaled == appsv1.DeletePersistentVolumeClaimRetentionPolicyType
	// The controller makes such a Pod the owner before it deletes it.
	stopping := deletesWhenScaled && fill.Named(s.view.Pods, m.name) != nil
	leaves := func(owner metav1.OwnerReference) bool {
		ownPod := owner.Kind == "Pod" && owner.Name == m.name
		earlierSet := owner.Kind == "StatefulSet" && owner.Name == set.Name && owner.UID != set.UID
		return ownPod || earlierSet
	}
	return m.any(func(pvc *corev1.PersistentVolumeClaim) bool {
		return stopping || slices.ContainsFunc(pvc.OwnerReferences, leaves)
	})
}

func (s *scaler) current() int32 { return max(0, ptr.Deref(s.StatefulSet.Spec.Replicas, 1)) }

func (m *member) pvcName(volume string) string { return volume + "-" + m.name }

// any reports whether one of the member's data PVCs exists and passes a test.
func (m *member) any(test func(*corev1.PersistentVolumeClaim) bool) bool {
	return slices.ContainsFunc(m.data, func(pvc *corev1.PersistentVolumeClaim) bool { return pvc != nil && test(pvc) })
}

func (m *member) hasPVC() bool {
	return m.any(func(*corev1.PersistentVolumeClaim) bool { return true })
}

func (m *member) losesPVC() bool {
	return m.condemned || m.any(func(pvc *corev1.PersistentVolumeClaim) bool { return pvc.DeletionTimestamp != nil })
}

func (m *member) inState(state fill.State) bool {
	return m.any(func(pvc *corev1.PersistentVolumeClaim) bool { return fill.RecordOf(pvc).State == state })
}

// halfCloned reports whether a Job has yet to fill the member's PVCs. They hold nothing but part of a copy.
func (m *member) halfCloned() bool { return m.any(isHalfCloned) }

func isHalfCloned(pvc *corev1.PersistentVolumeClaim) bool {
	return pvc != nil && slices.Contains([]fill.State{fill.AwaitingBackup, fill.Cloning}, fill.RecordOf(pvc).State)
}

func (m *member) unfilled() bool {
	return m.any(func(pvc *corev1.PersistentVolumeClaim) bool { return fill.RecordOf(pvc).State != fill.Filled })
}

// whole reports whether the member has all of its data PVCs, and they are filled and are staying.
func (m *member) whole() bool { return !slices.Contains(m.data, nil) && !m.unfilled() && !m.losesPVC() }

// newPVC returns a member's PVC as the StatefulSet controller would make it, but no smaller than size.
func (s *scaler) newPVC(m *member, template *corev1.PersistentVolumeClaim, size resource.Quantity) *corev1.PersistentVolumeClaim {
	pvc := &corev1.PersistentVolumeClaim{
		ObjectMeta: metav1.ObjectMeta{
			Name:        m.pvcName(template.Name),
			Namespace:   s.StatefulSet.Namespace,
			Labels:      labels.Merge(template.Labels, ptr.Deref(s.StatefulSet.Spec.Selector, metav1.LabelSelector{}).MatchLabels),
			Annotations: maps.Clone(template.Annotations),
		},
		Spec: *template.Spec.DeepCopy(),
	}
	if size.Cmp(*pvc.Spec.Resources.Requests.Storage()) > 0 {
		pvc.Spec.Resources.Requests = corev1.ResourceList{corev1.ResourceStorage: size}
	}
	return pvc
}

// createPVCs creates a member's missing PVCs. The others come first, so that a crash leaves none missing beside finished data.
// finish gives each data PVC its source, and returns its record.
func (s *scaler) createPVCs(m *member, least resource.Quantity, finish func(*corev1.PersistentVolumeClaim) fill.State) {
	reason := "the new member " + m.name + " needs it"
	var data []*corev1.PersistentVolumeClaim
	for i := range s.StatefulSet.Spec.VolumeClaimTemplates {
		template := &s.StatefulSet.Spec.VolumeClaimTemplates[i]
		switch j := slices.Index(s.data, template.Name); {
		case fill.Named(s.view.PVCs, m.pvcName(template.Name)) != nil:
		case j < 0:
			s.change(fill.Create(s.newPVC(m, template, resource.Quantity{}), fill.Record{}, reason))
		default:
			// A set's templates cannot change, so its PVCs may have been expanded beyond them.
			size := least.DeepCopy()
			if s.source != nil && s.source.data[j].Spec.Resources.Requests.Storage().Cmp(size) > 0 {
				size = s.source.data[j].Spec.Resources.Requests.Storage().DeepCopy()
			}
			data = append(data, s.newPVC(m, template, size))
		}
	}
	for _, pvc := range data {
		state := finish(pvc)
		s.change(fill.Create(pvc, fill.Record{State: state, LastRestore: s.lastRestore}, reason))
	}
}
