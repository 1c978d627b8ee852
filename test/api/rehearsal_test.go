package api_test

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	storagev1 "k8s.io/api/storage/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
	"github.com/podwright/podwright/simulate"
	"github.com/podwright/podwright/test/internal/harness"
)

var (
	changes    = flag.Int("changes", 2, "seeded changes to rehearse for each preset")
	changeSeed = flag.Uint64("change-seed", 0, "the seed of those changes")
)

// setOutcome is what a change does under a StatefulSet. Only the restarts are in order.
type setOutcome struct{ Restarts, Stops, DeletedClaims, Refused []string }

func TestARehearsalOfAStatefulSetIsWhatTheControllerDoes(t *testing.T) {
	plane := startScheduledPlane(t)
	// Clusters have a default class, without which a PVC could still be given one. A variant may name the priority class.
	for _, class := range []client.Object{
		&storagev1.StorageClass{Provisioner: "disks.example", ObjectMeta: metav1.ObjectMeta{
			Name: "standard", Annotations: map[string]string{"storageclass.kubernetes.io/is-default-class": "true"},
		}},
		&schedulingv1.PriorityClass{ObjectMeta: metav1.ObjectMeta{Name: "other"}},
	} {
		nodeBench{T: t}.check(plane.Create(t.Context(), class))
	}
	for name, edit := range map[string]func(*model.Spec){
		"a setting":           func(s *model.Spec) { s.Config["work_mem"] = "16MB" },
		"a size and an image": func(s *model.Spec) { s.Volumes[0].Size, s.Image = resource.MustParse("20Gi"), "db:18" },
		"a default spelt out": func(s *model.Spec) { s.Pod.ImagePullPolicy = corev1.PullIfNotPresent },
		"a scale-in and more": func(s *model.Spec) { s.Members, s.Claims.WhenScaled, s.Image = new(int32(2)), model.Delete, "db:18" },
	} {
		changed := testcluster.FullPostgres()
		edit(&changed.Spec)
		compareWithController(t, plane, name, testcluster.FullPostgres(), changed)
	}
	paused, resumed := testcluster.FullValkey(), testcluster.FullValkey()
	paused.Spec.Rollout.Paused, paused.Spec.Image = true, "db:9"
	compareWithController(t, plane, "a pause", resumed, paused)
	compareWithController(t, plane, "its end", paused, resumed)
	compareVariants(t, plane, testcluster.FullPostgres())
	compareVariants(t, plane, testcluster.FullValkey())
}

func compareVariants[O any](t *testing.T, plane scheduledPlane, old testcluster.Input[O]) {
	count := 0
	for path, changed := range old.Variants(*changeSeed) {
		if _, err := renderSet(changed); err != nil {
			continue
		}
		if count++; count > *changes {
			return
		}
		compareWithController(t, plane, path, old, changed)
	}
}

func renderSet[O any](in testcluster.Input[O]) ([]plan.Object, error) {
	return podwright.Render(testcluster.Must(in.Cluster()), podwright.Options{Workload: podwright.StatefulSet, LeaderService: testcluster.Leader()})
}

func compareWithController[O any](t *testing.T, plane scheduledPlane, name string, old, changed testcluster.Input[O]) {
	t.Run(name, func(t *testing.T) {
		t.Parallel()
		b := setBench{nodeBench{T: t, scheduledPlane: plane}}
		r, err := simulate.Rehearse(simulate.Change{Old: testcluster.Must(old.Cluster()), New: testcluster.Must(changed.Cluster()), Workload: podwright.StatefulSet})
		b.check(err)
		rehearsed := setOutcome{r.Restarts, slices.Sorted(slices.Values(r.Stops)), slices.Sorted(slices.Values(r.DeletedClaims)), nil}
		for _, step := range r.Steps {
			if object, refused := strings.CutSuffix(step, " is refused"); refused {
				rehearsed.Refused = append(rehearsed.Refused, strings.TrimPrefix(object, "the change to "))
			}
		}
		observed := b.run(testcluster.Must(renderSet(old)), testcluster.Must(renderSet(changed)))
		t.Logf("%+v", observed)
		if diff := cmp.Diff(observed, rehearsed, cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("-the real run +the rehearsal:\n%s", diff)
		}
	})
}

