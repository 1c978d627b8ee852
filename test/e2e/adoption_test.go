//go:build e2e

package e2e

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podwright/podwright/component"
	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
	"github.com/podwright/podwright/test/internal/harness"
)

// inherited is a database that something else runs, with a client that writes throughout.
type inherited struct {
	*harness.Env
	loop    *harness.Loop
	options postgres.Options
	psql    *harness.Psql
}

func inherit(t *testing.T, file, image string, claims ...string) *inherited {
	d := &inherited{Env: harness.New(t)}
	d.Secret("shop-app", map[string]string{"password": "known-to-clients"})
	text, err := os.ReadFile("testdata/" + file)
	d.Must(err)
	objects, err := component.Decode([]byte(strings.ReplaceAll(string(text), "IMAGE", image)))
	d.Must(err)
	for _, obj := range objects {
		obj.SetNamespace(d.Namespace)
	}
	d.Apply(objects...)
	d.loop = d.NewLoop(&model.Cluster{Name: "shop", Names: model.Names{PrimaryService: "shop", ReplicaService: "shop-repl"}, Spec: model.Spec{
		Image:       image,
		Volumes:     []model.Volume{{Name: "data", Size: resource.MustParse("2Gi"), ClaimNames: claims}},
		Credentials: map[string]model.SecretKey{"owner-password": {Name: "shop-app", Key: "password"}},
		Adopt:       &model.Adopt{Primary: new(int32(0))},
	}}, func(c *model.Cluster) (model.Engine, error) { return postgres.Engine(c, d.options) })
	d.psql = d.StartPsql(d.loop.Cluster)
	d.psql.Query("shop", "CREATE TABLE orders AS SELECT generate_series(1, 1000) AS id; CREATE TABLE written (key text PRIMARY KEY)")
	return d
}

func (d *inherited) note(reason, words string) error {
	for _, note := range d.loop.Result.Notes {
		if note.Reason == reason && strings.Contains(note.Message, words) {
			return nil
		}
	}
	return errors.New(d.loop.Result.Text())
}

func (d *inherited) awaitNote(reason, words string) {
	d.T.Helper()
	d.loop.Until(reason+": "+words, func() error {
		if reason != "InspectionFailed" && len(d.loop.Result.Actions) == 0 && d.note("InspectionFailed", "") == nil {
			d.T.Fatal(d.loop.Result.Text())
		}
		return d.note(reason, words)
	})
}

// identities returns what must outlast the adoption.
func (d *inherited) identities() []string {
	service := &corev1.Service{}
	d.Must(d.Get("shop", service))
	ids := []string{string(service.UID), service.Spec.ClusterIP}
	for _, name := range d.loop.Cluster.Spec.Volumes[0].ClaimNames {
		claim := &corev1.PersistentVolumeClaim{}
		d.Must(d.Get(name, claim))
		ids = append(ids, string(claim.UID))
	}
	return ids
}

// insertTimes ends each key with the second in which it was sent.
const insertTimes = `for n in {1..10}; do
	echo "INSERT INTO written VALUES ('$1-$n-$EPOCHSECONDS') RETURNING key;"; sleep 0.5
done | PGCONNECT_TIMEOUT=3 psql -XqAtw --set=ON_ERROR_STOP=1 "host=shop tcp_user_timeout=5000"`

// takeOver deletes the old workload by way of an object, and follows the adoption to three members.
func (d *inherited) takeOver(old client.Object) {
	before := d.identities()
	writer := d.StartWriter(d.psql.Pod, insertTimes)
	d.awaitNote("OldWorkloadRuns", "StatefulSet shop")
	writer.AwaitMore(5)
	d.Must(d.Client.Delete(context.Background(), old))
	adopt := d.loop.Cluster.Spec.Adopt
	d.loop.Until("a primary", func() error {
		if other := 1 - *adopt.Primary; d.note("NotTheLastPrimary", fmt.Sprint("to shop-", other)) == nil {
			d.T.Log("the old cluster failed over as it stopped")
			adopt.Primary = &other
		}
		if d.loop.Result.Primary == "" {
			return errors.New(d.loop.Result.Text())
		}
		return nil
	})
	if want := fmt.Sprint("shop-", *adopt.Primary); d.loop.Result.Primary != want {
		d.T.Fatalf("the primary is %s, want %s", d.loop.Result.Primary, want)
	}
	writer.AwaitMore(5)
	acknowledged := writer.Stop()
	d.T.Logf("downtime: no write was acknowledged for %d s", longestGap(d.T, acknowledged))

	d.loop.Cluster.Spec.Adopt = nil
	d.loop.Settle("three members")
	if result := d.loop.Result; result.Ready != 3 || result.Status != plan.Settled {
		d.T.Fatalf("%d members are ready", result.Ready)
	}
	if after := d.identities(); !slices.Equal(before, after) {
		d.T.Errorf("the Service or a PVC was made again: %v became %v", before, after)
	}
	d.RequireAll(acknowledged, d.psql.Written(before[1]))
	d.psql.Await("shop-repl", "SELECT count(*), pg_is_in_recovery() FROM orders", "1000|t")
	for _, member := range d.loop.Result.Members {
		d.RequireAll(acknowledged, strings.Fields(d.Run(member.Name, "psql", "-XqAtw", "app", "--command", "SELECT key FROM written")))
	}
}

