package planner_test

import (
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

// inheriting returns a cluster that is to adopt two PVCs and a Service from the StatefulSet shop, which still runs.
func inheriting(t *testing.T) *running {
	r := &running{tb: t, cluster: plain(model.ByLabel, func(c *model.Cluster) {
		c.Names.PrimaryService, c.Spec.Adopt = "shop", &model.Adopt{Primary: ptr.To[int32](1)}
		c.Spec.Volumes[0].ClaimNames = []string{"disk-shop-0", "disk-shop-1"}
		c.Engine.Tasks = map[model.TaskName]model.Task{model.TaskInspect: {Container: corev1.Container{Command: []string{"inspect"}}}}
	})}
	meta := func(name string) metav1.ObjectMeta {
		return metav1.ObjectMeta{Name: name, Namespace: model.Default(r.cluster).Namespace, UID: types.UID("old-" + name), ResourceVersion: "1"}
	}
	set := &appsv1.StatefulSet{TypeMeta: metav1.TypeMeta{APIVersion: "apps/v1", Kind: "StatefulSet"}, ObjectMeta: meta("shop")}
	set.Spec.VolumeClaimTemplates = []corev1.PersistentVolumeClaim{{ObjectMeta: metav1.ObjectMeta{Name: "disk"}}}
	service := &corev1.Service{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Service"}, ObjectMeta: meta("shop")}
	service.Spec = corev1.ServiceSpec{ClusterIP: "192.0.2.1", Ports: []corev1.ServicePort{{Name: "old", Port: r.cluster.Engine.Ports[0].Port}}}
	r.objects = []plan.Object{set, service}
	for _, name := range []string{"shop-0", "shop-1"} {
		claim := &corev1.PersistentVolumeClaim{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "PersistentVolumeClaim"}, ObjectMeta: meta("disk-" + name)}
		claim.Status.Phase = corev1.ClaimBound
		pod := &corev1.Pod{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"}, ObjectMeta: meta(name), Spec: corev1.PodSpec{
			NodeName: "node-of-" + name,
			Volumes:  []corev1.Volume{{VolumeSource: corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: claim.Name}}}},
		}}
		r.objects = append(r.objects, claim, pod)
	}
	r.add(testcluster.Must(podwright.Next(r.input())))
	return r
}

// add adds the objects that a plan makes.
func (r *running) add(result podwright.Result) {
	for _, action := range result.Actions {
		if action.Object != nil {
			r.objects = append(r.objects, action.Object)
		}
	}
}

// inspect replaces any earlier inspections by completed ones, with these last words.
func (r *running) inspect(words ...string) {
	r.tb.Helper()
	r.remove("shop-0-inspect", "shop-1-inspect", "shop-0-inspect-pod", "shop-1-inspect-pod")
	result := r.next(plan.Progressing, "Create Job shop-0-inspect", "Create Job shop-1-inspect")
	r.add(result)
	for i, action := range result.Actions {
		job := action.Object.(*batchv1.Job)
		job.Status.Conditions = []batchv1.JobCondition{{Type: batchv1.JobComplete, Status: corev1.ConditionTrue}}
		pod := &corev1.Pod{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"}, ObjectMeta: job.Spec.Template.ObjectMeta, Spec: job.Spec.Template.Spec}
		pod.Name, pod.Namespace, pod.OwnerReferences = job.Name+"-pod", job.Namespace, []metav1.OwnerReference{{Kind: "Job", Name: job.Name}}
		pod.Status = corev1.PodStatus{Phase: corev1.PodSucceeded, ContainerStatuses: []corev1.ContainerStatus{
			{Name: pod.Spec.Containers[0].Name, State: corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{Message: words[i]}}},
		}}
		r.objects = append(r.objects, pod)
	}
}

// retire removes the old StatefulSet and its Pods.
func (r *running) retire() {
	service := live[*corev1.Service](r, "shop")
	r.remove("shop", "shop-0", "shop-1")
	r.objects = append(r.objects, service)
}

