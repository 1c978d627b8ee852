//go:build api

package driver_test

import (
	"context"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/driver"
	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/plan"
)

func TestAClusterSettlesAndIsTornDown(t *testing.T) {
	cluster := &model.Cluster{Name: "shop", Namespace: newNamespace(t), Spec: model.Spec{
		Image: "registry.example/postgres:17", Volumes: []model.Volume{{Name: "data", Size: resource.MustParse("1Gi")}},
	}}
	var err error
	cluster.Engine, err = postgres.Engine(cluster, postgres.Options{})
	must(t, err)
	input, log := podwright.Input{Cluster: cluster}, &recorder{Client: server, cache: server}
	d := driver.Driver{Client: log, Live: server}
	var conditions []metav1.Condition
	owner := driver.Owner[model.State]{Conditions: &conditions, Save: func(_ context.Context, state model.State) error {
		input.State, log.writes = state, append(log.writes, "save")
		return nil
	}}
	settle := func() driver.ClusterResult {
		t.Helper()
		for turn := 0; ; turn++ {
			log.writes = nil
			result, err := d.Cluster(t.Context(), input, owner)
			if err != nil || turn == 30 {
				t.Fatalf("%v\n%s", err, result.Text())
			}
			if result.Status == plan.Settled && log.writes == nil {
				return result
			}
			startPods(t, cluster.Namespace)
		}
	}
	if result := settle(); result.Primary != "shop-0" || result.RequeueAfter != 0 || !meta.IsStatusConditionTrue(conditions, driver.ConditionAvailable) {
		t.Errorf("got %+v", result)
	}

	// An empty cache must not make the teardown look finished.
	input.Deleting, log.cache = true, fake.NewFakeClient()
	settle()
	var pods corev1.PodList
	var claims corev1.PersistentVolumeClaimList
	must(t, server.List(t.Context(), &pods, client.InNamespace(cluster.Namespace)))
	must(t, server.List(t.Context(), &claims, client.InNamespace(cluster.Namespace)))
	if len(pods.Items) != 0 || len(claims.Items) == 0 || claims.Items[0].DeletionTimestamp != nil {
		t.Errorf("%d Pods and %d claims are left", len(pods.Items), len(claims.Items))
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
