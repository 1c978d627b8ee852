//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/clusterfile"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/plan"
	"github.com/podwright/podwright/test/internal/harness"
)

func TestMariaDBScaleOut(t *testing.T) {
	image := harness.NewImage(t)
	e := harness.New(t)
	data, err := os.ReadFile("../../examples/mariadb/cluster.yaml")
	e.Must(err)
	documents, err := clusterfile.Load(clusterfile.File{Name: "cluster.yaml", Data: data})
	e.Must(err)
	cluster := documents[0].Cluster
	cluster.Spec.Image, cluster.Spec.Members = image, ptr.To[int32](1)
	cluster.Spec.Volumes[0].Size.Set(1 << 30)
	primary, replicas := naming.PrimaryService(cluster.Name), naming.ReplicaService(cluster.Name)

	secret := naming.Credentials(cluster.Name)
	e.Secret(secret, map[string]string{"root-password": `r'o"o\t $$`, "app-password": `it's "é"; \ --`, "replication-password": "two\nlines"})
	loop := e.NewLoop(cluster, nil)
	e.StartPod("client", image, harness.SecretEnv("MYSQL_PWD", secret, "app-password"))
	query := func(host, sql string) (string, error) {
		return e.Exec("client", sql, "mariadb", "--no-defaults", "--skip-column-names", "--connect-timeout=30", "--user=app", "--host="+host, "app")
	}
	await := func(host, sql, want string) {
		t.Helper()
		e.Await(sql+" on "+host, func() error {
			got, err := query(host, sql)
			if err == nil && got != want {
				return fmt.Errorf("got %q, want %q", got, want)
			}
			return err
		})
	}
	loop.Settle("one member")
	await(primary, "SELECT @@max_connections", cluster.Spec.Config["max_connections"])
	await(primary, "CREATE TABLE IF NOT EXISTS t (note VARCHAR(20) PRIMARY KEY); REPLACE INTO t VALUES ('before')", "")

	cluster.Spec.Members = ptr.To[int32](2)
	loop.Until("the clone Job to succeed", func() error {
		var job batchv1.Job
		if err := e.Get(naming.MemberJob(cluster.Name, "clone", 1), &job); err == nil && job.Status.Succeeded > 0 {
			return nil
		}
		if status := loop.Result.Status; status == plan.Settled || status == plan.Blocked {
			t.Fatalf("no clone Job was seen to succeed:\n%s", loop.Result.Text())
		}
		return fmt.Errorf("the plan is:\n%s", loop.Result.Text())
	})
	await(primary, "REPLACE INTO t VALUES ('between')", "")
	loop.Settle("two members")
	await(primary, "REPLACE INTO t VALUES ('after')", "")
	await(replicas, "SELECT @@hostname, GROUP_CONCAT(note ORDER BY note) FROM t", naming.Member(cluster.Name, 1)+"\tafter,before,between")
	if _, err := query(replicas, "REPLACE INTO t VALUES ('astray')"); err == nil || !strings.Contains(err.Error(), "read-only") {
		t.Errorf("a write to the replica gave %v, want a refusal", err)
	}
}
