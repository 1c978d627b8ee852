//go:build scripts

package scripts_test

import (
	"fmt"
	"strings"
	"syscall"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/model"
)

func (n patroniNode) fill() (string, int) {
	request, err := build.BootstrapRequest(n.resolved(), 0)
	must(n.T, err)
	return n.job(request, "")
}

// checkRole runs the check of a change to a standby, which is nil for a plain promotion, on a cluster that is as it was.
func (n patroniNode) checkRole(leader string, wanted *model.Standby) (string, int) {
	was := n.cluster.Spec.Standby
	n.cluster.Spec.Standby = wanted
	request := build.RoleRequest(n.resolved())
	n.cluster.Spec.Standby = was
	// A plan ships the scripts of the wanted role before it runs this Job.
	preset := n.engine
	defer func() { n.engine = preset }()
	n.engine = func(c *model.Cluster) (model.Engine, error) {
		engine, err := preset(c)
		engine.OptionalScripts = nil
		return engine, err
	}
	return n.job(request, n.pods[leader].ip, "PODWRIGHT_ROLE_PATIENCE=25")
}

// changeRole restarts a cluster whose one running member is the leader.
func (n patroniNode) changeRole(leader int32, wanted *model.Standby) {
	n.stop(fmt.Sprint("shop-", leader), syscall.SIGTERM)
	n.resetAgent()
	n.cluster.Spec.Standby = wanted
	n.start(leader)
}

func (n patroniNode) awaitCopy(member string, count int) {
	n.Helper()
	n.await(member+" to follow with every row", n.asSuperuser(member, "SELECT pg_is_in_recovery(), count(*), 'rows' FROM t"), fmt.Sprintf("t|%d|rows", count))
}

func swap(t *testing.T, config *rest.Config) {
	a, b := newPatroniNode(t, config, 1), newPatroniNode(t, config, 2)
	a.start(0)
	a.await("the primary", a.asSuperuser("shop-0", "CREATE TABLE t AS SELECT 1 AS n; SELECT 'ma'||'de'"), "made")
	b.cluster.Spec.Standby = &model.Standby{Host: a.network + "1"}
	b.passes(b.fill())
	b.start(0)
	b.awaitCondition("Following", "True Streaming: under 1 MB behind")
	b.start(1)
	b.awaitCondition("Replicating", "True")
	a.query("shop-0", "INSERT INTO t VALUES (2)")
	b.awaitCopy("shop-1", 2)

	t.Log("a standby takes settings, and switches over")
	b.cluster.Spec.Config["work_mem"] = "17MB"
	b.succeed(b.task(model.TaskReconfigure, "shop-0", "PODWRIGHT_MEMBERS=shop-0 shop-1"))
	b.succeed(b.task(model.TaskSwitchover, "shop-0", "PODWRIGHT_FROM=shop-0", "PODWRIGHT_CANDIDATES=shop-1"))
	a.query("shop-0", "INSERT INTO t VALUES (3)")
	b.awaitCopy("shop-0", 3)
	b.refuses("still takes writes")(b.checkRole("shop-1", nil))

	t.Log("a host that is in recovery may be only a replica")
	b.cluster.Spec.Standby.Host = b.network + "1"
	b.refuses("may be a replica of a server that still takes writes")(b.checkRole("shop-1", nil))
	b.cluster.Spec.Standby.Host = a.network + "1"

	t.Log("the primary becomes a standby, and then the standby is promoted")
	toB := &model.Standby{Host: b.network + "2"}
	a.passes(a.checkRole("shop-0", toB))
	a.query("shop-0", "INSERT INTO t SELECT generate_series(4, 50000)")
	a.changeRole(0, toB)
	a.awaitCopy("shop-0", 50000)
	b.passes(b.checkRole("shop-1", nil))
	b.stop("shop-0", syscall.SIGTERM)
	b.changeRole(1, nil)
	b.awaitRows("shop-1", 50000)
	b.start(0)
	b.query("shop-1", "INSERT INTO t VALUES (0)")
	a.awaitCopy("shop-0", 50001)
	b.awaitCopy("shop-0", 50001)

	t.Log("both take writes, and one gives its own up only by name")
	a.passes(a.checkRole("shop-0", &model.Standby{Host: toB.Host, TakeOver: true}))
	a.changeRole(0, nil)
	a.awaitRows("shop-0", 50001)
	a.query("shop-0", "INSERT INTO t VALUES (0), (0)")
	b.query("shop-1", "INSERT INTO t VALUES (0), (0), (0)")
	toA := &model.Standby{Host: a.network + "1"}
	b.refuses("is no standby of this cluster")(b.checkRole("shop-1", toA))
	toA.Rewind = true
	b.passes(b.checkRole("shop-1", toA))
	b.stop("shop-0", syscall.SIGTERM)
	b.changeRole(1, toA)
	b.awaitCopy("shop-1", 50003)
	b.start(0)
	b.awaitCopy("shop-0", 50003)

	a.stop("shop-0", syscall.SIGTERM)
	b.awaitCondition("Following", "False NotFollowing")
}

