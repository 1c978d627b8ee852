package volumes_test

import (
	"fmt"
	"log"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/volumes"
)

func ExampleClaims() {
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
	claims, err := volumes.Claims(cluster, 2)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(claims[0].Name, claims[0].Spec.Resources.Requests.Storage(), claims[0].Spec.AccessModes)
	// Output: data-shop-2 10Gi [ReadWriteOnce]
}
