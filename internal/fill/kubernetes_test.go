package fill_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/fill"
	"github.com/podwright/podwright/internal/workload"
	"github.com/podwright/podwright/plan"
)

// This file plays Kubernetes and the database, and holds the invariants. A disk holds one word: nothing,
// halfWritten, or the name of the line of data that it has all of.
const (
	halfWritten = "half"
	founded     = "founded"
)

func (w *world) set() *appsv1.StatefulSet {
	set, _ := w.kinds["StatefulSet"]["shop"].(*appsv1.StatefulSet)
	return set
}

func (w *world) pvc(name string) *corev1.PersistentVolumeClaim {
	pvc, _ := w.kinds["PersistentVolumeClaim"][name].(*corev1.PersistentVolumeClaim)
	return pvc
}

func (w *world) pods() []*corev1.Pod { return all[*corev1.Pod](w.kinds["Pod"]) }

func (w *world) members() []*corev1.Pod {
	return slices.DeleteFunc(w.pods(), func(pod *corev1.Pod) bool { return len(pod.OwnerReferences) > 0 })
}

// controllers act each on its own, in any order.
func (w *world) controllers() []func() {
	return []func(){w.statefulSetController, w.jobController, w.startPods, w.endPods, w.storage}
}

func (w *world) newPod(name string, spec *corev1.PodSpec) *corev1.Pod {
	return &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: name, Namespace: namespace}, Spec: *spec, Status: corev1.PodStatus{Phase: corev1.PodPending}}
}

// statefulSetController starts all the members at once, which is the harder case.
func (w *world) statefulSetController() {
	set := w.set()
	if set == nil {
		for _, pod := range w.members() {
			w.beginDeleting(pod)
		}
		return
	}
	var counted []string
	for ordinal := range *set.Spec.Replicas {
		name, spec := fmt.Sprint("shop-", ordinal), &corev1.PodSpec{}
		if counted = append(counted, name); w.kinds["Pod"][name] != nil {
			continue
		}
		for _, template := range set.Spec.VolumeClaimTemplates {
			pvc := template.DeepCopy()
			if pvc.Name, pvc.Namespace = template.Name+"-"+name, namespace; w.pvc(pvc.Name) == nil {
				pvc.Labels = set.Spec.Selector.MatchLabels
				w.store(pvc)
			}
			source := corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: pvc.Name}}
			spec.Volumes = append(spec.Volumes, corev1.Volume{Name: template.Name, VolumeSource: source})
		}
		w.store(w.newPod(name, spec))
	}
	for _, pod := range w.members() {
		if !slices.Contains(counted, pod.Name) {
			w.beginDeleting(pod)
		}
	}
	edit(&w.server, set, func(set *appsv1.StatefulSet) {
		set.Status.ObservedGeneration, set.Status.Replicas = set.Generation, int32(len(w.members()))
	})
}

func (w *world) jobController() {
	for _, job := range all[*batchv1.Job](w.kinds["Job"]) {
		pods := workload.PodsOf(job, w.pods())
		switch {
		case job.DeletionTimestamp != nil && len(pods) == 0:
			w.remove(job)
		case job.DeletionTimestamp != nil:
			w.beginDeleting(pods[0])
		case ptr.Deref(job.Spec.Suspend, false):
		case len(pods) == 0:
			pod := w.newPod(job.Name+"-"+string(job.UID), &job.Spec.Template.Spec)
			pod.OwnerReferences = []metav1.OwnerReference{{Kind: "Job", Name: job.Name, UID: job.UID}}
			w.store(pod)
		case workload.Ended(pods[0]):
			outcome := map[corev1.PodPhase]batchv1.JobConditionType{corev1.PodSucceeded: batchv1.JobComplete, corev1.PodFailed: batchv1.JobFailed}[pods[0].Status.Phase]
			edit(&w.server, job, func(job *batchv1.Job) {
				job.Status.Conditions = []batchv1.JobCondition{{Type: outcome, Status: corev1.ConditionTrue, Reason: "Simulated"}}
			})
			if work := commandOf(pods[0]); work[0] == "restore" {
				w.finished[work[1]] = true
			}
		}
	}
}

// commandOf returns the verb and the arguments of a Job's Pod.
func commandOf(pod *corev1.Pod) []string { return pod.Spec.Containers[0].Command }

// disksOf returns the data PVCs that a Pod mounts.
func (w *world) disksOf(pod *corev1.Pod) []*corev1.PersistentVolumeClaim {
	var disks []*corev1.PersistentVolumeClaim
	for _, volume := range pod.Spec.Volumes {
		if slices.Contains(w.dataVolumes, volume.Name) {
			disks = append(disks, w.pvc(volume.PersistentVolumeClaim.ClaimName))
		}
	}
	return disks
}

func (w *world) write(pod *corev1.Pod, content string) {
	for _, disk := range w.disksOf(pod) {
		w.disks[disk.UID] = content
	}
}

func (w *world) startPods() {
	for _, pod := range w.pods() {
		if pod.Status.Phase != corev1.PodPending || pod.DeletionTimestamp != nil || !w.bind(pod) {
			continue
		}
		for _, other := range w.pods() {
			shares := slices.ContainsFunc(w.disksOf(other), func(disk *corev1.PersistentVolumeClaim) bool { return slices.Contains(w.disksOf(pod), disk) })
			w.require(!shares || other.Status.Phase != corev1.PodRunning, "%s starts on a disk that %s is using", pod.Name, other.Name)
		}
		if len(pod.OwnerReferences) == 0 {
			w.startMember(pod)
		} else {
			w.startJob(pod)
		}
		edit(&w.server, pod, func(pod *corev1.Pod) {
			pod.Spec.NodeName, pod.Status.Phase = "node", corev1.PodRunning
			pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}
		})
	}
}

