package api_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/component"
	"github.com/podwright/podwright/driver"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/plan"
	"github.com/podwright/podwright/podspec"
)

func TestOnNodes(t *testing.T) {
	plane := startScheduledPlane(t)
	for _, c := range []struct {
		name     string
		scenario func(nodeBench)
		zones    []string
	}{
		{"members spread without zones", spreads, nil},
		{"members spread over three zones", spreads, []string{"a", "b", "c"}},
		{"members spread within one zone", spreads, []string{"a", "a", "a"}},
		{"every Job runs under required spreading", requiredBy(nil), nil},
		{"every Job runs under anti-affinity between members", requiredBy(keys.MemberSelector("shop")), nil},
		{"every Job runs under anti-affinity by the instance label", requiredBy(map[string]string{naming.AppInstance: "shop"}), nil},
		{"Jobs have scheduling of their own", ownScheduling, nil},
		{"a drain costs one switchover", drains, nil},
		{"a refused resize replaces the Pods", refusedResize, nil},
		{"a failed expansion is lowered", failedExpansion, nil},
		{"a volume grows up to its maxSize", growsToLimit, nil},
		{"a rollout waits for its window", awaitsWindow, nil},
		{"PVCs are replaced by smaller ones", shrinks, nil},
		{"a StatefulSet gets other labels and a larger size", changedSet, nil},
		{"a fork of a Pod on the host's network runs beside it", forksBesideParent, nil},
		{"a component's Job that expires at once runs once", expiringJob, nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			c.scenario(newNodeBench(t, plane, c.zones...))
		})
	}
}

func spreads(b nodeBench) {
	b.settle()
	b.requireThreeNodes()
}

// requiredBy keeps members apart by anti-affinity on some labels, or else by spec.pod.spread.
func requiredBy(labels map[string]string) func(nodeBench) {
	return func(b nodeBench) {
		spec := &b.cluster.Spec
		if labels == nil {
			spec.Pod.Spread = model.SpreadRequired
		} else {
			term := corev1.PodAffinityTerm{TopologyKey: corev1.LabelHostname, LabelSelector: &metav1.LabelSelector{MatchLabels: labels}}
			spec.Pod.Affinity = &corev1.Affinity{PodAntiAffinity: &corev1.PodAntiAffinity{RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{term}}}
		}
		spec.Members, b.cluster.Engine.LiveFiles = new(int32(1)), map[string]string{"settings": "1"}
		b.cluster.Engine.Tasks[model.TaskTrial] = b.cluster.Engine.Tasks[model.TaskCheck]
		b.settle()
		spec.Members = new(int32(3))
		b.settle()
		b.requireThreeNodes()

		b.ran, spec.Backup.RequestID, spec.Image, b.cluster.Engine.LiveFiles["settings"] = nil, "now", spec.Image+".1", "2"
		b.settle()
		spec.Restore = &model.Restore{Enabled: true, ID: 1}
		b.await("the restore", func() bool {
			// The restored member starts alone, and leads.
			if members := b.members(); len(members) == 1 && b.timesRun(model.TaskRestore) > 0 {
				b.primary = members[0].Name
			}
			return b.turn() == plan.Settled
		})
		b.requireThreeNodes()
		for _, task := range []model.TaskName{
			model.TaskBackup, model.TaskTrial, model.TaskReconfigure, model.TaskSwitchover, model.TaskCheck, model.TaskRestore, model.TaskDiscard,
		} {
			if b.timesRun(task) == 0 {
				b.Errorf("no %s Job ran, among %v", task, b.ran)
			}
		}

		spec.Members = new(int32(4))
		b.await("a fourth member to find no node", func() bool { b.turn(); return strings.Contains(b.result.Text(), "anti-affinity") })
	}
}

func ownScheduling(b nodeBench) {
	node := b.name + "-2"
	b.patch(&corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: node}}, `{"spec": {"taints": [{"key": "jobs", "effect": "NoSchedule"}]}}`)
	b.cluster.Spec.Jobs.NodeSelector = map[string]string{corev1.LabelHostname: node}
	b.cluster.Spec.Jobs.Tolerations = []corev1.Toleration{{Key: "jobs", Operator: corev1.TolerationOpExists}}
	b.settle()
	pods := b.pods()
	if len(pods) != 4 || slices.ContainsFunc(pods, func(pod corev1.Pod) bool { return (pod.Spec.NodeName == node) != (pod.Labels[keys.Task] == "backup") }) {
		b.Errorf("want the backup on %s, and three members elsewhere: %v", node, pods)
	}
}

