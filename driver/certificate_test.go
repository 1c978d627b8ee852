package driver_test

import (
	"bytes"
	"strings"
	"testing"
	"testing/synctest"
	"time"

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

// encryptedShop returns a cluster with the connection web, whose certificate is in the Secret of that name or else made for it.
func encryptedShop(t *testing.T, secretName string) *model.Cluster {
	t.Helper()
	cluster := &model.Cluster{Name: "shop", Namespace: "store", Spec: model.Spec{
		Image:   "registry.example/postgres-ha:17",
		Volumes: []model.Volume{{Name: "data", Size: resource.MustParse("1Gi")}},
		TLS:     &model.TLS{SecretName: secretName},
	}}
	var err error
	cluster.Engine, err = postgres.Engine(cluster, postgres.Options{
		Roles:       []postgres.Role{{Name: "web", Password: &model.SecretKey{Name: "login", Key: "password"}}},
		Connections: []postgres.Connection{{Name: "web", Role: "web"}},
	})
	if err != nil {
		t.Fatal(err)
	}
	return cluster
}

func inStore(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Namespace: "store", Name: name} }

func authorityIn(t *testing.T, d *driver.Driver, name string) []byte {
	t.Helper()
	var secret corev1.Secret
	if err := d.Client.Get(t.Context(), client.ObjectKey{Namespace: "store", Name: name}, &secret); err != nil {
		t.Fatal(err)
	}
	return secret.Data["ca.crt"]
}

func TestALostAuthorityIsReportedAndReplacedOnlyOnRequest(t *testing.T) {
	d, cluster := &driver.Driver{Client: fake.NewFakeClient()}, encryptedShop(t, "")
	certificate := model.Default(cluster).CertificateSecret()
	renewWithout := func(name string) error {
		if err := d.Client.Delete(t.Context(), &corev1.Secret{ObjectMeta: inStore(name)}); err != nil {
			t.Fatal(err)
		}
		_, err := d.Certificate(t.Context(), cluster)
		return err
	}
	if _, err := d.Certificate(t.Context(), cluster); err != nil {
		t.Fatal(err)
	}
	first := authorityIn(t, d, certificate)
	if err := renewWithout("shop-authority"); err == nil || !strings.Contains(err.Error(), "shop-authority") || !bytes.Equal(authorityIn(t, d, certificate), first) {
		t.Errorf("got %v, want an error and the same authority", err)
	}
	if err := renewWithout(certificate); err != nil || bytes.Equal(authorityIn(t, d, certificate), first) {
		t.Errorf("got %v, want a new authority", err)
	}
}

func TestAnInvalidSpecStillGetsItsCertificateRenewed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d, cluster := &driver.Driver{Client: fake.NewFakeClient()}, encryptedShop(t, "")
		due, err := d.Certificate(t.Context(), cluster)
		if err != nil {
			t.Fatal(err)
		}
		time.Sleep(time.Until(due))
		invalid := cluster.DeepCopy()
		invalid.Spec.Image = ""
		if _, err := d.Certificate(t.Context(), invalid); err == nil || !strings.Contains(err.Error(), "spec.image") {
			t.Errorf("got %v, want the validation error", err)
		}
		// If this call has to renew it, the next renewal is a day later.
		time.Sleep(24 * time.Hour)
		if next, err := d.Certificate(t.Context(), cluster); err != nil || next.Sub(due) > 60*24*time.Hour {
			t.Errorf("got %v, and the next renewal is %s after the first", err, next.Sub(due))
		}
	})
}

func TestAMistypedCertificateLeavesApplicationsTheirAuthority(t *testing.T) {
	details := &corev1.ConfigMap{ObjectMeta: inStore("shop-web-connection")}
	details.UID, details.Labels = "details", naming.KeysFor("").ClusterSelector("shop")
	d := &driver.Driver{Client: fake.NewFakeClient(details,
		&corev1.Secret{ObjectMeta: inStore("login"), Data: map[string][]byte{"password": []byte("secret")}},
		&corev1.Secret{ObjectMeta: inStore("certificate"), Data: map[string][]byte{"ca.crt": []byte("authority")}},
	)}
	for _, name := range []string{"certificate", "mistyped"} {
		if err := d.Connections(t.Context(), encryptedShop(t, name)); err != nil {
			t.Fatal(err)
		}
		if got := authorityIn(t, d, details.Name); string(got) != "authority" {
			t.Errorf("with the Secret %s, ca.crt is %q", name, got)
		}
	}
}
