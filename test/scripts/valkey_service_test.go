//go:build scripts

package scripts_test

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podwright/podwright/engine/valkey"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/plan"
)

// setReady writes a Pod's status. With false it is what the node controller leaves when a kubelet is silent.
func (n *node) setReady(name string, ready corev1.ConditionStatus) {
	patch := fmt.Sprintf(`{"status": {"podIP": %q, "podIPs": [{"ip": %[1]q}], "conditions": [{"type": "ContainersReady", "status": "True"}, {"type": "Ready", "status": %q}]}}`,
		n.pods[name].ip, ready)
	must(n.T, n.kube.Status().Patch(n.Context(), &corev1.Pod{ObjectMeta: n.meta(name)}, client.RawPatch("application/merge-patch+json", []byte(patch))))
}

// behindPrimaryService returns the Pods that Kubernetes would put behind the rendered Service.
func (n *node) behindPrimaryService() (names []string) {
	objects := n.render()
	service := objects[slices.IndexFunc(objects, func(obj plan.Object) bool {
		return plan.RefOf(obj).Kind == "Service" && obj.GetName() == naming.PrimaryService(n.cluster.Name)
	})].(*corev1.Service)
	var pods corev1.PodList
	must(n.T, n.kube.List(n.Context(), &pods, client.InNamespace(n.cluster.Namespace), client.MatchingLabels(service.Spec.Selector)))
	for _, pod := range pods.Items {
		isReady := slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool { return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue })
		if isReady || service.Spec.PublishNotReadyAddresses {
			names = append(names, pod.Name)
		}
	}
	return names
}

// awaitOnlyEndpoint returns the one Pod behind the primary Service, once that is another than the former one.
func (n *node) awaitOnlyEndpoint(former string) (name string) {
	n.Helper()
	n.await("the primary Service to lead to one new Pod", func() (string, error) {
		names := n.behindPrimaryService()
		name = strings.Join(names, " ")
		return fmt.Sprint(names, len(names) == 1 && name != former), nil
	}, "true")
	return name
}

// startBehindRelays returns with shop-0 the primary of three ready members. Each function cuts one off from the API server.
func (n valkeyNode) startBehindRelays() (cuts []func()) {
	server := n.api.Host
	for member := range int32(3) {
		name := naming.Member(n.cluster.Name, member)
		cuts = append(cuts, n.relayAPI(server))
		n.start(member)
		n.awaitLog(name, "serving as a")
		n.setReady(name, corev1.ConditionTrue)
	}
	n.awaitOnlyEndpoint("")
	return cuts
}

func valkeySilentKubelet(t *testing.T, config *rest.Config) {
	n := newValkeyNode(t, config, 3)
	cuts := n.startBehindRelays()
	primary, written := "shop-0", 0
	// takeOver writes through the Service all the while, until that leads to another Pod.
	takeOver := func() {
		former, began := primary, time.Now()
		n.setReady(former, corev1.ConditionFalse)
		n.await("a write through the Service", func() (string, error) {
			if names := n.behindPrimaryService(); len(names) == 1 {
				primary = names[0]
			}
			answer, err := n.ask(primary, "rpush", "orders", "one")()
			if _, refused := strconv.Atoi(answer); refused == nil {
				written++
			}
			return fmt.Sprint(primary != former && answer == strconv.Itoa(written)), err
		}, "true")
		t.Logf("the Service was empty for %v", time.Since(began).Round(time.Second))
	}

	t.Log("the primary's node loses the API server, so the Pod can neither stay ready nor give its label up")
	cuts[0]()
	takeOver()
	n.await("the former primary to lose its label", func() (string, error) {
		pod := &corev1.Pod{ObjectMeta: n.meta("shop-0")}
		err := n.kube.Get(t.Context(), client.ObjectKeyFromObject(pod), pod)
		return fmt.Sprintf("[%s]", pod.Labels[naming.KeysFor("").Role]), err
	}, "[]")

	t.Log("the next primary's kubelet hangs, while its Pod keeps the API server")
	takeOver()
	if primary == "shop-0" {
		t.Error("the role went back to the member that is cut off")
	}
	if text := n.status().Text(); strings.Contains(text, "no handover") {
		t.Errorf("a handover loses nothing, and the plan says: %s", text)
	}
}

func valkeyDeadPrimary(t *testing.T, config *rest.Config) {
	cluster := shop()
	cluster.Spec.Members = new(int32(3))
	n := valkeyNode{newNode(t, config, cluster, func(c *model.Cluster) (model.Engine, error) {
		return valkey.Engine(c, valkey.Options{DownAfterSeconds: 5})
	})}
	n.startBehindRelays()
	for _, name := range []string{"shop-1", "shop-2"} {
		n.await(name+"'s Sentinel to know the others", n.ask(name, "-p", "26379", "--no-auth-warning", "-a", n.password("replication-password"), "info", "sentinel"), "slaves=2,sentinels=3")
	}

	t.Log("the primary's node dies, and its Pod stays Ready")
	n.crash("shop-0")
	primary := n.awaitOnlyEndpoint("shop-0")
	n.await("a write", n.ask(primary, "set", "order", "kept"), "OK")
	n.await("the remark", func() (string, error) { return n.status().Text(), nil }, primary+" reports: it took over at")

	t.Log("the node boots, and its labeller starts first, on the role that was left in /tmp")
	p := n.pods["shop-0"]
	if role, err := os.ReadFile(p.dir + "/run/role"); err != nil || string(role) != "primary\n" {
		t.Fatalf("the file holds %q: %v", role, err)
	}
	labeller := n.command(p, &p.Spec.InitContainers[0], p.Spec.InitContainers[0].Command...)
	must(t, labeller.Start())
	p.containers["labeller"] = labeller
	for range 25 {
		if names := n.behindPrimaryService(); !slices.Equal(names, []string{primary}) {
			t.Fatalf("the Service leads to %v, want only %s", names, primary)
		}
		time.Sleep(time.Second)
	}
}
