package planner_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

// upgrade is a running cluster on the image store:1, whose spec has just been changed to store:2.
type upgrade struct {
	*running
	state model.State
}

func startUpgrade(t *testing.T, members int32) *upgrade {
	u := &upgrade{running: run(t, plain(model.ByLabel, func(c *model.Cluster) {
		c.Spec.Image, c.Spec.Members = "store:1", &members
		c.Engine.Tasks = map[model.TaskName]model.Task{model.TaskTrial: {Container: corev1.Container{Command: []string{"try"}}}}
	}))}
	// As under an operator from the start, the PVCs come to record the Pods.
	live[*corev1.PersistentVolumeClaim](u.running, "data-shop-0").Annotations = map[string]string{privateKeys.Term: "1"}
	u.turn()
	u.cluster.Spec.Image = "store:2"
	return u
}

// turn checks which Pods and Jobs are created, with their images, and deleted. It then does so, and saves the state.
func (u *upgrade) turn(want ...string) podwright.Result {
	u.tb.Helper()
	input := u.input()
	input.State = u.state
	result, err := podwright.Next(input)
	if err != nil {
		u.tb.Fatal(err)
	}
	var got []string
	for _, action := range result.Actions {
		switch obj := action.Object.(type) {
		case *corev1.Pod:
			// A second create stands by in case the first is refused. The server would find the name taken.
			if slices.ContainsFunc(got, func(done string) bool { return strings.HasPrefix(done, obj.Name+" on ") }) {
				continue
			}
			got, u.objects = append(got, obj.Name+" on "+obj.Spec.Containers[0].Image), append(u.objects, obj)
		case *batchv1.Job:
			got, u.objects = append(got, obj.Name+" on "+obj.Spec.Template.Spec.Containers[0].Image), append(u.objects, obj)
		}
		if action.Verb == plan.Patch && action.Ref.Kind == "PersistentVolumeClaim" {
			claim := live[*corev1.PersistentVolumeClaim](u.running, action.Ref.Name)
			if err := json.Unmarshal(action.Patch, claim); err != nil {
				u.tb.Fatal(err)
			}
		}
		if action.Verb == plan.Delete {
			got = append(got, "delete "+action.Ref.Name)
			u.remove(action.Ref.Name)
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		u.tb.Fatalf("(-want +got):\n%s\n%s", diff, result.Text())
	}
	u.state = result.State
	return result
}

func (u *upgrade) endTrial(outcome batchv1.JobConditionType, message string) {
	live[*batchv1.Job](u.running, "shop-trial").Status.Conditions = []batchv1.JobCondition{{Type: outcome, Status: corev1.ConditionTrue, Message: message}}
}

func (u *upgrade) becomeReady(name, role string) {
	pod := live[*corev1.Pod](u.running, name)
	pod.Labels[defaultKeys.Role], pod.Status.Conditions = role, []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}
}

func TestTheOnlyMemberStopsOnlyAfterTheTrial(t *testing.T) {
	u := startUpgrade(t, 1)
	u.turn("shop-trial on store:2")
	u.turn()
	u.endTrial(batchv1.JobComplete, "")
	u.turn("delete shop-0")
	u.turn("shop-0 on store:2", "delete shop-trial")
}

func TestARefusedImageBlocksAndStartsNobody(t *testing.T) {
	u := startUpgrade(t, 1)
	u.turn("shop-trial on store:2")
	u.endTrial(batchv1.JobFailed, "the data is of version 15, and the image has 17")
	result := u.turn()
	if requireNote(t, result, "ImageRefused", "spec.image"); result.Status != plan.Blocked || !strings.Contains(result.Text(), "version 15, and the image has 17") {
		t.Errorf("got:\n%s", result.Text())
	}
	live[*corev1.Pod](u.running, "shop-0").Status.Conditions = nil
	u.turn()
	u.remove("shop-0")
	u.turn("shop-0 on store:1", "delete shop-trial")
	requireNote(t, u.turn(), "TrialWaiting", "")
	u.becomeReady("shop-0", "primary")
	u.turn("shop-trial on store:2")

	u.cluster.Spec.Image = "store:3"
	u.turn("delete shop-trial")
	u.turn("shop-trial on store:3")
	u.cluster.Spec.Image = "store:1"
	u.turn("delete shop-trial")
	if result := u.turn(); result.Status != plan.Settled {
		t.Errorf("going back left:\n%s", result.Text())
	}
}

func TestAMemberLostDuringAStuckRolloutReturnsOnTheImageThatWorked(t *testing.T) {
	u := startUpgrade(t, 3)
	u.turn("shop-trial on store:2")
	u.endTrial(batchv1.JobComplete, "")
	u.turn("delete shop-2")
	u.turn("shop-2 on store:2")
	u.remove("shop-0")
	u.turn("shop-0 on store:1")
	u.turn()

	u.becomeReady("shop-0", "primary")
	u.becomeReady("shop-2", "replica")
	u.turn("delete shop-trial", "delete shop-1")
	u.turn("shop-1 on store:2")
}

func TestSkipTrial(t *testing.T) {
	u := startUpgrade(t, 1)
	u.turn("shop-trial on store:2")
	u.endTrial(batchv1.JobFailed, "")
	u.cluster.Spec.Rollout.SkipTrial = true
	u.turn("delete shop-trial", "delete shop-0")
	u.turn("shop-0 on store:2")
}

func TestAnImageThatAdmissionRenamedIsNoNewImage(t *testing.T) {
	u := startUpgrade(t, 1)
	u.cluster.Spec.Image, u.cluster.Spec.Rollout.RestartID = "store:1", "now"
	live[*corev1.Pod](u.running, "shop-0").Spec.Containers[0].Image = "mirror.example/store:1"
	u.turn("delete shop-0")
}
