package valkey_test

import (
	"fmt"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/engine/valkey"
	"github.com/podwright/podwright/model"
)

func ExampleEngine() {
	cluster := &model.Cluster{Name: "cache", Spec: model.Spec{
		Image:   "valkey/valkey:8.1",
		Config:  map[string]string{"maxmemory": "512mb"},
		Volumes: []model.Volume{{Name: "data", Size: resource.MustParse("4Gi")}},
	}}
	var err error
	if cluster.Engine, err = valkey.Engine(cluster, valkey.Options{LabellerImage: "curlimages/curl:8.11.1"}); err != nil {
		fmt.Println(err)
		return
	}
	secrets, err := podwright.Secrets(cluster)
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(secrets[0].Name, secrets[0].Keys)
	fmt.Print(cluster.Engine.Files["server.conf"])
	// Output:
	// cache-credentials [password replication-password]
	// appendonly "yes"
	// maxmemory "512mb"
}
