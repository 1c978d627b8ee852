package clone_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/podwright/podwright/clone"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/plan"
	"github.com/podwright/podwright/restore"
)

// The tests that take a scale-out from start to end are in internal/fill, where restore.Decide runs beside it.

func growing(from int, to int32) clone.Request {
	set, claims, pods := testcluster.StatefulSet(from)
	job := testcluster.Must(restore.JobFrom(&set.Spec.Template, restore.Task{Container: "db", Command: []string{"copy"}, Claims: map[string]string{"data": ""}}))
	return clone.Request{StatefulSet: set, Replicas: to, DataVolumes: []string{"data"}, Fill: job, Claims: claims, Pods: pods}
}

// create adds what a plan creates to the request, and returns those objects' names.
func create(request *clone.Request) []string {
	var names []string
	for _, action := range testcluster.Must(clone.Volumes(*request)).Actions {
		switch obj := action.Object.(type) {
		case *corev1.PersistentVolumeClaim:
			request.Claims = append(request.Claims, *obj)
		case *batchv1.Job:
			request.Jobs = append(request.Jobs, *obj)
		case *unstructured.Unstructured:
			request.Snapshots = append(request.Snapshots, *obj)
		default:
			continue
		}
		names = append(names, action.Ref.Name)
	}
	return names
}

func wantCreated(t *testing.T, request *clone.Request, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, create(request)); diff != "" {
		t.Errorf("created (-want +got):\n%s", diff)
	}
}

func wantBlocked(t *testing.T, request clone.Request, reason string) {
	t.Helper()
	scaling := testcluster.Must(clone.Volumes(request))
	said := slices.ContainsFunc(scaling.Notes, func(note plan.Note) bool { return note.Status == plan.Blocked && note.Reason == reason })
	if !said || len(scaling.Actions) > 0 || scaling.Replicas != *request.StatefulSet.Spec.Replicas {
		t.Errorf("want only %s, got %d replicas and:\n%s", reason, scaling.Replicas, scaling.Text())
	}
}

func TestVolumesRefuses(t *testing.T) {
	for _, c := range []struct {
		path  string
		spoil func(*clone.Request)
	}{
		{"statefulSet", func(r *clone.Request) { r.StatefulSet = nil }},
		{"statefulSet.spec.volumeClaimTemplates", func(r *clone.Request) { r.StatefulSet.Spec.VolumeClaimTemplates = nil }},
		{"replicas", func(r *clone.Request) { r.Replicas = -1 }},
		{"dataVolumes[0]", func(r *clone.Request) { r.DataVolumes = []string{"date"} }},
		{"request", func(r *clone.Request) { r.Fill = nil }},
		{"request.bySnapshot", func(r *clone.Request) { r.BySnapshot = true }},
		{"dataVolumes", func(r *clone.Request) { r.Fill, r.BySnapshot, r.DataVolumes = nil, true, nil }},
		{"backup", func(r *clone.Request) { r.Backup, r.Fill, r.BySnapshot = r.Fill, nil, true }},
		{"fill.spec.template.spec.volumes", func(r *clone.Request) { r.DataVolumes = nil }},
		{"fill.spec.template.metadata.labels", func(r *clone.Request) { r.Fill.Spec.Template.Labels = map[string]string{"app": "shop"} }},
	} {
		request := growing(1, 2)
		c.spoil(&request)
		_, err := clone.Volumes(request)
		testcluster.WantErrorAt(t, err, c.path)
	}
}

func TestANewPVCIsAsLargeAsTheSourcesHasGrown(t *testing.T) {
	request := growing(1, 2)
	request.Claims[0].Spec.Resources.Requests = corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("50Gi")}
	wantCreated(t, &request, "logs-shop-1", "data-shop-1")
	if logs, data := request.Claims[1].Spec.Resources.Requests.Storage(), request.Claims[2].Spec.Resources.Requests.Storage(); logs.String() != "1Gi" || data.String() != "50Gi" {
		t.Errorf("got %s for the logs and %s for the data", logs, data)
	}
}

func TestNothingIsClonedWithoutAReadyMember(t *testing.T) {
	request := growing(1, 2)
	request.Pods[0].Status.Conditions = nil
	wantCreated(t, &request)
}

func TestOrdinalsCountFromTheSetsStart(t *testing.T) {
	request := growing(2, 2)
	*request.StatefulSet.Spec.Replicas, request.StatefulSet.Spec.Ordinals = 1, &appsv1.StatefulSetOrdinals{Start: 1}
	wantCreated(t, &request, "logs-shop-2", "data-shop-2")
}

func TestMembersThatAreKeptApartAreClonedOneAtATime(t *testing.T) {
	together, apart := growing(1, 3), growing(1, 3)
	apart.Fill.Spec.Template.Spec.Affinity = &corev1.Affinity{PodAntiAffinity: &corev1.PodAntiAffinity{}}
	create(&together)
	create(&apart)
	wantCreated(t, &together, "shop-clone-1", "shop-clone-2")
	wantCreated(t, &apart, "shop-clone-1")
}

