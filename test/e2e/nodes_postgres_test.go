//go:build e2e && nodes

package e2e

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/test/internal/harness"
)

var (
	mixSeed = flag.Uint64("mix-seed", 1, "the seed of the mixed faults")
	mixTime = flag.Duration("mix-time", 30*time.Minute, "how long the mixed faults go on")
)

// stampedRows makes three writes a second, with a new connection for each fifteen. A server is known by its timeline.
const stampedRows = `set -o pipefail; exec 3<> <(:)
for n in {1..15}; do
	echo "INSERT INTO written VALUES ('$1-$n') RETURNING key || '/' || substr(pg_walfile_name(pg_current_wal_lsn()), 1, 8);"
	read -t 0.3 -u 3
done | timeout 40 psql -XqAtw --set=ON_ERROR_STOP=1 \
	"host=$2 connect_timeout=$3 tcp_user_timeout=${3}000 keepalives_idle=1 keepalives_interval=1"` + stampWrites

func TestNodesPostgres(t *testing.T) {
	p := newRenderedPostgres(t, harness.NewImage(t), 3)
	p.cluster.Spec.Backup = &model.Backup{Repository: bucket(p.Env)}
	// An emulated node compresses slowly.
	p.cluster.Spec.Pod.Env = []corev1.EnvVar{{Name: "PGBACKREST_COMPRESS_TYPE", Value: "lz4"}}
	n := p.onNodes(naming.PrimaryService(p.cluster.Name))
	n.run(cutOff, p.switchover(), cutPeers, cutHost, hung, powerOff, replicaOff, starved, noAPI)
	n.subtest("mix", func() { n.mix(*mixSeed, *mixTime) })
}

func TestNodesWithoutBackups(t *testing.T) {
	p := newRenderedPostgres(t, harness.NewImage(t), 3)
	p.onNodes(naming.PrimaryService(p.cluster.Name)).run(p.switchover(), cutOff, powerOff)
}

func TestNodesAsynchronous(t *testing.T) {
	p := newRenderedPostgres(t, harness.NewImage(t), 3)
	p.options.Asynchronous = true
	n := p.onNodes(naming.PrimaryService(p.cluster.Name))
	n.run(p.switchover(), cutHost, hung, starved, noAPI)
	// A primary that is cut off commits until it has failed to renew its lock, which is before that expires.
	n.mayLose = 30 * time.Second
	n.run(cutOff, cutPeers, powerOff, replicaOff)
}

// TestNodesPair has two members under a StatefulSet, and its clients go through the pool.
func TestNodesPair(t *testing.T) {
	p := newRenderedPostgres(t, harness.NewImage(t), 2)
	p.workload, p.options.Pooler = podwright.StatefulSet, &postgres.Pooler{Instances: 3}
	n := p.onNodes(naming.Base(p.cluster.Name) + "-pool")
	standbyCut := cutOff
	standbyCut.name, standbyCut.ofReplica, standbyCut.stays = "standby", true, true
	n.run(cutOff, standbyCut, cutHost)
}

// TestNodesPostgresFromTheLastRelease cuts members that have not restarted since the release made them.
func TestNodesPostgresFromTheLastRelease(t *testing.T) {
	takeOverPostgres(t, 3, func(o *operated) {
		o.cluster.Spec.Members = new(int32(3))
		p := &renderedPostgres{Env: o.Env, cluster: o.cluster}
		p.clientsOnNodes(naming.PrimaryService(o.cluster.Name)).run(cutOff)
	})
}

// onNodes starts the cluster and its clients.
func (p *renderedPostgres) onNodes(host string) *nodeTrial {
	objects := p.render()
	p.CreateSecrets(p.cluster)
	p.Apply(objects...)
	return p.clientsOnNodes(host)
}

func (p *renderedPostgres) clientsOnNodes(host string) *nodeTrial {
	n := newNodeTrial(p.Env, p.cluster)
	psql := func(client, sql string) (output string) {
		p.Await(sql, func() (err error) {
			output, err = p.Exec(client, sql, "timeout", "60", "psql", "-XqAtw", "--set=ON_ERROR_STOP=1", "--host="+host)
			return err
		})
		return output
	}
	n.script, n.host, n.healthy = stampedRows, host, p.awaitReplication
	n.keys = func(client string) []string { return strings.Fields(psql(client, "SELECT key FROM written")) }
	n.startClients(corev1.EnvVar{Name: "PGDATABASE", Value: "app"}, corev1.EnvVar{Name: "PGUSER", Value: "app"},
		harness.SecretEnv("PGPASSWORD", naming.Credentials(p.cluster.Name), "owner-password"))
	psql(clientOn(n.nodes[0]), "CREATE TABLE IF NOT EXISTS written (key text PRIMARY KEY)")
	return n
}

// awaitReplication asks the primary, since a Pod's readiness may be from before a fault.
func (p *renderedPostgres) awaitReplication() (primary, standby string) {
	p.Await("every replica to stream", func() error {
		var replicas []string
		primary, replicas = p.awaitAll()
		streaming, err := p.Exec(primary, "", "psql", "-XqAtwc", "SELECT application_name FROM pg_stat_replication WHERE state = 'streaming' AND reply_time > now() - '15s'::interval")
		if err != nil || len(strings.Fields(streaming)) != len(replicas) {
			return fmt.Errorf("these stream from %s: %q: %w", primary, streaming, err)
		}
		if standby = replicas[0]; p.options.Asynchronous {
			return nil
		}
		var record corev1.ConfigMap
		err = p.Get(naming.Scope(p.cluster.Name)+"-sync", &record)
		if standby = record.Annotations["sync_standby"]; !slices.Contains(replicas, standby) || record.Annotations["leader"] != primary {
			return fmt.Errorf("the record of standbys is %v: %w", record.Annotations, err)
		}
		return nil
	})
	return primary, standby
}

// switchover runs the task that a rollout or a drain would.
func (p *renderedPostgres) switchover() nodeFault {
	return nodeFault{name: "switchover", inflict: func(*nodeTrial, string) func() {
		primary, standby := p.awaitReplication()
		p.Must(p.runTask(standby, model.TaskSwitchover, "PODWRIGHT_FROM="+primary, "PODWRIGHT_CANDIDATES="+standby))
		return func() {}
	}}
}
