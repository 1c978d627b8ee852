//go:build scripts

package scripts_test

import (
	"maps"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"k8s.io/client-go/rest"

	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/model"
)

// addToSample plays an image whose template of postgresql.conf has more lines.
func (n *node) addToSample(lines string) {
	n.write(n.dir+"/bin/initdb", `#!/bin/bash
PATH=${PATH#*:}
[[ $1 == --show ]] || exec initdb "$@"
real=$(initdb "$@" 2>&1 | sed -n 's/^share_path=//p') own=$(mktemp -d `+n.dir+`/share.XXXXXX)
ln -s "$real"/* "$own" && rm "$own/postgresql.conf.sample"
cat "$real/postgresql.conf.sample" - <<<"`+lines+`" >"$own/postgresql.conf.sample"
echo "share_path=$own"`)
}

func (n patroniNode) trial(env ...string) (string, int) {
	return n.job(build.JobRequest{Task: model.TaskTrial}, n.pods["shop-0"].ip, env...)
}

// copyOf returns a cluster that is to be bootstrapped from a backup, which this takes.
func (n patroniNode) copyOf(config *rest.Config) patroniNode {
	n.succeed(n.task(model.TaskBackup, "shop-0"))
	other := newPatroniNode(n.T, config, 1)
	maps.Copy(other.secrets, n.secrets)
	other.cluster.Spec.Pod.Env, other.cluster.Spec.Upgrade = n.cluster.Spec.Pod.Env, &model.Upgrade{ID: 1}
	other.cluster.Spec.Bootstrap = &model.Bootstrap{Source: model.Source{Repository: &n.cluster.Spec.Backup.Repository, Archive: "shop"}}
	return other
}

func pgCron(t *testing.T, config *rest.Config) {
	needVersions(t)
	if _, err := os.Stat(os.Getenv("PODWRIGHT_POSTGRES_17") + "/../lib/pg_cron.so"); err != nil {
		t.Fatalf("install pg_cron for both versions, as .ci/run tools does: %v", err)
	}
	n := newPatroniNode(t, config, 1)
	n.backUpToS3()
	settings := map[string]string{"shared_preload_libraries": "pg_cron", "cron.database_name": "app"}
	maps.Copy(n.cluster.Spec.Config, settings)
	n.options.InitDB = &postgres.InitDB{SQL: []string{"CREATE EXTENSION pg_cron; SELECT cron.schedule('0 3 * * *', 'VACUUM')"}}
	const works = "SELECT command, count(*) FROM cron.job, pg_stat_activity WHERE backend_type = 'pg_cron launcher' GROUP BY 1"
	n.start(0)
	n.awaitLeading("shop-0")
	n.await("the job and its launcher", n.asSuperuser("shop-0", works), "VACUUM|1")
	n.passes(n.trial())

	t.Log("neither a change of the settings nor a bootstrap leaves it out")
	delete(n.cluster.Spec.Config, "shared_preload_libraries")
	n.refuses("needs pg_cron preloaded")(n.reconfigure("shop-0"))
	maps.Copy(n.cluster.Spec.Config, settings)
	other := n.copyOf(config)
	other.refuses("needs pg_cron preloaded")(other.fill())
	maps.Copy(other.cluster.Spec.Config, settings)
	output, status := other.fill()
	if other.passes(output, status); strings.Contains(output, "pg_cron scheduler started") {
		t.Error("the Job's server could run the application's jobs")
	}
	other.start(0)
	other.awaitLeading("shop-0")
	other.await("the restored job", other.asSuperuser("shop-0", works), "VACUUM|1")

	other.passes(other.upgradeJob(model.TaskRehearsal, "postgres:17"))
	other.upgradeAlone("postgres:17")
	other.await("the upgraded job", other.asSuperuser("shop-0", works), "VACUUM|1")
}

