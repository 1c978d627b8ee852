package sim

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/plan"
)

// oldName is that of the StatefulSet which runs the database before an adoption. Its PVCs are called disk-old-N.
const oldName = "old"

// oldWorkload is that StatefulSet's database. Its replicas are always a row behind.
type oldWorkload struct {
	members, leader int
	// succeeded says that a plan has made a member's Pod.
	succeeded bool
}

// inherit lays out what another operator has left: PVCs and a Service that its resource owns, and the StatefulSet.
func (s *Sim) inherit() {
	meta := func(name string) metav1.ObjectMeta {
		return metav1.ObjectMeta{Name: name, Namespace: s.Cluster.Namespace, OwnerReferences: []metav1.OwnerReference{
			{APIVersion: "example.test/v1", Kind: "Database", Name: oldName, UID: oldName, Controller: ptr.To(true)},
		}}
	}
	volume := s.Cluster.Spec.Volumes[0]
	s.old = oldWorkload{members: len(volume.ClaimNames), leader: int(*s.Cluster.Spec.Adopt.Primary)}
	s.Acked = s.newHistory(History{served: true})
	for number, name := range volume.ClaimNames {
		pvc := &corev1.PersistentVolumeClaim{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: pvcKind}, ObjectMeta: meta(name)}
		pvc.Spec.Resources.Requests, pvc.Status.Phase = corev1.ResourceList{corev1.ResourceStorage: volume.Size}, corev1.ClaimBound
		s.Put(pvc)
		s.write(s.member(number), Disk{Data: s.Acked, ran: true})
	}
	s.Put(&corev1.Service{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Service"}, ObjectMeta: meta(s.Cluster.PrimaryService()), Spec: corev1.ServiceSpec{ClusterIP: "10.96.1.1"},
	})
	s.reviveOld("")
	s.runOld()
}

// unadopted reports whether an old PVC has yet to be labelled.
func (s *Sim) unadopted() bool {
	for number := range s.old.members {
		if pvc := s.dataPVCs(s.member(number))[0]; pvc != nil && s.memberOf(pvc) == "" {
			return true
		}
	}
	return false
}

// deleteOwnPVCs deletes the PVCs that the cluster has made beside the old ones.
func (s *Sim) deleteOwnPVCs(string) bool {
	version := s.head()
	for _, pvc := range s.List(pvcKind) {
		if s.memberOf(pvc) != "" {
			s.Terminate(pvc)
		}
	}
	return s.head() != version
}

func oldPod(number int) string { return oldName + "-" + strconv.Itoa(number) }

// runOld is the StatefulSet's controller, its Pods and their client. The Pods go one at a time.
func (s *Sim) runOld() {
	if s.old.members == 0 {
		return
	}
	if s.Pod(oldPod(s.old.leader)) != nil && !s.old.succeeded {
		before := s.Acked
		s.Acked.Rows++
		for number := range s.old.members {
			if number == s.old.leader {
				s.write(s.member(number), Disk{Data: s.Acked, ran: true})
			} else if s.Pod(oldPod(number)) != nil {
				s.write(s.member(number), Disk{Data: before, ran: true, seenBehind: true})
			}
		}
	}
	wanted := s.Get("StatefulSet", oldName) != nil
	for number := range s.old.members {
		switch pod := s.Pod(oldPod(number)); {
		case wanted && pod == nil:
			s.Put(s.newOldPod(number))
		case pod != nil && pod.DeletionTimestamp != nil:
			s.Remove("Pod", pod.Name)
			return
		}
	}
}

func (s *Sim) newOldPod(number int) *corev1.Pod {
	pvc := &corev1.PersistentVolumeClaimVolumeSource{ClaimName: "disk-" + oldPod(number)}
	return &corev1.Pod{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"},
		ObjectMeta: metav1.ObjectMeta{Name: oldPod(number), Namespace: s.Cluster.Namespace, OwnerReferences: []metav1.OwnerReference{
			{APIVersion: "apps/v1", Kind: "StatefulSet", Name: oldName, Controller: ptr.To(true)},
		}},
		Spec:   corev1.PodSpec{NodeName: "node-" + strconv.Itoa(number), Volumes: []corev1.Volume{{Name: "disk", VolumeSource: corev1.VolumeSource{PersistentVolumeClaim: pvc}}}},
		Status: corev1.PodStatus{Phase: corev1.PodRunning},
	}
}