func drains(b nodeBench) {
	b.cluster.Environment.WatchNodes = true
	b.settle()
	b.await("the budgets to have a status", func() bool {
		var budgets policyv1.PodDisruptionBudgetList
		b.check(b.List(b.Context(), &budgets, client.InNamespace(b.name)))
		return len(budgets.Items) == 2 && budgets.Items[0].Status.DisruptionsAllowed == 1 && budgets.Items[1].Status.CurrentHealthy == 1
	})
	members := b.members()
	evict := func(pod corev1.Pod) bool {
		err := b.SubResource("eviction").Create(b.Context(), &pod, &policyv1.Eviction{})
		if !apierrors.IsTooManyRequests(err) {
			b.check(err)
		}
		return err == nil
	}
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: members[0].Spec.NodeName}}
	b.patch(node, `{"spec": {"unschedulable": true}}`)
	// As kubectl drain does, this evicts at once and keeps trying.
	b.await("the eviction", func() bool {
		evicted := evict(members[0])
		if evicted && b.primary == members[0].Name {
			b.Fatal("the primary was evicted")
		}
		b.turn()
		return evicted
	})
	b.await("the member to wait for its disk", func() bool { b.turn(); return strings.Contains(b.result.Text(), "Unschedulable") })
	if evict(members[1]) || evict(members[2]) {
		b.Error("a second member was evicted")
	}
	b.patch(node, `{"spec": {"unschedulable": false}}`)
	b.settle()
	if after := b.members(); b.timesRun(model.TaskSwitchover) != 1 || after[1].UID != members[1].UID || after[2].UID != members[2].UID {
		b.Errorf("want one switchover and no other restart; ran %v", b.ran)
	}
}

// refusedResize has admission refuse, as it does from 1.36 for more than the node has. A server before 1.33 needs no help.
func refusedResize(b nodeBench) {
	b.settle()
	before := b.members()
	if b.minor >= 33 {
		policy, err := component.Decode([]byte(strings.ReplaceAll(`---
{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: NAME}, spec: {
  matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [UPDATE], resources: [pods/resize]}]},
  validations: [{expression: "request.namespace != 'NAME'", reason: Forbidden}]}}
---
{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: NAME}, spec: {policyName: NAME, validationActions: [Deny]}}`, "NAME", b.name)))
		b.check(err)
		for _, obj := range policy {
			b.check(b.Create(b.Context(), obj))
		}
		b.await("the policy to be in force", func() bool {
			return apierrors.IsForbidden(b.SubResource("resize").Patch(b.Context(), &before[0], client.RawPatch(types.MergePatchType, []byte("{}"))))
		})
	}
	b.cluster.Spec.Pod.Resources.Requests["cpu"] = resource.MustParse("2")
	b.settle()
	for i, pod := range b.members() {
		if cpu := pod.Spec.Containers[0].Resources.Requests.Cpu(); cpu.Value() != 2 || pod.UID == before[i].UID {
			b.Errorf("%s has %s CPUs, and was replaced: %t", pod.Name, cpu, pod.UID != before[i].UID)
		}
	}
}

func failedExpansion(b nodeBench) {
	b.settle()
	allAsk := func(size string) func() bool {
		b.cluster.Spec.Volumes[0].Size = resource.MustParse(size)
		return func() bool {
			b.turn()
			return !slices.ContainsFunc(b.claims(), func(c corev1.PersistentVolumeClaim) bool { return c.Spec.Resources.Requests.Storage().String() != size })
		}
	}
	b.await("the PVCs to ask for too much", allAsk("600Ti"))
	if b.minor < 32 {
		lowered := allAsk("60Gi")
		b.await("the server to refuse", func() bool { return !lowered() && apierrors.IsInvalid(b.refusal) })
		return
	}
	const failed = `{"status": {"allocatedResources": {"storage": "600Ti"}, "allocatedResourceStatuses": {"storage": "ControllerResizeInfeasible"}}}`
	b.check(b.Status().Patch(b.Context(), &b.claims()[0], client.RawPatch(types.MergePatchType, []byte(failed))))
	if b.turn() != plan.Blocked {
		b.Errorf("the failure is not reported:\n%s", b.result.Text())
	}
	b.await("the PVCs to ask for less", allAsk("60Gi"))
}

func shrinks(b nodeBench) {
	b.settle()
	b.cluster.Spec.Volumes[0].Size, b.cluster.Spec.Claims.WhenChanged = resource.MustParse("2Gi"), model.Delete
	b.await("a Settled plan", func() bool {
		status := b.turn()
		if b.result.Ready < 2 {
			b.Fatalf("two members are down:\n%s", b.result.Text())
		}
		return status == plan.Settled
	})
	b.requireThreeNodes()
	// Each disk has 6Gi, which is no reason to replace its PVC again.
	if claims := b.claims(); b.timesRun(model.TaskClone) != 3 || b.timesRun(model.TaskSwitchover) != 1 ||
		slices.ContainsFunc(claims, func(c corev1.PersistentVolumeClaim) bool {
			return c.Spec.Resources.Requests.Storage().String() != "2Gi"
		}) {
		b.Errorf("ran %v, and the PVCs are %v", b.ran, claims)
	}
}

