package planner_test

import (
	"encoding/json"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
	"github.com/podwright/podwright/podspec"
)

func mark(r *running, claim string, marks map[string]string) {
	for key, value := range marks {
		metav1.SetMetaDataAnnotation(&live[*corev1.PersistentVolumeClaim](r, claim).ObjectMeta, "podwright.dev/"+key, value)
	}
}

func TestNextTakesNeitherOfTwoReadyPrimaries(t *testing.T) {
	r := run(t, plain(model.ByLabel))
	live[*corev1.Pod](r, "shop-1").Labels[defaultKeys.Role] = "primary"
	r.cluster.Spec.Image += "-newer"
	result := r.next(plan.Progressing)
	if requireNote(t, result, "NoPrimary", ""); result.Primary != "" {
		t.Errorf("the primary is %s", result.Primary)
	}
}

func TestNextStartsNoMemberOnUnfitClaims(t *testing.T) {
	for reason, spoil := range map[string]func(*running){
		"HalfFilledClaims": func(r *running) { mark(r, "data-shop-2", map[string]string{"data": "filling"}) },
		"ClaimLost": func(r *running) {
			live[*corev1.PersistentVolumeClaim](r, "data-shop-2").Status.Phase = corev1.ClaimLost
		},
		"JobRunning": func(r *running) {
			labels := map[string]string{defaultKeys.Cluster: "shop", defaultKeys.Component: "job", defaultKeys.Member: "2"}
			r.objects = append(r.objects, &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "left-over", Namespace: "store", Labels: labels}})
		},
	} {
		t.Run(reason, func(t *testing.T) {
			r := run(t, plain(model.ByLabel))
			r.remove("shop-2")
			spoil(r)
			result := r.turn()
			if requireNote(t, result, reason, ""); plans(result, plan.Create, "shop-2") {
				t.Errorf("it starts:\n%s", result.Text())
			}
		})
	}
}

func TestNextTakesNoMemberWithoutARecordForTheLastPrimary(t *testing.T) {
	r := run(t, plain(model.ByLabel))
	r.remove("shop-0", "shop-1", "shop-2", "data-shop-0")
	requireNote(t, r.next(plan.Blocked), "NewestDataLost", "spec.primary")
}

func TestNextStartsNoStaleMemberBesideOneThatIsNotReady(t *testing.T) {
	r := run(t, plain(model.ByLabel))
	mark(r, "data-shop-0", map[string]string{"term": "1"})
	mark(r, "data-shop-2", map[string]string{"standing": "behind"})
	r.remove("shop-0", "shop-2")
	live[*corev1.Pod](r, "shop-1").Status.Conditions = nil
	r.next(plan.Progressing, "Create Pod shop-0")
}

func TestNextSaysWhyAMemberCannotStart(t *testing.T) {
	waiting := func(reason, message string) corev1.PodStatus {
		state := corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: reason, Message: message}}
		return corev1.PodStatus{Phase: corev1.PodPending, ContainerStatuses: []corev1.ContainerStatus{{Name: "database", State: state}}}
	}
	unschedulable := corev1.PodCondition{Type: corev1.PodScheduled, Status: corev1.ConditionFalse, Reason: "Unschedulable", Message: "1 Insufficient memory"}
	for words, test := range map[string]struct {
		status corev1.PodStatus
		want   plan.Status
	}{
		`secret "s3" not found`: {waiting("CreateContainerConfigError", `secret "s3" not found`), plan.Blocked},
		"1 Insufficient memory": {corev1.PodStatus{Phase: corev1.PodPending, Conditions: []corev1.PodCondition{unschedulable}}, plan.Progressing},
		"the Secrets shop-tls":  {waiting("ContainerCreating", ""), plan.Progressing},
		"CrashLoopBackOff":      {waiting("CrashLoopBackOff", ""), plan.Progressing},
	} {
		r := run(t, plain(model.ByLabel, func(c *model.Cluster) { c.Spec.TLS = &model.TLS{SecretName: "shop-tls"} }))
		live[*corev1.Pod](r, "shop-2").Status = test.status
		if text := r.next(test.want).Text(); !strings.Contains(text, words) {
			t.Errorf("want %q in:\n%s", words, text)
		}
	}
}

