package restore_test

import (
	"fmt"
	"log"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/restore"
)

// The cluster has one PVC, and a user asks for restore 1.
func Example() {
	set := appsv1.StatefulSet{ObjectMeta: metav1.ObjectMeta{Name: "shop", Namespace: "store"}}
	set.Spec.Template.Spec.Containers = []corev1.Container{{
		Name: "db", Image: "registry.example/db:1", VolumeMounts: []corev1.VolumeMount{{Name: "data", MountPath: "/data"}},
	}}
	set.Spec.VolumeClaimTemplates = []corev1.PersistentVolumeClaim{{ObjectMeta: metav1.ObjectMeta{Name: "data"}}}
	claims := []corev1.PersistentVolumeClaim{{ObjectMeta: metav1.ObjectMeta{Name: "data-shop-0", Namespace: "store"}}}

	job, err := restore.JobFrom(&set.Spec.Template, restore.Task{
		Name: "shop-restore", Container: "db", Command: []string{"fetch", "monday"}, Claims: map[string]string{"data": "data-shop-0"},
	})
	if err != nil {
		log.Fatal(err)
	}
	decision, err := restore.Decide(restore.Request{InPlace: job, ID: 1, Target: claims, StatefulSets: []appsv1.StatefulSet{set}, Claims: claims})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(decision.Step, "hold:", decision.Hold)
	for _, action := range decision.Actions {
		fmt.Println(action.Verb, action.Ref)
	}
	// Output:
	// Prepare hold: true
	// Patch PersistentVolumeClaim store/data-shop-0
	// Create Job store/shop-restore
}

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
