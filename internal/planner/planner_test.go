package planner_test

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/internal/annotation"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/plan"
)

var (
	defaultKeys = naming.KeysFor("")
	privateKeys = annotation.Under(naming.DefaultDomain)
)

// running is a cluster whose rendered objects exist, with every member ready and member 0 the primary.
type running struct {
	tb       testing.TB
	cluster  *model.Cluster
	objects  []plan.Object
	deleting bool
	state    model.State
	now      time.Time
}

func run(tb testing.TB, cluster *model.Cluster) *running {
	tb.Helper()
	objects, err := podwright.Render(cluster, podwright.Options{LeaderService: testcluster.Leader()})
	if err != nil {
		tb.Fatal(err)
	}
	testcluster.SetRunning(cluster, objects)
	return &running{tb: tb, cluster: cluster, objects: objects}
}

// plain returns three members of a hand-written engine, called shop, with one volume of 40Gi.
func plain(by model.PrimaryForm, changes ...func(*model.Cluster)) *model.Cluster {
	cluster := testcluster.Custom(by)
	cluster.Name, cluster.Spec.Members = "shop", ptr.To[int32](3)
	cluster.Spec.Volumes = []model.Volume{{Name: "data", Size: resource.MustParse("40Gi")}}
	for _, change := range changes {
		change(cluster)
	}
	return cluster
}

func live[T plan.Object](r *running, name string) T {
	r.tb.Helper()
	for _, obj := range r.objects {
		if typed, ok := obj.(T); ok && obj.GetName() == name {
			return typed
		}
	}
	var none T
	r.tb.Fatalf("no %T %s", none, name)
	return none
}

func (r *running) remove(names ...string) {
	r.objects = slices.DeleteFunc(r.objects, func(obj plan.Object) bool { return slices.Contains(names, obj.GetName()) })
}

func (r *running) input() podwright.Input {
	r.tb.Helper()
	input := podwright.Input{Cluster: r.cluster, State: r.state, Deleting: r.deleting, Now: r.now}
	queries, err := podwright.Queries(input)
	if err != nil {
		r.tb.Fatal(err)
	}
	input.Observed = plan.Observe(queries, r.objects)
	return input
}

func (r *running) plan() podwright.Result {
	r.tb.Helper()
	result, err := podwright.Next(r.input())
	if err != nil {
		r.tb.Fatal(err)
	}
	return result
}

// next plans, and checks the status and each action's verb, kind and name.
func (r *running) next(status plan.Status, actions ...string) podwright.Result {
	r.tb.Helper()
	result := r.plan()
	var got []string
	for _, action := range result.Actions {
		got = append(got, string(action.Verb)+" "+action.Ref.Kind+" "+action.Ref.Name)
	}
	if diff := cmp.Diff(actions, got); diff != "" || result.Status != status {
		r.tb.Fatalf("status %s, want %s; actions (-want +got):\n%s\n%s", result.Status, status, diff, result.Text())
	}
	return result
}

func requireNote(t *testing.T, result podwright.Result, reason, path string) {
	t.Helper()
	if !slices.ContainsFunc(result.Notes, func(note plan.Note) bool { return note.Reason == reason && note.Field == path }) {
		t.Errorf("no note %s on %q:\n%s", reason, path, result.Text())
	}
}

func requirePatch(t *testing.T, action plan.Action, part string) {
	t.Helper()
	if !strings.Contains(string(action.Patch), part) {
		t.Errorf("%s sends %s, want %s in it", action, action.Patch, part)
	}
}

func TestNextLeavesARenderedClusterAlone(t *testing.T) {
	for _, by := range []model.PrimaryForm{model.ByLabel, model.ByCaller} {
		if result := run(t, plain(by)).next(plan.Settled); result.Primary != "shop-0" || result.Ready != 3 {
			t.Errorf("%s: the primary is %q and %d are ready", by, result.Primary, result.Ready)
		}
	}
}

func TestNextRefusesAnUnansweredQuery(t *testing.T) {
	input := run(t, plain(model.ByLabel)).input()
	for i, answer := range input.Observed {
		partial := input
		partial.Observed = slices.Delete(slices.Clone(input.Observed), i, i+1)
		if result, err := podwright.Next(partial); err == nil || len(result.Actions) > 0 {
			t.Errorf("without %s: error %v and %d actions", answer.Query, err, len(result.Actions))
		}
	}
}