func TestNextShowsAnUnfinishedExpansion(t *testing.T) {
	r := run(t, plain(model.ByLabel))
	live[*corev1.PersistentVolumeClaim](r, "data-shop-1").Status.Capacity = corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("10Gi")}
	requireNote(t, r.next(plan.Progressing), "ClaimGrowing", "")
}

func TestNextHoldsAPrimaryThatIsNotReady(t *testing.T) {
	r := run(t, plain(model.ByLabel, func(c *model.Cluster) { c.Spec.Members = ptr.To[int32](1) }))
	r.cluster.Spec.Image, r.cluster.Spec.Rollout.HoldPrimary = "registry.example/store:2", true
	live[*corev1.Pod](r, "shop-0").Status.Conditions = nil
	requireNote(t, r.next(plan.Blocked), "PrimaryHeld", "spec.rollout.holdPrimary")
}

// patch plans, and carries out the patches of one Pod.
func (r *running) patch(pod *corev1.Pod) {
	r.tb.Helper()
	for _, action := range r.plan().Actions {
		if action.Verb == plan.Patch && action.Ref.Name == pod.Name {
			if err := json.Unmarshal(action.Patch, pod); err != nil {
				r.tb.Fatal(err)
			}
		}
	}
}

// A container reads the file that names the primary as it starts, and may have restarted while that named its member.
func TestNextReplacesAPodWhoseRoleHasMovedAndMovedBack(t *testing.T) {
	r := run(t, plain(model.ByCaller, func(c *model.Cluster) { delete(c.Engine.Tasks, model.TaskReconfigure) }))
	pod := live[*corev1.Pod](r, "shop-1")
	r.cluster.Spec.Primary = ptr.To[int32](1)
	r.patch(pod)
	if pod.Labels[defaultKeys.Role] != "primary" {
		t.Fatalf("the role has not moved: %v", pod.Labels)
	}
	r.cluster.Spec.Primary, pod.Labels[defaultKeys.Role] = nil, "replica"
	r.next(plan.Progressing, "Delete Pod shop-1")
}

// A replica of such an engine is ready only beside a primary, and the primary leads only once it has restarted.
func TestNextRestartsANamedPrimaryThatTheOthersWaitFor(t *testing.T) {
	r := recorded(t, plain(model.ByCaller, func(c *model.Cluster) { delete(c.Engine.Tasks, model.TaskReconfigure) }))
	r.remove("shop-0", "data-shop-0")
	r.cluster.Spec.Primary = ptr.To[int32](1)
	desired, err := podspec.Pod(r.cluster, 2)
	if err != nil {
		t.Fatal(err)
	}
	live[*corev1.Pod](r, "shop-2").Annotations = desired.Annotations
	for _, name := range []string{"shop-1", "shop-2"} {
		live[*corev1.Pod](r, name).Status.Conditions = nil
	}
	r.patch(live[*corev1.Pod](r, "shop-1"))
	if result := r.plan(); !plans(result, plan.Delete, "shop-1") {
		t.Errorf("shop-1 is not restarted:\n%s", result.Text())
	}
}

func TestNextNamesTheClaimThatAPodWaitsFor(t *testing.T) {
	r := run(t, plain(model.ByLabel))
	live[*corev1.Pod](r, "shop-2").Status = corev1.PodStatus{Phase: corev1.PodPending}
	live[*corev1.PersistentVolumeClaim](r, "data-shop-2").Status.Phase = corev1.ClaimPending
	if text := r.next(plan.Progressing).Text(); !strings.Contains(text, "data-shop-2 has no volume") {
		t.Errorf("the PVC is not named:\n%s", text)
	}
}

func TestNextHoldsScriptsWhileTheRolloutIsPaused(t *testing.T) {
	r := run(t, plain(model.ByLabel, func(c *model.Cluster) { c.Engine.Scripts = map[string]string{"kept.sh": "old", "removed.sh": "old"} }))
	r.cluster.Engine.Scripts = map[string]string{"kept.sh": "new", "declared.json": "drop"}
	r.cluster.Spec.Rollout.Paused = true
	requireNote(t, r.next(plan.Blocked), "RolloutPaused", "spec.rollout.paused")
	r.cluster.Spec.Rollout.Paused = false
	r.next(plan.Progressing, "Apply ConfigMap shop-files")
}
