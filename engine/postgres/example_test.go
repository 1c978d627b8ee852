package postgres_test

import (
	"fmt"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/model"
)

func ExampleEngine() {
	cluster := &model.Cluster{Name: "shop", Spec: model.Spec{
		Image:   "registry.example/postgres-ha:17",
		Config:  map[string]string{"max_connections": "200"},
		Volumes: []model.Volume{{Name: "data", Size: resource.MustParse("10Gi")}},
	}}
	var err error
	if cluster.Engine, err = postgres.Engine(cluster, postgres.Options{Synchronous: &postgres.Synchronous{}}); err != nil {
		fmt.Println(err)
		return
	}
	secrets, err := podwright.Secrets(cluster)
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(secrets[0].Name, secrets[0].Keys)
	// Output: shop-credentials [owner-password patroni-password replication-password superuser-password]
}
