//go:build scripts

package scripts_test

import (
	"fmt"
	"os"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podwright/podwright/model"
)

// labellerByCommand runs the labeller for an engine whose server is a file with its role.
func labellerByCommand(t *testing.T, config *rest.Config) {
	cluster := shop()
	cluster.Spec.Members, cluster.Spec.Config, cluster.Spec.Backup, cluster.Names.RoleLabel = new(int32(2)), nil, nil, "role"
	// None of this may pass for the Pod's own labels or status.
	cluster.Spec.Pod.Annotations = map[string]string{"note": `{"labels":{"role":"leader"},"type":"Ready","status":"True"} *`}
	n := newNode(t, config, cluster, func(*model.Cluster) (model.Engine, error) {
		return model.Engine{
			Name: "store", Ports: []model.Port{{Name: "client", Port: 7000}}, Mounts: []model.Mount{{Volume: "data", Path: "/data"}},
			Template: corev1.PodTemplateSpec{Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "store", Command: []string{"sleep", "infinity"}}}}},
			Primary:  model.Primary{By: model.ByLabel, PrimaryRole: "leader", Labeller: &model.Labeller{Command: []string{"cat", "answer"}}},
		}, nil
	})
	answer := func(pod, role string) { n.write(n.dir+"/"+pod+"/answer", role+"\n") }
	labels := func() (string, error) {
		var pods corev1.PodList
		err := n.kube.List(t.Context(), &pods, client.InNamespace(cluster.Namespace))
		return fmt.Sprintf("[%s,%s]", pods.Items[0].Labels["role"], pods.Items[1].Labels["role"]), err
	}
	answer("shop-0", "primary")
	answer("shop-1", "replica")
	for _, pod := range []string{"shop-0", "shop-1"} {
		must(t, os.Mkdir(n.dir+"/"+pod+"/role", 0o777))
		must(t, os.Chmod(n.dir+"/"+pod+"/role", 0o777))
	}
	n.start(0, 1)
	n.await("both labels", labels, "[leader,replica]")

	n.setReady("shop-0", corev1.ConditionFalse)
	n.setReady("shop-1", corev1.ConditionTrue)
	if got := n.awaitOnlyEndpoint(""); got != "shop-0" {
		t.Fatalf("with the primary's kubelet silent, the Service leads to %s", got)
	}

	t.Log("another member takes over, and the former primary does not notice")
	n.setReady("shop-0", corev1.ConditionTrue)
	answer("shop-1", "primary")
	n.await("the label to move", labels, "[,leader]")
	for range 25 {
		if got, err := labels(); got != "[,leader]" {
			t.Fatalf("the labels became %s: %v", got, err)
		}
		time.Sleep(time.Second)
	}

	t.Log("its successor's command fails from now on")
	must(t, os.Remove(n.dir+"/shop-1/answer"))
	n.await("the only member that calls itself the primary to get the label", labels, "[leader,]")
}
