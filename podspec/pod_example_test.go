package podspec_test

import (
	"fmt"
	"log"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/podspec"
)

func ExamplePod() {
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
	pod, err := podspec.Pod(cluster, 0)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(pod.Spec.Hostname+"."+pod.Spec.Subdomain, *pod.Spec.SecurityContext.RunAsNonRoot)
	// Output: shop-0.shop-peers true
}
