//go:build scripts

package scripts_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

func silentKubelet(t *testing.T, config *rest.Config) { newPatroniNode(t, config, 2).loseKubelet() }

func asynchronousSilentKubelet(t *testing.T, config *rest.Config) {
	n := newPatroniNode(t, config, 2)
	n.options.Asynchronous = true
	n.loseKubelet()
}

func (n patroniNode) loseKubelet() {
	t := n.T
	n.startPair()
	n.query("shop-0", "INSERT INTO t VALUES (1)")

	t.Log("the node controller marks the primary's Pod, as it does when a kubelet hangs")
	for name, ready := range map[string]corev1.ConditionStatus{"shop-0": corev1.ConditionFalse, "shop-1": corev1.ConditionTrue} {
		patch := fmt.Sprintf(`{"status": {"conditions": [{"type": "ContainersReady", "status": "True"}, {"type": "Ready", "status": %q}]}}`, ready)
		must(t, n.kube.Status().Patch(t.Context(), &corev1.Pod{ObjectMeta: n.meta(name)}, client.RawPatch("application/merge-patch+json", []byte(patch))))
	}
	n.awaitRows("shop-1", 1)
	n.await("the former primary to follow", n.asSuperuser("shop-1", "SELECT state FROM pg_stat_replication"), "streaming")
}

// relayAPI has the members that start from now on reach the API server through a relay, which cut ends.
func (n *node) relayAPI(server string) (cut func()) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(n.T, err)
	ctx, cut := context.WithCancel(n.Context())
	context.AfterFunc(ctx, func() { _ = listener.Close() })
	go func() {
		for {
			from, err := listener.Accept()
			if err != nil {
				return
			}
			context.AfterFunc(ctx, func() { _ = from.Close() })
			if to, err := net.Dial("tcp", server); err == nil {
				go func() { _, _ = io.Copy(to, from); _ = to.Close() }()
				go func() { _, _ = io.Copy(from, to); _ = from.Close() }()
			}
		}
	}()
	kubeconfig, err := os.ReadFile(n.dir + "/kubeconfig")
	must(n.T, err)
	n.write(n.dir+"/kubeconfig", strings.Replace(string(kubeconfig), n.api.Host, listener.Addr().String(), 1))
	n.api = &url.URL{Host: listener.Addr().String()}
	return cut
}

// startBehindRelays returns with shop-0 the primary, shop-1 its standby, and one row.
func (n patroniNode) startBehindRelays() (cutPrimary, cutStandby func()) {
	server := n.api.Host
	cutPrimary = n.relayAPI(server)
	n.start(0)
	n.awaitPrimary("")
	cutStandby = n.relayAPI(server)
	n.start(1)
	n.awaitCondition("Replicating", "True")
	n.query("shop-0", "CREATE TABLE t AS SELECT 1 AS n")
	return cutPrimary, cutStandby
}

func primaryWithoutAPIServer(t *testing.T, config *rest.Config) {
	n := newPatroniNode(t, config, 2)
	cutPrimary, _ := n.startBehindRelays()
	cutPrimary()
	n.awaitLog("shop-1", "took the lock from shop-0")
	n.awaitRows("shop-1", 1)
	n.await("the former primary to step down", n.asSuperuser("shop-0", "SELECT pg_is_in_recovery(), 'now'"), "t|now")
}

func nobodyHasAPIServer(t *testing.T, config *rest.Config) {
	n := newPatroniNode(t, config, 2)
	cutPrimary, cutStandby := n.startBehindRelays()
	cutPrimary()
	cutStandby()
	// Each of these turns takes the retry time-out or more, so together they outlast twice the ttl.
	n.await("nine turns in failsafe mode", func() (string, error) {
		return fmt.Sprint(strings.Count(n.logOf("shop-0"), "continue to run as a leader because failsafe") >= 9), nil
	}, "true")
	n.query("shop-0", "INSERT INTO t VALUES (2)")
	if strings.Contains(n.logOf("shop-1"), "took the lock") {
		t.Error("the standby took the lock")
	}
}
