//go:build e2e && nodes

package e2e

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/test/internal/harness"
)

const (
	// stampWrites ends a pipeline whose lines are key/server, and adds the time at which the client got each.
	stampWrites = ` | while read -r line; do [[ $line != "$1"-*/* ]] || echo "$line/${EPOCHREALTIME/./}"; done`

	// recovery is how long writes may stop before the test takes that for good.
	recovery = 4 * time.Minute
)

// nodeTrial is a cluster, and a client on each node.
type nodeTrial struct {
	*harness.Env
	cluster *model.Cluster
	// script writes to host. It gets a prefix for keys, the host, and the seconds after which to give a connection up.
	script, host string
	// keys lists what the primary has, from a client's Pod.
	keys func(client string) []string
	// healthy waits until every member serves and a failover is safe. It returns the primary, and the replica that matters most.
	healthy func() (primary, replica string)
	// mayLose is the span of acknowledged writes that a fault may cost. With 0, none may be lost.
	mayLose time.Duration

	command []string
	nodes   []string
}

func newNodeTrial(e *harness.Env, cluster *model.Cluster) *nodeTrial {
	n := &nodeTrial{Env: e, cluster: cluster, command: strings.Fields(os.Getenv("PODWRIGHT_NODE_COMMAND"))}
	if len(n.command) == 0 {
		e.T.Fatal("set PODWRIGHT_NODE_COMMAND to a command that breaks a node: docs/development.md says what it is given")
	}
	var nodes corev1.NodeList
	e.Must(e.Client.List(e.T.Context(), &nodes))
	for _, node := range nodes.Items {
		n.nodes = append(n.nodes, node.Name)
	}
	if len(n.nodes) != 3 {
		e.T.Fatalf("the cluster has the nodes %v, and needs three", n.nodes)
	}
	return n
}

func clientOn(node string) string { return "client-" + node }

func (n *nodeTrial) nodeOf(member string) string {
	var pod corev1.Pod
	n.Must(n.Get(member, &pod))
	return pod.Spec.NodeName
}

func (n *nodeTrial) startClients(env ...corev1.EnvVar) {
	for _, node := range n.nodes {
		n.StartPodOn(node, clientOn(node), n.cluster.Spec.Image, env...)
	}
	n.healthy()
	members, err := n.Pods(n.cluster.LabelKeys().MemberSelector(n.cluster.Name))
	n.Must(err)
	for i, member := range members {
		if slices.ContainsFunc(members[:i], func(other corev1.Pod) bool { return other.Spec.NodeName == member.Spec.NodeName }) {
			n.T.Fatalf("two members are on %s, and each needs a node of its own", member.Spec.NodeName)
		}
	}
	n.awaitClients()
}

func (n *nodeTrial) awaitClients() {
	for _, node := range n.nodes {
		n.Await("the client on "+node, func() error {
			_, err := n.Exec(clientOn(node), "", "true")
			return err
		})
	}
}

func (n *nodeTrial) parse(records []string) harness.Acknowledgements {
	all, err := harness.ParseAcknowledgements(records)
	n.Must(err)
	return all
}

// subtest keeps one cluster through several scenarios, since starting one is the slow part.
func (n *nodeTrial) subtest(name string, scenario func()) {
	parent := n.T
	defer func() { n.T = parent }()
	parent.Run(name, func(t *testing.T) {
		n.T = t
		scenario()
	})
}

func (n *nodeTrial) run(faults ...nodeFault) {
	for _, fault := range faults {
		n.subtest(fault.name, func() { n.suffer(fault) })
	}
}

// nodeClient is a writer, and the seconds after which it gives a connection up.
type nodeClient struct {
	*harness.Writer
	node     string
	patience int
}

// startWriters gives the nodes, in their order, clients of different patience.
func (n *nodeTrial) startWriters(nodes ...string) []nodeClient {
	var clients []nodeClient
	for i, node := range nodes {
		patience := []int{10, 4, 10}[i]
		clients = append(clients, nodeClient{n.StartWriter(clientOn(node), n.script, n.host, strconv.Itoa(patience)), node, patience})
	}
	for _, client := range clients {
		client.AwaitMore(3)
	}
	return clients
}

