package driver_test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/podwright/podwright/driver"
	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
)

func TestAConnectionGetsNoPasswordThatIsRefused(t *testing.T) {
	login := &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: "store", Name: "login"},
		Data:       map[string][]byte{"good": []byte("é 1"), "tab": []byte("a\tb"), "binary": {0xff}, "hash": []byte("SCRAM-SHA-256$4096:a$b:c")},
	}
	foreign := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: "store", Name: "foreign"}, Data: map[string][]byte{"good": []byte("private")}}
	details := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{
		Namespace: "store", Name: "shop-web-connection", UID: "details", Labels: naming.KeysFor("").ClusterSelector("shop"),
	}}
	d := &driver.Driver{Client: fake.NewFakeClient(login, foreign, details)}
	for _, key := range []model.SecretKey{{Name: "login", Key: "good"}, {Name: "foreign", Key: "good"}, {Name: "login", Key: "tab"}, {Name: "login", Key: "binary"}, {Name: "login", Key: "hash"}} {
		cluster := &model.Cluster{Name: "shop", Namespace: "store", Spec: model.Spec{
			Image:   "registry.example/postgres-ha:17",
			Volumes: []model.Volume{{Name: "data", Size: resource.MustParse("1Gi")}},
		}}
		cluster.Environment.Tenant = &model.Tenant{Secrets: []string{"login"}}
		var err error
		cluster.Engine, err = postgres.Engine(cluster, postgres.Options{
			Roles:       []postgres.Role{{Name: "web", Password: &key}},
			Connections: []postgres.Connection{{Name: "web", Role: "web"}},
		})
		if err != nil {
			t.Fatal(err)
		}
		if err := d.Connections(t.Context(), cluster); (err != nil) != (key.Name == "foreign") {
			t.Errorf("%v: got %v", key, err)
		}
		var secret corev1.Secret
		if err := d.Client.Get(t.Context(), client.ObjectKeyFromObject(details), &secret); err != nil || string(secret.Data["PGPASSWORD"]) != "é 1" {
			t.Errorf("%v: got %q and %v, want the first password", key, secret.Data, err)
		}
	}
}
