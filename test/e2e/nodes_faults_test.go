//go:build e2e && nodes

package e2e

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// nodeFault is something that happens to the node of one member, or to all of them.
type nodeFault struct {
	name string
	// inflict returns what ends the fault.
	inflict func(n *nodeTrial, node string) (end func())
	// ofReplica picks the replica that commits wait for, in place of the primary.
	ofReplica bool
	// stays says that one server must acknowledge throughout. With no time in lasts, the fault ends once writes go on.
	stays bool
	lasts time.Duration
	// losesRecords says that a client on that node would not keep its record.
	losesRecords bool
}

var (
	cutOff     = nodeFault{name: "cut", inflict: command("cut", "mend")}
	cutPeers   = nodeFault{name: "peers", inflict: command("cut peers", "mend")}
	cutHost    = nodeFault{name: "host", inflict: command("cut host", "mend")}
	powerOff   = nodeFault{name: "off", inflict: command("off", "on"), losesRecords: true}
	hung       = nodeFault{name: "kubelet", inflict: (*nodeTrial).hangKubelet}
	replicaOff = nodeFault{name: "replica", inflict: command("off", "on"), losesRecords: true, ofReplica: true, stays: true}
	starved    = nodeFault{name: "load", inflict: (*nodeTrial).starve, stays: true, lasts: starvation}
	noAPI      = nodeFault{name: "api", inflict: (*nodeTrial).stopAPIServer, stays: true, lasts: 2 * time.Minute}
)

const (
	starvation = 90 * time.Second
	// kubeletHangs is longer than Kubernetes and then the members take to notice.
	kubeletHangs = 130 * time.Second
)

func command(verb, undo string) func(*nodeTrial, string) func() {
	return func(n *nodeTrial, node string) func() {
		n.tell(node, verb)
		return func() { n.tell(node, undo) }
	}
}

// tell gives the command the number that ends the node's name.
func (n *nodeTrial) tell(node, verb string) {
	n.T.Logf("%s: %s at %s", node, verb, time.Now().Format(time.TimeOnly))
	words := slices.Concat(n.command, []string{node[strings.LastIndex(node, "-")+1:]}, strings.Fields(verb))
	// It has no pipes, which a node that it starts would keep open.
	n.Must(exec.Command(words[0], words[1:]...).Run())
}

// hangKubelet leaves the end to a Pod, since nothing else reaches such a node. Its namespace must allow hostPID.
func (n *nodeTrial) hangKubelet(node string) func() {
	const script = `for comm in /proc/[0-9]*/comm; do read -r name <"$comm" && [[ $name == kubelet ]] && pid=${comm//[^0-9]/}; done
kill -STOP "$pid" && sleep "$0" && kill -CONT "$pid"`
	pod := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{GenerateName: "podwright-hang-", Namespace: metav1.NamespaceDefault},
		Spec: corev1.PodSpec{
			NodeName: node, HostPID: true, RestartPolicy: corev1.RestartPolicyNever,
			Tolerations: []corev1.Toleration{{Operator: corev1.TolerationOpExists}},
			Containers: []corev1.Container{{
				Name: "hang", Image: n.cluster.Spec.Image, ImagePullPolicy: corev1.PullIfNotPresent,
				Command:         []string{"bash", "-c", script, strconv.Itoa(int(kubeletHangs.Seconds()))},
				SecurityContext: &corev1.SecurityContext{RunAsUser: new(int64(0))},
			}},
		},
	}
	n.Must(n.Client.Create(context.Background(), pod))
	n.T.Logf("%s: its kubelet hangs from about %s", node, time.Now().Format(time.TimeOnly))
	return func() {
		n.Await("the kubelet to go on", func() error {
			err := n.Client.Get(context.Background(), client.ObjectKeyFromObject(pod), pod)
			if err == nil && pod.Status.Phase != corev1.PodSucceeded {
				return fmt.Errorf("its Pod is %s", pod.Status.Phase)
			}
			return err
		})
		n.Must(n.Client.Delete(context.Background(), pod))
	}
}

// starve keeps eight processes busy on every node.
func (n *nodeTrial) starve(string) func() {
	const script = `for _ in {1..8}; do timeout "$0" bash -c 'while :; do :; done' </dev/null >/dev/null 2>&1 & done`
	for _, node := range n.nodes {
		n.Run(clientOn(node), "bash", "-c", script, strconv.Itoa(int(starvation.Seconds())))
	}
	return func() {}
}

func (n *nodeTrial) stopAPIServer(string) func() {
	pid, err := strconv.Atoi(os.Getenv("PODWRIGHT_API_PID"))
	if err != nil || pid <= 1 {
		n.T.Fatal("set PODWRIGHT_API_PID to the process of the test cluster's API server, which this scenario stops for a while")
	}
	n.Must(syscall.Kill(pid, syscall.SIGSTOP))
	return func() { n.Must(syscall.Kill(pid, syscall.SIGCONT)) }
}
