package api_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/client-go/discovery"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/driver"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/plan"
)

// scheduledPlane is a control plane of its own, with the real scheduler and controllers.
type scheduledPlane struct {
	client.Client
	minor uint
}

func startScheduledPlane(t *testing.T) scheduledPlane {
	check := nodeBench{T: t}.check
	environment, err := controlPlane()
	check(err)
	config, err := environment.Start()
	check(err)
	t.Cleanup(func() { check(environment.Stop()) })
	kubeconfig := filepath.Join(t.TempDir(), "kubeconfig")
	check(os.WriteFile(kubeconfig, environment.KubeConfig, 0o600))
	for name, flags := range map[string][]string{
		"kube-scheduler": nil,
		// Without the node's own controller, a Node needs no heartbeat.
		"kube-controller-manager": {"--controllers=disruption,job,ttl-after-finished,statefulset,garbagecollector,serviceaccount,persistentvolume-binder,pvc-protection"},
	} {
		path, err := program(name)
		check(err)
		cmd := exec.CommandContext(t.Context(), path, append(flags, "--kubeconfig="+kubeconfig, "--leader-elect=false", "--kube-api-qps=200", "--secure-port=0")...)
		check(cmd.Start())
		t.Cleanup(func() { _ = cmd.Wait() }) // It ends by being killed.
	}
	c, err := client.New(config, client.Options{})
	check(err)
	info, err := discovery.NewDiscoveryClientForConfigOrDie(config).ServerVersion()
	check(err)
	t.Log("Kubernetes", info.GitVersion)
	return scheduledPlane{c, version.MustParseGeneric(info.GitVersion).Minor()}
}

var keys = naming.KeysFor("")

// nodeBench runs one cluster on three made-up Nodes with local disks. It plays their kubelets, and the engine.
type nodeBench struct {
	*testing.T
	scheduledPlane
	*nodeRun
	// name is that of the namespace, the pool of nodes and the storage class.
	name    string
	cluster *model.Cluster
}

type nodeRun struct {
	// now is zero for the real time.
	now     time.Time
	state   model.State
	result  podwright.Result
	refusal error
	primary string
	// ran lists the tasks whose Pods were scheduled, and so have run.
	ran []string
}

// newNodeBench makes the first node much the largest, so that the scheduler would put everything there.
func newNodeBench(t *testing.T, plane scheduledPlane, zones ...string) nodeBench {
	b := nodeBench{T: t, scheduledPlane: plane, nodeRun: &nodeRun{primary: "shop-0"}, cluster: testcluster.WithTasks(testcluster.Custom(model.ByLabel))}
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "test-"}}
	b.check(b.Create(t.Context(), namespace))
	b.name = namespace.Name
	b.check(b.Create(t.Context(), &storagev1.StorageClass{
		ObjectMeta: metav1.ObjectMeta{Name: b.name}, Provisioner: "kubernetes.io/no-provisioner",
		VolumeBindingMode: new(storagev1.VolumeBindingWaitForFirstConsumer), AllowVolumeExpansion: new(true),
	}))
	for i, cpus := range []string{"256", "4", "4"} {
		name := fmt.Sprint(b.name, "-", i)
		node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{corev1.LabelHostname: name, "pool": b.name}}}
		if zones != nil {
			node.Labels[corev1.LabelTopologyZone] = zones[i]
		}
		node.Status.Allocatable = corev1.ResourceList{"cpu": resource.MustParse(cpus), "memory": resource.MustParse(cpus + "Gi"), "pods": resource.MustParse("110")}
		b.check(b.Create(t.Context(), node))
		// Admission taints a new Node as not ready.
		b.patch(node, `{"spec": {"taints": null}}`)
		for disk := range 4 {
			b.addDisk(name, disk)
		}
	}
	b.cluster.Namespace, b.cluster.Spec.Pod.NodeSelector = b.name, map[string]string{"pool": b.name}
	b.cluster.Spec.Pod.Resources.Requests = corev1.ResourceList{"cpu": resource.MustParse("1"), "memory": resource.MustParse("1Gi")}
	b.cluster.Spec.Volumes[0] = model.Volume{Name: "data", Size: resource.MustParse("6Gi"), StorageClassName: &b.name}
	return b
}

