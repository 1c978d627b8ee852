package podspec_test

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/podspec"
)

func Example() {
	spec := &corev1.PodSpec{Containers: []corev1.Container{{Name: "app", Image: "registry.example/app:1"}}}
	spec, err := podspec.Inject(spec, podspec.Injection{
		Container: "app",
		Sidecars: []model.Sidecar{{
			Container: corev1.Container{Name: "metrics", Image: "registry.example/exporter:1"},
			Shared:    []model.SharedVolume{{Name: "socket", MountPath: "/run/app"}},
		}},
	})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(spec.InitContainers[0].Name, *spec.InitContainers[0].RestartPolicy)
	fmt.Println(spec.Containers[0].VolumeMounts[0].MountPath)
	// Output:
	// metrics Always
	// /run/app
}

func ExampleHook() {
	hook := podspec.Hook{Injection: podspec.Injection{
		Container: "app",
		Sidecars: []model.Sidecar{{
			Container: corev1.Container{Name: "tunnel", Image: "registry.example/tunnel:1"},
			Tasks:     []model.SidecarTask{{Name: model.TaskBackup}},
		}},
	}}
	for _, target := range hook.Targets() {
		fmt.Println(target.Operations, target.Resource)
	}
	// This Pod runs no backup, so the sidecar does not belong in it.
	patch, err := hook.Patch([]byte(`{"apiVersion": "v1", "kind": "Pod", "spec": {"containers": [{"name": "app"}]}}`))
	fmt.Println(string(patch), err)
	// Output:
	// [CREATE] pods
	// [CREATE] jobs
	// [] <nil>
}

func ExampleFork() {
	operator := &corev1.Pod{Spec: corev1.PodSpec{
		NodeName:   "node-1",
		Containers: []corev1.Container{{Name: "manager", Image: "registry.example/operator:1", Command: []string{"/operator"}}},
	}}
	helper, err := podspec.Fork(operator, podspec.Helper{
		Container: "manager",
		Name:      "backups",
		Args:      []string{"serve", "$(PODWRIGHT_REPOSITORY_PATH)"},
		Location:  &model.Location{Volume: &model.VolumeLocation{ClaimName: "backups", Path: "shop"}},
	})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Printf("node %q\n", helper.Spec.NodeName)
	for _, v := range helper.Spec.Containers[0].Env {
		fmt.Println(v.Name, v.Value)
	}
	// Output:
	// node ""
	// PODWRIGHT_REPOSITORY_TYPE volume
	// PODWRIGHT_REPOSITORY_PATH /podwright/repository/shop
}

func ExampleCompare() {
	desired := &corev1.Pod{Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "app", Image: "registry.example/app:1"}}}}
	live, err := podspec.Stamp(desired, podspec.DriftOptions{})
	if err != nil {
		fmt.Println(err)
		return
	}
	live.Spec.DNSPolicy = corev1.DNSClusterFirst // as the API server does
	drift, err := podspec.Compare(live, desired, podspec.DriftOptions{})
	fmt.Println(drift.Kind, drift.Fields, err)

	desired.Spec.Containers[0].Image = "registry.example/app:2"
	drift, err = podspec.Compare(live, desired, podspec.DriftOptions{})
	fmt.Println(drift.Kind, drift.Fields, err)
	// Output:
	// None [] <nil>
	// Recreate [spec.containers[app].image] <nil>
}
