//go:build api

package driver_test

import (
	"context"
	"strings"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/yaml"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/driver"
	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/plan"
)

// driven is a PostgreSQL cluster on the server, with what its operator would keep.
type driven struct {
	t          *testing.T
	input      podwright.Input
	log        *recorder
	conditions []metav1.Condition
}

func drive(t *testing.T) *driven {
	cluster := &model.Cluster{Name: "shop", Namespace: newNamespace(t), Spec: model.Spec{
		Image: "registry.example/postgres:17", Volumes: []model.Volume{{Name: "data", Size: resource.MustParse("1Gi")}},
	}}
	return &driven{t: t, input: podwright.Input{Cluster: cluster}, log: &recorder{Client: server, cache: server}}
}

// settle turns until a turn writes nothing.
func (d *driven) settle() driver.ClusterResult {
	d.t.Helper()
	var err error
	cluster := d.input.Cluster
	cluster.Engine, err = postgres.Engine(cluster, postgres.Options{})
	must(d.t, err)
	owner := driver.Owner[model.State]{Conditions: &d.conditions, Save: func(_ context.Context, state model.State) error {
		d.input.State, d.log.writes = state, append(d.log.writes, "save")
		return nil
	}}
	for turn := 0; ; turn++ {
		d.log.writes = nil
		result, err := (&driver.Driver{Client: d.log, Live: server}).Cluster(d.t.Context(), d.input, owner)
		if err != nil || turn == 30 {
			d.t.Fatalf("%v\n%s", err, result.Text())
		}
		if result.Status == plan.Settled && d.log.writes == nil {
			return result
		}
		startPods(d.t, cluster.Namespace)
	}
}

func (d *driven) service(name string) *corev1.Service {
	d.t.Helper()
	var service corev1.Service
	must(d.t, server.Get(d.t.Context(), client.ObjectKey{Namespace: d.input.Cluster.Namespace, Name: name}, &service))
	return &service
}

func TestAServiceKeepsWhatTheServerAllocated(t *testing.T) {
	d := drive(t)
	spec := &d.input.Cluster.Spec
	must(t, yaml.UnmarshalStrict([]byte(`
services: {primary: {type: NodePort}, replicas: {type: LoadBalancer}}
overlays:
- target: {kind: Service, name: shop-primary}
  operations: [{op: add, path: /spec/ports/-, value: {name: metrics, port: 9187}}]`), spec))
	d.settle()
	primary, replicas := d.service("shop-primary"), d.service("shop-replicas")
	if ports := primary.Spec.Ports; len(ports) != 2 || ports[1].NodePort == 0 {
		t.Fatalf("got the ports %v", ports)
	}

	spec.Services.Primary.Annotations = map[string]string{"tier": "gold"}
	spec.Services.Replicas.Type = corev1.ServiceTypeClusterIP
	d.settle()
	if got := d.service("shop-primary"); got.Annotations["tier"] != "gold" || !equality.Semantic.DeepEqual(got.Spec, primary.Spec) {
		t.Errorf("got %v, want the annotation and %v", got, &primary.Spec)
	}
	if got := d.service("shop-replicas"); got.Spec.Type != corev1.ServiceTypeClusterIP || got.UID != replicas.UID || got.Spec.ClusterIP != replicas.Spec.ClusterIP {
		t.Errorf("got %v, want the same Service at %s", got, replicas.Spec.ClusterIP)
	}
}

func TestAClusterSettlesAndIsTornDown(t *testing.T) {
	d := drive(t)
	cluster := d.input.Cluster
	if result := d.settle(); result.Primary != "shop-0" || result.RequeueAfter != 0 || !meta.IsStatusConditionTrue(d.conditions, driver.ConditionAvailable) {
		t.Errorf("got %+v", result)
	}

	// An empty cache must not make the teardown look finished.
	d.input.Deleting, d.log.cache = true, fake.NewFakeClient()
	d.settle()
	var pods corev1.PodList
	var claims corev1.PersistentVolumeClaimList
	must(t, server.List(t.Context(), &pods, client.InNamespace(cluster.Namespace)))
	must(t, server.List(t.Context(), &claims, client.InNamespace(cluster.Namespace)))
	if len(pods.Items) != 0 || len(claims.Items) == 0 || claims.Items[0].DeletionTimestamp != nil {
		t.Errorf("%d Pods and %d PVCs are left", len(pods.Items), len(claims.Items))
	}
}

// startPods plays the kubelet, and the agent that labels member 0 as the primary.
func startPods(t *testing.T, namespace string) {
	var pods corev1.PodList
	must(t, server.List(t.Context(), &pods, client.InNamespace(namespace)))
	for _, pod := range pods.Items {
		role := map[bool]string{true: "master", false: "replica"}[pod.Name == "shop-0"]
		must(t, server.Patch(t.Context(), &pod, mergePatch(t, "metadata: {labels: {"+naming.KeysFor("").Role+": "+role+"}}")))
		must(t, server.Status().Patch(t.Context(), &pod, mergePatch(t, `status: {phase: Running, conditions: [{type: Ready, status: "True"}]}`)))
	}
}

func TestAQuotaThatRefusesAJobsPodIsQuoted(t *testing.T) {
	d := drive(t)
	d.settle()
	cluster := d.input.Cluster
	quota := object(t, cluster.Namespace, `{apiVersion: v1, kind: ResourceQuota, metadata: {name: q}, spec: {hard: {pods: 3}}}`)
	must(t, server.Create(t.Context(), quota))
	must(t, server.Status().Patch(t.Context(), quota, mergePatch(t, "status: {hard: {pods: 3}, used: {pods: 3}}")))
	awaitQuota(t, cluster.Namespace, pod)

	cluster.Spec.Image = "registry.example/postgres:17.1"
	var err error
	cluster.Engine, err = postgres.Engine(cluster, postgres.Options{})
	must(t, err)
	turn := func() driver.ClusterResult {
		result, err := (&driver.Driver{Client: server}).Cluster(t.Context(), d.input, driver.Owner[model.State]{Save: func(context.Context, model.State) error { return nil }})
		must(t, err)
		return result
	}
	turn()
	trial := &batchv1.Job{ObjectMeta: metav1.ObjectMeta{Namespace: cluster.Namespace, Name: "shop-trial"}}
	must(t, server.Status().Patch(t.Context(), trial, mergePatch(t, `status: {startTime: "2030-01-01T00:00:00Z"}`)))
	if result := turn(); result.Status != plan.Blocked || !strings.Contains(result.Text(), "exceeded quota: q") || strings.Contains(result.Text(), "is running") {
		t.Errorf("the quota is not quoted:\n%s", result.Text())
	}
}
