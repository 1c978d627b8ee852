package helm_test

import (
	"fmt"
	"log"
	"os"

	"github.com/podwright/podwright/helm"
	"github.com/podwright/podwright/plan"
)

func Example() {
	chart, err := helm.LoadFS(os.DirFS("examples/exporter"), "chart")
	if err != nil {
		log.Fatal(err)
	}
	release, err := chart.Render(helm.Options{
		Name: "metrics", Namespace: "store", KubeVersion: "v1.34.0", Values: map[string]any{"database": "shop-primary"},
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, obj := range release.Objects {
		fmt.Println(plan.RefOf(obj))
	}
	// Output:
	// Service metrics
	// Deployment metrics
}
