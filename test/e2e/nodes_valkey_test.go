//go:build e2e && nodes

package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/engine/valkey"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/test/internal/harness"
)

// stampedKeys makes three writes a second, with a new connection for each ten. A server is known by its replication ID.
const stampedKeys = valkeyCLI + `set -o pipefail; exec 3<> <(:)
script="redis.call('set', KEYS[1], 1) return KEYS[1] .. '/' .. string.match(redis.call('info', 'replication'), 'master_replid:(%x+)')"
for n in {1..10}; do echo "eval \"$script\" 1 $1-$n"; read -t 0.3 -u 3; done | timeout "$(($3 + 3))" "$cli" -h "$2"` + stampWrites

func TestNodesValkey(t *testing.T) {
	e := harness.New(t)
	cluster := &model.Cluster{Name: "cache", Namespace: e.Namespace, Spec: model.Spec{
		Members: new(int32(3)), Image: harness.NewImage(t), Volumes: []model.Volume{{Name: "data", Size: resource.MustParse("100Mi")}},
	}}
	var err error
	cluster.Engine, err = valkey.Engine(cluster, valkey.Options{})
	e.Must(err)
	objects, err := podwright.Render(cluster, podwright.Options{Workload: podwright.StatefulSet})
	e.Must(err)
	e.CreateSecrets(cluster)
	e.Apply(objects...)
	valkeyClientsOnNodes(e, cluster).run(cutOff, cutPeers, cutHost, hung, powerOff, replicaOff, starved, noAPI)
}

func TestNodesValkeyFromTheLastRelease(t *testing.T) {
	v := newValkey(t, harness.NewImage(t))
	v.loop.Cluster.Spec.Members = new(int32(3))
	v.applyAsReleased()
	v.takeOver()
	valkeyClientsOnNodes(v.Env, v.loop.Cluster).run(cutOff)
}

func valkeyClientsOnNodes(e *harness.Env, cluster *model.Cluster) *nodeTrial {
	n := newNodeTrial(e, cluster)
	ask := func(pod, words string) (string, error) {
		return e.Exec(pod, "", "bash", "-c", valkeyCLI+`timeout 20 "$cli" -e `+words)
	}
	n.script, n.host, n.mayLose = stampedKeys, naming.PrimaryService(cluster.Name), 5*time.Second
	n.keys = func(client string) []string {
		var keys string
		e.Await("the keys", func() (err error) {
			keys, err = ask(client, "-h "+n.host+" keys '*'")
			return err
		})
		return strings.Fields(keys)
	}
	n.healthy = func() (primary, replica string) {
		e.Await("the primary to require a replica, and to have two", func() error {
			var replicas []string
			primary, replicas = e.AwaitMembers(cluster, 2)
			info, err := ask(primary, "info replication")
			if replica = replicas[0]; err == nil && !strings.Contains(info, "min_slaves_good_slaves:2") {
				return fmt.Errorf("got %q", info)
			}
			return err
		})
		return primary, replica
	}
	n.startClients(harness.SecretEnv("REDISCLI_AUTH", naming.Credentials(cluster.Name), "password"))
	return n
}
