// This program renders a chart.
package main

import (
	"fmt"
	"log"
	"testing/fstest"

	"github.com/podwright/podwright/helm"
)

func main() {
	chart, err := helm.LoadFS(fstest.MapFS{
		"chart/Chart.yaml":          {Data: []byte("{apiVersion: v2, name: hello, version: 1.0.0}")},
		"chart/templates/only.yaml": {Data: []byte("{apiVersion: v1, kind: ConfigMap, metadata: {name: {{ .Release.Name }} }}")},
	}, "chart")
	if err != nil {
		log.Fatal(err)
	}
	release, err := chart.Render(helm.Options{Name: "greeting", Namespace: "default", KubeVersion: "v1.34.0"})
	if err != nil {
		log.Fatal(err)
	}
	for _, object := range release.Objects {
		fmt.Println(object.GetObjectKind().GroupVersionKind().Kind, object.GetName())
	}
}
