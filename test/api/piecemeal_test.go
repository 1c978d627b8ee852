package api_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podwright/podwright/examples/piecemeal/store"
	"github.com/podwright/podwright/plan"
	"github.com/podwright/podwright/restore"
	"github.com/podwright/podwright/test/internal/harness"
)

// storeBench runs examples/piecemeal beside the real StatefulSet and Job controllers. It plays the kubelet and PostgreSQL.
type storeBench struct {
	nodeBench
	*harness.Store
	// disks says what each PVC holds, and serving what the first member does.
	disks   map[types.UID]string
	serving string
	// hanging keeps the Jobs from ending, and started lists their work.
	hanging bool
	started []string
}

func TestPiecemeal(t *testing.T) {
	nodes := newNodeBench(t, startScheduledPlane(t))
	nodes.patch(&storagev1.StorageClass{ObjectMeta: metav1.ObjectMeta{Name: nodes.name}}, `{"metadata": {"annotations": {"storageclass.kubernetes.io/is-default-class": "true"}}}`)
	nodes.patch(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: nodes.name}}, `{"metadata": {"labels": {"pod-security.kubernetes.io/enforce": "restricted"}}}`)
	// The backups tie every Pod to one node, and a deleted PVC's disk is not used again.
	for node := range 3 {
		for disk := range 8 {
			nodes.addDisk(fmt.Sprint(nodes.name, "-", node), 4+disk)
		}
	}
	b := &storeBench{nodeBench: nodes, disks: map[types.UID]string{}}
	b.Store = harness.NewStore(t, nodes.Client, nodes.name, store.Spec{Image: "postgres:17", Replicas: 3, Bootstrap: "sunday"})

	b.reach("a bootstrap and two clones", b.settledOn(3))
	b.requireStarted("restore sunday", "clone", "clone")

	b.hanging = true
	b.Edit(`{"spec": {"restore": "monday", "restoreID": 1}}`)
	b.reach("the restore to start", func() bool { return len(b.started) > 0 })
	b.Edit(`{"spec": {"restore": "tuesday"}}`)
	b.reach("it to start again", func() bool { return len(b.started) > 1 })
	b.hanging = false
	b.reach("three members on the restored data", b.settledOn(3))
	b.requireStarted("restore monday", "restore tuesday", "clone", "clone")
	if status := b.Object.Status.Restore; status.Step != restore.Done || b.serving != "tuesday" {
		t.Fatalf("the status is %+v, and the data is of %s", status, b.serving)
	}

	b.LoseStatus()
	b.Edit(`{"spec": {"restore": "wednesday", "replicas": 4}}`)
	b.reach("a fourth member, and no second restore", b.settledOn(4))
	b.requireStarted("clone")

	b.Edit(`{"spec": {"restore": "missing", "restoreID": 2, "replicas": 2}}`)
	b.reach("a failed restore", func() bool { return b.Object.Status.Restore.Step == restore.Failed })
	if status := b.Object.Status.Restore; !strings.Contains(status.Message, "no such backup") || len(b.claims()) != 5 {
		t.Fatalf("the status is %+v, and there are %d PVCs", status, len(b.claims()))
	}
	b.Edit(`{"spec": {"restore": "friday", "restoreID": 3}}`)
	b.reach("two members after a higher ID", b.settledOn(2))
	b.requireStarted("restore missing", "restore friday", "clone")
}

func (b *storeBench) reach(what string, done func() bool) {
	b.Helper()
	for deadline := time.Now().Add(5 * time.Minute); ; time.Sleep(100 * time.Millisecond) {
		err := b.Reconcile()
		if b.playKubelet(); err == nil && done() {
			return
		}
		if time.Now().After(deadline) {
			b.Fatalf("waiting for %s: %v, with the status %+v", what, err, b.Object.Status)
		}
	}
}

func (b *storeBench) settledOn(members int) func() bool {
	return func() bool {
		var jobs batchv1.JobList
		b.check(b.List(b.Context(), &jobs, client.InNamespace(b.name)))
		ready := slices.DeleteFunc(b.pods(), func(pod corev1.Pod) bool { return !harness.Ready(&pod) })
		return b.Object.Status.Scaling == string(plan.Settled) && len(ready) == members && len(jobs.Items) == 0
	}
}

func (b *storeBench) requireStarted(want ...string) {
	b.Helper()
	if diff := cmp.Diff(want, b.started); diff != "" {
		b.Fatalf("the Jobs that started (-want +got):\n%s", diff)
	}
	b.started = nil
}

func (b *storeBench) diskOf(pod *corev1.Pod) types.UID {
	i := slices.IndexFunc(pod.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == "pg-data" })
	var claim corev1.PersistentVolumeClaim
	b.check(b.Get(b.Context(), client.ObjectKey{Namespace: b.name, Name: pod.Spec.Volumes[i].PersistentVolumeClaim.ClaimName}, &claim))
	return claim.UID
}

func (b *storeBench) playKubelet() {
	for _, pod := range b.pods() {
		switch isJob := pod.Spec.RestartPolicy == corev1.RestartPolicyNever; {
		case pod.Spec.NodeName == "":
		case pod.DeletionTimestamp != nil:
			b.remove(&pod)
		case isJob:
			b.playJob(&pod)
		case pod.Status.Phase == corev1.PodPending:
			holds := b.disks[b.diskOf(&pod)]
			if holds == "" || holds != b.serving {
				b.Fatalf("%s starts on %q, and the data is of %s", pod.Name, holds, b.serving)
			}
			b.setStatus(&pod, `{"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}`)
		}
	}
}

func (b *storeBench) playJob(pod *corev1.Pod) {
	work, backup := "clone", b.serving
	if env := pod.Spec.Containers[0].Env; env[len(env)-1].Name == "BACKUP" {
		backup = env[len(env)-1].Value
		work = "restore " + backup
	}
	switch {
	case pod.Status.Phase == corev1.PodPending:
		b.started, b.disks[b.diskOf(pod)] = append(b.started, work), ""
		b.setStatus(pod, `{"phase": "Running"}`)
	case pod.Status.Phase != corev1.PodRunning || b.hanging:
	case backup == "missing":
		b.setStatus(pod, `{"phase": "Failed", "containerStatuses": [{"name": "postgres", "state": {"terminated": {"exitCode": 64, "message": "no such backup"}}}]}`)
	default:
		b.serving, b.disks[b.diskOf(pod)] = backup, backup
		b.setStatus(pod, `{"phase": "Succeeded"}`)
	}
}
