//go:build e2e && nodes

package e2e

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/engine/valkey"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/test/internal/harness"
)

const (
	// stampWrites ends a pipeline whose lines are key/server, and adds the time at which the client got each.
	stampWrites = ` | while read -r line; do [[ $line != "$1"-*/* ]] || echo "$line/${EPOCHREALTIME/./}"; done`
	// Each script makes three writes a second on a new connection, which it gives up after 10 seconds.
	stampedRows = `exec 3<> <(:)
for n in {1..15}; do echo "INSERT INTO written VALUES ('$1-$n') RETURNING key || '/' || host(inet_server_addr());"; read -t 0.3 -u 3; done |
	timeout 10 psql -XqAtw --set=ON_ERROR_STOP=1 --host="$2"` + stampWrites
	stampedKeys = valkeyCLI + `exec 3<> <(:)
script="redis.call('set', KEYS[1], 1) return KEYS[1] .. '/' .. string.match(redis.call('info', 'server'), 'run_id:(%x+)')"
for n in {1..15}; do echo "eval \"$script\" 1 $1-$n"; read -t 0.3 -u 3; done | timeout 10 "$cli" -h "$2"` + stampWrites

	// recovery is how long writes may stop before the test takes that for good.
	recovery = 4 * time.Minute
)

// nodeFault is what happens to the node of one member.
type nodeFault struct {
	name, verb, undo string
	// ofStandby breaks the replica that commits wait for, so the primary must stay.
	ofStandby bool
}

// nodeTrial is a cluster of three with default settings and no operator, and a client on each of its nodes.
type nodeTrial struct {
	*harness.Env
	cluster *model.Cluster
	// script writes, and keys lists what the primary has, from a client's Pod.
	script string
	keys   func(client string) []string
	// standby waits until a failover is safe, and returns the replica that would take over, if that is known.
	standby func(primary string) string
	// mayLose is the span of acknowledged writes that a fault may cost. With 0, none may be lost.
	mayLose time.Duration

	command []string
	nodes   []string
}

func TestNodesPostgres(t *testing.T) {
	command := nodeCommand(t)
	p := newRenderedPostgres(t, harness.NewImage(t), 3)
	objects := p.render()
	p.CreateSecrets(p.cluster)
	p.Apply(objects...)
	psql := func(client, sql string) (output string) {
		p.Await(sql, func() (err error) {
			output, err = p.Exec(client, sql, "psql", "-XqAtw", "--set=ON_ERROR_STOP=1", "--host="+naming.PrimaryService(p.cluster.Name))
			return err
		})
		return output
	}
	n := &nodeTrial{Env: p.Env, cluster: p.cluster, command: command, script: stampedRows}
	n.keys = func(client string) []string { return strings.Fields(psql(client, "SELECT key FROM written")) }
	n.standby = func(primary string) (name string) {
		p.Await("Patroni to record a standby", func() error {
			var record corev1.ConfigMap
			err := p.Get(naming.Scope(p.cluster.Name)+"-sync", &record)
			if name = record.Annotations["sync_standby"]; name == "" || record.Annotations["leader"] != primary {
				return fmt.Errorf("it has %v: %w", record.Annotations, err)
			}
			return nil
		})
		return name
	}
	n.startClients(corev1.EnvVar{Name: "PGDATABASE", Value: "app"}, corev1.EnvVar{Name: "PGUSER", Value: "app"},
		harness.SecretEnv("PGPASSWORD", naming.Credentials(p.cluster.Name), "owner-password"))
	// On an emulated node, compiling pg_rewind's list of files takes minutes.
	primary, _ := p.awaitAll()
	p.local(primary, "ALTER ROLE postgres SET jit = off")
	psql(clientOn(n.nodes[0]), "CREATE TABLE IF NOT EXISTS written (key text PRIMARY KEY)")
	n.run(
		nodeFault{name: "cut", verb: "cut", undo: "mend"},
		nodeFault{name: "peers", verb: "cut peers", undo: "mend"},
		nodeFault{name: "host", verb: "cut host", undo: "mend"},
		nodeFault{name: "standby", verb: "cut", undo: "mend", ofStandby: true},
		nodeFault{name: "off", verb: "off", undo: "on"},
	)
}