// setBench has no Nodes, so a Pod is ready when it is told so, and gone as soon as it is deleted.
type setBench struct{ nodeBench }

func (b setBench) run(was, now []plan.Object) (outcome setOutcome) {
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "test-"}}
	b.check(b.Create(b.Context(), namespace))
	b.name = namespace.Name
	// A variant may name this account.
	b.check(b.Create(b.Context(), &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: b.name, Name: "other"}}))
	if refused := b.apply(was); refused != nil {
		b.Fatalf("the first install lacks %v", refused)
	}
	pods := map[string]types.UID{}
	b.awaitSet(pods)
	claims := b.keptClaims()
	outcome.Refused = b.apply(now)
	outcome.Restarts = b.awaitSet(pods)
	for _, pod := range b.pods() {
		delete(pods, pod.Name)
	}
	outcome.Stops = slices.Sorted(maps.Keys(pods))
	kept := b.keptClaims()
	outcome.DeletedClaims = slices.DeleteFunc(claims, func(name string) bool { return slices.Contains(kept, name) })
	return outcome
}

// apply goes on after a refusal, as kubectl does, and returns the objects that did not become what was applied.
func (b setBench) apply(objects []plan.Object) (refused []string) {
	for _, obj := range objects {
		u := &unstructured.Unstructured{Object: testcluster.Must(runtime.DefaultUnstructuredConverter.ToUnstructured(obj))}
		u.SetNamespace(b.name)
		asked, _, _ := unstructured.NestedString(u.Object, "spec", "clusterIP")
		err := b.Apply(b.Context(), client.ApplyConfigurationFromUnstructured(u), client.FieldOwner("gitops"), client.ForceOwnership)
		got, _, _ := unstructured.NestedString(u.Object, "spec", "clusterIP")
		switch stayedHeadless := got == corev1.ClusterIPNone && asked == ""; {
		case apierrors.IsInvalid(err), stayedHeadless:
			refused = append(refused, fmt.Sprint(u.GetKind(), " ", u.GetName()))
		case !meta.IsNoMatchError(err):
			b.check(err)
		}
	}
	return refused
}

// awaitSet makes each Pod ready until the controller has no more to do. It notes the Pods, and returns those that came back with another UID.
func (b setBench) awaitSet(seen map[string]types.UID) (restarts []string) {
	for deadline := time.Now().Add(2 * time.Minute); ; time.Sleep(50 * time.Millisecond) {
		var set appsv1.StatefulSet
		b.check(b.Get(b.Context(), client.ObjectKey{Namespace: b.name, Name: "shop"}, &set))
		pods := b.pods()
		for _, pod := range pods {
			if uid, known := seen[pod.Name]; known && uid != pod.UID {
				restarts = append(restarts, pod.Name)
			}
			if seen[pod.Name] = pod.UID; !harness.Ready(&pod) {
				b.setStatus(&pod, `{"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}`)
			}
		}
		wanted, status := *set.Spec.Replicas, set.Status
		rolledOut := status.UpdatedReplicas >= wanted-*set.Spec.UpdateStrategy.RollingUpdate.Partition
		if status.ObservedGeneration == set.Generation && status.ReadyReplicas == wanted && len(pods) == int(wanted) && rolledOut {
			return restarts
		}
		if time.Now().After(deadline) {
			b.Fatalf("the set has the status %+v", status)
		}
	}
}

// keptClaims leaves out a PVC that a Pod owns, which the garbage collector takes with it.
func (b setBench) keptClaims() (names []string) {
	for _, claim := range b.claims() {
		ownedByPod := slices.ContainsFunc(claim.OwnerReferences, func(owner metav1.OwnerReference) bool { return owner.Kind == "Pod" })
		if claim.DeletionTimestamp == nil && !ownedByPod {
			names = append(names, claim.Name)
		}
	}
	return names
}