func TestAdoptionGoesStepByStep(t *testing.T) {
	r := inheriting(t)
	owner := []metav1.OwnerReference{{Kind: "Database", Name: "shop", UID: "old", Controller: ptr.To(true)}}
	claim, service := live[*corev1.PersistentVolumeClaim](r, "disk-shop-1"), live[*corev1.Service](r, "shop")
	claim.OwnerReferences, service.OwnerReferences = owner, owner
	r.inspect("db 1", "db 2")
	requirePatch(t, r.next(plan.Progressing, "Patch PersistentVolumeClaim disk-shop-1", "Patch Service shop").Actions[0], `{"metadata":{"ownerReferences":null}}`)
	claim.OwnerReferences, service.OwnerReferences = nil, nil
	requireNote(t, r.next(plan.Blocked), "OldWorkloadRuns", "spec.adopt")

	t.Log("a StatefulSet between two Pods is not gone")
	r.remove("shop-0", "shop-1")
	r.inspect("db 1", "db 2")
	r.next(plan.Blocked)

	t.Log("what was found beside it does not count once it is")
	r.retire()
	r.next(plan.Progressing, "Delete Job shop-0-inspect", "Delete Job shop-1-inspect")
	r.inspect("db 1", "db 2")
	r.add(r.next(plan.Progressing, "Patch PersistentVolumeClaim disk-shop-1", "Create Pod shop-1"))
	actions := r.next(plan.Progressing, "Patch Service shop", "Patch PersistentVolumeClaim disk-shop-0", "Patch PersistentVolumeClaim disk-shop-1").Actions
	requirePatch(t, actions[1], `"podwright.dev/standing":"behind"`)
	requirePatch(t, actions[2], `"podwright.dev/term":"1"`)

	t.Log("the member that has started keeps its PVC")
	r.cluster.Spec.Adopt, r.cluster.Spec.Volumes[0].ClaimNames = nil, nil
	requireNote(t, r.next(plan.Blocked), "ChangeRefused", "spec.volumes[0].claimNames")
}

func TestAnInspectionChangesNothing(t *testing.T) {
	r := inheriting(t)
	r.inspect("", "")
	spec := live[*batchv1.Job](r, "shop-1-inspect").Spec.Template.Spec
	node := spec.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution.NodeSelectorTerms[0].MatchFields[0].Values[0]
	claim := spec.Volumes[len(spec.Volumes)-1].PersistentVolumeClaim
	if node != "node-of-shop-1" || spec.SecurityContext.FSGroup != nil || *claim != (corev1.PersistentVolumeClaimVolumeSource{ClaimName: "disk-shop-1", ReadOnly: true}) {
		t.Errorf("it runs on %s as %v, with %v", node, spec.SecurityContext, claim)
	}
}

func TestAdoptionStartsOnlyOnTheNewestData(t *testing.T) {
	for other, note := range map[string][2]string{
		"db 3": {"NotTheLastPrimary", "spec.adopt.primary"}, "db 2": {"NotTheLastPrimary", "spec.adopt.primary"}, "another 1": {"InspectionFailed", "spec.volumes"},
	} {
		r := inheriting(t)
		r.retire()
		r.inspect(other, "db 2")
		requireNote(t, r.next(plan.Blocked), note[0], note[1])
		r.remove("shop-0-inspect-pod")
		r.next(plan.Progressing, "Delete Job shop-0-inspect")
	}
}

func TestAdoptionWaitsForWhateverUsesAClaim(t *testing.T) {
	r := inheriting(t)
	old := live[*corev1.Pod](r, "shop-1")
	r.retire()
	deployment := &appsv1.Deployment{TypeMeta: metav1.TypeMeta{APIVersion: "apps/v1", Kind: "Deployment"}, ObjectMeta: old.ObjectMeta}
	deployment.Name, deployment.Spec.Template.Spec, old.Name = "user", old.Spec, "user"
	for _, user := range []plan.Object{deployment, old} {
		r.objects = append(r.objects, user)
		r.inspect("db 1", "db 2")
		requireNote(t, r.next(plan.Blocked), "OldWorkloadRuns", "spec.adopt")
		r.remove("user")
	}
}

func TestAdoptionRefusesWhatDoesNotFit(t *testing.T) {
	service := func(r *running) *corev1.ServiceSpec { return &live[*corev1.Service](r, "shop").Spec }
	for words, change := range map[string]func(*running){
		"typo of shop-1 does not exist": func(r *running) { r.cluster.Spec.Volumes[0].ClaimNames[1] = "typo" },
		"data-shop-1 of shop-1 does no": func(r *running) { r.cluster.Spec.Volumes[0].ClaimNames = nil },
		"belongs to the cluster other": func(r *running) {
			live[*corev1.PersistentVolumeClaim](r, "disk-shop-0").Labels = map[string]string{defaultKeys.Cluster: "other"}
		},
		"set spec.primary to 1":       func(r *running) { r.cluster.Spec.Primary = ptr.To[int32](0) },
		"raise spec.members":          func(r *running) { r.cluster.Spec.Members = ptr.To[int32](1) },
		"differs in spec.clusterIP":   func(r *running) { service(r).ClusterIP = corev1.ClusterIPNone },
		"has the type LoadBalancer":   func(r *running) { service(r).Type = corev1.ServiceTypeLoadBalancer },
		"set the engine's port to 15": func(r *running) { service(r).Ports[0].Port = 15 },
	} {
		r := inheriting(t)
		change(r)
		if text := r.next(plan.Blocked).Text(); !strings.Contains(text, words) {
			t.Errorf("want %q in:\n%s", words, text)
		}
	}
}