func (b nodeBench) addDisk(node string, number int) {
	disk := &corev1.PersistentVolume{ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint(node, "-", number)}, Spec: corev1.PersistentVolumeSpec{
		StorageClassName: b.name, Capacity: corev1.ResourceList{"storage": resource.MustParse("6Gi")}, AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
		PersistentVolumeSource: corev1.PersistentVolumeSource{Local: &corev1.LocalVolumeSource{Path: "/disk"}},
		NodeAffinity: &corev1.VolumeNodeAffinity{Required: &corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{{
			MatchExpressions: []corev1.NodeSelectorRequirement{{Key: corev1.LabelHostname, Operator: corev1.NodeSelectorOpIn, Values: []string{node}}},
		}}}},
	}}
	b.check(b.Create(b.Context(), disk))
	// The scheduler passes over a volume until its controller has said this, and so over the node.
	b.check(b.Status().Patch(b.Context(), disk, client.RawPatch(types.MergePatchType, []byte(`{"status": {"phase": "Available"}}`))))
}

func (b nodeBench) check(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func (b nodeBench) patch(obj client.Object, patch string) {
	b.Helper()
	b.check(client.IgnoreNotFound(b.Patch(b.Context(), obj, client.RawPatch(types.MergePatchType, []byte(patch)))))
}

func (b nodeBench) pods() []corev1.Pod {
	var pods corev1.PodList
	b.check(b.List(b.Context(), &pods, client.InNamespace(b.name)))
	return pods.Items
}

func (b nodeBench) members() []corev1.Pod {
	return slices.DeleteFunc(b.pods(), func(pod corev1.Pod) bool { return pod.Labels[keys.Component] != naming.ComponentMember })
}

func (b nodeBench) claims() []corev1.PersistentVolumeClaim {
	var claims corev1.PersistentVolumeClaimList
	b.check(b.List(b.Context(), &claims, client.InNamespace(b.name)))
	return claims.Items
}

func (b nodeBench) setStatus(pod *corev1.Pod, status string) {
	b.check(client.IgnoreNotFound(b.Status().Patch(b.Context(), pod, client.RawPatch(types.StrategicMergePatchType, []byte(`{"status": `+status+`}`)))))
}

// remove finishes the deletion of a Pod, as its kubelet would.
func (b nodeBench) remove(pod *corev1.Pod) {
	b.check(client.IgnoreNotFound(b.Delete(b.Context(), pod, client.GracePeriodSeconds(0), client.Preconditions{UID: &pod.UID})))
}

func (b nodeBench) playKubelets() {
	for _, pod := range b.pods() {
		role := map[bool]string{true: "primary", false: "replica"}[pod.Name == b.primary]
		switch {
		case pod.Spec.NodeName == "":
		case pod.DeletionTimestamp != nil:
			b.remove(&pod)
		case pod.Spec.RestartPolicy == corev1.RestartPolicyNever && pod.Status.Phase == corev1.PodPending:
			b.ran = append(b.ran, pod.Labels[keys.Task])
			for _, env := range pod.Spec.Containers[0].Env {
				if env.Name == "PODWRIGHT_CANDIDATES" {
					b.primary = strings.Fields(env.Value)[0]
				}
			}
			b.setStatus(&pod, `{"phase": "Succeeded"}`)
		case pod.Spec.RestartPolicy != corev1.RestartPolicyNever && pod.Labels[keys.Role] != role:
			b.patch(&pod, fmt.Sprintf(`{"metadata": {"labels": {%q: %q}}}`, keys.Role, role))
			b.setStatus(&pod, `{"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}`)
		}
	}
}

// await plays the kubelets until a step, which is repeated, is done.
func (b nodeBench) await(what string, step func() bool) {
	b.Helper()
	for deadline := time.Now().Add(10 * time.Minute); !step(); time.Sleep(100 * time.Millisecond) {
		if b.playKubelets(); time.Now().After(deadline) {
			b.Fatalf("waiting for %s; the last refusal was %v\n%s", what, b.refusal, b.result.Text())
		}
	}
}

// turn is one turn of an operator, which goes on after a refusal.
func (b nodeBench) turn() plan.Status {
	owner := driver.Owner[model.State]{Save: func(_ context.Context, state model.State) error { b.state = state; return nil }}
	result, err := (&driver.Driver{Client: b.Client}).Cluster(b.Context(), podwright.Input{Cluster: b.cluster, State: b.state, Now: b.now}, owner)
	if b.result = result.Result; err != nil {
		b.refusal = err
	}
	return result.Status
}

func (b nodeBench) settle() {
	b.Helper()
	b.await("a Settled plan", func() bool { return b.turn() == plan.Settled })
}

func (b nodeBench) requireThreeNodes() {
	b.Helper()
	nodes := map[string][]string{}
	for _, pod := range b.members() {
		nodes[pod.Spec.NodeName] = append(nodes[pod.Spec.NodeName], pod.Name)
	}
	if len(nodes) != 3 {
		b.Fatalf("the members are on %v", nodes)
	}
}

func (b nodeBench) timesRun(task model.TaskName) int {
	return len(slices.DeleteFunc(slices.Clone(b.ran), func(ran string) bool { return ran != string(task) }))
}
