// This program uses the root package and an engine.
package main

import (
	"fmt"
	"log"

	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/yaml"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

func main() {
	cluster := &model.Cluster{Name: "shop", Spec: model.Spec{
		Image:   "registry.example/postgres-ha:17",
		Volumes: []model.Volume{{Name: "data", Size: resource.MustParse("10Gi")}},
	}}
	cluster.Engine = must(postgres.Engine(cluster, postgres.Options{}))
	objects := must(podwright.Render(cluster, podwright.Options{}))
	for _, object := range objects {
		fmt.Println(plan.RefOf(object))
	}
	input := podwright.Input{Cluster: cluster}
	input.Observed = plan.Observe(must(podwright.Queries(input)), objects)
	fmt.Printf("%s", must(yaml.Marshal(must(podwright.Next(input)))))
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
