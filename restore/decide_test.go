package restore_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/plan"
	"github.com/podwright/podwright/restore"
)

// The tests that take a restore from start to end are in internal/fill, where clone.Volumes runs beside it.

func inPlaceRequest(members int) restore.Request {
	set, claims, pods := testcluster.StatefulSet(members)
	return restore.Request{
		InPlace: testcluster.Must(restore.JobFrom(&set.Spec.Template, fetch())), ID: 1, Target: []corev1.PersistentVolumeClaim{*claims[0].DeepCopy()},
		StatefulSets: []appsv1.StatefulSet{*set}, Claims: claims, Pods: pods,
	}
}

// changes lists a decision's actions, but for the patches that only check an object.
func changes(request restore.Request) []string {
	var lines []string
	for _, action := range testcluster.Must(restore.Decide(request)).Actions {
		if string(action.Patch) != "{}" {
			lines = append(lines, fmt.Sprint(action.Verb, " ", action.Ref, string(action.Patch)))
		}
	}
	return lines
}

// withSuspendedJob adds the Job that the first decision creates.
func withSuspendedJob(request restore.Request) restore.Request {
	actions := testcluster.Must(restore.Decide(request)).Actions
	request.Jobs = []batchv1.Job{*actions[len(actions)-1].Object.(*batchv1.Job)}
	return request
}

func TestDecideRefuses(t *testing.T) {
	for path, spoil := range map[string]func(*restore.Request){
		"target":                                func(r *restore.Request) { r.Target = nil },
		"target[0].namespace":                   func(r *restore.Request) { r.Target[0].Namespace = "" },
		"target[1].name":                        func(r *restore.Request) { r.Target = append(r.Target, r.Target[0]) },
		"id":                                    func(r *restore.Request) { r.ID = 0 },
		"statefulSets[0].namespace":             func(r *restore.Request) { r.StatefulSets[0].Namespace = "other" },
		"locks[0]":                              func(r *restore.Request) { r.Locks = []plan.Object{nil} },
		"inPlace.metadata.name":                 func(r *restore.Request) { r.InPlace.Name = "" },
		"inPlace.spec.parallelism":              func(r *restore.Request) { r.InPlace.Spec.Parallelism = ptr.To[int32](2) },
		"inPlace.spec.completions":              func(r *restore.Request) { r.InPlace.Spec.Completions = ptr.To[int32](0) },
		"inPlace.spec.template.spec.volumes":    func(r *restore.Request) { r.Target[0].Name = "data-shop-1" },
		"inPlace.spec.template.metadata.labels": func(r *restore.Request) { r.InPlace.Spec.Template.Labels = map[string]string{"app": "shop"} },
	} {
		request := inPlaceRequest(2)
		spoil(&request)
		_, err := restore.Decide(request)
		testcluster.WantErrorAt(t, err, path)
	}
}

// onto aims the request's Job at another PVC.
func onto(request restore.Request, pvc string) restore.Request {
	request.Target[0].Name, request.InPlace.Spec.Template.Spec.Volumes[0].PersistentVolumeClaim.ClaimName = pvc, pvc
	return request
}

func TestTheTargetIsWhatAStatefulSetStartsFirst(t *testing.T) {
	for _, c := range []struct {
		reason, target string
		start          int32
	}{
		{"the set cannot start its second member alone", "data-shop-1", 0},
		{"the set has no member 0, and would lose all of its PVCs", "data-shop-0", 1},
		{"the members would start on their old data, and the restore be Done", "dta-shop-0", 0},
	} {
		t.Run(c.reason, func(t *testing.T) {
			request := onto(inPlaceRequest(3), c.target)
			request.StatefulSets[0].Spec.Ordinals = &appsv1.StatefulSetOrdinals{Start: c.start}
			_, err := restore.Decide(request)
			testcluster.WantErrorAt(t, err, "target[0].name")

			request.Status.LastID = request.ID
			if decision := testcluster.Must(restore.Decide(request)); decision.Hold {
				t.Errorf("with no restore due, got %+v", decision)
			}
		})
	}

	shifted, byName := onto(inPlaceRequest(3), "data-shop-1"), onto(inPlaceRequest(1), "disk")
	shifted.StatefulSets[0].Spec.Ordinals = &appsv1.StatefulSetOrdinals{Start: 1}
	byName.StatefulSets[0].Spec.Template.Spec.Volumes = byName.InPlace.Spec.Template.Spec.Volumes
	for _, request := range []restore.Request{shifted, byName} {
		if diff := cmp.Diff([]string{"Create Job store/shop-restore"}, changes(request)); diff != "" {
			t.Error(diff)
		}
	}
}

func TestAPVCThatOnlyHasAMembersNameStopsARestore(t *testing.T) {
	for _, state := range []string{"", "restored"} {
		request := inPlaceRequest(3)
		request.Claims[0].Annotations = map[string]string{"podwright.dev/unfilled": state}
		request.Claims[2].Labels = map[string]string{"app": "shop-2"}
		decision := testcluster.Must(restore.Decide(request))
		if !decision.Hold || len(decision.Actions) > 0 || !strings.Contains(decision.Message, "data-shop-2") {
			t.Errorf("got %+v", decision)
		}
		request.OtherClaims = []string{"data-shop-2"}
		if len(changes(request)) == 0 {
			t.Error("the restore waits for a PVC that is listed")
		}
	}
}

func TestAWithdrawnIDIsUsedUpEvenIfTheStatusIsLost(t *testing.T) {
	request := withSuspendedJob(inPlaceRequest(1))
	request.InPlace = nil
	if decision := testcluster.Must(restore.Decide(request)); decision.LastID != 1 {
		t.Errorf("got %+v", decision)
	}
}