func TestNodesValkey(t *testing.T) {
	command, e := nodeCommand(t), harness.New(t)
	cluster := &model.Cluster{Name: "cache", Namespace: e.Namespace, Spec: model.Spec{
		Members: new(int32(3)), Image: harness.NewImage(t), Volumes: []model.Volume{{Name: "data", Size: resource.MustParse("100Mi")}},
	}}
	var err error
	cluster.Engine, err = valkey.Engine(cluster, valkey.Options{})
	e.Must(err)
	objects, err := podwright.Render(cluster, podwright.Options{})
	e.Must(err)
	e.CreateSecrets(cluster)
	e.Apply(objects...)
	ask := func(pod, words, want string) (output string) {
		e.Await(words, func() error {
			output, err = e.Exec(pod, "", "bash", "-c", valkeyCLI+`timeout 20 "$cli" -e `+words)
			if err == nil && !strings.Contains(output, want) {
				return fmt.Errorf("got %q", output)
			}
			return err
		})
		return output
	}
	n := &nodeTrial{Env: e, cluster: cluster, command: command, script: stampedKeys, mayLose: 5 * time.Second}
	n.keys = func(client string) []string {
		return strings.Fields(ask(client, "-h "+naming.PrimaryService(cluster.Name)+" keys '*'", ""))
	}
	n.standby = func(primary string) string {
		ask(primary, "info replication", "min_slaves_good_slaves:2")
		return ""
	}
	n.startClients(harness.SecretEnv("REDISCLI_AUTH", naming.Credentials(cluster.Name), "password"))
	n.run(nodeFault{name: "cut", verb: "cut", undo: "mend"})
}

func nodeCommand(t *testing.T) []string {
	command := strings.Fields(os.Getenv("PODWRIGHT_NODE_COMMAND"))
	if len(command) == 0 {
		t.Fatal("set PODWRIGHT_NODE_COMMAND to a command that breaks a node: docs/development.md says what it is given")
	}
	return command
}

func clientOn(node string) string { return "client-" + node }

func (n *nodeTrial) nodeOf(member string) string {
	var pod corev1.Pod
	n.Must(n.Get(member, &pod))
	return pod.Spec.NodeName
}

func (n *nodeTrial) startClients(env ...corev1.EnvVar) {
	primary, replicas := n.AwaitMembers(n.cluster, 2)
	for _, member := range append(replicas, primary) {
		node := n.nodeOf(member)
		if slices.Contains(n.nodes, node) {
			n.T.Fatalf("two members are on %s, and each needs a node of its own", node)
		}
		n.nodes = append(n.nodes, node)
		n.StartPodOn(node, clientOn(node), n.cluster.Spec.Image, env...)
	}
	for _, node := range n.nodes {
		n.AwaitPod(clientOn(node))
	}
}

// tell gives the command the number that ends the node's name.
func (n *nodeTrial) tell(node, verb string) {
	n.T.Logf("%s: %s", node, verb)
	words := slices.Concat(n.command, []string{node[strings.LastIndex(node, "-")+1:]}, strings.Fields(verb))
	// It has no pipes, which a node that it starts would keep open.
	n.Must(exec.Command(words[0], words[1:]...).Run())
}

func (n *nodeTrial) parse(records []string) harness.Acknowledgements {
	all, err := harness.ParseAcknowledgements(records)
	n.Must(err)
	return all
}

// run takes one cluster through the faults, since starting one is the slow part.
func (n *nodeTrial) run(faults ...nodeFault) {
	parent := n.T
	defer func() { n.T = parent }()
	for _, fault := range faults {
		parent.Run(fault.name, func(t *testing.T) {
			n.T = t
			n.suffer(fault)
		})
	}
}

func (n *nodeTrial) suffer(fault nodeFault) {
	primary, _ := n.AwaitMembers(n.cluster, 2)
	victim, wantServers := primary, 2
	if standby := n.standby(primary); fault.ofStandby {
		victim, wantServers = standby, 1
	}
	broken := n.nodeOf(victim)
	writers := map[string]*harness.Writer{}
	for _, node := range n.nodes {
		// A client's record would not outlast its node's power.
		if node != broken || fault.verb != "off" {
			writers[node] = n.StartWriter(clientOn(node), n.script, naming.PrimaryService(n.cluster.Name))
		}
	}
	for writer := range maps.Values(writers) {
		writer.AwaitMore(3)
	}
	spared := maps.Clone(writers)
	delete(spared, broken)

	func() {
		n.tell(broken, fault.verb)
		defer n.tell(broken, fault.undo)
		for node, writer := range spared {
			before := len(writer.Acknowledged())
			n.AwaitFor(recovery, "writes from "+node+" to go on", func() error {
				all := n.parse(writer.Acknowledged())
				if servers := all.Servers(); len(servers) < wantServers || len(all) < before+15 {
					return fmt.Errorf("%d more were acknowledged, by %v", len(all)-before, servers)
				}
				return nil
			})
		}
	}()
	n.AwaitPod(clientOn(broken))
	n.AwaitMembers(n.cluster, 2)

	var records []string
	for node, writer := range writers {
		own := writer.Stop()
		records = append(records, own...)
		if node != broken {
			n.T.Logf("the longest pause on %s was %v", node, n.parse(own).LongestPause().Round(100*time.Millisecond))
		}
	}
	all := n.parse(records)
	if servers := all.Servers(); len(servers) != wantServers {
		n.T.Errorf("these acknowledged in turn: %v; want %d, one after the other", servers, wantServers)
	}
	lost := all.Without(n.keys(clientOn(n.nodes[0])))
	n.T.Logf("%d of %d acknowledged writes are lost, which span %v", len(lost), len(all), lost.Span())
	if len(lost) > 0 && lost.Span() >= n.mayLose {
		n.T.Errorf("lost: %v", lost)
	}
}
