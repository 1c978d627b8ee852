package restore_test

import (
	"fmt"
	"log"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/restore"
)

func ExampleJob() {
	cluster := &model.Cluster{Name: "shop", Spec: model.Spec{
		Image:   "registry.example/postgres-ha:17",
		Volumes: []model.Volume{{Name: "data", Size: resource.MustParse("10Gi")}},
		Bootstrap: &model.Bootstrap{Source: model.Source{
			Repository: &model.Location{S3: &model.S3{Bucket: "backups", Path: "/old", Access: model.Access{SecretName: "s3"}}},
			Target:     model.Target{Time: "2030-03-04T14:06:07+09:00"},
		}},
	}}
	var err error
	if cluster.Engine, err = postgres.Engine(cluster, postgres.Options{}); err != nil {
		log.Fatal(err)
	}
	job, err := restore.Job(cluster, 0)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(job.Name)
	for _, variable := range job.Spec.Template.Spec.Containers[0].Env {
		if strings.HasPrefix(variable.Name, "PODWRIGHT_TARGET") {
			fmt.Println(variable.Name, variable.Value)
		}
	}
	// Output:
	// shop-restore
	// PODWRIGHT_TARGET_TIME 2030-03-04 05:06:07+00
}
