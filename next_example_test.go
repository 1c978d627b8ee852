package podwright_test

import (
	"fmt"
	"log"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

func ExampleNext() {
	cluster := &model.Cluster{Name: "shop", Namespace: "store", Spec: model.Spec{
		Image:   "registry.example/postgres-ha:17",
		Volumes: []model.Volume{{Name: "data", Size: resource.MustParse("10Gi")}},
	}}
	var err error
	if cluster.Engine, err = postgres.Engine(cluster, postgres.Options{}); err != nil {
		log.Fatal(err)
	}
	input := podwright.Input{Cluster: cluster}
	queries, err := podwright.Queries(input)
	if err != nil {
		log.Fatal(err)
	}
	// An operator fetches these. Here nothing exists yet.
	input.Observed = plan.Observe(queries, nil)
	result, err := podwright.Next(input)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Status)
	for _, action := range result.Actions {
		if action.Verb == plan.Create {
			fmt.Println(action)
		}
	}
	// Output:
	// Progressing
	// create PersistentVolumeClaim store/data-shop-0
	// create PersistentVolumeClaim store/data-shop-1
	// create PersistentVolumeClaim store/data-shop-2
	// create Pod store/shop-0
}
