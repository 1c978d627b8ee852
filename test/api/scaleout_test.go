package api_test

import (
	"context"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	snapshotv1 "github.com/kubernetes-csi/external-snapshotter/client/v8/apis/volumesnapshot/v1"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/clone"
	"github.com/podwright/podwright/driver"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
	"github.com/podwright/podwright/podspec"
	"github.com/podwright/podwright/volumes"
)

const cloneSnapshot = "data-shop-clone"

// csiBench plays the CSI controller, the volume binder and the kubelet for one cluster.
type csiBench struct {
	*testing.T
	client  client.Client
	cluster *model.Cluster
	state   model.State
	result  podwright.Result
}

func newCSIBench(t *testing.T) *csiBench {
	b := &csiBench{T: t, cluster: testcluster.Custom(model.ByLabel)}
	module, err := exec.CommandContext(t.Context(), "go", "list", "-m", "-f", "{{.Dir}}", "github.com/kubernetes-csi/external-snapshotter/client/v8").Output()
	b.check(err)
	crds := filepath.Join(strings.TrimSpace(string(module)), "config", "crd", "snapshot.storage.k8s.io_")
	_, err = envtest.InstallCRDs(config, envtest.CRDInstallOptions{Paths: []string{crds + "volumesnapshots.yaml", crds + "volumesnapshotclasses.yaml"}, ErrorIfPathMissing: true, MaxTime: 3 * time.Minute})
	b.check(err)
	kinds := runtime.NewScheme()
	b.check(scheme.AddToScheme(kinds))
	b.check(snapshotv1.AddToScheme(kinds))
	// With these types in its scheme, the driver answers queries with them and not with Unstructured.
	b.client, err = client.New(config, client.Options{Scheme: kinds})
	b.check(err)

	name := namespace(t)
	b.cluster.Namespace, b.cluster.Engine.SnapshotSafe, b.cluster.Spec.Members = name, true, new(int32(1))
	b.cluster.Spec.Volumes = []model.Volume{
		{Name: "data", Size: resource.MustParse("600Mi"), StorageClassName: &name},
		{Name: "logs", Size: resource.MustParse("1Mi"), MountPath: "/logs"},
	}
	meta := metav1.ObjectMeta{Name: name}
	b.check(b.client.Create(t.Context(), &storagev1.StorageClass{ObjectMeta: meta, Provisioner: name + ".example", VolumeBindingMode: new(storagev1.VolumeBindingWaitForFirstConsumer)}))
	b.check(b.client.Create(t.Context(), &snapshotv1.VolumeSnapshotClass{ObjectMeta: meta, Driver: name + ".example", DeletionPolicy: snapshotv1.VolumeSnapshotContentDelete}))
	return b
}

func (b *csiBench) check(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func (b *csiBench) exists(name string, obj client.Object) bool {
	b.Helper()
	err := b.client.Get(b.Context(), client.ObjectKey{Namespace: b.cluster.Namespace, Name: name}, obj)
	if !apierrors.IsNotFound(err) {
		b.check(err)
	}
	return err == nil
}

func (b *csiBench) require(holds bool, what string) {
	b.Helper()
	if !holds {
		b.Fatalf("want %s; members %+v; plan:\n%s", what, b.result.Members, b.result.Text())
	}
}

// rest turns the loop until a plan has no action.
func (b *csiBench) rest() {
	b.Helper()
	owner := driver.Owner[model.State]{Save: func(_ context.Context, state model.State) error { b.state = state; return nil }}
	for range 20 {
		result, err := (&driver.Driver{Client: b.client}).Cluster(b.Context(), podwright.Input{Cluster: b.cluster, State: b.state}, owner)
		b.check(err)
		if b.result = result.Result; len(result.Actions) == 0 {
			return
		}
		b.releaseDeletedClaims()
	}
	b.require(false, "an end to the actions")
}

func (b *csiBench) releaseDeletedClaims() {
	var claims corev1.PersistentVolumeClaimList
	b.check(b.client.List(b.Context(), &claims, client.InNamespace(b.cluster.Namespace)))
	for _, claim := range claims.Items {
		if claim.DeletionTimestamp != nil {
			claim.Finalizers = nil
			b.check(b.client.Update(b.Context(), &claim))
		}
	}
}

// start binds a member's data PVC, and makes its Pod ready in a role.
func (b *csiBench) start(member, role string) *corev1.PersistentVolumeClaim {
	b.Helper()
	var claim corev1.PersistentVolumeClaim
	var pod corev1.Pod
	b.require(b.exists("data-"+member, &claim) && b.exists(member, &pod), "the PVC and the Pod of "+member)
	if source := claim.Spec.DataSource; source != nil {
		b.require(b.exists(source.Name, &snapshotv1.VolumeSnapshot{}), "the snapshot to outlive the unbound PVC of "+member)
	}
	claim.Status.Phase = corev1.ClaimBound
	b.check(b.client.Status().Update(b.Context(), &claim))
	pod.Labels["podwright.dev/role"] = role
	b.check(b.client.Update(b.Context(), &pod))
	pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}
	b.check(b.client.Status().Update(b.Context(), &pod))
	return &claim
}

