// Exporter renders an embedded chart as a component, and prints the plans that
// would install and then remove it. It needs no cluster. An operator passes the
// same input to driver.Component instead.
package main

import (
	"embed"
	"fmt"
	"log"

	"github.com/podwright/podwright/component"
	"github.com/podwright/podwright/helm"
	"github.com/podwright/podwright/plan"
)

//go:embed all:chart
var files embed.FS

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	chart, err := helm.LoadFS(files, "chart")
	if err != nil {
		return err
	}
	release, err := chart.Render(helm.Options{
		Name: "shop-metrics", Namespace: "store", KubeVersion: "v1.34.0",
		Values: map[string]any{"database": "shop-primary"},
	})
	if err != nil {
		return err
	}
	input := component.Input{Component: component.Component{
		Name: "shop-metrics", Namespace: "store", Objects: release.Objects, Policies: release.Policies,
	}}
	if input.State, err = show(input, nil); err != nil {
		return err
	}

	installed, err := component.Render(input.Component)
	if err != nil {
		return err
	}
	input.Component.Mode = component.Disabled
	_, err = show(input, installed)
	return err
}

// show prints the next plan for a cluster that holds the given objects.
func show(input component.Input, cluster []plan.Object) (component.State, error) {
	queries, err := component.Queries(input)
	if err != nil {
		return component.State{}, err
	}
	input.Observed = plan.Observe(queries, cluster)
	result, err := component.Next(input)
	if err != nil {
		return component.State{}, err
	}
	fmt.Println(result.Text())
	return result.State, nil
}
