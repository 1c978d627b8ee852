// This program runs one turn of the driver, on a fake client.
package main

import (
	"context"
	"fmt"
	"log"

	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/driver"
	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/model"
)

func main() {
	cluster := &model.Cluster{Name: "shop", Spec: model.Spec{
		Image:    "registry.example/postgres-ha:17",
		Volumes:  []model.Volume{{Name: "data", Size: resource.MustParse("10Gi")}},
		ScaleOut: model.ScaleOut{Method: model.CloneEmpty},
	}}
	var err error
	if cluster.Engine, err = postgres.Engine(cluster, postgres.Options{}); err != nil {
		log.Fatal(err)
	}
	d := driver.Driver{Client: fake.NewClientBuilder().Build()}
	owner := driver.Owner[model.State]{Save: func(context.Context, model.State) error { return nil }}
	result, err := d.Cluster(context.Background(), podwright.Input{Cluster: cluster}, owner)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("the first turn is", result.Status)
}