func (b *csiBench) finishSnapshot(status snapshotv1.VolumeSnapshotStatus) *snapshotv1.VolumeSnapshot {
	b.Helper()
	var snapshot snapshotv1.VolumeSnapshot
	b.require(b.exists(cloneSnapshot, &snapshot) && snapshot.Status == nil, "a new snapshot")
	snapshot.Status = &status
	b.check(b.client.Status().Update(b.Context(), &snapshot))
	return &snapshot
}

var snapshotReady = snapshotv1.VolumeSnapshotStatus{ReadyToUse: new(true), RestoreSize: new(resource.MustParse("1Gi"))}

func TestScaleOutBySnapshot(t *testing.T) {
	b := newCSIBench(t)
	b.rest()
	b.start("shop-0", "primary")
	own, err := clone.Snapshot(b.cluster, 0, "nightly")
	b.check(err)
	b.check(b.client.Create(t.Context(), own, client.FieldValidation("Strict")))

	b.cluster.Spec.Members = new(int32(3))
	b.rest()
	b.finishSnapshot(snapshotv1.VolumeSnapshotStatus{Error: &snapshotv1.VolumeSnapshotError{Message: new("the quota is used up")}})
	b.rest()
	b.require(b.result.Status == plan.Progressing && strings.Contains(b.result.Members[1].Clone.Message, "the quota is used up"), "a wait, with the error")
	b.require(!b.exists("data-shop-1", &corev1.PersistentVolumeClaim{}), "no PVC from a failed snapshot")

	b.cluster.Spec.ScaleOut.RetryID = "1"
	b.rest()
	snapshot := b.finishSnapshot(snapshotReady)
	b.require(*snapshot.Spec.VolumeSnapshotClassName == b.cluster.Namespace, "the class of the PVC's driver")
	b.rest()
	b.require(b.result.Members[1].Clone.Phase == model.CloneReady && b.result.Members[2].Clone.Phase == model.CloneReady, "both members released by one snapshot")
	first := b.start("shop-1", "replica")
	b.require(first.Spec.DataSource.Name == cloneSnapshot && first.Spec.Resources.Requests.Storage().String() == "1Gi", "a PVC as large as its snapshot")
	var logs corev1.PersistentVolumeClaim
	b.require(b.exists("logs-shop-1", &logs) && logs.Spec.DataSource == nil, "the other PVC empty")
	b.rest()

	// Someone deletes the snapshot under the PVC that is not bound yet.
	b.check(b.client.Delete(t.Context(), snapshot))
	b.state = model.State{}
	b.rest()
	b.require(*b.finishSnapshot(snapshotReady).Spec.Source.PersistentVolumeClaimName == "data-shop-1", "a new snapshot, of the replica")
	b.rest()
	b.start("shop-2", "replica")
	b.rest()

	var bound corev1.PersistentVolumeClaim
	b.require(b.exists(first.Name, &bound) && bound.UID == first.UID, "the bound PVC untouched")
	b.require(b.result.Status == plan.Settled && b.result.Ready == 3 && len(b.result.Notes) == 0, "three members and nothing to remark")
	b.require(!b.exists(cloneSnapshot, snapshot) && b.exists("nightly", snapshot), "the temporary snapshot gone, and no other")
}

func TestScaleOutOfAStatefulSet(t *testing.T) {
	b := newCSIBench(t)
	// As the StatefulSet's controller does, this makes the PVCs that are missing, and then the Pod.
	add := func(member int32, role string) *corev1.PersistentVolumeClaim {
		claims, err := volumes.Claims(b.cluster, member)
		b.check(err)
		for _, claim := range claims {
			b.check(client.IgnoreAlreadyExists(b.client.Create(t.Context(), claim)))
		}
		pod, err := podspec.Pod(b.cluster, member)
		b.check(err)
		pod.Spec.ServiceAccountName = ""
		pod.OwnerReferences = []metav1.OwnerReference{{APIVersion: "apps/v1", Kind: "StatefulSet", Name: "shop", UID: "set", Controller: new(true)}}
		b.check(b.client.Create(t.Context(), pod))
		return b.start(pod.Name, role)
	}
	add(0, "primary")
	b.cluster.Spec.Members = new(int32(3))
	// This client lacks the snapshot types, so the queries are answered with Unstructured.
	untyped, err := client.New(config, client.Options{})
	b.check(err)
	d, input := &driver.Driver{Client: untyped}, clone.Input{Cluster: b.cluster, Replicas: 1}
	for turn := 0; b.result.Status != plan.Settled; turn++ {
		b.require(turn < 15, "the scale-out to end")
		queries, err := clone.Queries(input)
		b.check(err)
		input.Observed, err = d.Observe(t.Context(), queries)
		b.check(err)
		result, err := clone.Next(input)
		b.check(err)
		input.State, b.result.Plan = result.State, result.Plan
		b.check(d.Run(t.Context(), result.Actions...))
		if turn == 2 {
			b.finishSnapshot(snapshotReady)
		}
		for ; input.Replicas < result.Replicas; input.Replicas++ {
			b.require(add(input.Replicas, "replica").Spec.DataSource != nil, "the set to pick up a PVC from the snapshot")
		}
	}
	b.require(input.Replicas == 3 && !b.exists(cloneSnapshot, &snapshotv1.VolumeSnapshot{}), "three replicas, and the snapshot gone")
}
