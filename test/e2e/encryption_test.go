//go:build e2e

package e2e

import (
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/cert"

	"github.com/podwright/podwright/test/internal/harness"
)

// TestEncryptedByDefault gives the example operator a cluster with no tls in its spec. It then ages the certificate and
// the authority, and the operator renews both while a client writes. A second client verifies the server at each connection.
func TestEncryptedByDefault(t *testing.T) {
	harness.EachImage(t, func(t *testing.T, image string) {
		o := encrypted{operated: newOperated(t)}
		o.cluster.Spec.Image = image
		o.startOperator()
		o.create(2, "postgres: {connections: [{name: web}]}")
		psql := o.StartPsql(o.cluster, corev1.EnvVar{Name: "PGSSLMODE", Value: "disable"})
		o.awaitSettled()
		members, started := o.members(), o.onPrimary("SELECT pg_postmaster_start_time()")
		o.requireEncryptedReplication()
		writer := psql.StartWriter()
		writer.AwaitMore(5)
		// A member's own copy of the authority follows the Secret, as an application's mount would.
		verifier := o.StartWriter("shop-1", verifyServer, psql.Primary)
		verifier.AwaitMore(1)

		t.Log("renewing the certificate")
		o.age("shop-members-tls", "tls.crt", "tls.key", 24*time.Hour)
		o.awaitServed("a renewed certificate", func(leaf *x509.Certificate) bool { return time.Until(leaf.NotAfter) > 80*24*time.Hour })
		writer.AwaitMore(5)

		t.Log("renewing the authority")
		old := o.leaf().Issuer.CommonName
		o.ageAuthority(6 * time.Minute)
		o.awaitServed("a certificate from the next authority", func(leaf *x509.Certificate) bool { return leaf.Issuer.CommonName != old })
		o.Await("the old authority to leave the connection details", func() error {
			trusted, err := cert.ParseCertsPEM(o.secret("shop-web-connection").Data["ca.crt"])
			if err == nil && (len(trusted) != 1 || trusted[0].Subject.CommonName == old) {
				return fmt.Errorf("they have %d authorities", len(trusted))
			}
			return err
		})
		verifier.AwaitMore(1)
		outcomes := verifier.Stop()
		if failed := strings.Count(strings.Join(outcomes, " "), "failed"); failed > 0 {
			t.Errorf("%d of %d verified connections failed", failed, len(outcomes))
		}
		t.Logf("%d connections verified the server", len(outcomes))

		t.Log("connecting the replica again")
		o.onPrimary("SELECT pg_terminate_backend(pid) FROM pg_stat_replication")
		o.requireEncryptedReplication()
		for i, pod := range o.members() {
			if pod.UID != members[i].UID || pod.Status.ContainerStatuses[0].RestartCount > 0 {
				t.Errorf("%s has restarted", pod.Name)
			}
		}
		if o.onPrimary("SELECT pg_postmaster_start_time()") != started {
			t.Error("PostgreSQL has restarted")
		}

		o.rollOut("a setting, which takes Jobs that call Patroni's API", `{"config":{"max_connections":"150"}}`, func() {})
		writer.AwaitMore(5)
		o.RequireAll(writer.Stop(), psql.Written(psql.Primary))
	})
}

const verifyServer = `
PGPASSWORD=$OWNER_PASSWORD psql -Xqw "host=$2 user=app dbname=app sslmode=verify-full sslrootcert=$PODWRIGHT_TLS_DIR/ca.crt" --command= && echo ok || echo failed
sleep 3`

type encrypted struct{ *operated }

func (o encrypted) secret(name string) *corev1.Secret {
	secret := &corev1.Secret{}
	o.Must(o.Get(name, secret))
	return secret
}

func (o encrypted) leaf() *x509.Certificate {
	leaf, err := cert.ParseCertsPEM(o.secret("shop-members-tls").Data["tls.crt"])
	o.Must(err)
	return leaf[0]
}

func (o encrypted) onPrimary(sql string) string {
	primary, _ := o.AwaitMembers(o.cluster, 1)
	return strings.TrimSpace(o.Run(primary, "psql", "-XAtw", "--command", sql))
}

func (o encrypted) requireEncryptedReplication() {
	o.Await("the replica to stream over TLS", func() error {
		if got := o.onPrimary("SELECT ssl FROM pg_stat_replication JOIN pg_stat_ssl USING (pid) WHERE state = 'streaming'"); got != "t" {
			return fmt.Errorf("got %q", got)
		}
		return nil
	})
	_, replicas := o.AwaitMembers(o.cluster, 1)
	if source := o.Run(replicas[0], "psql", "-XAtw", "--command", "SHOW primary_conninfo"); !strings.Contains(source, "sslmode=verify-ca") {
		o.T.Errorf("the replica does not verify its primary: %s", source)
	}
}

// age signs a certificate again with the same key and names, as one that is years old and has only so long left.
func (o encrypted) age(name, certificateKey, privateKey string, left time.Duration) []byte {
	secret, authority := o.secret(name), o.secret("shop-authority")
	pair, err := tls.X509KeyPair(secret.Data[certificateKey], secret.Data[privateKey])
	signer, signerErr := tls.X509KeyPair(authority.Data["ca.crt"], authority.Data["ca.key"])
	o.Must(errors.Join(err, signerErr))
	template := *pair.Leaf
	template.SerialNumber, template.NotBefore, template.NotAfter = nil, time.Now().AddDate(-9, 0, 0), time.Now().Add(left)
	raw, err := x509.CreateCertificate(rand.Reader, &template, signer.Leaf, pair.Leaf.PublicKey, signer.PrivateKey)
	o.Must(err)
	secret.Data[certificateKey], err = cert.EncodeCertificates(&x509.Certificate{Raw: raw})
	o.Must(errors.Join(err, o.Client.Update(o.T.Context(), secret)))
	return secret.Data[certificateKey]
}

func (o encrypted) ageAuthority(left time.Duration) {
	aged := o.age("shop-authority", "ca.crt", "ca.key", left)
	certificate := o.secret("shop-members-tls")
	certificate.Data["ca.crt"] = aged
	o.Must(o.Client.Update(o.T.Context(), certificate))
}

// servedCertificate prints what PostgreSQL, and then Patroni's API, shows to a client. The number is PostgreSQL's request for TLS.
const servedCertificate = `
import socket, ssl, struct
context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
for port in 5432, 8008:
    plain = socket.create_connection(("127.0.0.1", port), 30)
    if port == 5432:
        plain.sendall(struct.pack("!ii", 8, 80877103))
        plain.recv(1)
    print(ssl.DER_cert_to_PEM_cert(context.wrap_socket(plain).getpeercert(True)))`

// awaitServed waits for the Secret to have a certificate as wanted, and for both servers of every member to show it.
func (o encrypted) awaitServed(what string, wanted func(*x509.Certificate) bool) {
	o.Await(what, func() error {
		leaf := o.leaf()
		if !wanted(leaf) {
			return errors.New("the Secret has the old one")
		}
		for member := range o.podUIDs() {
			output, err := o.Exec(member, "", "python3", "-c", servedCertificate)
			if err != nil {
				return err
			}
			if served, _ := cert.ParseCertsPEM([]byte(output)); len(served) != 2 || !served[0].Equal(leaf) || !served[1].Equal(leaf) {
				return errors.New(member + " shows an old one")
			}
		}
		return nil
	})
}
