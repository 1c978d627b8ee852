//go:build e2e

package e2e

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/test/internal/harness"
)

const operatorDir = "../../examples/operator"

// TestOperatorLife takes one cluster through its whole life under the example operator, while a client writes.
// Each change must restart the members and move the primary just as its rehearsal says.
func TestOperatorLife(t *testing.T) {
	o := newOperated(t)
	r := newRehearsals(o)
	settle := func(what, spec string) {
		t.Helper()
		t.Log(what)
		r.compare(what, func() { o.change(spec); o.awaitSettled() })
	}
	o.startOperator()
	o.create(3)
	psql := o.StartPsql(o.cluster)
	o.awaitSettled()
	writer := psql.StartWriter()
	writer.AwaitMore(5)

	r.compare("the pull policy", func() { o.rollOut("the pull policy", `{"pod":{"imagePullPolicy":"Never"}}`, func() {}) })
	writer.AwaitMore(5)

	before := o.podUIDs()
	r.compare("max_connections", func() {
		o.rollOut("max_connections", `{"config":{"max_connections":"150"}}`, func() {
			o.Await("the first member to be replaced", func() error {
				if maps.Equal(before, o.podUIDs()) {
					return errors.New("none is")
				}
				return nil
			})
			t.Log("killing the operator in mid-rollout")
			o.killOperator()
			o.startOperator()
		})
	})
	for pod := range o.podUIDs() {
		psql.Await(pod+"."+naming.PeerService(o.cluster.Name), "SHOW max_connections", "150")
	}
	writer.AwaitMore(5)

	r.compare("more memory", o.resizeMemory)

	settle("scaling in", `{"members":2}`)
	o.Must(o.Get("data-shop-2", &corev1.PersistentVolumeClaim{}))
	o.requirePods(2)
	writer.AwaitMore(5)

	settle("hibernating", `{"hibernate":true}`)
	o.requirePods(0)
	settle("waking", `{"hibernate":false}`)
	writer.AwaitMore(5)

	t.Log("deleting the cluster, and making it again over its PVCs")
	r.compareDeletion(func() { o.Delete(o.database) })
	o.requirePods(0)
	r.compareRecreation(2, func() { o.create(2); o.awaitSettled() })
	writer.AwaitMore(5)

	o.RequireAll(writer.Stop(), psql.Written(psql.Primary))
}

// operated is a Database under the example operator, which runs as a process beside the test.
type operated struct {
	*harness.Env
	// cluster has the names that clients need. The Database is what the operator reads.
	cluster  *model.Cluster
	database *unstructured.Unstructured
	binary   string
	operator *exec.Cmd
	log      *os.File
}

func newOperated(t *testing.T) *operated {
	o := &operated{Env: harness.New(t), binary: os.Getenv("PODWRIGHT_OPERATOR")}
	if o.binary == "" {
		o.binary = buildProgram(t, operatorDir)
	}
	o.describe()
	o.applyCRD(operatorDir)
	var err error
	o.log, err = os.Create(filepath.Join(t.TempDir(), "operator.log"))
	o.Must(err)
	t.Cleanup(o.cleanUp)
	return o
}

func buildProgram(t *testing.T, dir string) string {
	program := filepath.Join(t.TempDir(), filepath.Base(dir))
	if output, err := exec.CommandContext(t.Context(), "go", "build", "-C", dir, "-o", program).CombinedOutput(); err != nil {
		t.Fatalf("building %s: %v\n%s", dir, err, output)
	}
	return program
}

func (o *operated) applyCRD(dir string) {
	text, err := os.ReadFile(filepath.Join(dir, "config", "example.podwright.dev_databases.yaml"))
	o.Must(err)
	crd := &unstructured.Unstructured{}
	o.Must(yaml.Unmarshal(text, crd))
	o.Must(o.Client.Apply(o.T.Context(), client.ApplyConfigurationFromUnstructured(crd), client.FieldOwner("e2e"), client.ForceOwnership))
	// An operator exits if discovery does not list its kind yet.
	o.Await("the server to serve Databases", func() error {
		_, err := o.Client.RESTMapper().RESTMapping(schema.GroupKind{Group: "example.podwright.dev", Kind: "Database"}, "v1")
		return err
	})
}

func (o *operated) describe() {
	o.cluster = &model.Cluster{Name: "shop", Namespace: o.Namespace, Spec: model.Spec{
		Image: harness.OldImage(o.T), Volumes: []model.Volume{{Name: "data", Size: resource.MustParse("2Gi")}},
	}}
	var err error
	o.cluster.Engine, err = postgres.Engine(o.cluster, postgres.Options{})
	o.Must(err)
}

func (o *operated) cleanUp() {
	o.killOperator()
	if log, err := os.ReadFile(o.log.Name()); err == nil && o.T.Failed() {
		o.T.Logf("the end of the operator's log:\n%s", log[max(0, len(log)-8000):])
	}
	o.release()
}