// bind provisions a Pod's PVCs, as under WaitForFirstConsumer, and reports whether it can start.
func (w *world) bind(pod *corev1.Pod) bool {
	for _, name := range fill.PVCNames(&pod.Spec) {
		pvc := w.pvc(name)
		if pvc == nil || pvc.DeletionTimestamp != nil {
			return false
		}
		if source := pvc.Spec.DataSource; source != nil && pvc.Spec.VolumeName == "" {
			snapshot := w.kinds["VolumeSnapshot"][source.Name]
			if snapshot == nil || w.disks[snapshot.GetUID()] == "" {
				return false
			}
			w.disks[pvc.UID] = w.disks[snapshot.GetUID()]
		}
		edit(&w.server, pvc, func(pvc *corev1.PersistentVolumeClaim) { pvc.Spec.VolumeName = "volume" })
	}
	return true
}

func (w *world) startMember(pod *corev1.Pod) {
	if w.line == "" && pod.Name == "shop-0" && w.disks[w.disksOf(pod)[0].UID] == "" {
		w.line = founded
		w.write(pod, founded)
	}
	for _, disk := range w.disksOf(pod) {
		w.require(w.line != "" && w.disks[disk.UID] == w.line, "%s starts on %q, and the cluster's data is %q", pod.Name, w.disks[disk.UID], w.line)
	}
	if lock := w.kinds["ConfigMap"]["lock"]; lock != nil {
		w.require(lock.GetLabels()["line"] == w.line, "%s finds the lock of %s", pod.Name, lock.GetLabels()["line"])
	} else {
		w.store(&corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "lock", Namespace: namespace, Labels: map[string]string{"line": w.line}}})
	}
}

func (w *world) startJob(pod *corev1.Pod) {
	switch work := commandOf(pod); work[0] {
	case "restore":
		w.require(!w.finished[work[1]], "restore %s runs again", work[1])
		w.require(len(w.members()) == 0, "restore %s runs beside a member", work[1])
	case "bootstrap":
		for _, disk := range w.disksOf(pod) {
			w.require(w.line == "" || !w.served[disk.UID], "the bootstrap overwrites %s", disk.Name)
		}
	case "clone":
		for _, disk := range w.disksOf(pod) {
			w.require(!w.served[disk.UID], "a clone overwrites %s, on which a member has run", disk.Name)
		}
	}
	w.started = append(w.started, strings.Join(commandOf(pod), " "))
	w.write(pod, halfWritten)
}

func (w *world) endPods() {
	for _, pod := range w.pods() {
		switch {
		case pod.DeletionTimestamp != nil:
			w.remove(pod)
		case pod.Status.Phase != corev1.PodRunning:
		case len(pod.OwnerReferences) == 0:
			for _, disk := range w.disksOf(pod) {
				w.served[disk.UID] = true
			}
		case !w.jobsHang:
			edit(&w.server, pod, func(pod *corev1.Pod) { pod.Status.Phase = w.finishJob(pod) })
		}
	}
}

func (w *world) finishJob(pod *corev1.Pod) corev1.PodPhase {
	work := commandOf(pod)
	if slices.Contains(work, broken) {
		return corev1.PodFailed
	}
	switch work[0] {
	case "restore", "bootstrap":
		w.line = strings.Join(work, "-")
	case "clone":
		if !slices.ContainsFunc(w.members(), workload.Ready) {
			return corev1.PodFailed
		}
	}
	w.write(pod, w.line)
	return corev1.PodSucceeded
}

// storage cuts snapshots, and finishes the deletions that nothing holds up.
func (w *world) storage() {
	for _, snapshot := range all[*unstructured.Unstructured](w.kinds["VolumeSnapshot"]) {
		name, _, _ := unstructured.NestedString(snapshot.Object, "spec", "source", "persistentVolumeClaimName")
		if source := w.pvc(name); source != nil && snapshot.Object["status"] == nil {
			w.disks[snapshot.GetUID()] = w.disks[source.UID]
			w.started = append(w.started, "snapshot "+strconv.Quote(name))
			edit(&w.server, snapshot, func(s *unstructured.Unstructured) {
				s.Object["status"] = map[string]any{"readyToUse": true, "restoreSize": "2Gi"}
			})
		}
	}
	for _, kind := range []string{"PersistentVolumeClaim", "VolumeSnapshot", "ConfigMap"} {
		for _, obj := range all[plan.Object](w.kinds[kind]) {
			// Even a Pod that has ended keeps its PVCs from going.
			used := slices.ContainsFunc(w.pods(), func(pod *corev1.Pod) bool {
				return pod.Spec.NodeName != "" && slices.Contains(fill.PVCNames(&pod.Spec), obj.GetName())
			})
			if obj.GetDeletionTimestamp() != nil && !used {
				w.forgetWithdrawnBootstrap(obj)
				w.remove(obj)
			}
		}
	}
}

// forgetWithdrawnBootstrap allows for a Job that succeeds just as its bootstrap is withdrawn. The user has asked for an empty cluster.
func (w *world) forgetWithdrawnBootstrap(deleted plan.Object) {
	if pvc, ok := deleted.(*corev1.PersistentVolumeClaim); ok && fill.RecordOf(pvc).State == fill.Bootstrapping {
		w.require(!w.served[pvc.UID], "%s is deleted, though a member has run on it", pvc.Name)
		w.line = ""
	}
}
