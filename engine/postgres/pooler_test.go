package postgres_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
)

func TestThePoolHasAPlacementAndMetricsOfItsOwn(t *testing.T) {
	cluster := shopWith(t, "{pod: {nodeSelector: {disks: local}, tolerations: [{key: databases, operator: Exists}]}, networkPolicy: {monitors: [{podSelector: {}}]}}")
	cluster.Engine = mustEngine(t, cluster, postgres.Options{Pooler: &postgres.Pooler{Metrics: &postgres.PoolMetrics{}, Placement: &model.Placement{
		NodeSelector:              map[string]string{"pool": "web"},
		TopologySpreadConstraints: []corev1.TopologySpreadConstraint{{MaxSkew: 1, TopologyKey: corev1.LabelTopologyZone, WhenUnsatisfiable: corev1.DoNotSchedule}},
	}}})
	var got []string
	for _, obj := range testcluster.Must(podwright.Render(cluster, podwright.Options{})) {
		switch obj := obj.(type) {
		case *appsv1.Deployment:
			pod := &obj.Spec.Template.Spec
			spread := pod.TopologySpreadConstraints[0]
			got = append(got, fmt.Sprint(pod.NodeSelector, " ", pod.Tolerations[0].Key, " ", spread.TopologyKey, " ", maps.Equal(spread.LabelSelector.MatchLabels, obj.Spec.Selector.MatchLabels)))
		case *networkingv1.NetworkPolicy:
			got = append(got, obj.Spec.Ingress[1].Ports[0].Port.String())
		}
	}
	if want := "[9127 map[pool:web] databases topology.kubernetes.io/zone true]"; fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestATenantPlacesThePoolOnlyWhereItMay(t *testing.T) {
	for list, placement := range map[string]model.Placement{
		"taints":          {Tolerations: []corev1.Toleration{{Key: "node-role.kubernetes.io/control-plane", Operator: corev1.TolerationOpExists}}},
		"priorityClasses": {PriorityClassName: "system-node-critical"},
	} {
		cluster := shop()
		cluster.Environment.Tenant = &model.Tenant{}
		cluster.Engine = mustEngine(t, cluster, postgres.Options{Pooler: &postgres.Pooler{Placement: &placement}})
		if _, err := podwright.Render(cluster, podwright.Options{}); !strings.Contains(fmt.Sprint(err), list) {
			t.Errorf("want an error that names %s, got %v", list, err)
		}
	}
}

func TestOnlyARoleThatAsksGetsAGeneratedPassword(t *testing.T) {
	cluster := shop()
	cluster.Engine = mustEngine(t, cluster, postgres.Options{
		Roles:       []postgres.Role{{Name: "by hand", Login: ptr.To(true)}, {Name: "asks", GeneratePassword: true}, {Name: "web"}, {Name: "gone", GeneratePassword: true, Drop: true}},
		Connections: []postgres.Connection{{Name: "web", Role: "web"}},
	})
	var generated []string
	for _, secret := range testcluster.Must(podwright.Secrets(cluster)) {
		if secret.Generated {
			generated = append(generated, secret.Name)
		}
	}
	if want := "[shop-credentials shop.asks-password shop.web-password]"; fmt.Sprint(generated) != want {
		t.Errorf("got %v, want %s", generated, want)
	}
	if declared := cluster.Engine.Declarations["declared.json"]; strings.Count(declared, `"login":true,"keepsPassword":true`) != 1 {
		t.Errorf("only the role that a connection names keeps a password that it has: %s", declared)
	}
}
