//go:build e2e && nodes

package e2e

import (
	"errors"
	"strings"
	"testing"
)

// stampedPuts names no server, since any member of the majority may acknowledge.
const stampedPuts = `{ sleep 1; etcdctl --endpoints="$2" --dial-timeout="$3s" --command-timeout="$3s" put "$1-1" x >/dev/null && echo "$1-1/etcd"; }` + stampWrites

func TestNodesEtcd(t *testing.T) {
	c := startEtcd(t)
	c.writer.Stop()
	n := newNodeTrial(c.Env, c.loop.Cluster)
	n.script, n.host = stampedPuts, c.endpoint
	n.keys = func(string) []string { return strings.Fields(c.ctl("get", "--prefix", "--keys-only", "")) }
	n.healthy = func() (leader, follower string) {
		c.Await("a leader, and every member to answer", func() error {
			leader = ""
			for member := range *c.spec.Members {
				name := c.pod(member).Name
				status, err := c.Exec(name, "", "bash", "-c", "etcdctl endpoint health >/dev/null && etcdctl endpoint status")
				if err != nil {
					return err
				}
				// The fifth column says whether it leads.
				if strings.Split(status, ", ")[4] == "true" {
					leader = name
				} else {
					follower = name
				}
			}
			if leader == "" {
				return errors.New("none leads")
			}
			return nil
		})
		return leader, follower
	}
	n.startClients()
	for _, fault := range []nodeFault{cutOff, cutPeers, cutHost} {
		fault.stays = true
		n.run(fault)
	}
}
