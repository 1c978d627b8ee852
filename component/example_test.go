package component_test

import (
	"fmt"
	"log"

	"github.com/podwright/podwright/component"
	"github.com/podwright/podwright/plan"
)

func Example() {
	objects, err := component.Decode([]byte(`
apiVersion: v1
kind: Service
metadata: {name: pooler}
spec: {ports: [{port: 6432}]}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: pooler}
`))
	if err != nil {
		log.Fatal(err)
	}
	input := component.Input{Component: component.Component{Name: "pooler", Namespace: "store", Objects: objects}}
	queries, err := component.Queries(input)
	if err != nil {
		log.Fatal(err)
	}
	input.Observed = plan.Observe(queries, nil) // an empty cluster
	result, err := component.Next(input)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Phase, result.Actions)
	// Output: Reconciling [apply ConfigMap store/pooler apply Service store/pooler]
}
