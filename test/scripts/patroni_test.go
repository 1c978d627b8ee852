//go:build scripts

package scripts_test

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"

	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
)

// patroniNode is a PostgreSQL cluster whose members have yet to start.
type patroniNode struct {
	*node
	options *postgres.Options
}

func newPatroniNode(t *testing.T, config *rest.Config, members int32) patroniNode {
	cluster := shop()
	cluster.Spec.Members, cluster.Spec.Config = &members, map[string]string{"fsync": "off"}
	options := &postgres.Options{Timings: postgres.Timings{TTLSeconds: 20, LoopWaitSeconds: 2, RetryTimeoutSeconds: 5}}
	return patroniNode{newNode(t, config, cluster, func(c *model.Cluster) (model.Engine, error) { return postgres.Engine(c, *options) }), options}
}

// startPair returns with shop-0 the primary, shop-1 streaming, and a table.
func (n patroniNode) startPair() {
	n.Helper()
	n.start(0, 1)
	n.awaitCondition("Replicating", "True")
	n.query("shop-0", "CREATE TABLE t (n int)")
}

func (n patroniNode) inMember(name string, words ...string) *exec.Cmd {
	p := n.pods[name]
	return n.command(p, &p.Spec.Containers[0], words...)
}

// login asks over the network.
func (n patroniNode) login(member, user, password, sql string) func() (string, error) {
	return func() (string, error) {
		cmd := exec.Command("psql", "-XqAtw", "--host", n.pods[member].ip, "--username", user, "--dbname", "app", "--command", sql)
		cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "PGPASSWORD=" + password, "PGCLIENTENCODING=UTF8", "PGCONNECT_TIMEOUT=10"}
		return combined(cmd)
	}
}

func (n patroniNode) asSuperuser(member, sql string) func() (string, error) {
	return n.login(member, "postgres", n.password("superuser-password"), sql)
}

func (n patroniNode) query(member, sql string) string {
	n.Helper()
	answer, err := n.asSuperuser(member, sql)()
	if err != nil {
		n.Fatalf("%s on %s: %v: %s", sql, member, err, answer)
	}
	return answer
}

func (n patroniNode) awaitRows(primary string, count int) {
	n.Helper()
	n.await(primary+" to lead with every row", n.asSuperuser(primary, "SELECT pg_is_in_recovery(), count(*), 'rows' FROM t"), fmt.Sprintf("f|%d|rows", count))
}

// cutReplica leaves the replica with a password that the primary no longer takes, and then commits 82 rows.
func (n patroniNode) cutReplica(primary string) {
	n.query(primary, "ALTER ROLE replicator PASSWORD 'another'")
	n.query(primary, "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_replication; INSERT INTO t SELECT generate_series(1, 82)")
}

// requireDefeat waits until a replica has stood for election twice more, and fails if it wins.
func (n patroniNode) requireDefeat(member string) {
	n.Helper()
	read := func() string {
		text, err := os.ReadFile(n.pods[member].dir + "/log")
		must(n.T, err)
		return string(text)
	}
	before := len(read())
	n.await(member+" to lose the election", func() (string, error) {
		since := read()[before:]
		if strings.Contains(since, "promoted self") || strings.Contains(since, "the leader with the lock") {
			n.Fatalf("%s was promoted without the last rows", member)
		}
		return fmt.Sprint(strings.Count(since, "not the healthiest") >= 2), nil
	}, "true")
}

func gracefulStop(t *testing.T, config *rest.Config) { newPatroniNode(t, config, 2).stopGracefully() }

func asynchronousGracefulStop(t *testing.T, config *rest.Config) {
	n := newPatroniNode(t, config, 2)
	n.options.Asynchronous = true
	n.stopGracefully()
}

func (n patroniNode) stopGracefully() {
	n.startPair()

	n.Log("the primary stops before any watcher has seen that the replica is cut off")
	n.await("the tolerance to be in force", n.sharedConfig("shop-0"), `"maximum_lag_on_failover": 1048576`)
	n.cutReplica("shop-0")
	n.stop("shop-0", syscall.SIGINT)
	n.requireDefeat("shop-1")
	n.start(0)
	n.awaitRows("shop-0", 82)
	n.awaitCondition("Replicating", "True")

	n.Log("a replica that was away does not lead when it comes back alone, until it is named")
	n.stop("shop-1", syscall.SIGTERM)
	n.query("shop-0", "INSERT INTO t VALUES (83)")
	n.stop("shop-0", syscall.SIGTERM)
	n.start(1)
	n.requireDefeat("shop-1")
	n.namePrimary("shop-1")
	n.await("the named member to lead", n.asSuperuser("shop-1", "SELECT pg_is_in_recovery(), 'now'"), "f|now")
}

