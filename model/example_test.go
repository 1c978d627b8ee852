package model_test

import (
	"fmt"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright/model"
)

// An admission webhook reports a tenant's faults under the path that the spec has in its own resource.
func ExampleValidateSpec() {
	spec := &model.Spec{
		Image:   "registry.example/database:17",
		Volumes: []model.Volume{{Name: "data", Size: resource.MustParse("10")}},
		Restore: &model.Restore{ID: 1, Source: model.Source{Target: model.Target{Time: "2030-03-04T05:06:07"}}},
	}
	for _, fault := range model.ValidateSpec(spec, field.NewPath("spec", "database")) {
		fmt.Println(fault)
	}
	// Output:
	// spec.database.volumes[0].size: Invalid value: "10": use a size with its unit, from 1M to 1E, such as 10Gi
	// spec.database.restore.target.time: Invalid value: "2030-03-04T05:06:07": add the time zone, such as Z for UTC or +09:00
}

func ExampleValidateUpdate() {
	old := &model.Cluster{Name: "shop"}
	updated := &model.Cluster{Name: "shop", Environment: model.Environment{LabelDomain: "db.example"}}
	fmt.Println(model.ValidateUpdate(old, updated, nil).ToAggregate())
	// Output:
	// environment.labelDomain: Invalid value: "db.example": cannot change: keep "podwright.dev", or bootstrap a new cluster from a backup
}

func ExampleDefault() {
	spec := model.Default(&model.Cluster{Name: "shop"}).Spec
	fmt.Println(*spec.Members, spec.SecretName, spec.Claims.WhenDeleted)
	// Output: 3 shop-credentials Retain
}
