package fill

import (
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podwright/podwright/internal/workload"
)

// View holds the objects of one namespace, each kind sorted by name. They are the caller's own, and only to be read.
type View struct {
	PVCs []*corev1.PersistentVolumeClaim
	Jobs []*batchv1.Job
	Pods []*corev1.Pod
	// users maps the name of a PVC to the Pods that have it as a volume and have not ended.
	users map[string][]*corev1.Pod
}

// NewView leaves out the objects of other namespaces, which may well have the same names.
func NewView(namespace string, pvcs []corev1.PersistentVolumeClaim, jobs []batchv1.Job, pods []corev1.Pod) *View {
	v := &View{PVCs: In(namespace, pvcs), Jobs: In(namespace, jobs), Pods: In(namespace, pods), users: map[string][]*corev1.Pod{}}
	for _, pod := range v.Pods {
		if workload.Ended(pod) {
			continue
		}
		for _, name := range PVCNames(&pod.Spec) {
			v.users[name] = append(v.users[name], pod)
		}
	}
	return v
}

// In returns pointers to the items of a namespace, sorted by name.
func In[T any, P interface {
	*T
	metav1.Object
}](namespace string, items []T) []P {
	found := make([]P, 0, len(items))
	for i := range items {
		if item := P(&items[i]); item.GetNamespace() == namespace {
			found = append(found, item)
		}
	}
	slices.SortFunc(found, func(a, b P) int { return strings.Compare(a.GetName(), b.GetName()) })
	return found
}

// Named returns the object of a name from a sorted list, or nil.
func Named[P metav1.Object](sorted []P, name string) P {
	if i, found := slices.BinarySearchFunc(sorted, name, func(obj P, name string) int { return strings.Compare(obj.GetName(), name) }); found {
		return sorted[i]
	}
	var none P
	return none
}

// UserOf returns a Pod that may write to one of the named PVCs, or nil. It passes over the Pods of one Job, which may be nil.
func (v *View) UserOf(names []string, except *batchv1.Job) *corev1.Pod {
	for _, name := range names {
		for _, pod := range v.users[name] {
			if !workload.Owns(except, pod) {
				return pod
			}
		}
	}
	return nil
}

// StartFailureOf returns what keeps a running Job's Pod from starting, or nil.
func (v *View) StartFailureOf(job *batchv1.Job) *workload.StartFailure {
	for _, pod := range workload.PodsOf(job, v.Pods) {
		if failure := workload.StartFailureOf(pod); failure != nil && pod.Status.Phase == corev1.PodPending {
			return failure
		}
	}
	return nil
}

// PVCNames returns the names of the PVCs that a Pod has as volumes.
func PVCNames(spec *corev1.PodSpec) []string {
	var names []string
	for i := range spec.Volumes {
		if source := spec.Volumes[i].PersistentVolumeClaim; source != nil {
			names = append(names, source.ClaimName)
		}
	}
	return names
}

// OrdinalOf returns the ordinal of the member that a StatefulSet gives the PVC of a name, for one of its templates.
// Like the StatefulSet controller, it goes by the name alone.
func OrdinalOf(set *appsv1.StatefulSet, template, pvc string) (int, bool) {
	digits, ours := strings.CutPrefix(pvc, template+"-"+set.Name+"-")
	ordinal, err := strconv.Atoi(digits)
	return ordinal, ours && err == nil && ordinal >= 0 && strconv.Itoa(ordinal) == digits
}

// FirstOrdinal returns the ordinal of the member that a StatefulSet starts first.
func FirstOrdinal(set *appsv1.StatefulSet) int {
	if set.Spec.Ordinals == nil {
		return 0
	}
	return int(set.Spec.Ordinals.Start)
}

// UpToDate reports whether the controller has acted on a StatefulSet's spec. Until then it may still make a Pod for an earlier count.
func UpToDate(set *appsv1.StatefulSet) bool { return set.Status.ObservedGeneration >= set.Generation }