func (n *nodeTrial) nodesBut(broken ...string) []string {
	return slices.DeleteFunc(slices.Clone(n.nodes), func(node string) bool { return slices.Contains(broken, node) })
}

func (n *nodeTrial) suffer(fault nodeFault) {
	victim, replica := n.healthy()
	if fault.ofReplica {
		victim = replica
	}
	wantServers, broken := 2, n.nodeOf(victim)
	if fault.stays {
		wantServers = 1
	}
	nodes := n.nodesBut(broken)
	if !fault.losesRecords {
		nodes = append(nodes, broken)
	}
	clients := n.startWriters(nodes...)
	func() {
		defer fault.inflict(n, broken)()
		if time.Sleep(fault.lasts); fault.lasts == 0 {
			n.awaitWrites(clients[:2], wantServers)
		}
	}()
	if fault.lasts > 0 {
		// Whatever the fault has set in motion shows by then.
		time.Sleep(30 * time.Second)
	}
	if servers := n.conclude(clients).Servers(); len(servers) != wantServers {
		n.T.Errorf("these acknowledged in turn: %v; want %d, one after the other", servers, wantServers)
	}
}

// awaitWrites waits until each client has been served by so many servers, and still is.
func (n *nodeTrial) awaitWrites(clients []nodeClient, servers int) {
	for _, client := range clients {
		before := len(client.Acknowledged())
		n.AwaitFor(recovery, "writes from "+client.node+" to go on", func() error {
			all := n.parse(client.Acknowledged())
			if len(all.Servers()) < servers || len(all) < before+10 {
				return fmt.Errorf("%d more were acknowledged, by %v", len(all)-before, all.Servers())
			}
			return nil
		})
	}
}

// conclude stops the clients once the cluster has healed, and requires what they were told to be true.
func (n *nodeTrial) conclude(clients []nodeClient) harness.Acknowledgements {
	n.awaitClients()
	n.awaitWrites(clients, 1)
	var records []string
	for _, client := range clients {
		own := client.Stop()
		records = append(records, own...)
		n.T.Logf("the longest pause on %s, with %d s of patience, was %v", client.node, client.patience, n.parse(own).LongestPause().Round(100*time.Millisecond))
	}
	n.healthy()
	all := n.parse(records)
	lost := all.Without(n.keys(clientOn(n.nodes[0])))
	n.T.Logf("%d of %d acknowledged writes are lost, which span %v", len(lost), len(all), lost.Span())
	if len(lost) > 0 && lost.Span() >= n.mayLose {
		n.T.Errorf("lost: %v", lost)
	}
	if overlaps := all.Overlaps(); len(overlaps) > 0 {
		n.T.Errorf("two servers acknowledged at once: %v", overlaps)
	}
	return all
}

// mix inflicts seeded faults for a while, often two at a time, and does not wait for the cluster to heal in between.
func (n *nodeTrial) mix(seed uint64, duration time.Duration) {
	const rounds = 3
	faults, dice := []nodeFault{cutOff, cutPeers, cutHost, powerOff, cutOff, cutPeers}, rand.New(rand.NewPCG(seed, 0))
	pause := func(least, most int) { time.Sleep(time.Duration(least+dice.IntN(most-least)) * time.Second) }
	for end := time.Now().Add(duration); time.Now().Before(end) && !n.T.Failed(); {
		n.healthy()
		// Only one node loses its power in these rounds, so that the clients on the others keep their records.
		order := dice.Perm(3)
		mortal := n.nodes[order[0]]
		clients := n.startWriters(n.nodesBut(mortal)...)
		for range rounds {
			var ends []func()
			for _, i := range dice.Perm(3)[:1+dice.IntN(2)] {
				fault := faults[dice.IntN(len(faults))]
				if fault.losesRecords && n.nodes[i] != mortal {
					fault = cutOff
				}
				ends = append(ends, fault.inflict(n, n.nodes[i]))
				pause(1, 15)
			}
			pause(15, 60)
			for _, end := range ends {
				end()
			}
			pause(10, 45)
		}
		n.conclude(clients)
	}
}
