//go:build scripts

package scripts_test

import (
	"os"
	"path/filepath"
	"testing"

	"k8s.io/client-go/rest"
)

func replicaWithoutWAL(t *testing.T, config *rest.Config) {
	n := newPatroniNode(t, config, 2)
	n.cluster.Spec.Config["max_slot_wal_keep_size"], n.cluster.Spec.Config["wal_keep_size"] = "32MB", "16MB"
	n.startPair()
	n.crash("shop-1")
	for range 6 {
		n.query("shop-0", "INSERT INTO t VALUES (1); SELECT pg_switch_wal()")
	}
	n.query("shop-0", "CHECKPOINT")
	n.launch(n.pods["shop-1"])
	n.awaitLog("shop-1", "has already been removed")
	n.awaitLog("shop-0", "copying shop-1 again")
	n.await("every row on the replica", n.asSuperuser("shop-1", "SELECT count(*), 'rows' FROM t"), "6|rows")
	n.awaitCondition("Replicating", "True")
}

func valkeyDamagedLog(t *testing.T, config *rest.Config) {
	n := newValkeyNode(t, config, 2)
	n.start(0)
	n.await("a primary", n.ask("shop-0", "role"), "master")
	n.start(1)
	n.awaitLog("shop-1", "serving as a replica")
	n.await("a write", n.ask("shop-0", "set", "order", "kept"), "OK")
	n.await("the replica to have it", n.ask("shop-1", "get", "order"), "kept")
	n.await("its log to be whole", n.ask("shop-1", "info", "persistence"), "aof_rewrite_in_progress:0\r\naof_rewrite_scheduled:0")

	damage := func(name string) string {
		p := n.pods[name]
		n.crash(name)
		logs, err := filepath.Glob(p.dir + "/valkey/appendonlydir/*.incr.aof")
		must(t, err)
		last := logs[len(logs)-1]
		text, err := os.ReadFile(last)
		must(t, err)
		must(t, os.WriteFile(last, append(text, make([]byte, 300)...), 0))
		n.launch(p)
		return last
	}
	damage("shop-1")
	n.awaitLog("shop-1", "discarding this replica's damaged append-only log")
	n.await("the key on the replica", n.ask("shop-1", "get", "order"), "kept")

	t.Log("the last primary keeps its log")
	file := damage("shop-0")
	if err := n.pods["shop-0"].containers["valkey"].Wait(); err == nil {
		t.Error("the server ended without an error")
	}
	_, err := os.Stat(file)
	must(t, err)
}
