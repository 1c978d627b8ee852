package ledger_test

import (
	"testing"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/golden"
	"github.com/podwright/podwright/model"
)

// Podwright's scripts stay out of the golden files, since they change with its releases.
func TestShop(t *testing.T) {
	cluster := &model.Cluster{Name: "shop", Namespace: "store", Spec: model.Spec{
		Image:   "registry.example/postgres-ha:17",
		Volumes: []model.Volume{{Name: "data", Size: resource.MustParse("10Gi")}},
	}}
	var err error
	if cluster.Engine, err = postgres.Engine(cluster, postgres.Options{}); err != nil {
		t.Fatal(err)
	}
	objects, err := podwright.Render(cluster, podwright.Options{})
	if err != nil {
		t.Fatal(err)
	}
	golden.Folder(t, "testdata/postgres", objects, golden.Omit{Scripts: cluster.Engine.Scripts, Stamps: true, Repeats: true})
}