// namePrimary does what the planner does when spec.primary is set during an outage.
func (n patroniNode) namePrimary(name string) { n.addPlannersFile(name, "named-primary", name+" 2") }

func (n patroniNode) addPlannersFile(member, name, text string) {
	preset := n.engine
	n.engine = func(c *model.Cluster) (model.Engine, error) {
		engine, err := preset(c)
		engine.Scripts[name] = text
		return engine, err
	}
	n.sync(member)
}

func staleReplica(t *testing.T, config *rest.Config) {
	n := newPatroniNode(t, config, 2)
	n.options.Asynchronous = true
	// A name that is left in the spec asks for nothing.
	n.cluster.Spec.Primary = new(int32(1))
	n.startPair()
	n.cutReplica("shop-0")
	n.awaitCondition("Replicating", `password authentication failed for user "replicator"`)
	n.crash("shop-0")
	n.requireDefeat("shop-1")
	n.awaitCondition("Replicating", "patronictl failover")
	n.succeed(n.inMember("shop-1", "/podwright/files/patronictl.sh", "failover", "--candidate", "shop-1", "--force"))
	n.await("the failover that a person asked for", n.asSuperuser("shop-1", "SELECT pg_is_in_recovery(), 'now'"), "f|now")

	t.Log("the former primary returns, and says what was lost")
	n.launch(n.pods["shop-0"])
	n.await("the remark", func() (string, error) { return n.status().Text(), nil }, "shop-0 reports: its successor lacks at least")
}