// retireOld removes the old owner and its StatefulSet, once a plan has said to.
func (s *Sim) retireOld(string) bool {
	if s.Get("StatefulSet", oldName) == nil || !slices.ContainsFunc(s.Result.Notes, func(note plan.Note) bool { return note.Reason == "OldWorkloadRuns" }) {
		return false
	}
	for _, obj := range slices.Concat(s.List(pvcKind), s.List("Service")) {
		if owner := metav1.GetControllerOfNoCopy(obj); owner != nil && owner.UID == oldName {
			s.Failf("%s goes with its old owner", obj.GetName())
		}
	}
	s.Remove("StatefulSet", oldName)
	for number := range s.old.members {
		if pod := s.Pod(oldPod(number)); pod != nil {
			s.Terminate(pod)
		}
	}
	return true
}

// reviveOld brings the old workload back, as GitOps may at any time. The operator sees it.
// Beside a member, its Pods find the data directory locked, and take no writes.
func (s *Sim) reviveOld(string) bool {
	if s.old.members == 0 || s.Get("StatefulSet", oldName) != nil {
		return false
	}
	s.Put(&appsv1.StatefulSet{
		TypeMeta:   metav1.TypeMeta{APIVersion: "apps/v1", Kind: "StatefulSet"},
		ObjectMeta: metav1.ObjectMeta{Name: oldName, Namespace: s.Cluster.Namespace},
		Spec:       appsv1.StatefulSetSpec{VolumeClaimTemplates: []corev1.PersistentVolumeClaim{{ObjectMeta: metav1.ObjectMeta{Name: "disk"}}}},
	})
	if s.Result.Status != "" {
		s.round()
	}
	return true
}

// usurp has the old workload fail over, perhaps as it stops. The new primary catches up first, and then writes.
func (s *Sim) usurp(member string) bool {
	number, _ := naming.MemberOf(s.Cluster.Name, member)
	if s.old.succeeded || int(number) == s.old.leader || s.Pod(oldPod(int(number))) == nil {
		return false
	}
	s.old.leader = int(number)
	s.Acked.Rows++
	s.write(member, Disk{Data: s.Acked, ran: true})
	return true
}

func adopt(_ *Sim, c *model.Cluster, primary string) {
	if c.Spec.Adopt = nil; primary != "" {
		c.Spec.Adopt, c.Spec.Bootstrap = &model.Adopt{Primary: number(primary)}, nil
	}
}

// inspected returns the status of an inspection that has passed.
func (s *Sim) inspected(pod *corev1.Pod, member string) []corev1.ContainerStatus {
	disk, rank := s.Disk(member), 0
	if member == s.member(s.old.leader) {
		rank = 1
	}
	words := &corev1.ContainerStateTerminated{Message: fmt.Sprintf("%d %d", disk.History, rank)}
	return []corev1.ContainerStatus{{Name: pod.Spec.Containers[0].Name, State: corev1.ContainerState{Terminated: words}}}
}

// checkForeign lets only an adoption touch someone else's object. Until a member has started, it may only drop owners.
func (s *Sim) checkForeign(action plan.Action) {
	switch {
	case s.Cluster.Spec.Adopt == nil && (s.old.members == 0 || !s.old.succeeded) || action.Verb != plan.Patch:
		s.Failf("%s touches someone else's object", action)
	case !s.old.succeeded && strings.Trim(strings.ReplaceAll(string(action.Patch), `"ownerReferences":null`, ""), "{}") != `"metadata":`:
		s.Failf("%s cannot be called off, and no member has started", action)
	}
}

// checkNoSecondServer holds a new Pod to the rule that the old workload cannot run on its PVCs.
func (s *Sim) checkNoSecondServer(pod *corev1.Pod) {
	isOld := func(pvc string) bool { return strings.HasPrefix(pvc, "disk-"+oldName+"-") }
	// Once the adopted PVCs are gone, and spec.adopt with them, this is a cluster like any other.
	adopts := s.Cluster.Spec.Adopt != nil || slices.ContainsFunc(s.List(pvcKind), func(pvc plan.Object) bool { return pvc.GetAnnotations()[s.Private.Adopted] != "" })
	if adopts && s.Get("StatefulSet", oldName) != nil && slices.ContainsFunc(pvcsOf(pod), isOld) {
		s.Failf("%s is made on a PVC that the old workload uses", pod.Name)
	}
}

// oldMayRun reports whether anything of the old workload is there, or the last plan had yet to look for it.
func (s *Sim) oldMayRun() bool {
	return s.Get("StatefulSet", oldName) != nil || slices.ContainsFunc(s.List("Pod"), isOldPod) ||
		slices.ContainsFunc(s.Result.Notes, func(note plan.Note) bool { return note.Reason == "ReadingWorkloads" })
}

func isOldPod(pod plan.Object) bool { return strings.HasPrefix(pod.GetName(), oldName+"-") }
