package planner_test

import (
	"encoding/json"
	"slices"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

// onNodes returns a settled cluster that watches its nodes, each of which has its member's name.
func onNodes(t *testing.T, cluster *model.Cluster) *running {
	cluster.Environment.WatchNodes, cluster.Spec.Backup = true, nil
	r := run(t, cluster)
	for _, name := range []string{"shop-0", "shop-1", "shop-2"} {
		live[*corev1.Pod](r, name).Spec.NodeName = name
		r.objects = append(r.objects, &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name}})
	}
	r.state = r.next(plan.Progressing).State
	r.next(plan.Settled)
	return r
}

func TestNextHandsOverFromANodeThatIsEmptied(t *testing.T) {
	for reason, spec := range map[string]corev1.NodeSpec{
		"a cordon":       {Unschedulable: true},
		"the autoscaler": {Taints: []corev1.Taint{{Key: "ToBeDeletedByClusterAutoscaler"}}},
		"Karpenter":      {Taints: []corev1.Taint{{Key: "karpenter.sh/disrupted"}}},
	} {
		r := onNodes(t, testcluster.WithTasks(plain(model.ByLabel)))
		live[*corev1.Node](r, "shop-0").Spec.Taints = []corev1.Taint{{Key: "dedicated", Effect: corev1.TaintEffectNoSchedule}}
		live[*corev1.Node](r, "shop-1").Spec = spec
		r.next(plan.Settled)

		live[*corev1.Node](r, "shop-0").Spec = spec
		job := r.next(plan.Progressing, "Create Job shop-switchover").Actions[0].Object.(*batchv1.Job)
		if env := job.Spec.Template.Spec.Containers[0].Env; !slices.Contains(env, corev1.EnvVar{Name: "PODWRIGHT_CANDIDATES", Value: "shop-2"}) {
			t.Errorf("%s: the Job gets %v", reason, env)
		}
		r.cluster.Spec.Rollout.HoldPrimary = true
		requireNote(t, r.next(plan.Blocked), "PrimaryHeld", "spec.rollout.holdPrimary")

		r.cluster.Spec.Rollout.HoldPrimary, live[*corev1.Node](r, "shop-2").Spec = false, spec
		requireNote(t, r.next(plan.Progressing), "NodeDraining", "")
	}
}

func TestNextHoldsNoPrimaryThatCannotHandOver(t *testing.T) {
	alone := testcluster.WithTasks(plain(model.ByLabel))
	alone.Engine.Primary.Excludes, alone.Spec.Groups = true, []model.Group{{Name: "reports", Members: []int32{1, 2}, NeverPrimary: true}}
	for reason, cluster := range map[string]*model.Cluster{"no switchover": plain(model.ByCaller), "no other member may lead": alone} {
		r := onNodes(t, cluster)
		live[*corev1.Node](r, "shop-0").Spec.Unschedulable = true
		requireNote(t, r.next(plan.Settled), "NodeDraining", "")
		if slices.ContainsFunc(r.objects, func(obj plan.Object) bool { return obj.GetName() == "shop.primary" }) {
			t.Errorf("%s: a budget would block the drain for ever", reason)
		}
	}
}

func TestNodesAreReadOnlyOnRequest(t *testing.T) {
	r := onNodes(t, testcluster.WithTasks(plain(model.ByLabel)))
	r.cluster.Environment.WatchNodes = false
	if slices.ContainsFunc(r.input().Observed, func(a plan.Answer) bool { return a.Query.Kind == "Node" }) {
		t.Error("nodes are asked for")
	}
	if state := r.next(plan.Progressing, "Apply PodDisruptionBudget shop", "Delete PodDisruptionBudget shop.primary").State; state.Nodes != "" {
		t.Errorf("the state keeps %q", state.Nodes)
	}
}

// needed returns how many members the budget called shop keeps, once the plan has run.
func needed(t *testing.T, r *running) int {
	t.Helper()
	result, err := podwright.Next(r.input())
	if err != nil {
		t.Fatal(err)
	}
	budget := live[*policyv1.PodDisruptionBudget](r, "shop")
	for _, action := range result.Actions {
		if action.Ref.Kind == "PodDisruptionBudget" && action.Ref.Name == "shop" {
			if budget, _ = action.Object.(*policyv1.PodDisruptionBudget); budget == nil {
				return 0
			}
		}
	}
	return budget.Spec.MinAvailable.IntValue()
}

func TestTheBudgetCountsTheMembersThatAreMeantToRun(t *testing.T) {
	for _, c := range []struct {
		reason  string
		members int32
		gone    []string
		want    int
	}{
		{"new members that wait for their data hold up no drain", 5, nil, 2},
		{"members that are scaled away count while they run", 1, nil, 2},
		{"and no longer once they have stopped", 2, []string{"shop-2"}, 1},
		{"an evicted member counts", 3, []string{"shop-2"}, 2},
		{"so does one that has lost its data", 3, []string{"shop-2", "data-shop-2"}, 2},
	} {
		r := run(t, plain(model.ByLabel))
		r.cluster.Spec.Members = &c.members
		if r.remove(c.gone...); needed(t, r) != c.want {
			t.Errorf("%s: the budget keeps %d, want %d", c.reason, needed(t, r), c.want)
		}
	}
	r := onNodes(t, testcluster.WithTasks(plain(model.ByLabel)))
	withPrimary := needed(t, r)
	if r.remove("shop-0"); withPrimary != 1 || needed(t, r) != 2 {
		t.Errorf("the replicas' budget keeps %d beside the primary, and %d without it", withPrimary, needed(t, r))
	}
}