func TestSomeoneElsesJobOrSnapshotIsNeitherUsedNorDeleted(t *testing.T) {
	request := growing(1, 2)
	create(&request)
	request.Jobs = []batchv1.Job{{ObjectMeta: metav1.ObjectMeta{Name: "shop-clone-1", Namespace: "store"}}}
	wantBlocked(t, request, "ForeignObject")

	request = growing(1, 2)
	request.Fill, request.BySnapshot = nil, true
	wantCreated(t, &request, "shop-clone")
	request.Snapshots[0].SetAnnotations(nil)
	request.Snapshots[0].Object["status"] = map[string]any{"readyToUse": true}
	wantBlocked(t, request, "ForeignObject")
}

func TestASnapshotThatReportsAnErrorIsAwaited(t *testing.T) {
	request := growing(1, 2)
	request.Fill, request.BySnapshot = nil, true
	create(&request)
	request.Snapshots[0].Object["status"] = map[string]any{"error": map[string]any{"message": "no space"}}
	scaling := testcluster.Must(clone.Volumes(request))
	if scaling.Status != plan.Progressing || !strings.Contains(scaling.Text(), "no space") || len(scaling.Actions) > 0 || scaling.Replicas != 1 {
		t.Errorf("got %d replicas and:\n%s", scaling.Replicas, scaling.Text())
	}
	request.Snapshots[0].Object["status"] = map[string]any{"readyToUse": true}
	wantCreated(t, &request, "logs-shop-1", "data-shop-1")
}

func TestTheCountDoesNotRiseOntoAPVCThatKubernetesIsAboutToDelete(t *testing.T) {
	ownedBy := func(owner metav1.OwnerReference) func(*clone.Request) {
		return func(r *clone.Request) {
			r.Pods, r.Claims[1].OwnerReferences = r.Pods[:1], []metav1.OwnerReference{owner}
		}
	}
	for _, c := range []struct {
		reason string
		change func(*clone.Request)
		want   int32
	}{
		{"its Pod is stopping under whenScaled: Delete", func(*clone.Request) {}, 1},
		{"the Pod that owns it is gone", ownedBy(metav1.OwnerReference{Kind: "Pod", Name: "shop-1"}), 1},
		{"an earlier set owns it", ownedBy(metav1.OwnerReference{Kind: "StatefulSet", Name: "shop", UID: "earlier"}), 1},
		{"this set owns it, so it stays", ownedBy(metav1.OwnerReference{Kind: "StatefulSet", Name: "shop", UID: "present"}), 2},
		{"it is retained", func(r *clone.Request) { r.StatefulSet.Spec.PersistentVolumeClaimRetentionPolicy.WhenScaled = "Retain" }, 2},
	} {
		request := growing(2, 2)
		request.StatefulSet.UID, *request.StatefulSet.Spec.Replicas = "present", 1
		request.StatefulSet.Spec.PersistentVolumeClaimRetentionPolicy = &appsv1.StatefulSetPersistentVolumeClaimRetentionPolicy{WhenScaled: "Delete"}
		c.change(&request)
		if scaling := testcluster.Must(clone.Volumes(request)); scaling.Replicas != c.want || scaling.Status != plan.Progressing {
			t.Errorf("%s: got %d replicas and:\n%s", c.reason, scaling.Replicas, scaling.Text())
		}
	}
}

// withLogsAsData makes the second template count as data.
func withLogsAsData(request clone.Request) clone.Request {
	request.DataVolumes = nil
	request.Fill.Spec.Template.Spec.Volumes = append(request.Fill.Spec.Template.Spec.Volumes, corev1.Volume{Name: "logs"})
	return request
}

func TestNobodyIsToldToDeleteWhatMayBeTheOnlyData(t *testing.T) {
	request := withLogsAsData(growing(1, 1))
	*request.StatefulSet.Spec.Replicas, request.Pods = 0, nil
	wantBlocked(t, request, "UnusableClaims")
	if text := testcluster.Must(clone.Volumes(request)).Text(); strings.Contains(text, "delete them") || !strings.Contains(text, "logs-shop-0") {
		t.Error(text)
	}
}

func TestAnAbandonedCloneTakesNoFilledPVCWithIt(t *testing.T) {
	request := growing(1, 2)
	wantCreated(t, &request, "logs-shop-1", "data-shop-1")
	request.Replicas = 1
	var deleted []string
	for _, action := range testcluster.Must(clone.Volumes(withLogsAsData(request))).Actions {
		if action.Verb == plan.Delete {
			deleted = append(deleted, action.Ref.Name)
		}
	}
	if diff := cmp.Diff([]string{"data-shop-1"}, deleted); diff != "" {
		t.Error(diff)
	}
}

func BenchmarkVolumes(b *testing.B) {
	for _, c := range [][2]int{{2, 3}, {500, 1000}} {
		b.Run(fmt.Sprint(c[0], " to ", c[1], " members"), func(b *testing.B) {
			request := growing(c[0], int32(c[1]))
			create(&request)
			for b.Loop() {
				testcluster.Must(clone.Volumes(request))
			}
		})
	}
}
