package sim

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/naming"
)

const claimKind = "PersistentVolumeClaim"

// BadImage is an image that never starts.
const BadImage = "example.test/missing:1"

// tick lets everything but the operator take a step. In a storm, each may dawdle.
func (s *Sim) tick() {
	s.runClaims()
	s.runJobs()
	for _, pod := range s.MemberPods() {
		if !s.Chance(3) {
			s.runMember(pod)
		}
	}
	s.elect()
	s.writeRow()
	s.disturb()
	for _, controller := range s.Controllers {
		controller(s)
	}
}

// Pod returns a Pod to read, or nil.
func (s *Sim) Pod(name string) *corev1.Pod {
	pod, _ := s.Get("Pod", name).(*corev1.Pod)
	return pod
}

// Claim returns a claim to read, or nil.
func (s *Sim) Claim(name string) *corev1.PersistentVolumeClaim {
	claim, _ := s.Get(claimKind, name).(*corev1.PersistentVolumeClaim)
	return claim
}

// MemberPods returns the members' Pods to read.
func (s *Sim) MemberPods() []*corev1.Pod {
	var pods []*corev1.Pod
	for _, obj := range s.List("Pod") {
		if pod, ok := obj.(*corev1.Pod); ok && pod.Labels[s.Keys.Component] == naming.ComponentMember {
			pods = append(pods, pod)
		}
	}
	return pods
}

func ready(pod *corev1.Pod) bool {
	return pod != nil && pod.DeletionTimestamp == nil && len(pod.Status.Conditions) > 0
}

func ended(pod *corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodFailed || pod.Status.Phase == corev1.PodSucceeded
}

func (s *Sim) runMember(pod *corev1.Pod) {
	switch {
	case pod.DeletionTimestamp != nil:
		s.Remove("Pod", pod.Name)
	case ended(pod) || ready(pod) || !s.canStart(pod):
	case s.open(pod):
		s.Log(" ", pod.Name, "is ready")
		delete(s.stopped, pod.Name)
		Edit(s.Server, pod, func(pod *corev1.Pod) {
			pod.Status = corev1.PodStatus{Phase: corev1.PodRunning, Conditions: []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}}
			s.labelRole(pod)
		})
	}
}

// canStart reports whether the kubelet could start a Pod's containers.
func (s *Sim) canStart(pod *corev1.Pod) bool {
	if pod.Spec.Containers[0].Image == BadImage || s.Get("ConfigMap", naming.ConfigMap(s.Cluster.Name)) == nil {
		return false
	}
	return !slices.ContainsFunc(ClaimsOf(pod), func(name string) bool {
		claim := s.Claim(name)
		return claim == nil || claim.DeletionTimestamp != nil || claim.Status.Phase != corev1.ClaimBound
	})
}

// ClaimsOf returns the names of the claims that a Pod mounts.
func ClaimsOf(pod *corev1.Pod) []string {
	var names []string
	for _, volume := range pod.Spec.Volumes {
		if volume.PersistentVolumeClaim != nil {
			names = append(names, volume.PersistentVolumeClaim.ClaimName)
		}
	}
	return names
}

// Users returns the Pods that mount a claim and have not ended.
func (s *Sim) Users(claim string) []*corev1.Pod {
	var users []*corev1.Pod
	for _, obj := range s.List("Pod") {
		if pod, ok := obj.(*corev1.Pod); ok && !ended(pod) && slices.Contains(ClaimsOf(pod), claim) {
			users = append(users, pod)
		}
	}
	return users
}

// runClaims binds a claim once a Pod uses it, as WaitForFirstConsumer does, and removes a deleted one
// once none does. A claim with a data source is left to the scenario's own controller.
func (s *Sim) runClaims() {
	for _, obj := range s.List(claimKind) {
		claim := s.Claim(obj.GetName())
		switch {
		case claim.DeletionTimestamp != nil:
			if len(s.Users(claim.Name)) == 0 {
				s.Remove(claimKind, claim.Name)
			}
		case claim.Status.Phase != corev1.ClaimBound && claim.Spec.DataSource == nil && claim.Spec.DataSourceRef == nil && len(s.Users(claim.Name)) > 0:
			Edit(s.Server, claim, func(claim *corev1.PersistentVolumeClaim) { claim.Status.Phase = corev1.ClaimBound })
		}
	}
}

// disturb evicts a Pod or moves the primary's role.
func (s *Sim) disturb() {
	pods := s.MemberPods()
	if s.steady || len(pods) == 0 || !s.Chance(8) {
		return
	}
	pod := pods[s.Rand.IntN(len(pods))]
	switch fault := s.Rand.IntN(3); {
	case pod.DeletionTimestamp != nil || ended(pod):
	case fault == 0:
		if s.Leader != "" && s.Leader != pod.Name && ready(pod) && s.agentElects() {
			s.Log("! failover to", pod.Name)
			s.Promote(pod.Name)
		}
	case s.Leader == pod.Name && (s.Deleting || s.fragile()):
		// With no agent's memory to go by, and before any operator could note the role, no plan could be right.
	case fault == 1:
		s.Log("! drain evicts", pod.Name)
		s.Terminate(pod)
	default:
		s.Log("! the kubelet evicts", pod.Name)
		Edit(s.Server, pod, func(pod *corev1.Pod) { pod.Status = corev1.PodStatus{Phase: corev1.PodFailed, Reason: "Evicted"} })
	}
}

// memberOf returns the Pod's name of the member whose claims a member's or a Job's Pod mounts.
func (s *Sim) memberOf(pod *corev1.Pod) string {
	if number, ok := pod.Labels[s.Keys.Member]; ok {
		return s.base() + "-" + number
	}
	return ""
}

// Env returns the value of a variable of a Pod's first container.
func Env(pod *corev1.Pod, name string) string {
	for _, env := range pod.Spec.Containers[0].Env {
		if env.Name == name {
			return strings.ReplaceAll(env.Value, "$$", "$")
		}
	}
	return ""
}
