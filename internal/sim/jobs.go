package sim

import (
	"errors"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
)

// errNotYet keeps a Job running.
var errNotYet = errors.New("not yet")

func (s *Sim) jobs() []*batchv1.Job {
	var jobs []*batchv1.Job
	for _, obj := range s.List("Job") {
		jobs = append(jobs, obj.(*batchv1.Job))
	}
	return jobs
}

func podOf(job *batchv1.Job) string { return job.Name + "-abcde" }

func finished(job *batchv1.Job) bool { return len(job.Status.Conditions) > 0 }

func (s *Sim) runJobs() {
	for _, job := range s.jobs() {
		if !s.Chance(3) {
			s.runJob(job)
		}
	}
}

func (s *Sim) runJob(job *batchv1.Job) {
	pod, member := s.Pod(podOf(job)), s.memberOf(job)
	switch halted := job.DeletionTimestamp != nil || ptr.Deref(job.Spec.Suspend, false); {
	case halted && pod != nil:
		s.finishPod(pod)
	case job.DeletionTimestamp != nil:
		s.Remove("Job", job.Name)
	case halted || finished(job):
	case pod == nil:
		s.Put(jobPod(job))
	case pod.Status.Phase == corev1.PodRunning:
		if !s.faults[dead.on(member)] {
			s.finishJob(job, pod)
		}
	case s.starts(pod):
		if other := s.Pod(member); other != nil && !ended(other) {
			s.Failf("Job %s runs beside %s on the same PVC", job.Name, member)
		}
		s.beginTask(job, pod)
		s.setStatus(pod, corev1.PodStatus{Phase: corev1.PodRunning})
	}
}

func jobPod(job *batchv1.Job) *corev1.Pod {
	return &corev1.Pod{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"},
		ObjectMeta: metav1.ObjectMeta{
			Name: podOf(job), Namespace: job.Namespace, Labels: job.Spec.Template.Labels,
			OwnerReferences: []metav1.OwnerReference{{APIVersion: "batch/v1", Kind: "Job", Name: job.Name, UID: job.UID, Controller: ptr.To(true)}},
		},
		Spec: job.Spec.Template.Spec,
	}
}

func (s *Sim) finishJob(job *batchv1.Job, pod *corev1.Pod) {
	err := s.finishTask(job, pod)
	if errors.Is(err, errNotYet) {
		return
	}
	status, outcome := corev1.PodStatus{Phase: corev1.PodSucceeded}, batchv1.JobComplete
	if err != nil {
		last := corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: 1, Message: err.Error()}}
		status, outcome = corev1.PodStatus{Phase: corev1.PodFailed, ContainerStatuses: []corev1.ContainerStatus{{State: last}}}, batchv1.JobFailed
	}
	if err == nil && s.taskOf(job) == model.TaskInspect {
		status.ContainerStatuses = s.inspected(pod, s.memberOf(job))
	}
	s.setStatus(pod, status)
	Edit(s.Server, job, func(job *batchv1.Job) {
		job.Status.Conditions = []batchv1.JobCondition{{Type: outcome, Status: corev1.ConditionTrue, LastTransitionTime: metav1.NewTime(s.now)}}
	})
}

// fireSchedule is the CronJob controller, at the scheduled time.
func (s *Sim) fireSchedule() bool {
	schedule, _ := s.Get("CronJob", naming.CronJob(s.Cluster.Name)).(*batchv1.CronJob)
	if schedule == nil || *schedule.Spec.Suspend || s.Get("Job", schedule.Name+"-1") != nil {
		return false
	}
	template := schedule.Spec.JobTemplate.DeepCopy()
	job := &batchv1.Job{TypeMeta: metav1.TypeMeta{APIVersion: "batch/v1", Kind: "Job"}, ObjectMeta: template.ObjectMeta, Spec: template.Spec}
	job.Name, job.Namespace = schedule.Name+"-1", schedule.Namespace
	job.OwnerReferences = []metav1.OwnerReference{{APIVersion: "batch/v1", Kind: "CronJob", Name: schedule.Name, UID: schedule.UID, Controller: ptr.To(true)}}
	s.Put(job)
	return true
}
