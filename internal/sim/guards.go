package sim

import (
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

// guard holds every action to the rules that no plan may break.
func (s *Sim) guard(action plan.Action, live plan.Object) {
	if live != nil && live.GetLabels()[s.Keys.Cluster] != s.base() && live.GetAnnotations()[s.Keys.Digest] == "" {
		s.Failf("%s touches someone else's object", action)
	}
	switch live := live.(type) {
	case *corev1.PersistentVolumeClaim:
		if action.Verb == plan.Delete && !s.MayDeleteClaims {
			s.Failf("%s deletes a claim unasked", action)
		}
	case *corev1.Pod:
		if action.Verb == plan.Delete && ready(live) && !s.MayStopAll && !s.Deleting && !s.Cluster.Spec.Hibernate {
			s.guardStop(live)
		}
	case *batchv1.Job:
		if action.Verb != plan.Delete {
			s.Failf("%s changes a Job", action)
		}
	}
}

func (s *Sim) guardStop(pod *corev1.Pod) {
	for name := range s.stopped {
		if other := s.Pod(name); name != pod.Name && (other != nil || s.wanted(name)) {
			s.Failf("two members down: %s is stopped while %s, stopped earlier, is not back", pod.Name, name)
		}
	}
	s.stopped[pod.Name] = true
	_, canSwitch := s.Cluster.Engine.Tasks[model.TaskSwitchover]
	if s.Leader == pod.Name && canSwitch && s.Cluster.Engine.Primary.By != model.ByCaller && (s.members() > 1 || !s.wanted(pod.Name)) {
		s.Failf("the primary %s is stopped without a switchover", pod.Name)
	}
}
