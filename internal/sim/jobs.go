package sim

import (
	"errors"
	"maps"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/model"
)

// Task plays one of the engine's Jobs. The member is the name of the Pod whose claims it mounts, if any.
type Task struct {
	// Begin runs when the Job's Pod starts, and Finish some ticks later, unless the Job is deleted first.
	// An error from Finish fails the Job, and ErrNotYet keeps it running.
	Begin  func(s *Sim, pod *corev1.Pod, member string)
	Finish func(s *Sim, pod *corev1.Pod, member string) error
}

// ErrNotYet keeps a Job running.
var ErrNotYet = errors.New("not yet")

func defaultTasks() map[model.TaskName]Task {
	return map[model.TaskName]Task{
		model.TaskSwitchover: {Finish: switchOver},
		model.TaskReconfigure: {
			// It takes effect before the Job is seen to complete.
			Begin: func(s *Sim, _ *corev1.Pod, _ string) { s.Settings = s.liveFiles() },
		},
	}
}

func switchOver(s *Sim, pod *corev1.Pod, _ string) error {
	candidates := strings.Fields(Env(pod, "PODWRIGHT_CANDIDATES"))
	if slices.Contains(candidates, s.Leader) {
		return nil
	}
	for _, name := range candidates {
		if s.Leader != "" && ready(s.Pod(name)) {
			s.Promote(name)
			return nil
		}
	}
	return ErrNotYet
}

func (s *Sim) runJobs() {
	for _, obj := range s.List("Job") {
		if job, ok := obj.(*batchv1.Job); ok && !s.Chance(3) {
			s.runJob(job)
		}
	}
}

func (s *Sim) runJob(job *batchv1.Job) {
	pod := s.Pod(job.Name + "-abcde")
	task := s.Tasks[model.TaskName(job.Labels[s.Keys.Task])]
	switch {
	case job.DeletionTimestamp != nil && pod != nil:
		s.Remove("Pod", pod.Name)
	case job.DeletionTimestamp != nil:
		s.Remove("Job", job.Name)
	case len(job.Status.Conditions) > 0:
	case pod == nil:
		s.Put(jobPod(job))
	case pod.Status.Phase == corev1.PodRunning:
		s.finishJob(job, pod, task)
	case s.canStart(pod):
		member := s.memberOf(pod)
		if other := s.Pod(member); other != nil && !ended(other) {
			s.Failf("Job %s runs beside %s on the same claim", job.Name, member)
		}
		if task.Begin != nil {
			task.Begin(s, pod, member)
		}
		Edit(s.Server, pod, func(pod *corev1.Pod) { pod.Status.Phase = corev1.PodRunning })
	}
}

func jobPod(job *batchv1.Job) *corev1.Pod {
	return &corev1.Pod{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"},
		ObjectMeta: metav1.ObjectMeta{
			Name: job.Name + "-abcde", Namespace: job.Namespace, Labels: maps.Clone(job.Spec.Template.Labels),
			OwnerReferences: []metav1.OwnerReference{{APIVersion: "batch/v1", Kind: "Job", Name: job.Name, UID: job.UID, Controller: ptr.To(true)}},
		},
		Spec: job.Spec.Template.Spec,
	}
}

func (s *Sim) finishJob(job *batchv1.Job, pod *corev1.Pod, task Task) {
	var err error
	if task.Finish != nil {
		err = task.Finish(s, pod, s.memberOf(pod))
	}
	if errors.Is(err, ErrNotYet) {
		return
	}
	status, outcome := corev1.PodStatus{Phase: corev1.PodSucceeded}, batchv1.JobComplete
	if err != nil {
		last := corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: 1, Message: err.Error()}}
		status, outcome = corev1.PodStatus{Phase: corev1.PodFailed, ContainerStatuses: []corev1.ContainerStatus{{State: last}}}, batchv1.JobFailed
	}
	s.Log("  Job", job.Name, string(outcome))
	Edit(s.Server, pod, func(pod *corev1.Pod) { pod.Status = status })
	Edit(s.Server, job, func(job *batchv1.Job) {
		job.Status.Conditions = []batchv1.JobCondition{{Type: outcome, Status: corev1.ConditionTrue}}
	})
}
