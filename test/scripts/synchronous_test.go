//go:build scripts

package scripts_test

import (
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"k8s.io/client-go/rest"

	"github.com/podwright/podwright/engine/valkey"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
)

// suspend stops a process, as a partition would silence it, until the returned function is called or the test ends.
func (n *node) suspend(pid int) (resume func()) {
	must(n.T, syscall.Kill(pid, syscall.SIGSTOP))
	resume = func() { _ = syscall.Kill(pid, syscall.SIGCONT) }
	n.Cleanup(resume)
	return resume
}

// awaitStandbyOf waits until a replica may take over from a primary.
func (n patroniNode) awaitStandbyOf(primary string) {
	n.Helper()
	n.await("Patroni to record the standby", func() (string, error) {
		return combined(n.inMember(primary, "curl", "--silent", "http://localhost:8008/cluster"))
	}, "sync_standby")
}

func defaultLosesNoCommit(t *testing.T, config *rest.Config) {
	n := newPatroniNode(t, config, 2)
	n.options.Asynchronous = true
	n.startPair()
	const started = "SELECT pg_postmaster_start_time()"
	before := n.query("shop-0", started)

	t.Log("a running cluster takes the default with no restart")
	n.options.Asynchronous = false
	n.sync("shop-0", "shop-1")
	n.passes(n.reconfigure("shop-0 shop-1"))
	n.awaitStandbyOf("shop-0")
	if after := n.query("shop-0", started); after != before {
		t.Fatalf("the primary started at %s, and again at %s", before, after)
	}

	t.Log("a commit that the replica lacks is not acknowledged")
	n.query("shop-0", "INSERT INTO t VALUES (1)")
	receiver, err := strconv.Atoi(n.query("shop-1", "SELECT pid FROM pg_stat_wal_receiver"))
	must(t, err)
	resume := n.suspend(receiver)
	commit := n.inMember("shop-0", "psql", "-Xq", "--dbname=app", "--command=INSERT INTO t VALUES (2)")
	must(t, commit.Start())
	n.await("the commit to wait", n.asSuperuser("shop-0", "SELECT wait_event FROM pg_stat_activity"), "SyncRep")
	resume()
	must(t, commit.Wait())

	t.Log("the standby takes over with every row, relabels the dead primary, and says that it is alone")
	n.crash("shop-0")
	n.awaitRows("shop-1", 2)
	n.awaitLog("shop-1", "took the former primary shop-0 out of the primary Service")
	n.query("shop-1", "INSERT INTO t VALUES (3)")
	n.awaitCondition("Replicating", "the primary commits alone")

	t.Log("the member that lacks that row does not take over")
	n.crash("shop-1")
	n.launch(n.pods["shop-0"])
	n.requireDefeat("shop-0")
	n.launch(n.pods["shop-1"])
	n.awaitRows("shop-1", 3)
}

func failoverBesideAMissingReplica(t *testing.T, config *rest.Config) {
	n := newPatroniNode(t, config, 3)
	n.start(0)
	n.awaitPrimary("")
	n.start(1)
	n.awaitCondition("Replicating", "True")
	n.query("shop-0", "CREATE TABLE t AS SELECT 1 AS n")
	n.start(2)
	n.awaitLog("shop-2", "started streaming")
	n.crash("shop-2")
	n.awaitCondition("Replicating", "waiting for shop-2")

	t.Log("the primary publishes a position that its standby has not reached, and dies")
	sender, err := strconv.Atoi(n.query("shop-0", "SELECT pid FROM pg_stat_replication WHERE sync_state = 'sync'"))
	must(t, err)
	n.suspend(sender)
	n.query("shop-0", "SET synchronous_commit = local; INSERT INTO t VALUES (2)")
	const turn = "the leader with the lock"
	before := strings.Count(n.logOf("shop-0"), turn)
	n.await("two turns", func() (string, error) {
		return strconv.FormatBool(strings.Count(n.logOf("shop-0"), turn) > before+2), nil
	}, "true")
	n.crash("shop-0")
	n.awaitRows("shop-1", 1)
}

// valkeyNode is a Valkey cluster whose Sentinels replace no primary.
type valkeyNode struct{ *node }

func newValkeyNode(t *testing.T, config *rest.Config, members int32) valkeyNode {
	cluster := shop()
	cluster.Spec.Members = &members
	return valkeyNode{newNode(t, config, cluster, func(c *model.Cluster) (model.Engine, error) {
		return valkey.Engine(c, valkey.Options{DownAfterSeconds: 600})
	})}
}

func (n valkeyNode) ask(member string, command ...string) func() (string, error) {
	return func() (string, error) {
		cmd := exec.Command("valkey-cli", append([]string{"-h", n.pods[member].ip}, command...)...)
		cmd.Env = []string{"REDISCLI_AUTH=" + n.password("password")}
		return combined(cmd)
	}
}

func valkeyWriteQuorum(t *testing.T, config *rest.Config) {
	n := newValkeyNode(t, config, 3)
	write, required := n.ask("shop-0", "set", "order", "kept"), n.ask("shop-0", "config", "get", "min-replicas-to-write")
	n.start(0)
	n.await("a write with no replica", write, "OK")
	n.start(1, 2)
	n.await("the primary to require a replica", required, "\n1")

	t.Log("a replica's Pod is replaced, and the primary goes on requiring the other")
	n.stop("shop-2", syscall.SIGTERM)
	for range 20 {
		if time.Sleep(time.Second); !strings.HasSuffix(strings.TrimSpace(testcluster.Must(required())), "\n1") {
			t.Fatal("the primary requires no replica")
		}
	}
	n.start(2)

	t.Log("both replicas fall silent")
	var resume []func()
	for _, name := range []string{"shop-1", "shop-2"} {
		n.await(name+" to be in step", n.ask(name, "role"), "connected")
		resume = append(resume, n.suspend(n.pods[name].containers["valkey"].Process.Pid))
	}
	n.await("writes to be refused", write, "NOREPLICAS")
	for _, wake := range resume {
		wake()
	}
	n.await("writes to go on", write, "OK")

	t.Log("both replicas stop on purpose, while DNS still lists them")
	for _, name := range []string{"shop-1", "shop-2"} {
		p := n.pods[name]
		n.succeed(n.command(p, &p.Spec.Containers[0], p.Spec.Containers[0].Lifecycle.PreStop.Exec.Command...))
		n.crash(name)
	}
	if answer, err := write(); !strings.Contains(answer, "OK") {
		t.Errorf("the last member answers a write with %q and %v", answer, err)
	}
}