func TestNextReplacesAPodThatItsNodeDoesNotResize(t *testing.T) {
	cpu := func(amount string) func(*model.Cluster) {
		return func(c *model.Cluster) {
			c.Spec.Pod.Resources.Requests = corev1.ResourceList{corev1.ResourceCPU: resource.MustParse(amount)}
		}
	}
	for reason, kind := range map[string]corev1.PodConditionType{
		"Infeasible": corev1.PodResizePending, "Deferred": corev1.PodResizePending, "Error": corev1.PodResizeInProgress,
	} {
		r := run(t, plain(model.ByLabel, cpu("2")))
		pod := live[*corev1.Pod](r, "shop-1")
		pod.Generation = 2
		pod.Status.Conditions = append(pod.Status.Conditions, corev1.PodCondition{Type: kind, Status: corev1.ConditionTrue, Reason: reason, ObservedGeneration: 2})
		r.next(plan.Progressing, "Delete Pod shop-1")

		// Taking the change back costs no restart, and nor does the kubelet's word on an earlier spec.
		pod.Generation = 3
		requireNote(t, r.next(plan.Progressing), "Resizing", "")
		pod.Generation = 2
		cpu("1")(r.cluster)
		if resize := r.next(plan.Progressing, "Patch Pod shop-1", "Patch Pod shop-1", "Patch Pod shop-1").Actions[1]; resize.Subresource != "resize" {
			t.Errorf("%s: got %s", reason, resize)
		}
	}
	r := run(t, plain(model.ByLabel, cpu("2"), func(c *model.Cluster) { c.Spec.Members = ptr.To[int32](2) }))
	live[*corev1.Pod](r, "shop-1").Status.Resize = "Deferred" // This is how 1.32 says it.
	r.next(plan.Progressing, "Delete Pod shop-1")
}

// annotate plans, and carries out the patches of PVCs.
func (r *running) annotate() podwright.Result {
	r.tb.Helper()
	result := r.plan()
	for _, action := range result.Actions {
		if action.Verb != plan.Patch || action.Ref.Kind != "PersistentVolumeClaim" {
			continue
		}
		if err := json.Unmarshal(action.Patch, live[*corev1.PersistentVolumeClaim](r, action.Ref.Name)); err != nil {
			r.tb.Fatal(err)
		}
	}
	r.state = result.State
	return result
}

func TestNextReplacesOnlyAReplicaWhoseNodeIsGone(t *testing.T) {
	for _, tc := range []struct {
		reason, member     string
		policy             model.Retention
		nodeGone, replaced bool
	}{
		{"a replica on a Node that is gone", "shop-2", model.Delete, true, true},
		{"the Node is only down", "shop-2", model.Delete, false, false},
		{"the default", "shop-2", "", true, false},
		{"the former primary may hold writes that no other has", "shop-0", model.Delete, true, false},
	} {
		r := onNodes(t, testcluster.WithTasks(plain(model.ByLabel)))
		r.cluster.Spec.Claims.WhenNodeLost, r.cluster.Spec.ScaleOut.Method = tc.policy, model.CloneEmpty
		r.annotate()
		pod := live[*corev1.Pod](r, tc.member)
		if tc.member == "shop-0" {
			live[*corev1.Pod](r, "shop-1").Labels[defaultKeys.Role] = "primary"
		}
		delete(pod.Labels, defaultKeys.Role)
		pod.Spec.NodeName, pod.Status = "", corev1.PodStatus{Phase: corev1.PodPending, Conditions: []corev1.PodCondition{
			{Type: corev1.PodScheduled, Status: corev1.ConditionFalse, Reason: corev1.PodReasonUnschedulable, LastTransitionTime: metav1.Unix(1, 0)},
		}}
		node := plan.Object(live[*corev1.Node](r, tc.member))
		r.objects = slices.DeleteFunc(r.objects, func(obj plan.Object) bool { return tc.nodeGone && obj == node })
		r.annotate()
		r.annotate()
		if stops := plans(r.annotate(), plan.Delete, tc.member); stops != tc.replaced {
			t.Fatalf("%s: the Pod is deleted: %t", tc.reason, stops)
		}
		r.objects = slices.DeleteFunc(r.objects, func(obj plan.Object) bool { return obj == plan.Object(pod) })
		if result := r.annotate(); plans(result, plan.Delete, "data-"+tc.member) != tc.replaced {
			t.Errorf("%s:\n%s", tc.reason, result.Text())
		}
	}
}
