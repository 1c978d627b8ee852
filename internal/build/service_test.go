package build_test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
)

func TestWhatEachServiceIsFor(t *testing.T) {
	type shape struct {
		Headless, Selects, Exposed bool
		Ports                      int
	}
	peers, replicas := shape{Headless: true, Selects: true, Ports: 2}, shape{Selects: true, Ports: 1}
	for by, want := range map[model.PrimaryForm]map[string]shape{
		model.ByLabel: {"shop-peers": peers, "shop-replicas": replicas, "shop-primary": {Selects: true, Exposed: true, Ports: 1}},
		// A selector on either would make Kubernetes overwrite its Endpoints.
		model.ByEndpoints: {"shop-peers": peers, "shop-replicas": replicas, "shop-primary": {Headless: true, Ports: 1}, "shop-ha": {Exposed: true, Ports: 1}},
	} {
		c := shop(t, by, func(c *model.Cluster) {
			c.Engine.Ports = append(c.Engine.Ports, model.Port{Name: "agent", Port: 7001, Internal: true})
			c.Spec.Services.Primary.Type = corev1.ServiceTypeLoadBalancer
		})
		got := map[string]shape{}
		for _, service := range testcluster.Must(build.Services(c)) {
			spec := service.Spec
			got[service.Name] = shape{spec.ClusterIP == corev1.ClusterIPNone, len(spec.Selector) > 0, spec.Type == corev1.ServiceTypeLoadBalancer, len(spec.Ports)}
		}
		wantEqual(t, string(by), got, want)
	}
}

func TestANodePortGoesToTheFirstClientPortAlone(t *testing.T) {
	c := shop(t, model.ByLabel, func(c *model.Cluster) {
		c.Engine.Ports = []model.Port{{Name: "agent", Port: 1, Internal: true}, {Name: "client", Port: 2}, {Name: "other", Port: 3}}
		c.Spec.Services.Primary = model.Service{Type: corev1.ServiceTypeNodePort, NodePort: 30000}
	})
	got := map[string]int32{}
	for _, port := range testcluster.Must(build.Primary(c)).Spec.Ports {
		got[port.Name] = port.NodePort
	}
	wantEqual(t, "node ports", got, map[string]int32{"client": 30000, "other": 0})
}
