//go:build scripts

package scripts_test

import (
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// freeze stops every process of a member until the test ends. Its kernel still answers.
func (n patroniNode) freeze(name string) {
	p := n.pods[name]
	for _, container := range p.containers {
		n.suspend(-container.Process.Pid)
	}
	pidFile, err := os.ReadFile(p.dir + "/pgdata/data/postmaster.pid")
	must(n.T, err)
	postmaster := strings.Fields(string(pidFile))[0]
	pid, err := strconv.Atoi(postmaster)
	must(n.T, err)
	n.suspend(pid)
	// Each of its children has a process group of its own.
	n.succeed(exec.Command("pkill", "-STOP", "--parent", postmaster))
	n.Cleanup(func() { _ = exec.Command("pkill", "-CONT", "--parent", postmaster).Run() })
}

// supersededPrimary sets up what a primary finds that thaws after a failover and takes a free lock, which takes luck to bring about.
func supersededPrimary(t *testing.T, config *rest.Config) {
	n := newPatroniNode(t, config, 2)
	n.startPair()
	n.awaitStandbyOf("shop-0")
	n.query("shop-0", "INSERT INTO t VALUES (1)")
	n.crash("shop-1")
	n.awaitCondition("Replicating", "the primary commits alone")
	record := &corev1.ConfigMap{ObjectMeta: n.meta("shop-ha-sync")}
	must(t, n.kube.Patch(t.Context(), record, client.RawPatch("application/merge-patch+json", []byte(`{"metadata": {"annotations": {"leader": "shop-1"}}}`))))
	n.awaitLog("shop-0", "shop-1 has been promoted since")
	n.requireDefeat("shop-0")
	n.launch(n.pods["shop-1"])
	n.awaitRows("shop-1", 1)
}

func frozenStandby(t *testing.T, config *rest.Config) {
	n := newPatroniNode(t, config, 2)
	n.startPair()
	n.awaitStandbyOf("shop-0")
	n.freeze("shop-1")
	n.query("shop-0", "INSERT INTO t VALUES (1)")
	n.awaitLog("shop-0", "ended the stream to shop-1")
}

func standbyWithoutAPIServer(t *testing.T, config *rest.Config) {
	n := newPatroniNode(t, config, 3)
	server := n.api.Host
	_, cutStandby := n.startBehindRelays()
	n.awaitStandbyOf("shop-0")
	n.relayAPI(server)
	n.start(2)
	n.awaitLog("shop-2", "started streaming")
	cutStandby()
	n.setReady("shop-1", corev1.ConditionFalse)
	n.setReady("shop-2", corev1.ConditionTrue)
	n.await("another standby to be recorded", func() (string, error) {
		var record corev1.ConfigMap
		err := n.kube.Get(t.Context(), client.ObjectKey{Namespace: n.cluster.Namespace, Name: "shop-ha-sync"}, &record)
		return record.Annotations["sync_standby"], err
	}, "shop-2")
	n.crash("shop-0")
	n.awaitRows("shop-2", 1)
}

func namedBeforeItsStart(t *testing.T, config *rest.Config) {
	n := newPatroniNode(t, config, 2)
	n.startPair()
	n.crash("shop-1")
	n.query("shop-0", "INSERT INTO t VALUES (1)")
	n.crash("shop-0")
	n.namePrimary("shop-1")
	n.launch(n.pods["shop-1"])
	n.await("the named member to lead", n.asSuperuser("shop-1", "SELECT pg_is_in_recovery(), 'now'"), "f|now")
}
