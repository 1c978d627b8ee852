//go:build scripts

package scripts_test

import (
	"crypto/tls"
	"crypto/x509"
	"testing"

	"k8s.io/client-go/rest"

	"github.com/podwright/podwright/model"
)

// renew gives the members a certificate from a new authority, as the operator does once both of its Secrets are deleted.
func (n patroniNode) renew(members ...string) {
	n.issue("shop-members-tls", "-addext", "subjectAltName=DNS:shop-0.peers,DNS:shop-1.peers")
	n.sync(members...)
}

// awaitCertificate waits until a member's API shows the certificate that the Secret has now.
func (n patroniNode) awaitCertificate(member string) {
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM([]byte(n.secrets["shop-members-tls/ca.crt"]))
	n.await(member+" to show its certificate", func() (string, error) {
		connection, err := tls.Dial("tcp", n.pods[member].ip+":8008", &tls.Config{RootCAs: roots, ServerName: member + ".peers"})
		if err != nil {
			return "", err
		}
		return "verified", connection.Close()
	}, "verified")
}

func encrypted(t *testing.T, config *rest.Config) {
	const overTLS = "SELECT count(*), 'over TLS' FROM pg_stat_replication JOIN pg_stat_ssl USING (pid) WHERE ssl AND state = 'streaming'"
	n, standby := newPatroniNode(t, config, 2), newPatroniNode(t, config, 1)
	n.cluster.Environment.Encrypt, standby.cluster.Environment.Encrypt = true, true
	n.renew()
	n.startPair()
	n.await("the replica to stream", n.asSuperuser("shop-0", overTLS), "1|over TLS")

	t.Log("both servers of each member load a new certificate, and the primary then hands over")
	n.renew("shop-0", "shop-1")
	n.awaitCertificate("shop-0")
	n.awaitCertificate("shop-1")
	n.succeed(n.task(model.TaskSwitchover, "shop-0", "PODWRIGHT_FROM=shop-0", "PODWRIGHT_CANDIDATES=shop-1"))
	n.await("the old primary to stream", n.asSuperuser("shop-1", overTLS), "1|over TLS")

	t.Log("a standby cluster follows, although it has an authority of its own")
	standby.renew()
	standby.cluster.Spec.Standby = &model.Standby{Host: n.pods["shop-1"].ip}
	standby.passes(standby.fill())
	standby.start(0)
	n.await("the standby to stream", n.asSuperuser("shop-1", overTLS), "2|over TLS")

	t.Log("a replica that trusts another authority does not stream")
	n.renew("shop-0")
	n.query("shop-1", "SELECT pg_terminate_backend(pid) FROM pg_stat_replication")
	n.awaitLog("shop-0", "certificate verify failed")
}

// The user's certificate has no authority, so members that verified each other's API with it could hold no election.
func encryptedWithAUsersCertificate(t *testing.T, config *rest.Config) {
	n := newPatroniNode(t, config, 2)
	n.cluster.Environment.Encrypt, n.cluster.Spec.TLS = true, &model.TLS{SecretName: "mine"}
	n.issue("mine")
	delete(n.secrets, "mine/ca.crt")
	n.renew()
	n.startPair()
	n.renew("shop-0", "shop-1")
	n.awaitCertificate("shop-0")
	n.awaitCertificate("shop-1")
	n.succeed(n.task(model.TaskSwitchover, "shop-0", "PODWRIGHT_FROM=shop-0", "PODWRIGHT_CANDIDATES=shop-1"))
	n.awaitRows("shop-1", 0)
}