// release removes the finalizer, which would hold the namespace once the operator has gone.
func (o *operated) release() {
	if o.database != nil {
		release := client.RawPatch(types.MergePatchType, []byte(`{"metadata":{"finalizers":null}}`))
		o.Must(client.IgnoreNotFound(o.Client.Patch(context.Background(), o.database, release)))
	}
}

func (o *operated) startOperator() {
	o.operator = exec.CommandContext(o.T.Context(), o.binary, "-namespace", o.Namespace, "-lease-namespace", o.Namespace)
	o.operator.Stderr = o.log
	o.Must(o.operator.Start())
}

func (o *operated) killOperator() {
	if o.operator != nil {
		_ = o.operator.Process.Kill()
		_ = o.operator.Wait()
	}
}

// create takes more lines of the spec, each of which replaces any earlier one of its key.
func (o *operated) create(members int, more ...string) {
	o.database = &unstructured.Unstructured{}
	o.Must(yaml.Unmarshal(fmt.Appendf(nil, `
apiVersion: example.podwright.dev/v1
kind: Database
metadata: {name: shop, namespace: %s}
spec:
  members: %d
  image: %s
  volumes: [{name: data, size: 2Gi}]
  pod: {resources: {requests: {memory: 256Mi}, limits: {memory: 768Mi}}}
  %s
`, o.Namespace, members, o.cluster.Spec.Image, strings.Join(more, "\n  ")), o.database))
	o.Await("the server to take the Database", func() error { return o.Client.Create(o.T.Context(), o.database) })
	o.Await("its passwords", func() error { return o.Get(naming.Credentials(o.cluster.Name), &corev1.Secret{}) })
}

func (o *operated) change(spec string) {
	o.Must(o.Client.Patch(o.T.Context(), o.database, client.RawPatch(types.MergePatchType, []byte(`{"spec":`+spec+`}`))))
}

func (o *operated) awaitSettled() {
	o.T.Helper()
	o.AwaitFor(3*harness.Patience, "the Database to settle", func() error {
		if err := o.Get(o.cluster.Name, o.database); err != nil {
			return err
		}
		conditions, _, _ := unstructured.NestedSlice(o.database.Object, "status", "conditions")
		for _, item := range conditions {
			condition, _ := item.(map[string]any)
			if condition["status"] != "True" || condition["observedGeneration"] != o.database.GetGeneration() {
				continue
			}
			switch condition["type"] {
			case "Settled":
				return nil
			case "Blocked":
				o.T.Fatalf("blocked: %v", condition["message"])
			}
		}
		return fmt.Errorf("%v", conditions)
	})
}

func (o *operated) members() []corev1.Pod {
	pods, err := o.Pods(naming.KeysFor("").MemberSelector(o.cluster.Name))
	o.Must(err)
	return pods
}

func (o *operated) podUIDs() map[string]types.UID {
	uids := map[string]types.UID{}
	for _, pod := range o.members() {
		uids[pod.Name] = pod.UID
	}
	return uids
}

func (o *operated) requirePods(want int) {
	o.T.Helper()
	if pods := o.podUIDs(); len(pods) != want {
		o.T.Fatalf("the members are %v, want %d", slices.Sorted(maps.Keys(pods)), want)
	}
}

// rollOut makes a change that replaces every member, and checks that the primary changed once.
// Each promotion starts a timeline, so the timeline counts them whoever was watching.
func (o *operated) rollOut(what, spec string, meanwhile func()) {
	o.T.Log("changing", what)
	before := o.podUIDs()
	timeline := func() (number int) {
		primary, _ := o.AwaitMembers(o.cluster, len(before)-1)
		file := o.Run(primary, "bash", "-c", `source /podwright/files/lib.sh; sql --command="SELECT pg_walfile_name(pg_current_wal_lsn())"`)
		_, err := fmt.Sscanf(strings.TrimSpace(file), "%08X", &number)
		o.Must(err)
		return number
	}
	first := timeline()
	o.change(spec)
	meanwhile()
	o.awaitSettled()
	for name, uid := range o.podUIDs() {
		if uid == before[name] {
			o.T.Errorf("%s was not replaced", name)
		}
	}
	if changes := timeline() - first; changes != 1 {
		o.T.Errorf("the primary changed %d times", changes)
	}
}

func (o *operated) resizeMemory() {
	o.T.Log("resizing memory")
	before := o.members()
	o.change(`{"pod":{"resources":{"limits":{"memory":"1Gi"}}}}`)
	o.awaitSettled()
	o.Await("the kubelet to apply the new limit", func() error {
		for i, pod := range o.members() {
			status := pod.Status.ContainerStatuses[0]
			if pod.UID != before[i].UID || status.RestartCount != before[i].Status.ContainerStatuses[0].RestartCount {
				o.T.Fatalf("%s was restarted", pod.Name)
			}
			if limit := status.Resources.Limits.Memory().String(); limit != "1Gi" {
				return fmt.Errorf("%s has %s", pod.Name, limit)
			}
		}
		return nil
	})
}