func TestNextPatchesAPodLabelOnAndOff(t *testing.T) {
	blue := func(c *model.Cluster) { c.Spec.Pod.Labels = map[string]string{"team": "blue"} }
	patches := []string{"Patch Pod shop-0", "Patch Pod shop-1", "Patch Pod shop-2"}

	r := run(t, plain(model.ByLabel))
	blue(r.cluster)
	requirePatch(t, r.next(plan.Progressing, patches...).Actions[0], `"team":"blue"`)

	r = run(t, plain(model.ByLabel, blue))
	r.cluster.Spec.Pod.Labels = nil
	requirePatch(t, r.next(plan.Progressing, patches...).Actions[0], `"team":null`)
}

func TestNextTakesALabelOffAClaim(t *testing.T) {
	r := run(t, plain(model.ByLabel, func(c *model.Cluster) {
		c.Spec.Members = ptr.To[int32](1)
		c.Spec.Kinds = map[string]model.Metadata{"PersistentVolumeClaim": {Labels: map[string]string{"backup": "daily"}}}
	}))
	live[*corev1.PersistentVolumeClaim](r, "data-shop-0").Labels["theirs"] = "kept"
	r.cluster.Spec.Kinds = nil
	patch := r.next(plan.Progressing, "Patch PersistentVolumeClaim data-shop-0").Actions[0]
	requirePatch(t, patch, `"labels":{"backup":null}`)
}

func TestNextNeverShrinksAndGivesANewMemberRoom(t *testing.T) {
	r := run(t, plain(model.ByLabel, func(c *model.Cluster) { c.Spec.Members = ptr.To[int32](2) }))
	r.cluster.Spec.Members, r.cluster.Spec.Volumes[0].Size = ptr.To[int32](3), resource.MustParse("10Gi")
	result := r.next(plan.Progressing, "Create PersistentVolumeClaim data-shop-2")
	requireNote(t, result, "ClaimCannotShrink", "spec.volumes[0].size")
	claim, _ := result.Actions[0].Object.(*corev1.PersistentVolumeClaim)
	if size := claim.Spec.Resources.Requests.Storage().String(); size != "40Gi" {
		t.Errorf("the new PVC asks for %s", size)
	}
}

func TestNextGrowsClaimsAfterReplacingAPod(t *testing.T) {
	r := run(t, plain(model.ByLabel, func(c *model.Cluster) { c.Spec.Members = ptr.To[int32](2) }))
	r.cluster.Spec.Volumes[0].Size = resource.MustParse("50Gi")
	r.remove("shop-1")
	result := r.next(plan.Progressing, "Create Pod shop-1", "Patch PersistentVolumeClaim data-shop-0", "Patch PersistentVolumeClaim data-shop-1")
	requirePatch(t, result.Actions[1], `"storage":"50Gi"`)
}

func TestNextOnlyReportsAnotherStorageClass(t *testing.T) {
	r := run(t, plain(model.ByLabel, func(c *model.Cluster) { c.Spec.Volumes[0].StorageClassName = ptr.To("slow") }))
	r.cluster.Spec.Volumes[0].StorageClassName = ptr.To("fast")
	requireNote(t, r.next(plan.Settled), "StorageClassDiffers", "spec.volumes[0].storageClassName")

	r.cluster.Spec.Volumes[0].StorageClassName = nil
	if notes := r.next(plan.Settled).Notes; len(notes) > 0 {
		t.Errorf("the default class is reported: %v", notes)
	}
}

func TestNextRecreatesOnlyAServiceThatCannotBeUpdated(t *testing.T) {
	r := run(t, plain(model.ByLabel, func(c *model.Cluster) {
		c.Spec.Services = model.Services{Primary: model.Service{Type: corev1.ServiceTypeLoadBalancer}, Replicas: model.Service{Headless: true}}
	}))
	live[*corev1.Service](r, "shop-primary").Spec.ClusterIP = "10.96.0.7"
	r.cluster.Spec.Services = model.Services{Replicas: model.Service{Type: corev1.ServiceTypeLoadBalancer}}
	if got := r.next(plan.Progressing, "Apply Service shop-primary", "Delete Service shop-replicas"); got.Actions[1].Replacement == nil {
		t.Error("the Service is deleted with no dry run of its successor")
	}
	r.remove("shop-replicas")
	r.next(plan.Progressing, "Apply Service shop-primary", "Apply Service shop-replicas")
}