func longestGap(t *testing.T, keys []string) (longest int) {
	var last int
	for _, key := range keys {
		second, err := strconv.Atoi(key[strings.LastIndex(key, "-")+1:])
		if err != nil {
			t.Fatal(err)
		}
		if last > 0 {
			longest = max(longest, second-last)
		}
		last = second
	}
	return longest
}

func TestAdoptsAPlainStatefulSet(t *testing.T) {
	d := inherit(t, "official.yaml", harness.NewImage(t), "pgdata-shop-0")
	d.awaitNote("InspectionFailed", "holds a database in pgdata, and none in data")
	d.options.DataDirectory = "pgdata"

	d.awaitNote("OldWorkloadDeletesClaims", "Retain")
	set := &appsv1.StatefulSet{ObjectMeta: d.Meta("shop")}
	d.Must(d.Client.Patch(t.Context(), set, client.RawPatch(types.MergePatchType, []byte(`{"spec":{"persistentVolumeClaimRetentionPolicy":{"whenDeleted":"Retain"}}}`))))
	d.takeOver(set)
}

func TestAdoptsAPatroniCluster(t *testing.T) {
	d := inherit(t, "zalando.yaml", harness.OldImage(t), "pgdata-shop-0", "pgdata-shop-1")
	d.psql.Await("shop-repl", "SELECT count(*), pg_is_in_recovery() FROM orders", "1000|t")
	d.Await("member 1 to lead", func() error {
		leaders, err := d.Pods(map[string]string{"spilo-role": "master"})
		if err != nil || len(leaders) == 1 && leaders[0].Name == "shop-1" {
			return err
		}
		answer, err := d.Exec("shop-0", "", "curl", "--silent", "--data", `{"leader":"shop-0","candidate":"shop-1"}`, "http://localhost:8008/switchover")
		return errors.Join(errors.New(answer), err)
	})
	d.psql.Await("shop-repl", "SELECT count(*), pg_is_in_recovery() FROM orders", "1000|t")

	// It stands for the old operator's resource, whose removal takes all that it owns.
	owner := &corev1.ConfigMap{ObjectMeta: d.Meta("old-owner")}
	d.Must(d.Client.Create(t.Context(), owner))
	for _, obj := range []client.Object{
		&appsv1.StatefulSet{ObjectMeta: d.Meta("shop")}, &corev1.Service{ObjectMeta: d.Meta("shop")}, &corev1.Service{ObjectMeta: d.Meta("shop-repl")},
		&corev1.PersistentVolumeClaim{ObjectMeta: d.Meta("pgdata-shop-0")}, &corev1.PersistentVolumeClaim{ObjectMeta: d.Meta("pgdata-shop-1")},
	} {
		patch := client.MergeFrom(obj.DeepCopyObject().(client.Object))
		obj.SetOwnerReferences([]metav1.OwnerReference{{APIVersion: "v1", Kind: "ConfigMap", Name: owner.Name, UID: owner.UID, Controller: new(true)}})
		d.Must(d.Client.Patch(t.Context(), obj, patch))
	}

	spec := &d.loop.Cluster.Spec
	d.options.DataDirectory = "pgroot/data"
	spec.Config = map[string]string{"max_connections": "150"}
	spec.Pod.SecurityContext = &corev1.PodSecurityContext{RunAsUser: new(int64(101)), RunAsGroup: new(int64(103)), FSGroup: new(int64(103))}
	d.awaitNote("InspectionFailed", "this is a replica's data")
	spec.Adopt.Primary = new(int32(1))
	d.takeOver(owner)
}
