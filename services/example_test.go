package services_test

import (
	"fmt"
	"log"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/services"
)

// The Pods are someone else's, with the labels app and role.
func Example() {
	all, err := services.All(&model.Cluster{
		Name:   "shop",
		Names:  model.Names{Selector: map[string]string{"app": "shop"}, RoleLabel: "role"},
		Engine: model.Engine{Ports: []model.Port{{Name: "sql", Port: 5432}}, Primary: model.Primary{By: model.ByLabel}},
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, service := range all {
		fmt.Println(service.Name, service.Spec.Selector)
	}
	// Output:
	// shop-peers map[app:shop]
	// shop-primary map[app:shop role:primary]
	// shop-replicas map[app:shop role:replica]
}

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
