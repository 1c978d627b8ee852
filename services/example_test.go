package services_test

import (
	"fmt"
	"log"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/services"
)

func ExamplePrimary() {
	cluster := &model.Cluster{
		Name: "shop",
		Spec: model.Spec{
			Image:   "registry.example/postgres-ha:17",
			Volumes: []model.Volume{{Name: "data", Size: resource.MustParse("10Gi")}},
		},
	}
	var err error
	if cluster.Engine, err = postgres.Engine(cluster, postgres.Options{}); err != nil {
		log.Fatal(err)
	}
	service, err := services.Primary(cluster)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(service.Name, service.Spec.Ports[0].Port, service.Spec.Type)
	// Output: shop-primary 5432 ClusterIP
}
