package clone_test

import (
	"errors"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright/clone"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
)

type snapshots = map[string]*unstructured.Unstructured

func shop(changes ...func(*model.Cluster)) *model.Cluster {
	cluster := testcluster.WithTasks(testcluster.Custom(model.ByLabel))
	for _, change := range changes {
		change(cluster)
	}
	return cluster
}

func withWAL(c *model.Cluster) {
	c.Engine.Mounts = append(c.Engine.Mounts, model.Mount{Volume: "wal", Path: "/wal"})
	c.Spec.Volumes = append(c.Spec.Volumes, model.Volume{Name: "wal", Size: resource.MustParse("1Gi")})
}

func fromPeer(c *model.Cluster) {
	c.Spec.Backup, c.Engine.Tasks[model.TaskClone] = nil, model.Task{FromPeer: true}
}

func ready(size string) *unstructured.Unstructured {
	snapshot := testcluster.Must(clone.Snapshot(shop(), 1, "copy"))
	snapshot.Object["status"] = map[string]any{"readyToUse": true, "restoreSize": size}
	return snapshot
}

func TestOnlyDataClaimsComeFromTheSnapshot(t *testing.T) {
	claims := testcluster.Must(clone.Claims(shop(func(c *model.Cluster) {
		c.Spec.Volumes = []model.Volume{{Name: "data", Size: resource.MustParse("600Mi")}, {Name: "logs", Size: resource.MustParse("1Mi"), MountPath: "/logs"}}
	}), 2, snapshots{"data": ready("1Gi")}))
	if data := claims[0].Spec; data.DataSource.Name != "copy" || data.Resources.Requests.Storage().String() != "1Gi" || claims[1].Spec.DataSource != nil {
		t.Errorf("got %+v and %+v", data, claims[1].Spec)
	}
}

func TestBadRequestsNameTheirField(t *testing.T) {
	second := func(_ any, err error) error { return err }
	elsewhere := ready("1Gi")
	elsewhere.SetNamespace("other")
	for _, test := range []struct {
		reason, field string
		err           error
	}{
		{"a snapshot of one volume of two", "snapshots[wal]", second(clone.Claims(shop(withWAL), 2, snapshots{"data": ready("1Gi")}))},
		{"a snapshot that is not ready", "snapshots[data]", second(clone.Claims(shop(), 2, snapshots{"data": testcluster.Must(clone.Snapshot(shop(), 1, "copy"))}))},
		{"a snapshot in another namespace", "snapshots[data]", second(clone.Claims(shop(), 2, snapshots{"data": elsewhere}))},
		{"a size that is none", "snapshots[data]", second(clone.Claims(shop(), 2, snapshots{"data": ready("big")}))},
		{"a snapshot of no volume", "snapshots[logs]", second(clone.Claims(shop(), 2, snapshots{"data": ready("1Gi"), "logs": ready("1Gi")}))},
		{"data that spans volumes", "spec.volumes", second(clone.Snapshot(shop(withWAL), 0, "copy"))},
		{"an unsafe engine", "engine.snapshotSafe", second(clone.Snapshot(shop(func(c *model.Cluster) { c.Engine.SnapshotSafe = false }), 0, "copy"))},
		{"an invalid name", "name", second(clone.Snapshot(shop(), 0, "Copy"))},
		{"the temporary snapshot's name", "name", second(clone.Snapshot(shop(), 0, "data-shop-clone"))},
		{"a negative member", "member", second(clone.Job(shop(), -1, 0))},
		{"no repository", "spec.backup", second(clone.Job(shop(func(c *model.Cluster) { c.Spec.Backup = nil }), 1, 0))},
		{"no task", "engine.tasks[clone]", second(clone.Job(testcluster.Custom(model.ByLabel), 1, 0))},
		{"a member as its own source", "source", second(clone.Job(shop(fromPeer), 1, 1))},
		{"a StatefulSet without members", "replicas", second(clone.Next(clone.Input{Cluster: shop()}))},
	} {
		if fault := new(field.Error); !errors.As(test.err, &fault) || fault.Field != test.field {
			t.Errorf("%s: got %v, want an error at %s", test.reason, test.err, test.field)
		}
	}
}

func TestAJobThatCopiesAPeerIsToldWhich(t *testing.T) {
	env := testcluster.Must(clone.Job(shop(fromPeer), 2, 1)).Spec.Template.Spec.Containers[0].Env
	if !slices.Contains(env, corev1.EnvVar{Name: "PODWRIGHT_FROM", Value: "shop-1"}) {
		t.Errorf("got %v", env)
	}
}

func TestLongClusterNamesGiveJobsThatFitAndDiffer(t *testing.T) {
	name := func(cluster string) string {
		return testcluster.Must(clone.Job(shop(func(c *model.Cluster) { c.Name = cluster }), 999, 0)).Name
	}
	a, b := name("warehouse-reporting-eu-central-production"), name("warehouse-reporting-eu-central-productioz")
	if faults := validation.IsDNS1123Label(a); len(faults) > 0 || a == b {
		t.Errorf("got %s and %s: %v", a, b, faults)
	}
}
