package planner_test

import (
	"slices"
	"strings"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

const temporarySnapshot = "data-shop-clone"

// growing returns a running cluster of three on a CSI driver, whose model asks for a fourth member.
func growing(t *testing.T, changes ...func(*model.Cluster)) *running {
	t.Helper()
	r := run(t, plain(model.ByLabel, append([]func(*model.Cluster){func(c *model.Cluster) {
		testcluster.WithTasks(c).Spec.Volumes[0].StorageClassName = ptr.To("fast")
	}}, changes...)...))
	r.objects = append(r.objects, &storagev1.StorageClass{ObjectMeta: metav1.ObjectMeta{Name: "fast"}, Provisioner: "disks.example"}, snapshotClass("quick", false))
	r.cluster.Spec.Members = ptr.To[int32](4)
	return r
}

func snapshotClass(name string, isDefault bool) *unstructured.Unstructured {
	class := &unstructured.Unstructured{Object: map[string]any{"apiVersion": "snapshot.storage.k8s.io/v1", "kind": "VolumeSnapshotClass", "driver": "disks.example"}}
	class.SetName(name)
	if isDefault {
		class.SetAnnotations(map[string]string{"snapshot.storage.kubernetes.io/is-default-class": "true"})
	}
	return class
}

// turn plans once, and adds what the plan creates to the observed objects.
func (r *running) turn() podwright.Result {
	r.tb.Helper()
	result, err := podwright.Next(r.input())
	if err != nil {
		r.tb.Fatal(err)
	}
	for _, action := range result.Actions {
		if action.Verb == plan.Create {
			r.objects = append(r.objects, action.Object)
		}
	}
	return result
}

func plans(result podwright.Result, verb plan.Verb, name string) bool {
	return slices.ContainsFunc(result.Actions, func(a plan.Action) bool { return a.Verb == verb && a.Ref.Name == name })
}

func onDriver(driver, nodeLocal string) func(*running) {
	return func(r *running) {
		class := live[*storagev1.StorageClass](r, "fast")
		class.Provisioner, class.Annotations = driver, map[string]string{defaultKeys.NodeLocal: nodeLocal}
		live[*unstructured.Unstructured](r, "quick").Object["driver"] = driver
	}
}

func TestAutoSaysWhichMethodAndWhy(t *testing.T) {
	noClass := func(r *running) { r.remove("quick") }
	for _, test := range []struct {
		reason string
		before func(*model.Cluster)
		after  func(*running)
		want   model.CloneMethod
		why    string
	}{
		{reason: "a class fits", want: model.CloneSnapshot, why: "quick"},
		{reason: "a driver whose snapshots stay on their node", after: onDriver("topolvm.io", ""), want: model.CloneBackup, why: "only on its own node"},
		{reason: "a class that says so of itself", after: onDriver("disks.example", "true"), want: model.CloneBackup, why: "only on its own node"},
		{reason: "a class that denies it", after: onDriver("topolvm.io", "false"), want: model.CloneSnapshot, why: "quick"},
		{reason: "the default among several", after: func(r *running) { r.objects = append(r.objects, snapshotClass("usual", true)) }, want: model.CloneSnapshot, why: "usual"},
		{reason: "a named class beats the default", after: func(r *running) {
			r.objects, r.cluster.Spec.ScaleOut.SnapshotClassName = append(r.objects, snapshotClass("usual", true)), "quick"
		}, want: model.CloneSnapshot, why: "quick"},
		{reason: "new PVCs get the default storage class", after: func(r *running) {
			r.cluster.Spec.Volumes[0].StorageClassName = nil
			live[*storagev1.StorageClass](r, "fast").Annotations = map[string]string{"storageclass.kubernetes.io/is-default-class": "true"}
		}, want: model.CloneSnapshot, why: "quick"},
		{reason: "no class", after: noClass, want: model.CloneBackup, why: "has no VolumeSnapshotClass"},
		{reason: "new PVCs get another driver", after: func(r *running) { r.cluster.Spec.Volumes[0].StorageClassName = ptr.To("other") }, want: model.CloneBackup, why: "would not get"},
		{reason: "an unsafe engine", before: func(c *model.Cluster) { c.Engine.SnapshotSafe = false }, want: model.CloneBackup, why: "cannot start from a snapshot"},
		{reason: "data spans volumes", before: func(c *model.Cluster) {
			c.Engine.Mounts = append(c.Engine.Mounts, model.Mount{Volume: "wal", Path: "/wal"})
			c.Spec.Volumes = append(c.Spec.Volumes, model.Volume{Name: "wal", Size: resource.MustParse("1Gi")})
		}, want: model.CloneBackup, why: "data and wal"},
		{reason: "a peer needs no repository", before: func(c *model.Cluster) {
			c.Spec.Backup, c.Engine.Tasks[model.TaskClone] = nil, model.Task{FromPeer: true}
		}, after: noClass, want: model.CloneBackup, why: "running member"},
		{reason: "no repository", before: func(c *model.Cluster) { c.Spec.Backup = nil }, after: noClass, want: model.CloneEmpty, why: "no repository"},
		{reason: "the primary does not archive yet", before: func(c *model.Cluster) { c.Engine.Archives = true }, after: func(r *running) {
			noClass(r)
			r.cluster.Spec.Backup.Repository.S3.Bucket = "moved"
		}, want: model.CloneEmpty, why: "has not been restarted"},
	} {
		t.Run(test.reason, func(t *testing.T) {
			r := growing(t, func(c *model.Cluster) {
				if test.before != nil {
					test.before(c)
				}
			})
			if test.after != nil {
				test.after(r)
			}
			result := r.turn()
			requireNote(t, result, "CloneMethod", "spec.scaleOut.method")
			if got := result.State.Clone; got.Method != test.want || !strings.Contains(got.Reason, test.why) || result.Members[3].Clone.Method != test.want {
				t.Errorf("got %+v and %+v, want %s because of %q", got, result.Members[3].Clone, test.want, test.why)
			}
		})
	}
}

func TestAnUnusableCloneMethodCreatesNothing(t *testing.T) {
	for _, test := range []struct {
		reason, field string
		change        func(*running)
	}{
		{"several classes and no default", "snapshotClassName", func(r *running) { r.objects = append(r.objects, snapshotClass("slow", false)) }},
		{"a named class that is missing", "snapshotClassName", func(r *running) { r.cluster.Spec.ScaleOut.SnapshotClassName = "slow" }},
		{"Snapshot without a class", "method", func(r *running) { r.remove("quick"); r.cluster.Spec.ScaleOut.Method = model.CloneSnapshot }},
	} {
		t.Run(test.reason, func(t *testing.T) {
			r := growing(t)
			test.change(r)
			result := r.turn()
			requireNote(t, result, "CloneMethodUnusable", "spec.scaleOut."+test.field)
			if result.Members[3].Clone.Phase != model.CloneFailed || plans(result, plan.Create, "data-shop-3") || plans(result, plan.Create, temporarySnapshot) {
				t.Errorf("got %+v and\n%s", result.Members[3], result.Text())
			}
		})
	}
}

func TestSnapshotKindsAreQueriedOnlyWhereTheyCouldBeUsed(t *testing.T) {
	r := growing(t)
	kinds := func(state model.CloneState) string {
		queries, err := podwright.Queries(podwright.Input{Cluster: r.cluster, State: model.State{Clone: state}})
		if err != nil {
			t.Fatal(err)
		}
		var optional []string
		for _, query := range queries {
			if query.Optional {
				optional = append(optional, query.Kind)
			}
		}
		return strings.Join(optional, " ")
	}
	state := r.turn().State.Clone
	auto := kinds(model.CloneState{})
	r.cluster.Spec.ScaleOut.Method = model.CloneBackup
	if got := []string{auto, kinds(model.CloneState{}), kinds(state)}; !slices.Equal(got, []string{"StorageClass VolumeSnapshotClass VolumeSnapshot", "", "VolumeSnapshot"}) {
		t.Errorf("for Auto, for Backup, and for Backup after a snapshot was taken: %q", got)
	}
}

func TestTheSnapshotIsOfAHealthyReplica(t *testing.T) {
	r := growing(t)
	live[*corev1.Pod](r, "shop-1").Status.Conditions = nil
	r.turn()
	if got, _, _ := unstructured.NestedString(live[*unstructured.Unstructured](r, temporarySnapshot).Object, "spec", "source", "persistentVolumeClaimName"); got != "data-shop-2" {
		t.Errorf("the source is %s, want data-shop-2", got)
	}
}

func readySnapshot(r *running, size string) *unstructured.Unstructured {
	r.turn()
	snapshot := live[*unstructured.Unstructured](r, temporarySnapshot)
	snapshot.Object["status"] = map[string]any{"readyToUse": true, "restoreSize": size}
	return snapshot
}

func TestAClaimIsAsLargeAsItsSnapshotAndThatIsNoShrink(t *testing.T) {
	r := growing(t, func(c *model.Cluster) { c.Spec.Volumes[0].Size = resource.MustParse("600Mi") })
	readySnapshot(r, "1Gi")
	r.turn()
	claim := live[*corev1.PersistentVolumeClaim](r, "data-shop-3")
	claim.Annotations[privateKeys.Data] = "filled"
	result := r.turn()
	if got := claim.Spec.Resources.Requests.Storage().String(); got != "1Gi" || !plans(result, plan.Create, "shop-3") || strings.Contains(result.Text(), "ClaimCannotShrink") {
		t.Errorf("the PVC asks for %s, and then:\n%s", got, result.Text())
	}
}

func TestASnapshotFromAnEarlierScaleOutIsNeverReused(t *testing.T) {
	r := growing(t)
	snapshot := readySnapshot(r, "40Gi")
	r.turn()
	closing := r.turn()
	if plans(closing, plan.Patch, "data-shop-3") || !plans(closing, plan.Patch, temporarySnapshot) {
		t.Fatalf("the snapshot must be closed before the member is released:\n%s", closing.Text())
	}
	snapshot.SetAnnotations(map[string]string{privateKeys.Request: snapshot.GetAnnotations()[privateKeys.Request] + "/spent"})
	r.remove("data-shop-3")
	if result := r.turn(); plans(result, plan.Create, "data-shop-3") || !plans(result, plan.Delete, temporarySnapshot) {
		t.Errorf("the old snapshot must go, and serve no claim:\n%s", result.Text())
	}
}

func TestSomeoneElsesSnapshotIsNeitherUsedNorDeleted(t *testing.T) {
	r := growing(t)
	readySnapshot(r, "40Gi").SetLabels(nil)
	result := r.turn()
	requireNote(t, result, "ForeignObject", "")
	if plans(result, plan.Create, "data-shop-3") || plans(result, plan.Delete, temporarySnapshot) {
		t.Error(result.Text())
	}
}

func TestADeletedBootstrapSnapshotIsNoSourceForNewMembers(t *testing.T) {
	r := growing(t, func(c *model.Cluster) { c.Spec.Members = ptr.To[int32](1) })
	r.cluster.Spec.Members, r.cluster.Spec.Bootstrap = ptr.To[int32](2), &model.Bootstrap{Snapshot: map[string]string{"data": "deleted"}}
	readySnapshot(r, "40Gi")
	r.turn()
	if source := live[*corev1.PersistentVolumeClaim](r, "data-shop-1").Spec.DataSource; source == nil || source.Name != temporarySnapshot {
		t.Errorf("the PVC's source is %v", source)
	}
}

func TestAKeptClaimIsNotTakenForAFinishedClone(t *testing.T) {
	r := growing(t)
	r.remove("shop-2")
	r.cluster.Spec.Members = ptr.To[int32](2)
	if result := r.turn(); !plans(result, plan.Patch, "data-shop-2") || !strings.Contains(result.Text(), "a scale-in has left it") {
		t.Fatalf("the PVC is not marked:\n%s", result.Text())
	}
	claim := live[*corev1.PersistentVolumeClaim](r, "data-shop-2")
	metav1.SetMetaDataAnnotation(&claim.ObjectMeta, privateKeys.Request, "clone/kept")

	r.cluster.Spec.Members, r.cluster.Spec.ScaleOut.KeptClaims = ptr.To[int32](3), model.ReplaceClaims
	if result := r.turn(); !plans(result, plan.Delete, "data-shop-2") || plans(result, plan.Create, "shop-2") {
		t.Errorf("Replace:\n%s", result.Text())
	}
	r.cluster.Spec.ScaleOut.KeptClaims = model.ReuseClaims
	if result := r.turn(); result.Members[2].Clone.Phase != model.CloneReused || !plans(result, plan.Create, "shop-2") {
		t.Errorf("Reuse: %+v\n%s", result.Members[2], result.Text())
	}

	r.remove("shop-2")
	r.cluster.Spec.ScaleOut.KeptClaims = model.ReplaceClaims
	primary := live[*corev1.Pod](r, "shop-0")
	primary.Status.Conditions[0].Status = corev1.ConditionFalse
	if result := r.turn(); plans(result, plan.Delete, "data-shop-2") {
		t.Errorf("the PVC is replaced while there is no primary to copy:\n%s", result.Text())
	}
	primary.Status.Conditions[0].Status, claim.Annotations[privateKeys.Term] = corev1.ConditionTrue, "7"
	if result := r.turn(); plans(result, plan.Delete, "data-shop-2") {
		t.Errorf("the last primary's PVC is replaced:\n%s", result.Text())
	}
}

func TestANamedBackupIsClonedWithoutAFreshOne(t *testing.T) {
	r := growing(t)
	r.cluster.Spec.ScaleOut = model.ScaleOut{Method: model.CloneBackup, BackupID: "b1"}
	if first := r.turn(); plans(first, plan.Create, "shop-3-clone") {
		t.Fatalf("the Job starts before its PVCs are seen:\n%s", first.Text())
	}
	result := r.turn()
	env := live[*batchv1.Job](r, "shop-3-clone").Spec.Template.Spec.Containers[0].Env
	if plans(result, plan.Create, "shop-seed") || !slices.Contains(env, corev1.EnvVar{Name: "PODWRIGHT_BACKUP_ID", Value: "b1"}) {
		t.Errorf("the Job gets %v, in\n%s", env, result.Text())
	}
}

func TestNothingIsClonedWithoutAPrimaryOrOntoTheNamedOne(t *testing.T) {
	for reason, change := range map[string]func(*running){
		"no member runs": func(r *running) { r.remove("shop-0", "shop-1", "shop-2") },
		"it hibernates":  func(r *running) { r.cluster.Spec.Hibernate = true },
		"it is the primary": func(r *running) {
			r.cluster.Engine.Primary.By, r.cluster.Spec.Primary = model.ByCaller, ptr.To[int32](3)
		},
	} {
		r := growing(t)
		change(r)
		if result := r.turn(); plans(result, plan.Create, temporarySnapshot) || plans(result, plan.Create, "shop-3") {
			t.Errorf("%s:\n%s", reason, result.Text())
		}
	}
}

func TestAMemberWithoutVolumesJustStarts(t *testing.T) {
	r := growing(t, func(c *model.Cluster) { c.Engine.Mounts, c.Spec.Volumes = nil, nil })
	if result := r.turn(); !plans(result, plan.Create, "shop-3") || result.Members[3].Clone != (model.CloneStatus{}) {
		t.Errorf("got %+v and\n%s", result.Members[3], result.Text())
	}
}

func TestAClonedMemberDoesNotPassForTheLastPrimary(t *testing.T) {
	r := growing(t)
	r.cluster.Spec.Members, r.cluster.Spec.ScaleOut = ptr.To[int32](3), model.ScaleOut{Method: model.CloneBackup, BackupID: "b1"}
	r.remove("shop-0", "data-shop-0")
	live[*corev1.Pod](r, "shop-1").Labels[defaultKeys.Role] = "primary"
	r.turn()
	r.turn()
	live[*batchv1.Job](r, "shop-0-clone").Status.Conditions = []batchv1.JobCondition{{Type: batchv1.JobComplete, Status: corev1.ConditionTrue}}
	claim := live[*corev1.PersistentVolumeClaim](r, "data-shop-0")
	if result := r.turn(); claim.Annotations[privateKeys.Standing] != "behind" || !plans(result, plan.Patch, "data-shop-0") {
		t.Errorf("the copy is released with the marks %v:\n%s", claim.Annotations, result.Text())
	}
	delete(claim.Annotations, privateKeys.Standing)
	if result := r.turn(); plans(result, plan.Patch, "data-shop-0") || !plans(result, plan.Patch, "data-shop-1") {
		t.Errorf("the primary's PVC must get a term before a copy with no standing is released:\n%s", result.Text())
	}
}

func TestTheConditionRecoversWhenAScaleOutIsWithdrawn(t *testing.T) {
	r := growing(t)
	r.cluster.Spec.ScaleOut.SnapshotClassName = "missing"
	blocked := r.turn()
	r.cluster.Spec.Members = ptr.To[int32](3)
	input := r.input()
	input.State = blocked.State
	withdrawn, err := podwright.Next(input)
	if err != nil || !meta.IsStatusConditionFalse(blocked.Conditions, "Cloned") || !meta.IsStatusConditionTrue(withdrawn.Conditions, "Cloned") {
		t.Errorf("got %v, then %v and %v", blocked.Conditions, withdrawn.Conditions, err)
	}
}

func TestTheEngineKnowsOfABootstrapsSnapshotUntilItHasBeenReady(t *testing.T) {
	r := run(t, plain(model.ByLabel, func(c *model.Cluster) { c.Spec.Members = ptr.To[int32](1) }))
	pvc := live[*corev1.PersistentVolumeClaim](r, "data-shop-0")
	pvc.UID = "12-34"
	metav1.SetMetaDataAnnotation(&pvc.ObjectMeta, privateKeys.Request, "bootstrap/snapshot")
	var file, patch string
	for _, action := range r.plan().Actions {
		if files, is := action.Object.(*corev1.ConfigMap); is {
			file = files.Data["from-snapshot"]
		}
		patch += string(action.Patch)
	}
	if file != "shop-0 12-34\n" || !strings.Contains(patch, `/request":null`) {
		t.Errorf("got the file %q and the patch %s, want the member with its PVC's UID, and the end of the stage", file, patch)
	}
	delete(pvc.Annotations, privateKeys.Request)
	r.next(plan.Settled)
}