// changedSet follows docs/kubernetes.md, under the policy that would lose the most.
func changedSet(b nodeBench) {
	spec := &b.cluster.Spec
	spec.Claims.WhenDeleted, spec.Pod.Spread = model.Delete, model.SpreadPreferred
	apply := func(c client.Client) error {
		objects, err := podwright.Render(b.cluster, podwright.Options{Workload: podwright.StatefulSet})
		b.check(err)
		var actions []plan.Action
		for _, obj := range objects {
			actions = append(actions, plan.Action{Verb: plan.Apply, Ref: plan.RefOf(obj), Object: obj})
		}
		return (&driver.Driver{Client: c}).Run(b.Context(), actions...)
	}
	set := &appsv1.StatefulSet{ObjectMeta: metav1.ObjectMeta{Name: "shop", Namespace: b.name}}
	rolledOut := func() bool {
		b.check(b.Get(b.Context(), client.ObjectKeyFromObject(set), set))
		return set.Status.ReadyReplicas == 3 && set.Status.UpdatedReplicas == 3
	}
	b.check(apply(b.Client))
	b.await("the set", rolledOut)
	b.requireThreeNodes()
	before := b.claims()

	spec.Labels, spec.Volumes[0].Size = map[string]string{"team": "blue"}, resource.MustParse("20Gi")
	if err := apply(client.NewDryRunClient(b.Client)); !apierrors.IsInvalid(err) {
		b.Fatalf("the dry run gave %v", err)
	}
	for _, claim := range b.claims() {
		b.patch(&claim, `{"spec": {"resources": {"requests": {"storage": "20Gi"}}}}`)
	}
	b.check(b.Delete(b.Context(), set, client.PropagationPolicy(metav1.DeletePropagationOrphan)))
	b.await("the set to go", func() bool { return apierrors.IsNotFound(b.Get(b.Context(), client.ObjectKeyFromObject(set), set)) })
	if left := b.members(); len(left) != 3 || slices.ContainsFunc(left, func(pod corev1.Pod) bool { return pod.DeletionTimestamp != nil }) {
		b.Fatalf("the Pods are %v", left)
	}
	b.check(apply(b.Client))
	b.await("the new set", rolledOut)
	for i, claim := range b.claims() {
		if claim.UID != before[i].UID || claim.DeletionTimestamp != nil || b.members()[i].Labels["team"] != "blue" {
			b.Errorf("member %d has the PVC %v and the labels %v", i, claim, b.members()[i].Labels)
		}
	}
}

func forksBesideParent(b nodeBench) {
	parent := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "operator", Namespace: b.name}, Spec: corev1.PodSpec{
		HostNetwork: true, DNSPolicy: corev1.DNSClusterFirstWithHostNet, NodeSelector: map[string]string{corev1.LabelHostname: b.name + "-0"},
		Containers: []corev1.Container{{Name: "manager", Image: "operator", Ports: []corev1.ContainerPort{{ContainerPort: 9443}}}},
	}}
	b.await("the namespace's account", func() bool { return b.Create(b.Context(), parent) == nil })
	helper, err := podspec.Fork(parent, podspec.Helper{Container: "manager", Name: "helper"})
	b.check(err)
	if b.check(b.Create(b.Context(), helper)); helper.Spec.Containers[0].Ports[0].HostPort != 0 {
		b.Fatal("the server gave the helper its parent's host port")
	}
	b.await("both to be on the one node", func() bool { pods := b.pods(); return pods[0].Spec.NodeName != "" && pods[1].Spec.NodeName != "" })
}

func expiringJob(b nodeBench) {
	objects, err := component.Decode([]byte(`---
{apiVersion: batch/v1, kind: Job, metadata: {name: setup}, spec: {ttlSecondsAfterFinished: 0,
  template: {spec: {restartPolicy: Never, nodeSelector: {pool: ` + b.name + `}, containers: [{name: c, image: setup}]}}}}`))
	b.check(err)
	input := component.Input{Component: component.Component{Name: "addon", Namespace: b.name, Objects: objects}}
	owner := driver.Owner[component.State]{Save: func(_ context.Context, state component.State) error { input.State = state; return nil }}
	b.await("the Job to be gone, and the component Available", func() bool {
		result, err := (&driver.Driver{Client: b.Client}).Component(b.Context(), input, owner)
		b.check(err)
		return result.Phase == component.PhaseAvailable && apierrors.IsNotFound(b.Get(b.Context(), client.ObjectKey{Namespace: b.name, Name: "setup"}, &batchv1.Job{}))
	})
	if len(b.ran) != 1 {
		b.Errorf("it ran %d times", len(b.ran))
	}
}
