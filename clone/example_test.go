package clone_test

import (
	"fmt"
	"log"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podwright/podwright/clone"
	"github.com/podwright/podwright/plan"
)

// The StatefulSet has one ready member, and three are wanted.
func Example() {
	meta := func(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Name: name, Namespace: "store"} }
	set := &appsv1.StatefulSet{ObjectMeta: meta("shop")}
	set.Spec.VolumeClaimTemplates = []corev1.PersistentVolumeClaim{{ObjectMeta: meta("data")}}
	ready := corev1.PodStatus{Conditions: []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}}

	scaling, err := clone.Volumes(clone.Request{
		StatefulSet: set, Replicas: 3, BySnapshot: true,
		Claims: []corev1.PersistentVolumeClaim{{ObjectMeta: meta("data-shop-0")}},
		Pods:   []corev1.Pod{{ObjectMeta: meta("shop-0"), Status: ready}},
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, action := range scaling.Actions {
		if action.Verb == plan.Create {
			fmt.Println(action.Verb, action.Ref)
		}
	}
	fmt.Println("replicas:", scaling.Replicas)
	// Output:
	// Create VolumeSnapshot store/shop-clone
	// replicas: 1
}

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
