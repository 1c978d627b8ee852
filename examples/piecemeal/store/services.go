package store

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/services"
)

// services returns the headless Service and the one that leads to the primary, under the operator's own names and labels.
func (s *Store) services() ([]*corev1.Service, error) {
	cluster := &model.Cluster{
		Name: s.Name, Namespace: s.Namespace, Owner: s.owner(),
		Environment: model.Environment{LabelDomain: groupVersion.Group},
		Names: model.Names{
			PrimaryService: s.Name + "-rw", PeerService: s.Name + "-headless",
			ManagedBy: fieldManager, Selector: s.labels(), RoleLabel: appsv1.PodIndexLabel,
		},
		Engine: model.Engine{
			Ports:   []model.Port{{Name: "postgres", Port: 5432, TargetPort: "sql"}},
			Primary: model.Primary{By: model.ByLabel, PrimaryRole: "0"},
		},
	}
	peers, err := services.Peers(cluster)
	if err != nil {
		return nil, err
	}
	primary, err := services.Primary(cluster)
	return []*corev1.Service{peers, primary}, err
}
