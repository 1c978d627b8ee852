package clone_test

import (
	"fmt"
	"log"

	"github.com/podwright/podwright/clone"
	"github.com/podwright/podwright/plan"
)

func ExampleJob() {
	job, err := clone.Job(shop(), 2, 0)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(job.Name)
	// Output: shop-2-clone
}

// The model asks for three members, and the StatefulSet has one.
func ExampleNext() {
	input := clone.Input{Cluster: shop(), Replicas: 1}
	queries, err := clone.Queries(input)
	if err != nil {
		log.Fatal(err)
	}
	input.Observed = plan.Observe(queries, runningAlone(input.Cluster))
	result, err := clone.Next(input)
	if err != nil {
		log.Fatal(err)
	}
	for _, action := range result.Actions {
		fmt.Println(action.Verb, action.Ref)
	}
	fmt.Println("method:", result.State.Method)
	fmt.Println("replicas:", result.Replicas)
	// Output:
	// Create PersistentVolumeClaim store/data-shop-1
	// Create PersistentVolumeClaim store/data-shop-2
	// method: Backup
	// replicas: 1
}
