package clusterfile_test

import (
	"fmt"

	"github.com/podwright/podwright/clusterfile"
)

func ExampleLoad() {
	documents, err := clusterfile.Load(clusterfile.File{Name: "shop.yaml", Data: []byte(`
metadata: {name: shop, namespace: store}
engine: {postgres: {}}
spec:
  image: registry.example/postgres-ha:17
  config: {wal_compression: on, random_page_cost: 1.10}
  volumes: [{name: data, size: 10Gi}]
`)})
	if err != nil {
		fmt.Println(err)
		return
	}
	cluster := documents[0].Cluster
	fmt.Println(cluster.Name, cluster.Engine.Name, cluster.Spec.Config)
	// Output: shop postgres map[random_page_cost:1.10 wal_compression:on]
}

func ExampleLoad_faults() {
	_, err := clusterfile.Load(clusterfile.File{Name: "shop.yaml", Data: []byte(`metadata: {name: shop}
engine: {postgres: {}}
spec:
  imgae: registry.example/postgres-ha:17
  volumes: [{name: data, size: 10GB}]
`)})
	fmt.Println(err)
	// Output:
	// shop.yaml:4: spec.imgae: Forbidden: unknown field: did you mean image?
	// shop.yaml:5: spec.volumes[0].size: Invalid value: "10GB": use a Kubernetes quantity such as 10Gi or 10G
}
