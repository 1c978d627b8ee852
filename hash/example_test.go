package hash_test

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/podwright/podwright/hash"
)

func Example() {
	for _, cpu := range []string{"3", "3000m", "300m"} {
		digest, err := hash.Of(corev1.ResourceList{corev1.ResourceCPU: resource.MustParse(cpu)})
		if err != nil {
			panic(err)
		}
		fmt.Println(digest, cpu)
	}
	// Output:
	// v1-8563e2c458c012f74a89b2aec5df1cb5 3
	// v1-8563e2c458c012f74a89b2aec5df1cb5 3000m
	// v1-af9311dbd541ad72f4417210adf782fa 300m
}