func TestNextWaitsForTheLeaderServicesAddress(t *testing.T) {
	for address, status := range map[string]plan.Status{"": plan.Progressing, corev1.ClusterIPNone: plan.Blocked} {
		r := run(t, plain(model.ByEndpoints))
		r.remove("shop-primary-ipv4", "shop-primary-ipv6")
		live[*corev1.Service](r, "shop-ha").Spec.ClusterIP = address
		requireNote(t, r.next(status), "NoLeaderAddress", "")
	}
}

func TestNextRepairsHandEdits(t *testing.T) {
	r := run(t, plain(model.ByLabel, func(c *model.Cluster) { c.Engine.Scripts = map[string]string{"start.sh": "exec server"} }))
	live[*corev1.ConfigMap](r, "shop-files").Data["start.sh"] = "exit"
	delete(live[*corev1.Service](r, "shop-primary").Labels, defaultKeys.Cluster)
	r.next(plan.Progressing, "Apply Service shop-primary", "Apply ConfigMap shop-files")
}

func TestNextNeverPatchesAJob(t *testing.T) {
	r := run(t, testcluster.WithTasks(plain(model.ByLabel, func(c *model.Cluster) { c.Engine.LiveFiles = map[string]string{"settings": "1"} })))
	r.cluster.Engine.LiveFiles["settings"] = "2"
	for range 2 {
		result, err := podwright.Next(r.input())
		if err != nil {
			t.Fatal(err)
		}
		for _, action := range result.Actions {
			if action.Object != nil {
				r.remove(action.Ref.Name)
				r.objects = append(r.objects, action.Object)
			}
		}
	}
	job := live[*batchv1.Job](r, "shop-reconfigure")
	r.cluster.Spec.Image += "-newer"
	result, err := podwright.Next(r.input())
	if err != nil {
		t.Fatal(err)
	}
	var verbs []plan.Verb
	for _, action := range result.Actions {
		if action.Ref.Name == job.Name {
			verbs = append(verbs, action.Verb)
		}
	}
	if !slices.Equal(verbs, []plan.Verb{plan.Delete}) {
		t.Errorf("the Job gets %v, want it replaced:\n%s", verbs, result.Text())
	}
}

func TestNextLeavesForeignObjectsAlone(t *testing.T) {
	for name, disown := range map[string]func(*running){
		"a PVC without the label": func(r *running) {
			r.remove("shop-2")
			live[*corev1.PersistentVolumeClaim](r, "data-shop-2").Labels = nil
		},
		"a StatefulSet's Pod": func(r *running) {
			pod := live[*corev1.Pod](r, "shop-2")
			pod.OwnerReferences, pod.Status.Phase = []metav1.OwnerReference{{Kind: "StatefulSet", UID: "theirs", Controller: ptr.To(true)}}, corev1.PodFailed
		},
		"another cluster's ConfigMap, which no Pod may mount": func(r *running) {
			r.remove("shop-2")
			files := live[*corev1.ConfigMap](r, "shop-files")
			files.Labels[defaultKeys.Cluster], files.Data = "other", map[string]string{"theirs": "1"}
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := run(t, plain(model.ByLabel))
			disown(r)
			requireNote(t, r.next(plan.Blocked), "ForeignObject", "")
		})
	}
}

func TestNextStartsNothingEmptyBesideKeptData(t *testing.T) {
	r := run(t, plain(model.ByLabel))
	r.remove("shop-0", "shop-1", "shop-2", "data-shop-0")
	live[*corev1.PersistentVolumeClaim](r, "data-shop-2").Annotations[privateKeys.Term] = "4"
	r.next(plan.Progressing, "Create Pod shop-2")

	// A name is no reason to pass over a last primary that has not been tried.
	r.cluster.Spec.Primary = ptr.To[int32](1)
	r.next(plan.Progressing, "Patch PersistentVolumeClaim data-shop-1", "Create Pod shop-2")
}

func TestNextStopsNobodyWhoseClaimsAreIncomplete(t *testing.T) {
	r := run(t, plain(model.ByLabel, func(c *model.Cluster) {
		c.Engine.Mounts = append(c.Engine.Mounts, model.Mount{Volume: "log", Path: "/log", Optional: true})
	}))
	r.cluster.Spec.Volumes = append(r.cluster.Spec.Volumes, model.Volume{Name: "log", Size: resource.MustParse("1Gi")})
	requireNote(t, r.next(plan.Blocked), "IncompleteClaims", "spec.volumes")
}

