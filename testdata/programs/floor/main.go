// This is the least that a program which prints a Pod can link.
package main

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"
)

func main() {
	text, err := yaml.Marshal(&corev1.Pod{})
	fmt.Println(string(text), err)
}
