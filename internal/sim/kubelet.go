package sim

import (
	"reflect"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podwright/podwright/naming"
)

// BadImage is an image that never starts.
const BadImage = "example.test/missing:1"

// tick lets everything but the operator take a step. In a storm, each may dawdle.
func (s *Sim) tick() {
	s.now = s.now.Add(time.Second)
	s.runNodeController()
	s.runStorage()
	s.runOld()
	s.runJobs()
	for _, pod := range s.MemberPods() {
		if !s.Chance(3) {
			s.runMember(pod)
		}
	}
	for _, pod := range s.MemberPods() {
		s.measure(pod)
	}
	s.runAgent()
	s.writeRow()
}

// Pod returns a Pod to read, or nil.
func (s *Sim) Pod(name string) *corev1.Pod {
	pod, _ := s.Get("Pod", name).(*corev1.Pod)
	return pod
}

// MemberPods returns the members' Pods to read.
func (s *Sim) MemberPods() []*corev1.Pod {
	var pods []*corev1.Pod
	for _, obj := range s.List("Pod") {
		if pod := obj.(*corev1.Pod); pod.Labels[s.Keys.Component] == naming.ComponentMember {
			pods = append(pods, pod)
		}
	}
	return pods
}

// Ready reports whether a Pod, which may be nil, passes its probes and is not being deleted.
func Ready(pod *corev1.Pod) bool {
	return pod != nil && pod.DeletionTimestamp == nil && len(pod.Status.Conditions) > 0 && pod.Status.Conditions[0].Status == corev1.ConditionTrue
}

func ended(pod *corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodFailed || pod.Status.Phase == corev1.PodSucceeded
}

// stuck reports whether a Pod's status says why it does not start.
func stuck(pod *corev1.Pod) bool { return pod.Status.Phase == corev1.PodPending }

func (s *Sim) runMember(pod *corev1.Pod) {
	switch {
	case pod.DeletionTimestamp != nil:
		s.finishPod(pod)
	case ended(pod) || pod.Status.Phase == corev1.PodRunning || !s.starts(pod):
	default:
		s.open(pod)
	}
}

// finishPod removes a Pod that is being deleted, which takes its node's kubelet if it has run.
func (s *Sim) finishPod(pod *corev1.Pod) {
	if pod.Status.Phase != corev1.PodRunning || !s.faults[dead.on(s.memberOf(pod))] {
		s.Remove("Pod", pod.Name)
	}
}

// open starts a member's database.
func (s *Sim) open(pod *corev1.Pod) {
	for _, pvc := range s.dataPVCs(pod.Name) {
		// The old workload may return after the Pod was made, which is for checkNoSecondServer to judge.
		if pvc != nil && slices.ContainsFunc(s.users(pvc.Name), func(user *corev1.Pod) bool { return user != pod && !isOldPod(user) }) {
			s.Failf("%s starts while a Job uses its PVC %s", pod.Name, pvc.Name)
		}
	}
	status := corev1.PodStatus{Phase: corev1.PodRunning}
	switch pvc := s.dataPVCs(pod.Name)[0]; {
	case s.disks[pvc.UID].Partial:
		s.Failf("%s starts on a half-filled PVC", pod.Name)
	case s.Disk(pod.Name).Partial:
		// The PVCs lost one of their set before any mark said that they held data.
		status = waiting(corev1.PodRunning, "CrashLoopBackOff")
	case !s.fitsImage(pod):
		status = crashesOnVersion()
	default:
		s.Settings = s.liveFiles()
	}
	s.setStatus(pod, status)
}

func waiting(phase corev1.PodPhase, reason string) corev1.PodStatus {
	state := corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: reason}}
	return corev1.PodStatus{Phase: phase, ContainerStatuses: []corev1.ContainerStatus{{Name: "main", State: state, RestartCount: 9}}}
}

func (s *Sim) setStatus(pod *corev1.Pod, status corev1.PodStatus) {
	if !reflect.DeepEqual(pod.Status, status) {
		Edit(s.Server, pod, func(pod *corev1.Pod) { pod.Status = status })
	}
}

// starts reports whether the kubelet can start a Pod's containers, and otherwise says why on the Pod.
func (s *Sim) starts(pod *corev1.Pod) bool {
	member := s.memberOf(pod)
	unbound := func(name string) bool {
		pvc := s.PVC(name)
		return pvc == nil || pvc.DeletionTimestamp != nil || pvc.Status.Phase != corev1.ClaimBound
	}
	switch isJob := pod.Name != member; {
	case s.faults[dead.on(member)] || s.faults[stalled.on(member)] || isJob && s.faults[stalled.on("jobs")]:
		if len(pod.Status.Conditions) == 0 {
			s.setStatus(pod, corev1.PodStatus{Phase: corev1.PodPending, Conditions: []corev1.PodCondition{{
				Type: corev1.PodScheduled, Status: corev1.ConditionFalse, LastTransitionTime: metav1.NewTime(s.now),
				Reason: corev1.PodReasonUnschedulable, Message: "0/3 nodes are available",
			}}})
		}
	case pod.Spec.Containers[0].Image == BadImage:
		s.setStatus(pod, waiting(corev1.PodPending, "ImagePullBackOff"))
	default:
		return s.Get("ConfigMap", naming.ConfigMap(s.Cluster.Name)) != nil && !slices.ContainsFunc(pvcsOf(pod), unbound)
	}
	return false
}

// memberOf returns the Pod's name of the member that a Pod, a Job or a PVC belongs to, if any.
func (s *Sim) memberOf(obj metav1.Object) string {
	if number, ok := obj.GetLabels()[s.Keys.Member]; ok {
		return naming.Base(s.Cluster.Name) + "-" + number
	}
	return ""
}

// Env returns the value of a variable in the first of a Pod's containers that has it.
func Env(pod *corev1.Pod, name string) string {
	for _, container := range pod.Spec.Containers {
		for _, env := range container.Env {
			if env.Name == name {
				return strings.ReplaceAll(env.Value, "$$", "$")
			}
		}
	}
	return ""
}