func TestNextMovesANamedPrimaryOnlyToData(t *testing.T) {
	r := run(t, plain(model.ByCaller))
	r.cluster.Spec.Primary = ptr.To[int32](1)
	r.cluster.Spec.Rollout.Paused = true
	result := r.next(plan.Blocked, "Apply ConfigMap shop-files", "Patch Pod shop-0", "Patch Pod shop-1")
	requirePatch(t, result.Actions[1], `"replica"`)
	requirePatch(t, result.Actions[2], `"primary"`)

	r.remove("shop-1")
	live[*corev1.PersistentVolumeClaim](r, "data-shop-1").Annotations[privateKeys.Data] = "empty"
	requireNote(t, r.next(plan.Progressing, "Create Pod shop-1"), "PrimaryHasNoData", "")
}

func TestNextKeepsAnAccountThatMembersStillUse(t *testing.T) {
	r := run(t, plain(model.ByLabel, func(c *model.Cluster) {
		c.Engine.Rules = []rbacv1.PolicyRule{{APIGroups: []string{""}, Resources: []string{"pods"}, Verbs: []string{"get"}}}
	}))
	r.cluster.Spec.Pod.ServiceAccountName = "theirs"
	result := r.next(plan.Progressing, "Apply RoleBinding shop-member", "Delete Pod shop-2")
	if binding, _ := result.Actions[0].Object.(*rbacv1.RoleBinding); len(binding.Subjects) != 2 {
		t.Errorf("bound: %v", binding.Subjects)
	}
	if pod, _ := result.Actions[1].Replacement.(*corev1.Pod); pod == nil || pod.Spec.ServiceAccountName != "theirs" {
		t.Errorf("the delete carries %v as its replacement", pod)
	}
}

func TestNextDeletesNoPodForABadSidecar(t *testing.T) {
	input := run(t, plain(model.ByLabel)).input()
	input.Cluster.Spec.Sidecars = []model.Sidecar{{Container: corev1.Container{Name: "metrics"}}}
	result, err := podwright.Next(input)
	var fault *field.Error
	if !errors.As(err, &fault) || fault.Field != "spec.sidecars[0].container.image" || len(result.Actions) > 0 {
		t.Errorf("error %v, and %d actions", err, len(result.Actions))
	}
}

func TestNextStopsNoSecondMemberOnAStaleView(t *testing.T) {
	r := run(t, plain(model.ByLabel))
	r.cluster.Spec.Image += "-newer"
	first := r.next(plan.Progressing, "Delete Pod shop-2")
	saved, err := json.Marshal(first.State)
	if err != nil {
		t.Fatal(err)
	}

	// The view still shows shop-2 as ready, and the model now changes shop-1 alone.
	r.cluster = plain(model.ByLabel, func(c *model.Cluster) {
		const overlay = `[{"target":{"kind":"Pod","name":"shop-1"},"operations":[{"op":"add","path":"/spec/priorityClassName","value":"high"}]}]`
		if err := json.Unmarshal([]byte(overlay), &c.Spec.Overlays); err != nil {
			t.Fatal(err)
		}
	})
	input := r.input()
	if err := json.Unmarshal(saved, &input.State); err != nil {
		t.Fatal(err)
	}
	result, err := podwright.Next(input)
	if err != nil || len(result.Actions) != 1 || result.Actions[0].Verb != plan.Patch || result.Actions[0].Ref.Name != "shop-2" {
		t.Fatalf("error %v:\n%s", err, result.Text())
	}
	requirePatch(t, result.Actions[0], privateKeys.Fence)
}

func TestAMemberKeepsItsServiceUntilItHasStopped(t *testing.T) {
	r := run(t, plain(model.ByLabel, func(c *model.Cluster) { c.Spec.Services.PerMember = &model.Service{} }))
	r.cluster.Spec.Members, r.cluster.Spec.Rollout.Paused = ptr.To[int32](2), true
	r.next(plan.Blocked)

	pod := live[*corev1.Pod](r, "shop-2")
	r.objects = slices.DeleteFunc(r.objects, func(obj plan.Object) bool { return obj == plan.Object(pod) })
	result, err := podwright.Next(r.input())
	if err != nil || !strings.Contains(result.Text(), "Service store/shop-2") {
		t.Errorf("the Service outlives its member: %v\n%s", err, result.Text())
	}
}
