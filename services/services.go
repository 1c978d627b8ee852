// Package services makes the Services of a cluster, and the endpoints of those that have no selector.
//
// A cluster needs only its name, and the engine's ports and primary. With names.selector, the Services lead to
// Pods that someone else makes:
//
//	all, err := services.All(&model.Cluster{
//		Name:   "shop",
//		Names:  model.Names{Selector: map[string]string{"app": "shop"}, RoleLabel: "role"},
//		Engine: model.Engine{Ports: []model.Port{{Name: "sql", Port: 5432}}, Primary: model.Primary{By: model.ByLabel}},
//	})
//
// Clients always connect to the primary Service. How it finds the primary depends on the engine:
// it selects on a role label, or it holds the address of a leader Service whose Endpoints an agent writes.
package services

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

// All returns every Service of a cluster.
func All(cluster *model.Cluster) ([]*corev1.Service, error) {
	c, err := read(cluster)
	if err != nil {
		return nil, err
	}
	return build.Services(c)
}

// Peers returns the headless Service that gives each member a DNS name, whether it is ready or not.
func Peers(cluster *model.Cluster) (*corev1.Service, error) { return service(cluster, build.Peers) }

// Primary returns the Service that leads to the primary. Where an agent writes Endpoints it is
// headless and selectorless, and needs [PrimaryEndpoints].
func Primary(cluster *model.Cluster) (*corev1.Service, error) {
	return service(cluster, build.Primary)
}

// Replicas returns the Service that leads to the ready replicas.
func Replicas(cluster *model.Cluster) (*corev1.Service, error) {
	return service(cluster, build.Replicas)
}

// Leader returns the selectorless Service whose Endpoints the engine's agent writes, shaped by
// spec.services.primary. It is an error for an engine that finds its primary in another way.
func Leader(cluster *model.Cluster) (*corev1.Service, error) { return service(cluster, build.Leader) }

// PrimaryEndpoints returns the objects that give the primary Service the cluster IPs of the leader
// Service, as read back from the API server: an EndpointSlice for each address family, Endpoints, or
// both, as environment.endpointsAPI says. It is an error while the leader Service has no address.
func PrimaryEndpoints(cluster *model.Cluster, leader *corev1.Service) ([]plan.Object, error) {
	c, err := read(cluster)
	if err != nil {
		return nil, err
	}
	return build.PrimaryEndpoints(c, leader)
}

func service(cluster *model.Cluster, service func(*resolve.Resolved) (*corev1.Service, error)) (*corev1.Service, error) {
	c, err := read(cluster)
	if err != nil {
		return nil, err
	}
	return service(c)
}

func read(cluster *model.Cluster) (*resolve.Resolved, error) {
	return resolve.Part(cluster, "engine.ports", "engine.primary", "engine.agentObjects", "spec.services", "spec.groups")
}