func postgresPasswords(t *testing.T, config *rest.Config) {
	n := newPatroniNode(t, config, 2)
	n.startPair()
	// Its variables are those of a container that started before the change.
	reload := n.inMember("shop-0", "/podwright/files/patronictl.sh", "reload", "--force", naming.Scope("shop"), "shop-0")
	owner := func(password string) func() (string, error) {
		return n.login("shop-0", "app", password, "SELECT 'in'||'side'")
	}

	t.Log("every password changes")
	old := n.password("owner-password")
	for _, key := range []string{"superuser-password", "replication-password", "owner-password"} {
		n.setPassword(key, `it's $$ "é": \`+key)
	}
	n.setPassword("patroni-password", `a "quoted": \ $word`)
	n.sync("shop-0", "shop-1")
	current := n.password("owner-password")
	n.await("the new password", owner(current), "inside")
	n.await("the old one to be refused", owner(old), "authentication failed")
	n.await("Patroni's new password", func() (string, error) {
		again := n.inMember("shop-0", reload.Args...)
		again.Env = reload.Env
		return combined(again)
	}, "Reload request received")
	sender := n.query("shop-0", "SELECT pid FROM pg_stat_replication")
	n.query("shop-0", "SELECT pg_terminate_backend("+sender+")")
	n.await("the running replica to log in again", n.asSuperuser("shop-0", "SELECT state FROM pg_stat_replication WHERE pid <> "+sender), "streaming")

	t.Log("a mistyped password, and then a deleted Secret, change nothing")
	n.setPassword("owner-password", "typed\n")
	n.sync("shop-0")
	n.awaitCondition("SecretsApplied", "owner-password must be one line")
	n.setPassword("owner-password", current)
	n.swap(n.pods["shop-0"].dir+"/secrets", nil)
	n.awaitCondition("SecretsApplied", "True")
	n.await("the password in force", owner(current), "inside")

	t.Log("each Pod is deleted in turn")
	n.stop("shop-1", syscall.SIGTERM)
	n.query("shop-0", "INSERT INTO t SELECT generate_series(1, 40)")
	n.start(1)
	n.await("the new replica to stream", n.asSuperuser("shop-0", "SELECT state FROM pg_stat_replication"), "streaming")
	n.query("shop-0", "INSERT INTO t SELECT generate_series(41, 82)")
	n.stop("shop-0", syscall.SIGTERM)
	n.awaitRows("shop-1", 82)
}

func hiddenPassword(t *testing.T, config *rest.Config) {
	n := newPatroniNode(t, config, 1)
	n.cluster.Spec.Config["log_statement"] = "all"
	n.start(0)
	n.await("the primary", n.asSuperuser("shop-0", "SELECT pg_is_in_recovery(), 'now'"), "f|now")
	n.awaitCondition("SecretsApplied", "True")

	t.Log("a transaction keeps the new password's statement waiting")
	blocker := n.inMember("shop-0", "psql", "-Xq", "--command=BEGIN; ALTER ROLE app NOCREATEDB; SELECT pg_sleep(600)")
	must(t, blocker.Start())
	const sleeper = " FROM pg_stat_activity WHERE wait_event = 'PgSleep'"
	n.await("the transaction", n.asSuperuser("shop-0", "SELECT state"+sleeper), "active")
	n.setPassword("owner-password", "well kept")
	n.sync("shop-0")
	var shown string
	n.await("the statement", func() (answer string, err error) {
		shown, err = n.asSuperuser("shop-0", "SELECT 'wai'||'ting', query FROM pg_stat_activity JOIN pg_locks USING (pid) WHERE NOT granted")()
		return shown, err
	}, "waiting")
	n.query("shop-0", "SELECT pg_terminate_backend(pid)"+sleeper)
	_ = blocker.Wait()
	n.await("the new password", n.login("shop-0", "app", "well kept", "SELECT 'in'||'side'"), "inside")
	if strings.Contains(shown+n.logOf("shop-0"), "well kept") {
		t.Errorf("the log has the password, or pg_stat_activity does: %s", shown)
	}
}

// backUpToS3 gives the cluster a repository, whose keys are in the Secret s3.
func (n patroniNode) backUpToS3() {
	var endpoint string
	for _, variable := range startS3(n.T) {
		if value, ok := strings.CutPrefix(variable, "PODWRIGHT_REPOSITORY_ENDPOINT="); ok {
			endpoint = value
		}
	}
	n.cluster.Spec.Backup = &model.Backup{Repository: model.Location{S3: &model.S3{Bucket: "backups", Endpoint: endpoint, PathStyle: true, Access: model.Access{SecretName: "s3"}}}}
	// pgBackRest 2.45 cannot match a certificate to an address.
	n.cluster.Spec.Pod.Env = []corev1.EnvVar{{Name: "PGBACKREST_REPO1_STORAGE_VERIFY_TLS", Value: "n"}, {Name: "PGBACKREST_COMPRESS_TYPE", Value: "lz4"}}
	n.secrets["s3/access-key"], n.secrets["s3/secret-key"] = accessKey, secretKey
}

func storageKey(t *testing.T, config *rest.Config) {
	n := newPatroniNode(t, config, 1)
	n.backUpToS3()
	// Shell and Python must agree on the names of the files beside it.
	n.options.DataDirectory = "pg17.main"
	n.start(0)
	n.awaitCondition("Archiving", "True")
	n.secrets["s3/secret-key"] = "wrong"
	n.sync("shop-0")
	n.awaitCondition("Archiving", "403")

	t.Log("the Job has the corrected key before the primary does")
	n.secrets["s3/secret-key"] = secretKey
	backup, began := n.task(model.TaskBackup, "shop-0"), time.Now().Truncate(time.Second)
	var output strings.Builder
	backup.Stderr = &output
	must(t, backup.Start())
	time.Sleep(5 * time.Second)
	n.sync("shop-0")
	if err := backup.Wait(); err != nil {
		t.Fatalf("the backup: %v\n%s", err, &output)
	}
	n.awaitCondition("Archiving", "True")
	n.await("the backup's time", func() (string, error) { return fmt.Sprint(n.status().Backups.RestorableFrom != nil), nil }, "true")
	if b := n.status().Backups; b.Latest.Time.Before(began) || b.Latest.After(time.Now()) || b.RestorableFrom.Before(b.Latest) {
		t.Errorf("got %v for a backup that began at %v", b, began)
	}

	t.Log("the window grows with the archive")
	time.Sleep(2 * time.Second)
	committed := time.Now().Truncate(time.Second)
	n.query("shop-0", "CREATE TABLE t (n int); SELECT pg_switch_wal()")
	n.await("the window's end", func() (string, error) {
		return fmt.Sprint(n.status().Backups.RestorableUntil.Time.Before(committed)), nil
	}, "false")

	t.Log("a gap leaves no window")
	const withGap = "source files/lib.sh; source files/repository.sh; "
	n.succeed(n.inMember("shop-0", "bash", "-c", withGap+`echo the archive lacks a segment >"$gap"`))
	n.awaitCondition("Archiving", "False ArchiveGap: shop-0: the archive lacks a segment")
	n.await("the window to go", func() (string, error) { return fmt.Sprint(n.status().Backups.RestorableFrom == nil), nil }, "true")
	n.succeed(n.inMember("shop-0", "bash", "-c", withGap+`rm "$gap"`))

	t.Log("the key becomes wrong after a good backup")
	n.secrets["s3/secret-key"] = "wrong"
	n.sync("shop-0")
	n.awaitCondition("Archiving", "False RepositoryUnreadable")
	n.query("shop-0", "INSERT INTO t VALUES (1); SELECT pg_switch_wal()")
	n.awaitCondition("Archiving", "False PushFailing")
	n.awaitCondition("Archiving", "403")
}

func restrictedSuperuser(t *testing.T, config *rest.Config) {
	n := newPatroniNode(t, config, 2)
	n.options.RestrictSuperuser = true
	n.start(0, 1)
	n.awaitCondition("Replicating", "True")
	superuser := n.asSuperuser("shop-0", "SELECT 'in'||'side'")
	n.await("the superuser to be refused", superuser, "pg_hba.conf rejects")
	n.await("the owner to be admitted", n.login("shop-0", "app", n.password("owner-password"), "SELECT 'in'||'side'"), "inside")

	t.Log("a Job's Pod gets the address that every connection here comes from")
	job := &corev1.Pod{ObjectMeta: n.meta("shop-job"), Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "task", Image: "unused"}}}}
	job.Labels = naming.KeysFor("").ClusterSelector("shop")
	must(t, n.kube.Create(t.Context(), job))
	job.Status = corev1.PodStatus{Phase: corev1.PodRunning, PodIPs: []corev1.PodIP{{IP: "127.0.0.1"}}, PodIP: "127.0.0.1"}
	must(t, n.kube.Status().Update(t.Context(), job))
	n.options.HBA = []string{"host app app all reject"}
	n.succeed(n.task(model.TaskReconfigure, "shop-0", "PODWRIGHT_MEMBERS=shop-0 shop-1"))
	if answer, _ := n.login("shop-1", "app", n.password("owner-password"), "SELECT")(); !strings.Contains(answer, "pg_hba.conf rejects") {
		t.Errorf("the task ended before the new line was in force: %s", answer)
	}
	n.succeed(n.task(model.TaskSwitchover, "shop-0", "PODWRIGHT_FROM=shop-0", "PODWRIGHT_CANDIDATES=shop-1"))

	job.Status.Phase = corev1.PodSucceeded
	must(t, n.kube.Status().Update(t.Context(), job))
	n.await("the address of an ended Pod to be refused", n.asSuperuser("shop-1", "SELECT"), "pg_hba.conf rejects")
}

func imageTrial(t *testing.T, config *rest.Config) {
	n := newPatroniNode(t, config, 1)
	n.start(0)
	n.await("the primary", n.asSuperuser("shop-0", "SELECT pg_is_in_recovery(), 'now'"), "f|now")
	refuses := func(cmd *exec.Cmd, words string) {
		t.Helper()
		if output, _ := combined(cmd); cmd.ProcessState.ExitCode() != 64 || !strings.Contains(output, words) {
			t.Errorf("got status %d and %q, want 64 and %q", cmd.ProcessState.ExitCode(), output, words)
		}
	}
	n.query("shop-0", `CREATE DATABASE "host=it's"`)
	n.query("shop-0", "CREATE EXTENSION pg_trgm")
	n.succeed(n.task(model.TaskTrial, "shop-0"))

	t.Log("a database that cannot be read may use any extension")
	n.query("shop-0", "CREATE DATABASE later")
	n.query("shop-0", `ALTER DATABASE "host=it's" SET session_preload_libraries = absent`)
	if output, err := combined(n.task(model.TaskTrial, "shop-0")); err == nil {
		t.Errorf("the trial passed: %s", output)
	}
	n.query("shop-0", `ALTER DATABASE "host=it's" RESET ALL`)

	n.query("shop-0", "UPDATE pg_extension SET extname = 'elsewhere' WHERE extname = 'pg_trgm'")
	refuses(n.task(model.TaskTrial, "shop-0"), "lacks extensions that the databases use: elsewhere")
	n.cluster.Spec.Config["shared_preload_libraries"] = "absent"
	refuses(n.task(model.TaskTrial, "shop-0"), `could not access file "absent"`)

	// Only one version is installed here, so another image's is played by its answer to --version.
	both := "the data is of PostgreSQL " + n.query("shop-0", "SHOW server_version_num")[:2] + ", and the image has PostgreSQL 99"
	n.write(n.dir+"/bin/postgres", "#!/bin/sh\necho 'postgres (PostgreSQL) 99.1 (Debian 99.1-1)'")
	refuses(n.task(model.TaskTrial, "shop-0"), both)
	n.stop("shop-0", syscall.SIGTERM)
	refuses(n.inMember("shop-0", "/podwright/files/start.sh"), both)
}