func TestNobodyIsToldToDeleteTheOnlyData(t *testing.T) {
	for members, want := range map[int]bool{1: false, 2: true} {
		request := inPlaceRequest(members)
		request.Claims[0].Annotations = map[string]string{"podwright.dev/unfilled": "restore-failed", "podwright.dev/last-restore": "1"}
		if decision := testcluster.Must(restore.Decide(request)); decision.Step != restore.Failed || strings.Contains(decision.Message, "delete") != want {
			t.Errorf("with %d members, got %+v", members, decision.Status)
		}
	}
}

func TestAWithdrawnBootstrapKeepsAPVCOnWhichAMemberWasStarted(t *testing.T) {
	request := inPlaceRequest(1)
	request.InPlace, request.Claims[0].Annotations = nil, map[string]string{"podwright.dev/unfilled": "bootstrapping"}
	if decision := testcluster.Must(restore.Decide(request)); decision.Step != restore.Failed || len(decision.Actions) > 0 {
		t.Errorf("got %+v", decision)
	}
}

func TestAJobOfTheCallersOwnNeitherVanishesNorRunsTwoPods(t *testing.T) {
	request := inPlaceRequest(1)
	request.InPlace.Spec = batchv1.JobSpec{Template: request.InPlace.Spec.Template, TTLSecondsAfterFinished: ptr.To[int32](0)}
	if spec := withSuspendedJob(request).Jobs[0].Spec; spec.TTLSecondsAfterFinished != nil || ptr.Deref(spec.PodReplacementPolicy, "") != batchv1.Failed {
		t.Errorf("got the TTL %v and the replacement policy %v", spec.TTLSecondsAfterFinished, spec.PodReplacementPolicy)
	}
}

func TestScalingToZeroDeletesNoPVC(t *testing.T) {
	request := withSuspendedJob(inPlaceRequest(2))
	request.StatefulSets[0].Spec.PersistentVolumeClaimRetentionPolicy = &appsv1.StatefulSetPersistentVolumeClaimRetentionPolicy{WhenScaled: "Delete"}
	want := []string{`Patch StatefulSet store/shop{"spec":{"persistentVolumeClaimRetentionPolicy":{"whenScaled":"Retain"},"replicas":0}}`}
	if diff := cmp.Diff(want, changes(request)); diff != "" {
		t.Error(diff)
	}
}

func TestOnlyTheClustersOwnDataIsDeleted(t *testing.T) {
	request := inPlaceRequest(2)
	request.StatefulSets[0].Spec.Replicas, request.Pods = ptr.To[int32](0), nil
	request.Claims[0].Annotations = map[string]string{"podwright.dev/unfilled": "restored", "podwright.dev/last-restore": "1"}
	request.OtherClaims = []string{"listed"}
	for _, name := range []string{"listed", "data-shop-7", "logs-shop-1", "data-shop-eu-1", "data-shop-01", "data-shop-1-1", "data-shop-20270102", "backups"} {
		request.Claims = append(request.Claims, corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Name: name, Namespace: "store", Labels: request.Claims[0].Labels}})
	}
	request.Claims = append(request.Claims, corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Name: "data-shop-2", Namespace: "other"}})
	want := []string{"Delete PersistentVolumeClaim store/data-shop-1", "Delete PersistentVolumeClaim store/data-shop-7", "Delete PersistentVolumeClaim store/listed"}
	if diff := cmp.Diff(want, changes(request)); diff != "" {
		t.Error(diff)
	}
}

func TestPVCsThatOutlivedTheirStatefulSetStopARestore(t *testing.T) {
	request := inPlaceRequest(2)
	request.StatefulSets, request.Pods = nil, nil
	if decision := testcluster.Must(restore.Decide(request)); !decision.Hold || len(decision.Actions) > 0 || !strings.Contains(decision.Message, "data-shop-1") {
		t.Errorf("got %+v", decision)
	}
	request.OtherClaims = []string{"data-shop-1"}
	if diff := cmp.Diff([]string{"Create Job store/shop-restore"}, changes(request)); diff != "" {
		t.Error(diff)
	}
}

func TestSomeoneElsesJobIsLeftAlone(t *testing.T) {
	request := inPlaceRequest(2)
	request.Jobs = []batchv1.Job{*request.InPlace}
	if decision := testcluster.Must(restore.Decide(request)); decision.Step != restore.Wait || len(decision.Actions) > 0 {
		t.Errorf("got %+v", decision)
	}
}

func TestAStoredIDOfAnEarlierOperatorDoesNotRun(t *testing.T) {
	request := inPlaceRequest(1)
	request.Status.LastID = 1
	want := []string{`Patch PersistentVolumeClaim store/data-shop-0{"metadata":{"annotations":{"podwright.dev/last-restore":"1","podwright.dev/unfilled":null}}}`}
	if diff := cmp.Diff(want, changes(request)); diff != "" {
		t.Error(diff)
	}
}

func TestARestoreWhoseDataIsGoneIsNotDone(t *testing.T) {
	request := inPlaceRequest(1)
	request.Status, request.Claims = restore.Status{Step: restore.Done, ID: 1, LastID: 1}, nil
	if decision := testcluster.Must(restore.Decide(request)); decision.Step != restore.Nothing {
		t.Errorf("got %+v", decision)
	}
}

func BenchmarkDecide(b *testing.B) {
	for _, members := range []int{3, 1000} {
		b.Run(fmt.Sprint(members, " members"), func(b *testing.B) {
			request := withSuspendedJob(inPlaceRequest(members))
			for b.Loop() {
				testcluster.Must(restore.Decide(request))
			}
		})
	}
}
