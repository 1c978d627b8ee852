//go:build e2e

package e2e

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"math/big"
	"regexp"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/driver"
	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/test/internal/harness"
)

// TestApplication gives an application its role, database, pool and details, and then rolls the cluster out under it.
func TestApplication(t *testing.T) {
	const role, database, client = `re'p "$$" é`, `se'a "$$" %I 店`, "application"
	image := harness.NewImage(t)
	e := harness.New(t)
	cluster := &model.Cluster{Name: "shop", Environment: model.Environment{Tenant: &model.Tenant{}}, Spec: model.Spec{
		Members: new(int32(2)), Image: image, Volumes: []model.Volume{{Name: "data", Size: resource.MustParse("2Gi")}},
		TLS:           &model.TLS{SecretName: "shop-tls", Issuer: &model.Issuer{Name: "own"}},
		NetworkPolicy: &model.NetworkPolicy{},
	}}
	options := postgres.Options{
		Roles:       []postgres.Role{{Name: role, Password: &model.SecretKey{Name: "reporting-login", Key: "password"}}},
		Databases:   []postgres.Database{{Name: database, Owner: role, Extensions: []string{"pg_trgm"}}},
		Connections: []postgres.Connection{{Name: "web", Role: role, Database: database}},
		Pooler:      &postgres.Pooler{Instances: 1},
		Metrics:     &postgres.Metrics{},
		LogFormat:   postgres.LogJSON,
	}
	e.Secret("reporting-login", map[string]string{"password": `it's "a" $$ \ @:/% пароль`})
	loop := e.NewLoop(cluster, func(c *model.Cluster) (model.Engine, error) { return postgres.Engine(c, options) })
	authority := signCertificate(e, cluster)
	loop.Settle("two members and a pool")

	e.Must((&driver.Driver{Client: e.Client}).Connections(t.Context(), cluster))
	e.StartPod(client, image, harness.SecretEnv("URL", naming.Connection(cluster.Name, "web"), "DATABASE_URL"),
		corev1.EnvVar{Name: "AUTHORITY", Value: authority}, corev1.EnvVar{Name: "PGCLIENTENCODING", Value: "UTF8"})
	e.AwaitPod(client)
	shell := func(script string, args ...string) (string, error) {
		const verified = `cd /tmp && echo "$AUTHORITY" >ca.crt && URL="${URL/=require/=verify-full}&sslrootcert=ca.crt" && `
		return e.Exec(client, "", append([]string{"bash", "-c", verified + script}, args...)...)
	}
	await := func(what, want, script string, args ...string) {
		t.Helper()
		e.Await(what, func() error {
			got, err := shell(script, args...)
			if err == nil && !strings.Contains(got, want) {
				return fmt.Errorf("got %.2000q, want %q", got, want)
			}
			return err
		})
	}
	const ask = `psql -XqAtw "$URL" --command="$0"`
	await("the role to log in through the pool", "shop-pool."+e.Namespace, `psql -XAtw "$URL" --command='\conninfo'`)
	await("its database and extension", role+"|"+database+"|1|t", ask,
		"SELECT current_user, current_database(), similarity('a', 'a'), ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()")
	await("a table", "", ask, "CREATE TABLE IF NOT EXISTS written (at timestamptz)")
	if got := e.Run(loop.Result.Primary, "psql", "-XqAtw", "--command", "SELECT ssl FROM pg_stat_replication JOIN pg_stat_ssl USING (pid)"); got != "t" {
		t.Fatalf("replication uses TLS: %q", got)
	}

	// The alarm ends pgbench as if its time were up.
	await("pgbench to start", "", `printf '%s\n' 'BEGIN;' 'INSERT INTO written VALUES (clock_timestamp());' 'COMMIT;' >write.sql &&
		{ pgbench --no-vacuum --file=write.sql --protocol=prepared --client=3 --rate=6 --time=100000 "$URL" >report 2>&1 & echo $! >pid; }`)
	await("some transactions", "t", ask, "SELECT count(*) > 20 FROM written")
	first := loop.Result.Primary
	cluster.Spec.Rollout.RestartID = "1"
	loop.Settle("a rollout")
	if loop.Result.Primary == first {
		t.Fatal("the primary has not moved from " + first)
	}
	await("pgbench to end", "transaction type", `kill -ALRM "$(<pid)" 2>/dev/null; cat report`)
	report, err := shell("cat report")
	e.Must(err)
	count := regexp.MustCompile(`actually processed: (\d+)`).FindStringSubmatch(report)
	if count == nil || strings.Contains(report, "abort") || !strings.Contains(report, "number of failed transactions: 0 ") {
		t.Fatal(report)
	}
	await("every transaction's row", "t", ask, "SELECT count(*) = "+count[1]+" FROM written")
	gap, err := shell(ask, "SELECT max(gap) FROM (SELECT at - lag(at) OVER (ORDER BY at) AS gap FROM written) AS gaps")
	e.Must(err)
	t.Logf("%s transactions, none failed; the longest wait between two was %s", count[1], gap)

	e.Delete(&corev1.Pod{ObjectMeta: e.Meta(loop.Result.Primary)})
	loop.Settle("a failover")
	await("a write after it", "", ask, "INSERT INTO written VALUES (now())")
	const scrape = `curl --silent --fail "http://$0.shop-peers:9187/metrics" | grep -E '^pg_(up|stat_replication_pg_wal_lsn_diff)'`
	await("the new primary's exporter", "pg_up 1", scrape, loop.Result.Primary)
	await("it to report the replica", `pg_stat_replication_pg_wal_lsn_diff{application_name="shop-`, scrape, loop.Result.Primary)
}

// signCertificate stands in for cert-manager: it writes the Secret that the cluster's Certificate asks for, and returns the authority.
func signCertificate(e *harness.Env, cluster *model.Cluster) string {
	objects, err := podwright.Render(cluster, podwright.Options{})
	e.Must(err)
	template := &x509.Certificate{SerialNumber: big.NewInt(1), NotBefore: time.Now().Add(-24 * time.Hour), NotAfter: time.Now().Add(24 * time.Hour)}
	template.Subject.CommonName = "authority"
	for _, obj := range objects {
		if request, ok := obj.(*unstructured.Unstructured); ok && request.GetKind() == "Certificate" {
			template.DNSNames, _, err = unstructured.NestedStringSlice(request.Object, "spec", "dnsNames")
			e.Must(err)
		}
	}
	certificate, key := selfSigned(e, template)
	e.Secret(cluster.Spec.TLS.SecretName, map[string]string{corev1.TLSCertKey: certificate, corev1.TLSPrivateKeyKey: key, "ca.crt": certificate})
	return certificate
}

func selfSigned(e *harness.Env, template *x509.Certificate) (certificate, privateKey string) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	e.Must(err)
	der, err := x509.CreateCertificate(rand.Reader, template, template, &key.PublicKey, key)
	e.Must(err)
	keyDER, err := x509.MarshalPKCS8PrivateKey(key)
	e.Must(err)
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})), string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyDER}))
}
