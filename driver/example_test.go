package driver_test

import (
	"context"
	"fmt"
	"log"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/podwright/podwright/component"
	"github.com/podwright/podwright/driver"
	"github.com/podwright/podwright/plan"
)

func Example() {
	// In an operator: Client: mgr.GetClient(), Live: mgr.GetAPIReader().
	d := &driver.Driver{Client: fake.NewFakeClient()}
	input := component.Input{Component: component.Component{
		Name: "dashboard", Namespace: "store",
		Objects: []plan.Object{&corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "panels"}}},
	}}
	owner := driver.Owner[component.State]{Save: func(_ context.Context, state component.State) error {
		input.State = state // an operator updates its resource's status here
		return nil
	}}
	for range 2 {
		result, err := d.Component(context.Background(), input, owner)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(result.Phase, result.Actions, result.RequeueAfter)
	}
	// Output:
	// Reconciling [apply ConfigMap store/panels] 1s
	// Available [] 0s
}
