//go:build e2e

package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/podwright/podwright/clusterfile"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/test/internal/harness"
)

// putKeys pauses, since each etcdctl costs an emulated node much.
const putKeys = `sleep 2; etcdctl --endpoints="$2" --command-timeout=10s put "written/$1" x >/dev/null && echo "written/$1"`

// etcdCluster is examples/etcd under an operator's loop, with a client that never stops writing.
type etcdCluster struct {
	*harness.Env
	loop     *harness.Loop
	spec     *model.Spec
	endpoint string
	writer   *harness.Writer
}

func TestEtcd(t *testing.T) {
	c := startEtcd(t)
	c.step("a rollout", func() { c.spec.Config["snapshot-count"] = "5000" })
	c.step("five members", func() { c.spec.Members = new(int32(5)) })
	c.step("three members", func() { c.spec.Members = new(int32(3)) })
	c.step("two Pods deleted at once", func() { c.Delete(c.pod(0), c.pod(1)) })
	c.step("a lost PVC", func() {
		claim := &corev1.PersistentVolumeClaim{ObjectMeta: c.Meta(naming.Claim(c.loop.Cluster.Name, "data", 0))}
		c.Must(c.Client.Delete(t.Context(), claim))
		c.Delete(c.pod(0), claim)
	})
	c.step("hibernation", func() {
		c.spec.Hibernate = true
		if c.loop.Settle("every member to stop"); c.loop.Result.Available {
			t.Error("a cluster that hibernates is called available")
		}
		c.spec.Hibernate = false
	})

	backedUp := c.writer.Stop()
	c.spec.Backup.RequestID = "before-the-restore"
	c.loop.Settle("a backup")
	c.ctl("put", "later", "x")
	c.spec.Restore = &model.Restore{Enabled: true, ID: 1}
	c.loop.Settle("a restore")
	c.requireMembers(backedUp)
	if later := c.ctl("get", "later"); later != "" || !meta.IsStatusConditionTrue(c.loop.Result.Conditions, "Restored") {
		t.Errorf("a key from after the backup reads %q, and the conditions are %v", later, c.loop.Result.Conditions)
	}
}

func startEtcd(t *testing.T) *etcdCluster {
	image := harness.EtcdImage(t)
	c := &etcdCluster{Env: harness.New(t)}
	data, err := os.ReadFile("../../examples/etcd/cluster.yaml")
	c.Must(err)
	documents, err := clusterfile.Load(clusterfile.File{Name: "cluster.yaml", Data: data})
	c.Must(err)
	cluster := documents[0].Cluster
	c.spec, c.endpoint = &cluster.Spec, "http://"+naming.AllService(cluster.Name)+":2379"
	c.spec.Image, c.spec.Backup.Schedule = image, ""
	c.spec.Volumes[0].Size.Set(1 << 30)
	c.spec.Backup.Repository.Volume.Size.Set(1 << 30)
	// An emulated node misses etcd's usual heartbeats.
	c.spec.Config["heartbeat-interval"], c.spec.Config["election-timeout"] = "500", "5000"
	c.loop = c.NewLoop(cluster, nil)
	c.StartPod("client", image)
	c.loop.Settle("three members and their first backup")
	c.AwaitPod("client")
	c.writer = c.StartWriter("client", putKeys, c.endpoint)
	c.writer.AwaitMore(2)
	c.requireMembers(c.writer.Acknowledged())
	return c
}

func (c *etcdCluster) pod(member int32) *corev1.Pod {
	return &corev1.Pod{ObjectMeta: c.Meta(naming.Member(c.loop.Cluster.Name, member))}
}

func (c *etcdCluster) step(what string, change func()) {
	c.T.Helper()
	change()
	c.loop.Settle(what)
	c.writer.AwaitMore(2)
	c.requireMembers(c.writer.Acknowledged())
}

func (c *etcdCluster) ctl(args ...string) (output string) {
	c.T.Helper()
	c.Await("etcdctl "+args[0], func() (err error) {
		output, err = c.Exec("client", "", append([]string{"etcdctl", "--endpoints=" + c.endpoint}, args...)...)
		return err
	})
	return output
}

// requireMembers requires etcd's own list to hold just the wanted members, as voters, and each to have the keys.
func (c *etcdCluster) requireMembers(keys []string) {
	c.T.Helper()
	var list struct {
		Members []struct {
			Name      string
			IsLearner bool
		}
	}
	c.Must(json.Unmarshal([]byte(c.ctl("member", "list", "--write-out=json")), &list))
	var got, want []string
	for _, member := range list.Members {
		got = append(got, member.Name+map[bool]string{true: " (learner)"}[member.IsLearner])
	}
	for member := range *c.spec.Members {
		want = append(want, c.pod(member).Name)
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		c.Must(fmt.Errorf("etcd lists the members %v, want %v", got, want))
	}
	if !c.loop.Result.Available {
		c.Must(errors.New("a settled cluster is not called available"))
	}
	for _, member := range want {
		var found string
		c.Await("the keys of "+member, func() (err error) {
			found, err = c.Exec(member, "", "etcdctl", "get", "--prefix", "--keys-only", "written/")
			return err
		})
		c.RequireAll(keys, strings.Fields(found))
	}
}
