//go:build scripts

package scripts_test

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"k8s.io/client-go/rest"

	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/model"
)

// useLastRelease gives new Pods the scripts of the last release. The returned function swaps
// today's in under every Pod, as the kubelet does after an upgrade of the library.
func (n patroniNode) useLastRelease() (upgrade func()) {
	dir := n.TempDir()
	n.succeed(exec.Command("tar", "-xzf", "testdata/last-release.tar.gz", "-C", dir))
	files, err := os.ReadDir(dir)
	must(n.T, err)
	today := n.engine
	n.engine = func(c *model.Cluster) (model.Engine, error) {
		engine, err := today(c)
		// That release shipped every file to every cluster.
		engine.OptionalScripts = nil
		maps.DeleteFunc(engine.Scripts, func(name, _ string) bool {
			return slices.Contains([]string{".sh", ".py"}, filepath.Ext(name))
		})
		for _, file := range files {
			text, err := os.ReadFile(filepath.Join(dir, file.Name()))
			must(n.T, err)
			engine.Scripts[file.Name()] = string(text)
		}
		return engine, err
	}
	return func() {
		n.engine = today
		n.sync(slices.Collect(maps.Keys(n.pods))...)
	}
}

// processOf returns the number of the process that runs one of a Pod's scripts, or 0.
func (n *node) processOf(pod, script string) int {
	lines, err := filepath.Glob("/proc/[0-9]*/cmdline")
	must(n.T, err)
	for _, path := range lines {
		if line, _ := os.ReadFile(path); strings.Contains(string(line), n.pods[pod].dir+"/files/"+script+"\x00") {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
			return pid
		}
	}
	return 0
}

func (n *node) awaitLog(pod, words string) {
	n.Helper()
	n.await(pod+" to log "+words, func() (string, error) { return n.logOf(pod), nil }, words)
}

func swapUnderRunningPods(t *testing.T, config *rest.Config) {
	need(t, "pgbouncer", "/usr/sbin/pgbouncer", "pgbench")
	n := newPatroniNode(t, config, 2)
	n.backUpToS3()
	primary, pool := n.network+"100", n.network+"110"
	n.options.Pooler = &postgres.Pooler{}
	upgrade := n.useLastRelease()
	n.serveRole(primary, "master")
	n.startPair()
	n.startPool("shop-pool", pool, primary)
	requireEveryRow := n.startBench(pool)
	n.awaitCondition("Archiving", "True")
	processes := func() [3]int {
		return [...]int{n.processOf("shop-0", "watch.py"), n.processOf("shop-1", "watch.py"), n.processOf("shop-pool", "pool_keeper.py")}
	}
	const started = "SELECT pg_postmaster_start_time()"
	before, servers := processes(), n.query("shop-0", started)+n.query("shop-1", started)

	t.Log("the scripts change while a backup waits for its turn")
	lock, err := os.Create(n.pods["shop-0"].dir + "/run/backup.lock")
	must(t, err)
	must(t, lock.Chmod(0o666))
	must(t, syscall.Flock(int(lock.Fd()), syscall.LOCK_EX))
	backup := n.task(model.TaskBackup, "shop-0", "PODWRIGHT_KEEP_DAYS=1")
	var output strings.Builder
	backup.Stderr = &output
	must(t, backup.Start())
	n.await("the backup to wait", func() (string, error) {
		return combined(exec.Command("grep", "-r", "waiting", n.pods["shop-0"].dir+"/run/backups"))
	}, "waiting for another backup")
	upgrade()
	must(t, lock.Close())
	if err := backup.Wait(); err != nil {
		t.Fatalf("the backup: %v\n%s", err, &output)
	}

	t.Log("the old watchers read the repository and follow a Secret through today's scripts")
	n.await("the backup's time", func() (string, error) { return fmt.Sprint(n.status().Backups.RestorableFrom != nil), nil }, "true")
	n.setPassword("replication-password", "second")
	n.setPassword("patroni-password", "second")
	n.sync("shop-0", "shop-1")
	n.await("the new password", n.login("shop-0", "replicator", "second", "SELECT 'in'||'side'"), "inside")
	n.awaitLog("shop-0", "the changed Secrets are in force")
	n.awaitLog("shop-1", "the changed Secrets are in force")
	if now := n.query("shop-0", started) + n.query("shop-1", started); now != servers {
		t.Fatalf("the servers had started at %s, and now at %s", servers, now)
	}

	t.Log("the old keeper holds its clients for today's switchover")
	n.succeed(n.task(model.TaskSwitchover, "shop-0", "PODWRIGHT_FROM=shop-0", "PODWRIGHT_CANDIDATES=shop-1"))
	n.awaitLog("shop-pool", "letting the clients go on")
	n.await("the old primary to stream", n.asSuperuser("shop-1", "SELECT state FROM pg_stat_replication"), "streaming")
	if now := processes(); now != before || slices.Contains(now[:], 0) {
		t.Fatalf("the watchers and the keeper were the processes %v, and are %v", before, now)
	}

	t.Log("the old start.sh starts today's watcher, and stops through today's stop.py")
	must(t, syscall.Kill(before[0], syscall.SIGKILL))
	n.await("another watcher", func() (string, error) {
		return fmt.Sprint(slices.Contains([]int{0, before[0]}, n.processOf("shop-0", "watch.py"))), nil
	}, "false")
	n.awaitCondition("Replicating", "True")
	n.await("the tolerance to be in force", n.sharedConfig("shop-0"), `"maximum_lag_on_failover": 1048576`)
	n.stop("shop-1", syscall.SIGTERM)
	n.awaitPrimary("shop-1")
	requireEveryRow()
	n.awaitCondition("Archiving", "True")
	for _, pod := range []string{"shop-0", "shop-1", "shop-pool"} {
		for _, words := range []string{"stopping unprepared", n.pods[pod].dir + "/files/stop.py", `File "` + n.pods[pod].dir + "/files", "command not found"} {
			if strings.Contains(n.logOf(pod), words) {
				t.Errorf("the log of %s has %q", pod, words)
			}
		}
	}
}

func swapUnderStartingPod(t *testing.T, config *rest.Config) {
	n := newPatroniNode(t, config, 2)
	n.options.InitDB = &postgres.InitDB{SQL: []string{"CREATE TABLE once AS SELECT 'first' AS word; GRANT SELECT ON once TO app"}}
	n.options.RestrictSuperuser = true
	upgrade := n.useLastRelease()
	n.start(0, 1)
	n.crash("shop-1")
	n.awaitLog("shop-0", "waiting to hear that shop-1 hold no data")
	upgrade()
	n.launch(n.pods["shop-1"])
	n.awaitCondition("Replicating", "True")
	n.await("the first SQL on the replica", n.login("shop-1", "app", n.password("owner-password"), "TABLE once"), "first")
	n.await("the superuser to be refused", n.asSuperuser("shop-0", "SELECT"), "pg_hba.conf rejects")
}