func TestATenantAdoptsOnlyListedClaims(t *testing.T) {
	c := inheriting(t).cluster
	c.Spec.Volumes[0].ClaimNames, c.Environment.Tenant = nil, &model.Tenant{}
	testcluster.WantErrorAt(t, podwright.Validate(c), "spec.adopt")
	c.Environment.Tenant.Claims = []string{"data-shop-*"}
	if err := podwright.Validate(c); err != nil {
		t.Error(err)
	}
	c.Spec.Adopt, c.Spec.Volumes[0].ClaimNames = nil, []string{"someone-elses"}
	testcluster.WantErrorAt(t, podwright.Validate(c), "spec.volumes[0].claimNames[0]")
}

// A PVC that nobody inspects may be the one that the old workload fails over to as it stops.
func TestAdoptionLeavesNoOldMemberOut(t *testing.T) {
	refused := func(r *running, words string) {
		t.Helper()
		result := r.next(plan.Blocked)
		if requireNote(t, result, "AdoptionRefused", "spec.volumes[0].claimNames"); !strings.Contains(result.Text(), words) {
			t.Errorf("want %q in:\n%s", words, result.Text())
		}
	}
	r := inheriting(t)
	set := live[*appsv1.StatefulSet](r, "shop")
	set.Spec.Replicas = ptr.To[int32](3)
	refused(r, "also runs on PVC disk-shop-2")
	set.Spec.Replicas, set.Spec.Ordinals = ptr.To[int32](2), &appsv1.StatefulSetOrdinals{Start: 1}
	refused(r, "also runs on PVC disk-shop-2")
	set.Spec.Ordinals = nil
	r.inspect("db 1", "db 2")
	requireNote(t, r.next(plan.Blocked), "OldWorkloadRuns", "spec.adopt")

	t.Log("a mistyped name shows without the StatefulSet, and beyond spec.members")
	r = inheriting(t)
	r.retire()
	r.cluster.Spec.Volumes[0].ClaimNames = []string{"disk-shop-0", "disk-shop-1", "data-shop-2", "typo"}
	refused(r, "PVC typo of shop-3 does not exist")
	r.cluster.Spec.Volumes[0].ClaimNames = []string{"typo", "disk-shop-1"}
	refused(r, "or data-shop-0 for a new one")
	r.cluster.Spec.Volumes[0].ClaimNames[0] = "data-shop-0"
	r.next(plan.Progressing, "Create Job shop-1-inspect")
}

func TestAnOldWorkloadThatReturnsIsReported(t *testing.T) {
	r := run(t, plain(model.ByLabel, func(c *model.Cluster) {
		c.Spec.Volumes[0].ClaimNames = []string{"disk-old-0"}
		c.Engine.Tasks = map[model.TaskName]model.Task{model.TaskInspect: {Container: corev1.Container{Command: []string{"inspect"}}}}
	}))
	r.cluster.Spec.Adopt = &model.Adopt{Primary: ptr.To[int32](0)}
	set := &appsv1.StatefulSet{TypeMeta: metav1.TypeMeta{APIVersion: "apps/v1", Kind: "StatefulSet"}}
	set.Name, set.Namespace = "another", model.Default(r.cluster).Namespace
	set.Spec.VolumeClaimTemplates = []corev1.PersistentVolumeClaim{{ObjectMeta: metav1.ObjectMeta{Name: "disk"}}}
	r.objects = append(r.objects, set)
	requireNote(t, r.next(plan.Settled), "AdoptionOver", "spec.adopt")
	pod := &corev1.Pod{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"}, ObjectMeta: metav1.ObjectMeta{Name: "bare", Namespace: set.Namespace}}
	pod.Spec.Volumes = []corev1.Volume{{VolumeSource: corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: "disk-old-0"}}}}
	r.objects = append(r.objects, pod)
	requireNote(t, r.next(plan.Blocked), "OldWorkloadRuns", "spec.adopt")
	pod.Status.Phase = corev1.PodSucceeded
	r.next(plan.Settled)
	set.Name = "old"
	requireNote(t, r.next(plan.Blocked), "OldWorkloadRuns", "spec.adopt")
	set.Spec.PersistentVolumeClaimRetentionPolicy = &appsv1.StatefulSetPersistentVolumeClaimRetentionPolicy{WhenDeleted: appsv1.DeletePersistentVolumeClaimRetentionPolicyType}
	result := r.next(plan.Blocked)
	if requireNote(t, result, "OldWorkloadDeletesClaims", "spec.adopt"); strings.Contains(result.Text(), "delete StatefulSet") {
		t.Errorf("the advice would delete the claims:\n%s", result.Text())
	}
}
