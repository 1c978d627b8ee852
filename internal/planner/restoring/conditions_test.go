package restoring_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/planner/draft"
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/internal/planner/restoring"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

// turn runs the step, saves the state, and applies its patches to the first object.
func (s *scene) turn() []metav1.Condition {
	c := s.resolved()
	v, err := observed.Read(c, plan.Observe(append(observed.Queries(c), restoring.Queries(c)...), s.objects), time.Time{})
	s.must(err)
	drafted := draft.New(v, &s.state)
	drafted.FilesCurrent = true
	restoring.Step(v, drafted)
	p, err := drafted.Finish()
	s.must(err)
	for _, action := range p.Actions {
		if action.Verb == plan.Patch && action.Ref.Name == s.objects[0].GetName() {
			s.must(json.Unmarshal(action.Patch, s.objects[0]))
		}
	}
	s.state.Restore = drafted.State.Restore
	return drafted.Conditions
}

func TestTheStatusSaysHowFarTheDataGoesAfterTheJobHasGone(t *testing.T) {
	const reached = "the data goes up to noon"
	for condition, begin := range map[string]func(*scene) *batchv1.Job{
		plan.ConditionRestored: func(s *scene) *batchv1.Job { return s.underWay() },
		plan.ConditionDataInitialized: func(s *scene) *batchv1.Job {
			s.cluster.Spec.Bootstrap = &model.Bootstrap{Source: model.Source{Cluster: "old"}}
			request, err := build.BootstrapRequest(s.resolved(), 0)
			s.must(err)
			s.claim(0, "data", "filling", "request", request.ID)
			job, err := build.Job(s.resolved(), request)
			s.must(err)
			return job
		},
	} {
		s := newScene(t)
		job := begin(s)
		s.objects[0].SetUID("first")
		claims := len(s.objects)
		s.add(job, batchv1.JobComplete)
		pod := &corev1.Pod{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"}, ObjectMeta: job.Spec.Template.ObjectMeta, Spec: job.Spec.Template.Spec}
		pod.Name, pod.Namespace = "job", job.Namespace
		pod.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(job, job.GroupVersionKind())}
		pod.Status = corev1.PodStatus{Phase: corev1.PodSucceeded, ContainerStatuses: []corev1.ContainerStatus{
			{Name: pod.Spec.Containers[0].Name, State: corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{Message: reached}}},
		}}
		s.objects = append(s.objects, pod)
		s.turn()
		s.objects = s.objects[:claims]
		s.turn()
		if got := meta.FindStatusCondition(s.turn(), condition); got == nil || !strings.HasSuffix(got.Message, reached) {
			t.Errorf("%s: got %v", condition, got)
		}
		if s.state.Restore.Reached = ""; condition == plan.ConditionDataInitialized {
			if got := meta.FindStatusCondition(s.turn(), condition); !strings.Contains(got.Message, "no record") {
				t.Errorf("without the Job's message: got %v", got)
			}
		}
	}
}
