package driver

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/cert"

	"github.com/podwright/podwright/model"
)

func (b *bench) createSecret(name string, data map[string][]byte) {
	b.t.Helper()
	b.must(b.kube.Create(b.t.Context(), &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: shop.Namespace, Name: name}, Data: data}))
}

var consent = map[string][]byte{consentKey: []byte("true")}

func TestARunningClusterThatLosesItsPasswordsAsksForThem(t *testing.T) {
	withBench(t, func(b *bench) {
		b.settle()
		old, member := stored[corev1.Secret](b, "shop-credentials"), stored[corev1.Pod](b, "shop-2")
		b.must(b.kube.Delete(b.t.Context(), old))
		b.rest()
		b.require(ConditionBlocked, "create secret generic shop-credentials --from-literal=generate=true")

		b.edit(func(spec *model.Spec) { spec.Rollout.RestartID = "again" })
		b.rest()
		if b.require(ConditionBlocked, "PasswordsMissing: "); stored[corev1.Pod](b, "shop-2").UID != member.UID {
			b.t.Error("a member was stopped, although its next Pod cannot start")
		}

		b.createSecret(old.Name, consent)
		b.rest()
		made := stored[corev1.Secret](b, old.Name).Data
		if len(made) != len(old.Data) || bytes.Equal(made["owner-password"], old.Data["owner-password"]) {
			b.t.Errorf("the Secret has the keys %v, want new passwords", slices.Collect(maps.Keys(made)))
		}
		if !bytes.Equal(stored[corev1.Secret](b, "shop-web-connection").Data["PGPASSWORD"], made["owner-password"]) {
			b.t.Error("applications have not got the new password")
		}
		if stored[corev1.Pod](b, "shop-2").UID == member.UID {
			b.t.Error("the rollout has not gone on")
		}
	})
}

func TestLostPasswordsThatTheSpecNamesAreReportedAndNeverMade(t *testing.T) {
	for name, change := range map[string]func(*model.Spec){
		"secretName": func(spec *model.Spec) { spec.SecretName = "vault" },
		"credentials": func(spec *model.Spec) {
			spec.Credentials = map[string]model.SecretKey{"owner-password": {Name: "vault", Key: "owner-password"}}
		},
	} {
		t.Run(name, func(t *testing.T) {
			withBench(t, func(b *bench) {
				b.edit(change)
				b.createSecret("vault", map[string][]byte{"owner-password": []byte("secret")})
				b.settle()
				b.must(b.kube.Delete(b.t.Context(), stored[corev1.Secret](b, "vault")))
				b.createSecret("vault", consent)
				b.rest()
				if text := b.require(ConditionBlocked, "the Secret vault with its passwords is gone"); strings.Contains(text, consentKey) {
					b.t.Errorf("it offers what it will not do: %s", text)
				}
				if data := stored[corev1.Secret](b, "vault").Data; len(data) != 1 {
					b.t.Error("the operator has filled someone else's Secret")
				}
			})
		})
	}
}

func TestACertificateIsRenewedWithNoValidSpec(t *testing.T) {
	withBench(t, func(b *bench) {
		b.settle()
		before := stored[corev1.Secret](b, "shop-members-tls")
		// Neither the spec nor the record of the last valid one passes any longer, and the spec's labels are unfit for a Secret.
		b.edit(func(spec *model.Spec) { spec.Labels = map[string]string{"no such key": "x"} })
		db := stored[database](b, shop.Name)
		db.Status.LastValidSpec = ""
		b.must(b.kube.Status().Update(b.t.Context(), db))
		time.Sleep(61 * 24 * time.Hour)
		b.rest()
		b.require(ConditionBlocked, "Invalid: ")

		after := stored[corev1.Secret](b, before.Name)
		old, err := cert.ParseCertsPEM(before.Data[corev1.TLSCertKey])
		b.must(err)
		renewed, err := cert.ParseCertsPEM(after.Data[corev1.TLSCertKey])
		b.must(err)
		if left := time.Until(renewed[0].NotAfter); left < 89*24*time.Hour {
			b.t.Errorf("the certificate has %s left", left)
		}
		if !slices.Equal(renewed[0].DNSNames, old[0].DNSNames) || !maps.Equal(after.Labels, before.Labels) || !bytes.Equal(after.Data["ca.crt"], before.Data["ca.crt"]) {
			b.t.Errorf("its names, labels or authority have changed: %v, %v", renewed[0].DNSNames, after.Labels)
		}
	})
}

func TestSecretsAreReadSparingly(t *testing.T) {
	withBench(t, func(b *bench) {
		reconcile := func() {
			_, err := b.Reconcile(b.t.Context(), shop)
			b.must(err)
		}
		reconcile()
		clear(b.secretReads)
		for range 3 {
			reconcile()
		}
		if b.require(ConditionProgressing, ""); b.secretReads["shop-authority"] > 0 {
			b.t.Errorf("while the members start: %v", b.secretReads)
		}
		time.Sleep(secretsTrustedFor)
		if reconcile(); b.secretReads["shop-authority"] != 1 {
			b.t.Errorf("once that has taken long: %v", b.secretReads)
		}

		b.settle()
		clear(b.secretReads)
		reconcile()
		if want := map[string]int{"shop-credentials": 1, "shop-members-tls": 1, "shop-authority": 1, "shop-web-connection": 1}; !maps.Equal(b.secretReads, want) {
			b.t.Errorf("once it has settled: got %v, want %v", b.secretReads, want)
		}
	})
}