func libraryOfTheImage(t *testing.T, config *rest.Config) {
	needVersions(t)
	const sample = "shared_preload_libraries = 'pg_stat_statements'\nlogging_collector = on"
	// The view fails unless the library is preloaded.
	const works = "SELECT count(*) > 0, current_setting('logging_collector') FROM pg_stat_statements"
	n := newPatroniNode(t, config, 1)
	n.backUpToS3()
	n.addToSample(sample)
	n.options.InitDB = &postgres.InitDB{SQL: []string{"CREATE EXTENSION pg_stat_statements", "TABLE pg_stat_statements"}}
	n.start(0)
	n.awaitLeading("shop-0")
	n.await("the library", n.asSuperuser("shop-0", works), "t|off")
	n.passes(n.trial())

	t.Log("an image that lacks what the data's own settings preload is refused")
	base := n.pods["shop-0"].dir + "/pgdata/data/postgresql.base.conf"
	n.succeed(n.inMember("shop-0", "sed", "-i", "$ a shared_preload_libraries = 'absent'", base))
	n.refuses(`could not access file "absent"`)(n.trial())
	n.succeed(n.inMember("shop-0", "sed", "-i", "$ d", base))

	t.Log("a bootstrap keeps it, and says how far its data goes")
	other := n.copyOf(config)
	before := time.Now().Truncate(time.Second)
	n.query("shop-0", "CREATE TABLE t AS SELECT 1 AS n")
	after := time.Now()
	segment := n.query("shop-0", "SELECT pg_walfile_name(pg_switch_wal() - 1)")
	n.await("the archive", n.asSuperuser("shop-0", "SELECT last_archived_wal FROM pg_stat_archiver"), segment)
	other.addToSample(sample)
	output, status := other.fill()
	other.passes(output, status)
	_, moment, _ := strings.Cut(output, "the data goes up to the transaction that ended at ")
	// Autovacuum may commit before the segment ends.
	if reached, err := time.Parse(time.RFC3339, moment[:min(len(moment), 20)]); err != nil || reached.Before(before) || reached.After(after.Add(time.Minute)) {
		t.Errorf("got %q for a commit at %v", moment, before)
	}
	other.start(0)
	other.awaitRows("shop-0", 1)
	other.await("the library in the copy", other.asSuperuser("shop-0", works), "t|off")

	t.Log("so does an upgrade to an image that preloads nothing")
	must(t, os.Remove(other.dir+"/bin/initdb"))
	other.passes(other.upgradeJob(model.TaskRehearsal, "postgres:18"))
	other.upgradeAlone("postgres:18")
	other.await("the library after the upgrade", other.asSuperuser("shop-0", works), "t|off")

	t.Log("with no Job and no peer to ask, a member gives it up only once no extension needs it")
	n.cluster.Spec.Config["shared_preload_libraries"] = "auto_explain"
	n.stop("shop-0", syscall.SIGTERM)
	n.start(0)
	n.awaitLog("shop-0", "needs pg_stat_statements preloaded")
	n.await("the library that was kept", n.asSuperuser("shop-0", works), "t|off")
	n.awaitLeading("shop-0")
	n.query("shop-0", "DROP EXTENSION pg_stat_statements")
	n.stop("shop-0", syscall.SIGTERM)
	n.start(0)
	n.await("it to go", n.asSuperuser("shop-0", "SELECT '<' || current_setting('shared_preload_libraries') || '>'"), "<auto_explain>")
}

func changedCollation(t *testing.T, config *rest.Config) {
	n := newPatroniNode(t, config, 1)
	n.backUpToS3()
	server, err := exec.LookPath("postgres")
	must(t, err)
	program, err := os.ReadFile(server)
	must(t, err)
	anotherICU := "LD_PRELOAD=" + n.compile("collation.c", string(regexp.MustCompile(`ucol_getVersion_\d+`).Find(program)))
	n.start(0)
	n.awaitLeading("shop-0")
	n.passes(n.trial(anotherICU))
	n.query("shop-0", `CREATE TABLE names (name text COLLATE "de-x-icu" PRIMARY KEY, n int UNIQUE)`)
	n.refuses("the collation de changes from version")(n.trial(anotherICU))

	t.Log("a bootstrap rebuilds the index that depends on it, and no other")
	other := n.copyOf(config)
	request, err := build.BootstrapRequest(other.resolved(), 0)
	must(t, err)
	other.passes(other.job(request, "", anotherICU))
	other.start(0)
	other.await("the new index", other.asSuperuser("shop-0", `SELECT collversion, string_agg(relname, ' ') || '.' FROM pg_collation, pg_class c
		WHERE collname = 'de-x-icu' AND relname ~ '^names' AND relfilenode <> c.oid GROUP BY 1`), "9.9|names_pkey.")
}

func ownersFunctions(t *testing.T, config *rest.Config) {
	n := newPatroniNode(t, config, 1)
	n.start(0)
	n.awaitLeading("shop-0")
	n.await("the owner's own function", n.login("shop-0", "app", n.password("owner-password"), `ALTER DATABASE app SET search_path = public, pg_catalog;
		CREATE FUNCTION to_jsonb(pg_database) RETURNS jsonb LANGUAGE sql AS 'SELECT (1 / (random() * 0)::int)::text::jsonb'; SELECT 'ma'||'de'`), "made")
	n.passes(n.trial())
}
