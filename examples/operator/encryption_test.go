//go:build api

package main

import (
	"bytes"
	"crypto/x509"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/cert"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/driver"
	"github.com/podwright/podwright/examples/operator/api"
)

func isEncrypted(pod *corev1.Pod) bool {
	return pod.Spec.Containers[0].ReadinessProbe.HTTPGet.Scheme == corev1.URISchemeHTTPS
}

// verifies connects as an application with the authority from its connection details would.
func (m *team) verifies(host string) error {
	roots, err := cert.NewPoolFromBytes(fetch[corev1.Secret](m, "shop-web-connection").Data["ca.crt"])
	if err != nil {
		return err
	}
	leaf, err := cert.ParseCertsPEM(fetch[corev1.Secret](m, "shop-members-tls").Data["tls.crt"])
	if err == nil {
		_, err = leaf[0].Verify(x509.VerifyOptions{Roots: roots, DNSName: host})
	}
	return err
}

// requireNoRestart makes a change, and requires the members to be the same once the cluster has settled after it.
func (m *team) requireNoRestart(change func()) {
	m.t.Helper()
	uids := func() (all []types.UID) {
		for _, name := range members {
			all = append(all, fetch[corev1.Pod](m, name).UID)
		}
		return all
	}
	before := uids()
	change()
	m.edit(m.database("shop"), `spec: {jobs: {labels: {seen: again}}}`)
	if m.awaitPhase("shop", driver.ConditionSettled, ""); !slices.Equal(before, uids()) {
		m.t.Error("a member has restarted")
	}
}

func aNewClusterIsEncrypted(m *team) {
	m.settled("shop", connected)
	if m.must(m.verifies("shop-primary." + m.namespace + ".svc")); !isEncrypted(fetch[corev1.Pod](m, "shop-0")) {
		m.t.Error("Patroni's API is plain")
	}
	authority := fetch[corev1.Secret](m, "shop-authority").Data["ca.crt"]
	m.requireNoRestart(func() {
		m.must(m.kube.Delete(m.t.Context(), &corev1.Secret{ObjectMeta: m.meta("shop-members-tls")}))
		m.must(m.kube.Delete(m.t.Context(), &corev1.ConfigMap{ObjectMeta: m.meta("shop-files")}))
		m.must(m.kube.Status().Patch(m.t.Context(), m.database("shop"), client.RawPatch(types.JSONPatchType, []byte(`[{"op":"remove","path":"/status"}]`))))
		m.edit(m.database("shop"), `spec: {services: {perMember: {}}}`)
	})
	if m.must(m.verifies("shop-2")); !bytes.Equal(authority, fetch[corev1.Secret](m, "shop-members-tls").Data["ca.crt"]) {
		m.t.Error("a lost certificate has cost the authority")
	}

	m.edit(&corev1.Secret{ObjectMeta: m.meta("shop-authority")}, `data: {ca.key: null}`)
	m.must(m.kube.Delete(m.t.Context(), &corev1.Secret{ObjectMeta: m.meta("shop-members-tls")}))
	m.evict("shop-1")()
	m.awaitPhase("shop", driver.ConditionBlocked, "SecretDamaged: the Secret shop-authority")
}

// anOlderClusterStaysPlain starts from the objects that an earlier release has made.
func anOlderClusterStaysPlain(m *team) {
	db := &api.Database{ObjectMeta: m.meta("shop"), Status: driver.Status{NoDefaultTLS: true}}
	readYAML(m.t, "shop.yaml", db)
	cluster, err := operator.Cluster(db)
	m.must(err)
	objects, err := podwright.Render(cluster, podwright.Options{})
	m.must(err)
	for _, obj := range objects {
		m.must(m.kube.Create(m.t.Context(), obj))
	}
	m.must(m.kube.Create(m.t.Context(), &corev1.Secret{ObjectMeta: m.meta("shop-credentials")}))
	m.requireNoRestart(func() { m.must(m.kube.Create(m.t.Context(), db)) })
	if m.get("shop-members-tls", &corev1.Secret{}) == nil || !m.status("shop").NoDefaultTLS {
		m.t.Error("it has a certificate, or its status does not say that it has none")
	}

	m.edit(db, `spec: {tls: {}, rollout: {paused: true}, postgres: {allowPlaintext: true}}`)
	m.eventually("the certificate that it asks for", func() error { return m.get("shop-members-tls", &corev1.Secret{}) })
}

func aForeignCertificate(m *team) {
	m.must(m.kube.Create(m.t.Context(), &corev1.Secret{ObjectMeta: m.meta("shop-members-tls")}))
	m.apply("shop", ``)
	if m.awaitPhase("shop", driver.ConditionBlocked, "ForeignObject: the Secret shop-members-tls"); m.get("shop-0", &corev1.Pod{}) == nil {
		m.t.Error("a member has started with someone else's Secret")
	}
}

// An operator without Passwords may have no right on Secrets.
func TestAnOperatorWithNoRightOnSecrets(t *testing.T) {
	s := startServer(t)
	s.takeRight("secrets")
	t.Setenv("WITHOUT_PASSWORDS", "1")
	s.startOperator()
	m := s.newTeam(t)
	m.settled("shop", ``)
	if m.awaitWarning("NotEncrypted"); isEncrypted(fetch[corev1.Pod](m, "shop-0")) {
		t.Error("its members wait for a certificate that nobody makes")
	}
}
