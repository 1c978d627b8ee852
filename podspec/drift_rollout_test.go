package podspec_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

func TestSeparateProcessesRenderTheSameBytes(t *testing.T) {
	cluster := fromYAML[model.Cluster](t, driftCluster)
	for i := range 10 {
		cluster.Engine.Files[fmt.Sprint("setting", i)] = fmt.Sprint(i)
	}
	for _, name := range []string{"logs", "archiver"} {
		cluster.Spec.Sidecars = append(cluster.Spec.Sidecars, model.Sidecar{Container: corev1.Container{Name: name, Image: "i"}, InheritEnv: true, InheritMounts: true})
	}
	objects, err := podwright.Render(cluster, podwright.Options{})
	if err != nil {
		t.Fatal(err)
	}
	want, err := json.Marshal(objects)
	if err != nil {
		t.Fatal(err)
	}
	if os.Getenv("PRINT_RENDERED") != "" {
		fmt.Printf("%s\n", want)
		return
	}
	for range 3 {
		child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), "PRINT_RENDERED=1")
		if got, err := child.Output(); err != nil || !bytes.HasPrefix(got, want) {
			t.Fatalf("%v\n got %s\nwant %s", err, got, want)
		}
	}
}

// nextAfter plans for three ready members of driftCluster, once its sidecar has changed.
func nextAfter(t *testing.T, change func(*corev1.Container)) (podwright.Result, error) {
	t.Helper()
	input := podwright.Input{Cluster: fromYAML[model.Cluster](t, driftCluster)}
	objects, err := podwright.Render(input.Cluster, podwright.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, object := range objects {
		switch object := object.(type) {
		case *corev1.Pod:
			object.Status = *fromYAML[corev1.PodStatus](t, `{phase: Running, conditions: [{type: Ready, status: "True"}]}`)
			object.Labels["podwright.dev/role"] = "replica"
			if object.Name == "shop-0" {
				object.Labels["podwright.dev/role"] = "primary"
			}
		case *corev1.PersistentVolumeClaim:
			object.Status.Phase = corev1.ClaimBound
		}
	}
	queries, err := podwright.Queries(input)
	if err != nil {
		t.Fatal(err)
	}
	input.Observed = plan.Observe(queries, objects)
	change(&input.Cluster.Spec.Sidecars[0].Container)
	return podwright.Next(input)
}

func TestASidecarsChangeRollsOutAndABadOneDeletesNothing(t *testing.T) {
	for _, c := range []struct {
		reason, fault string
		change        func(*corev1.Container)
		deleted       int
	}{
		{reason: "no change", change: func(*corev1.Container) {}},
		{reason: "a new image", change: func(c *corev1.Container) { c.Image += "1" }, deleted: 1},
		{reason: "no memory limit", change: func(c *corev1.Container) { c.Resources.Limits = nil }, deleted: 1},
		{reason: "no image", change: func(c *corev1.Container) { c.Image = "" }, fault: "spec.sidecars[0].container.image"},
		{
			reason: "port -1", change: func(c *corev1.Container) { c.Ports = []corev1.ContainerPort{{ContainerPort: -1}} },
			fault: "spec.sidecars[0].container.ports[0].containerPort",
		},
		{
			reason: "no such volume", change: func(c *corev1.Container) { c.VolumeMounts = []corev1.VolumeMount{{Name: "x", MountPath: "/x"}} },
			fault: "spec.sidecars[0].container.volumeMounts[0].name",
		},
	} {
		t.Run(c.reason, func(t *testing.T) {
			result, err := nextAfter(t, c.change)
			if c.fault != "" {
				wantFault(t, err, c.fault)
			} else if err != nil {
				t.Fatal(err)
			}
			deleted := 0
			for _, action := range result.Actions {
				if action.Verb == plan.Delete {
					deleted++
				}
			}
			if deleted != c.deleted {
				t.Errorf("got %d deletes, want %d:\n%v", deleted, c.deleted, result.Plan)
			}
		})
	}
}
