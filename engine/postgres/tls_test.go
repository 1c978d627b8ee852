package postgres_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

func TestWhoUsesAndWhoVerifiesTLS(t *testing.T) {
	signs := [...][2]string{
		{"certificate", `"secretName":"shop-members-tls"`},
		{"api", `"scheme":"HTTPS"`},
		{"replication", `hostssl replication`},
		{"required", `hostnossl all all all reject`},
		{"own-authority", `"name":"PODWRIGHT_OWN_AUTHORITY"`},
		{"pool-verifies", `"value":"verify-full"`},
	}
	for _, test := range []struct {
		reason             string
		encrypt, plaintext bool
		tls                *model.TLS
		want               string
	}{
		{reason: "a cluster from before the default"},
		{reason: "a new one admits any client", encrypt: true, want: "certificate api replication own-authority pool-verifies"},
		{reason: "until its spec says otherwise", encrypt: true, tls: &model.TLS{}, want: "certificate api replication required own-authority pool-verifies"},
		{reason: "the API keeps it beside a user's", encrypt: true, tls: &model.TLS{SecretName: "mine"}, want: "certificate api replication required"},
		{reason: "a user's may have no authority, whatever its name", tls: &model.TLS{SecretName: "shop-members-tls"}, want: "certificate required"},
		{reason: "an older cluster keeps its plain API", tls: &model.TLS{}, want: "certificate required own-authority pool-verifies"},
		{reason: "and verifies nothing while some members have no certificate", tls: &model.TLS{}, plaintext: true, want: "certificate"},
	} {
		text, err := json.Marshal(renderEncrypted(t, test.encrypt, test.tls, postgres.Options{AllowPlaintext: test.plaintext, Pooler: &postgres.Pooler{}}))
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, sign := range signs {
			if strings.Contains(string(text), sign[1]) {
				got = append(got, sign[0])
			}
		}
		if strings.Join(got, " ") != test.want {
			t.Errorf("%s: got %q, want %q", test.reason, got, test.want)
		}
	}
}

func TestRequiringTheDefaultCertificateRestartsNoMember(t *testing.T) {
	digest := func(tls *model.TLS) string {
		objects := renderEncrypted(t, true, tls, postgres.Options{})
		pod := objects[slices.IndexFunc(objects, func(obj plan.Object) bool { return plan.RefOf(obj).Kind == "Pod" })]
		return pod.GetAnnotations()["podwright.dev/digest"]
	}
	if optional, required := digest(nil), digest(&model.TLS{}); optional == "" || optional != required {
		t.Errorf("the Pod's digest goes from %q to %q", optional, required)
	}
}

func renderEncrypted(t *testing.T, encrypt bool, tls *model.TLS, options postgres.Options) []plan.Object {
	t.Helper()
	cluster := &model.Cluster{Name: "shop", Environment: model.Environment{Encrypt: encrypt}, Spec: model.Spec{
		Image: "db", Volumes: []model.Volume{{Name: "data", Size: resource.MustParse("1Gi")}}, TLS: tls,
	}}
	var err error
	if cluster.Engine, err = postgres.Engine(cluster, options); err != nil {
		t.Fatal(err)
	}
	// The scripts name every variable.
	for name := range cluster.Engine.Scripts {
		cluster.Engine.Scripts[name] = "#!/bin/sh"
	}
	objects, err := podwright.Render(cluster, podwright.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return objects
}