func standbyFromArchive(t *testing.T, config *rest.Config) {
	var endpoint string
	for _, variable := range startS3(t) {
		if value, ok := strings.CutPrefix(variable, "PODWRIGHT_REPOSITORY_ENDPOINT="); ok {
			endpoint = value
		}
	}
	store := model.Location{S3: &model.S3{Bucket: "backups", Endpoint: endpoint, PathStyle: true, Access: model.Access{SecretName: "s3"}}}
	a, b := newPatroniNode(t, config, 1), newPatroniNode(t, config, 1)
	for _, n := range []patroniNode{a, b} {
		n.cluster.Spec.Backup = &model.Backup{Repository: store}
		n.cluster.Spec.Pod.Env = []corev1.EnvVar{{Name: "PGBACKREST_REPO1_STORAGE_VERIFY_TLS", Value: "n"}, {Name: "PGBACKREST_COMPRESS_TYPE", Value: "lz4"}}
		n.secrets["s3/access-key"], n.secrets["s3/secret-key"] = accessKey, secretKey
	}
	a.start(0)
	a.await("the primary", a.asSuperuser("shop-0", "CREATE TABLE t AS SELECT 1 AS n; SELECT 'ma'||'de'"), "made")
	a.succeed(a.task(model.TaskBackup, "shop-0"))

	t.Log("a copy of the file would write to the same archive")
	b.cluster.Spec.Standby = &model.Standby{Host: a.network + "1"}
	b.refuses("set another spec.backup.archive")(b.fill())

	b.cluster.Spec.Backup.Archive, b.cluster.Spec.Standby = "second", &model.Standby{Repository: &store, Archive: "shop"}
	b.passes(b.fill())
	b.start(0)
	a.query("shop-0", "INSERT INTO t VALUES (2)")
	a.query("shop-0", "SELECT pg_switch_wal()")
	b.awaitCopy("shop-0", 2)
	b.awaitCondition("Following", "True Replaying")
	b.refuses("a repository does not show")(b.checkRole("shop-0", nil))

	a.query("shop-0", "INSERT INTO t VALUES (3)")
	a.stop("shop-0", syscall.SIGTERM)
	taken := &model.Standby{Repository: &store, Archive: "shop", TakeOver: true}
	b.passes(b.checkRole("shop-0", taken))
	b.changeRole(0, taken)
	b.awaitRows("shop-0", 3)
	b.succeed(b.task(model.TaskBackup, "shop-0"))
	b.awaitCondition("Archiving", "True")
}

func imports(t *testing.T, config *rest.Config) {
	needVersions(t)
	const password, odd = `it's $$ "é"`, `host=it's é`
	from := newPatroniNode(t, config, 1)
	from.setPassword("superuser-password", password)
	from.options.HBA = []string{"host replication postgres all scram-sha-256", "host all all all scram-sha-256"}
	from.start(0)
	from.await("the server", from.asSuperuser("shop-0", "CREATE TABLE t AS SELECT generate_series(1, 1000) AS n; SELECT 'ma'||'de'"), "made")
	from.query("shop-0", `CREATE ROLE readers; CREATE ROLE "a reader" LOGIN PASSWORD 'kept' IN ROLE readers; GRANT SELECT ON t TO readers`)
	from.query("shop-0", `CREATE DATABASE "`+odd+`"`)
	from.query("shop-0", "CREATE DATABASE unwanted")

	for _, way := range [][2]string{{"unused", "app," + odd + ",unwanted"}, {"postgres:18", "app," + odd + "|"}} {
		image, want := way[0], way[1]
		n := newPatroniNode(t, config, 1)
		server := &model.Import{Host: from.network + "1", User: "postgres", Password: model.SecretKey{Name: "outside", Key: "password"}}
		n.cluster.Spec.Image, n.cluster.Spec.Bootstrap = image, &model.Bootstrap{Server: server}
		n.secrets["outside/password"] = "wrong"
		if output, status := n.fill(); status == 0 || !strings.Contains(output, "password authentication failed") {
			t.Fatalf("got status %d with a wrong password:\n%s", status, output)
		}
		if n.secrets["outside/password"] = password; image != "unused" {
			n.refuses("import its databases by name")(n.fill())
			server.Databases = []string{"app", "absent"}
			if output, status := n.fill(); status == 0 || !strings.Contains(output, `"absent" does not exist`) {
				t.Fatalf("got status %d with a database that is not there:\n%s", status, output)
			}
			server.Databases = []string{odd, "app"}
			// As a managed server does. The two settings are meant for applications.
			from.query("shop-0", "ALTER DATABASE template1 ALLOW_CONNECTIONS false; ALTER DATABASE postgres ALLOW_CONNECTIONS false")
			n.cluster.Spec.Config["statement_timeout"], n.cluster.Spec.Config["log_statement"] = "1ms", "ddl"
		}
		output, status := n.fill()
		if n.passes(output, status); strings.Contains(output, "SCRAM-SHA-256$") {
			t.Error("the Job's log has a password's hash")
		}
		delete(n.cluster.Spec.Config, "statement_timeout")
		n.start(0)
		n.awaitRows("shop-0", 1000)
		n.await("the role, with its password and its rights", n.login("shop-0", "a reader", "kept", "SELECT sum(n) FROM t"), "500500")
		n.await("the databases", n.asSuperuser("shop-0", "SELECT string_agg(datname, ',' ORDER BY datname), '' FROM pg_database WHERE oid > 16383"), want)
		n.stop("shop-0", syscall.SIGTERM)
		n.refuses("refusing to replace the data")(n.fill())
	}
}
