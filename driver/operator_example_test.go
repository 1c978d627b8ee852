package driver_test

import (
	"fmt"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/podwright/podwright/driver"
	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/model"
)

// store is a custom resource.
type store struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	Spec   model.Spec    `json:"spec"`
	Status driver.Status `json:"status"`
}

func (s *store) DeepCopyObject() runtime.Object {
	return &store{s.TypeMeta, *s.DeepCopy(), *s.Spec.DeepCopy(), *s.Status.DeepCopy()}
}

func ExampleOperator() {
	operator := driver.Operator[*store]{
		Model: func(s *store, cluster *model.Cluster) (err error) {
			cluster.Spec = s.Spec
			cluster.Engine, err = postgres.Engine(cluster, postgres.Options{})
			return err
		},
		Status: func(s *store) *driver.Status { return &s.Status },
	}

	// operator.Register(mgr) runs it as a controller. Cluster gives the model that it would plan from, or the spec's fault.
	shop := &store{ObjectMeta: metav1.ObjectMeta{Name: "shop", Namespace: "store"}, Spec: model.Spec{
		Image:   "timescale/timescaledb-ha:pg17",
		Volumes: []model.Volume{{Name: "data", Size: resource.MustParse("10Gi")}},
		Pod:     model.Pod{ServiceAccountName: "operator"},
	}}
	_, err := operator.Cluster(shop)
	fmt.Println(err)
	// Output:
	// spec.pod.serviceAccountName: Forbidden: a tenant may not set serviceAccountName of Pod store/shop-0: remove it, or have "operator" listed in environment.tenant.serviceAccounts
}
