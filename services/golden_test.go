package services_test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
	"github.com/podwright/podwright/services"
)

func TestGolden(t *testing.T) {
	testcluster.GoldenFolders(t, "testdata", func(c *model.Cluster) ([]plan.Object, error) {
		generators := []func(*model.Cluster) (*corev1.Service, error){services.Peers, services.Primary, services.Replicas}
		var objects []plan.Object
		if c.Engine.Primary.By == model.ByEndpoints {
			endpoints, err := services.PrimaryEndpoints(c, testcluster.Leader())
			if err != nil {
				return nil, err
			}
			objects, generators = endpoints, append(generators, services.Leader)
		}
		for _, generate := range generators {
			service, err := generate(c)
			if err != nil {
				return nil, err
			}
			objects = append(objects, service)
		}
		return objects, nil
	})
}
