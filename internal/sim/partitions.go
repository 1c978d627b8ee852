package sim

import (
	corev1 "k8s.io/api/core/v1"
)

// A partition leaves a member running. Cut off from the API server, it looks to Kubernetes just as on a dead node, while it
// goes on committing or replicating. Cut off from the other members, it looks healthy and gets no rows.

// sever cuts a member's node off from the API server alone.
func (s *Sim) sever(member string) bool {
	if s.alive(s.Pod(member)) && !s.peers() {
		s.faults[severed.on(member)] = true
	}
	return s.vanish(member)
}

// isolate cuts a member's node off from the other members alone. A primary gives its role up.
func (s *Sim) isolate(member string) bool {
	for _, pod := range s.MemberPods() {
		if s.Leader == member && pod.Name != member {
			s.handOver(pod.Name)
		}
	}
	return lasting(lagging)(s, member)
}

// runsUnseen reports whether a Pod, which may be nil, runs where its kubelet neither reports nor hears of its deletion.
func (s *Sim) runsUnseen(pod *corev1.Pod) bool {
	return pod != nil && s.faults[severed.on(pod.Name)] && pod.Status.Phase == corev1.PodRunning
}

// commits reports whether there is a primary that takes writes.
func (s *Sim) commits() bool {
	leader := s.Pod(s.Leader)
	return Ready(leader) || s.runsUnseen(leader)
}

// replaceStrandedPrimary has a primary that Kubernetes has taken out of its Service give way, if a replica would take over with every row.
func (s *Sim) replaceStrandedPrimary() {
	stranded := s.Pod(s.Leader)
	if !s.runsUnseen(stranded) || s.unnoticed(stranded) || !s.agentElects() {
		return
	}
	for _, pod := range s.MemberPods() {
		if s.serves(pod) && s.Disk(pod.Name).Data == s.Acked && !s.excluded(pod.Name) {
			s.promote(pod)
			return
		}
	}
}
