package sim

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podwright/podwright/plan"
)

// ticksToNotice is how long Kubernetes takes to notice a dead node. The engine fails over well before that.
const ticksToNotice = 10

// vanish takes a member's node away. Its Pod stays Ready, with its label, until Kubernetes notices.
func (s *Sim) vanish(member string) bool {
	if pod := s.Pod(member); s.alive(pod) {
		p := s.processes[pod.UID]
		p.unnoticed = ticksToNotice
		s.processes[pod.UID] = p
	}
	return lasting(dead)(s, member)
}

// die is vanish, and then as long as it takes Kubernetes to notice this node, and so every one that died before it.
func (s *Sim) die(member string) bool {
	died := s.vanish(member)
	s.noticeDeadNodes()
	return died
}

func (s *Sim) noticeDeadNodes() {
	for range ticksToNotice {
		s.runNodeController()
	}
}

// runNodeController marks the Pods of a dead node as not ready. It leaves the kubelet's own conditions as they were.
func (s *Sim) runNodeController() {
	if len(s.faults) == 0 {
		return
	}
	for _, pod := range s.MemberPods() {
		if !s.unnoticed(pod) {
			continue
		}
		p := s.processes[pod.UID]
		p.unnoticed--
		s.processes[pod.UID] = p
		s.moves++
		if p.unnoticed > 0 {
			continue
		}
		status := corev1.PodStatus{Phase: corev1.PodRunning, Conditions: []corev1.PodCondition{s.readiness(corev1.ConditionFalse)}}
		if Ready(pod) {
			status.Conditions = append(status.Conditions, corev1.PodCondition{Type: corev1.ContainersReady, Status: corev1.ConditionTrue})
		}
		s.setStatus(pod, status)
	}
}

func (s *Sim) readiness(status corev1.ConditionStatus) corev1.PodCondition {
	return corev1.PodCondition{Type: corev1.PodReady, Status: status, LastTransitionTime: metav1.NewTime(s.now)}
}

// unnoticed reports whether a Pod, which may be nil, is on a dead node that Kubernetes still takes for alive.
func (s *Sim) unnoticed(pod *corev1.Pod) bool {
	return pod != nil && s.faults[dead.on(pod.Name)] && s.processes[pod.UID].unnoticed > 0
}

// misleads reports whether the Pods say something that is no longer true, which no plan can know.
func (s *Sim) misleads() bool {
	return len(s.faults) > 0 && slices.ContainsFunc(s.MemberPods(), s.unnoticed)
}

// serves reports whether a Pod, which may be nil, is ready in truth.
func (s *Sim) serves(pod *corev1.Pod) bool { return Ready(pod) && !s.faults[dead.on(pod.Name)] }

// willKnowSoon reports whether the plan doubts a leftover label, and has seen to it that a later plan can tell.
func (s *Sim) willKnowSoon() bool {
	touches := slices.ContainsFunc(s.Result.Actions, func(a plan.Action) bool { return a.Verb == plan.Patch && a.Ref.Kind == "Pod" && a.Ref.Name == s.Leader })
	return s.dataPVCs(s.Leader)[0].Annotations[s.Private.StaleLabel] != "" && (touches || s.isShortWait(s.Result.LookAgainAt))
}
