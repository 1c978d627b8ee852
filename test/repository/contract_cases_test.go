package repository_test

import (
	"encoding/json"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/clone"
	"github.com/podwright/podwright/component"
	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/engine/valkey"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/overlay"
	"github.com/podwright/podwright/plan"
	"github.com/podwright/podwright/podspec"
	"github.com/podwright/podwright/restore"
	"github.com/podwright/podwright/services"
	"github.com/podwright/podwright/volumes"
)

// contractCases lists every exported function. A sample may leave out trailing arguments, which are then zero.
func contractCases() []contractCase {
	alone := contractClusters(func(c *model.Cluster) []any { return []any{c} })
	member := contractClusters(func(c *model.Cluster) []any { return []any{c, 1} })
	endpoints := func(api model.EndpointsAPI) contractSample {
		return func() []any {
			c := testcluster.Custom(model.ByEndpoints)
			c.Environment.EndpointsAPI = api
			return []any{c, testcluster.Leader()}
		}
	}
	planned := append(contractClusters(func(c *model.Cluster) []any { return []any{contractInput(c, false)} }),
		contractClusters(func(c *model.Cluster) []any { return []any{contractInput(c, true)} })...)

	return append([]contractCase{
		{name: "podwright.Render", function: podwright.Render, samples: append(
			contractClusters(func(c *model.Cluster) []any { return []any{c, podwright.Options{LeaderService: testcluster.Leader()}} }),
			func() []any { return []any{contractFull(), podwright.Options{Workload: podwright.StatefulSet}} })},
		{name: "podwright.Compile", function: compileAndRender, samples: contractClusters(func(c *model.Cluster) []any { return []any{c} })},
		{name: "podwright.Secrets", function: podwright.Secrets, samples: alone},
		{name: "podwright.Validate", function: podwright.Validate, samples: alone},
		{name: "podwright.Warnings", function: podwright.Warnings, samples: alone},
		{name: "podwright.Queries", function: podwright.Queries, samples: planned[:3]},
		{name: "podwright.Next", function: podwright.Next, samples: planned, plainErrors: true},
		{name: "podspec.Pod", function: podspec.Pod, samples: member},
		{name: "podspec.Template", function: podspec.Template, samples: alone},
		{name: "podspec.ConfigMap", function: podspec.ConfigMap, samples: alone},
		{name: "podspec.Access", function: podspec.Access, samples: alone},
		{name: "podspec.Budgets", function: podspec.Budgets, samples: alone},
		{name: "podspec.StatefulSet", function: podspec.StatefulSet, samples: alone[:3]},
		{name: "volumes.Repository", function: volumes.Repository, samples: alone},
		{name: "restore.Schedules", function: restore.Schedules, samples: alone},
		{name: "services.All", function: services.All, samples: alone},
		{name: "services.Peers", function: services.Peers, samples: alone},
		{name: "services.Primary", function: services.Primary, samples: alone},
		{name: "services.Replicas", function: services.Replicas, samples: alone},
		{name: "services.All for groups and members", function: services.All, samples: contractOne(func() []any {
			cluster := testcluster.Peers("quorum")
			cluster.Spec.Services.PerMember = &model.Service{Labels: map[string]string{"team": "payments"}}
			cluster.Spec.Groups = []model.Group{{Name: "reports", Members: []int32{2}}}
			return []any{cluster}
		})},
		{name: "services.Leader", function: services.Leader, samples: contractOne(func() []any { return endpoints("")()[:1] })},
		{name: "services.PrimaryEndpoints", function: services.PrimaryEndpoints, samples: []contractSample{endpoints(""), endpoints(model.BothEndpointAPIs)}},
		{name: "volumes.Claims", function: volumes.Claims, samples: member},
		{name: "restore.Job", function: restore.Job, samples: []contractSample{
			contractWith(func(spec *model.Spec) { spec.Bootstrap = &model.Bootstrap{Source: *contractSource()} }),
			contractWith(func(spec *model.Spec) { spec.Restore = &model.Restore{Enabled: true, ID: 1, Source: *contractSource()} }),
		}},
		{name: "postgres.Engine", function: postgres.Engine, samples: contractOne(func() []any {
			options := postgres.Options{Synchronous: &postgres.Synchronous{}, HBA: []string{"host all all 192.0.2.0/24 scram-sha-256"}}
			return []any{testcluster.Postgres(options), options}
		})},
		{name: "valkey.Engine", function: valkey.Engine, samples: contractOne(func() []any { return []any{testcluster.Custom(model.ByLabel)} })},

		{name: "model.Default", function: model.Default, samples: alone},
		{name: "model.Fingerprint", function: model.Fingerprint, samples: alone},
		{name: "model.Validate", function: model.Validate, samples: alone},
		{name: "model.ValidateSpec", function: model.ValidateSpec, samples: contractOne(func() []any { return []any{&contractFull().Spec} })},
		{name: "model.ValidateUpdate", function: model.ValidateUpdate, samples: contractOne(func() []any { return []any{contractFull(), contractFull()} })},
		{name: "model.ValidateSidecar", function: model.ValidateSidecar, samples: contractOne(func() []any { return []any{&contractSidecars()[0]} })},
		{name: "model.ValidateLocation", function: model.ValidateLocation, samples: contractOne(func() []any { return []any{contractSource().Repository} })},
		{name: "model.ValidateOverlays", function: model.ValidateOverlays, samples: contractOne(func() []any { return []any{contractOverlays()} })},
	}, slices.Concat(contractCloneCases(), contractStandAloneCases(), contractToolCases())...)
}

func contractOne(sample contractSample) []contractSample { return []contractSample{sample} }

func contractCloneCases() []contractCase {
	growing := contractOne(func() []any {
		input := clone.Input{Cluster: contractFull(), Replicas: 1}
		small := contractFull()
		small.Spec.Members = &input.Replicas
		input.Observed = plan.Observe(testcluster.Must(clone.Queries(input)), testcluster.Must(podwright.Render(small, podwright.Options{})))
		return []any{input}
	})
	return []contractCase{
		{name: "clone.Snapshot", function: clone.Snapshot, samples: contractOne(func() []any { return []any{contractFull(), 0, "copy"} })},
		{name: "clone.Claims", function: clone.Claims, samples: contractOne(func() []any {
			snapshot := testcluster.Must(clone.Snapshot(contractFull(), 0, "copy"))
			snapshot.Object["status"] = map[string]any{"readyToUse": true, "restoreSize": "2Gi"}
			return []any{contractFull(), 1, map[string]*unstructured.Unstructured{"data": snapshot}}
		})},
		{name: "clone.Job", function: clone.Job, samples: contractOne(func() []any { return []any{contractFull(), 1, 0} })},
		{name: "clone.Queries", function: clone.Queries, samples: growing},
		{name: "clone.Next", function: clone.Next, samples: growing, plainErrors: true},
	}
}

// contractStandAloneCases lists the functions that restore and clone someone else's StatefulSet.
func contractStandAloneCases() []contractCase {
	task := func() restore.Task {
		return restore.Task{
			Name: "shop-restore", Container: "db", Command: []string{"fetch"}, Env: []corev1.EnvVar{{Name: "A", Value: "b"}},
			Claims: map[string]string{"data": "data-shop-0"},
		}
	}
	job := func(set *appsv1.StatefulSet) *batchv1.Job {
		return testcluster.Must(restore.JobFrom(&set.Spec.Template, task()))
	}
	restoring := func(members, turns int) contractSample {
		return func() []any {
			set, claims, pods := testcluster.StatefulSet(members)
			request := restore.Request{InPlace: job(set), ID: 1, StatefulSets: []appsv1.StatefulSet{*set}, Claims: claims, Pods: pods}
			_, request.Target, _ = testcluster.StatefulSet(1)
			for range turns {
				request.Jobs = created[batchv1.Job](testcluster.Must(restore.Decide(request)).Actions)
			}
			return []any{request}
		}
	}
	growing := func(bySnapshot bool, turns int) contractSample {
		return func() []any {
			set, claims, pods := testcluster.StatefulSet(1)
			request := clone.Request{StatefulSet: set, Replicas: 2, DataVolumes: []string{"data"}, BySnapshot: bySnapshot, Claims: claims, Pods: pods}
			if !bySnapshot {
				request.Fill = job(set)
			}
			for range turns {
				request.Claims = append(request.Claims, created[corev1.PersistentVolumeClaim](testcluster.Must(clone.Volumes(request)).Actions)...)
			}
			return []any{request}
		}
	}
	return []contractCase{
		{name: "restore.JobFrom", function: restore.JobFrom, samples: contractOne(func() []any {
			set, _, _ := testcluster.StatefulSet(0)
			return []any{&set.Spec.Template, task()}
		})},
		{name: "restore.Decide", function: restore.Decide, samples: []contractSample{restoring(2, 0), restoring(2, 1), restoring(0, 1)}},
		{name: "clone.Volumes", function: clone.Volumes, samples: []contractSample{growing(true, 0), growing(false, 0), growing(false, 1)}},
	}
}

// created returns the objects of one type that actions create.
func created[T any](actions []plan.Action) []T {
	var objects []T
	for _, action := range actions {
		if obj, ok := any(action.Object).(*T); ok {
			objects = append(objects, *obj)
		}
	}
	return objects
}

// contractToolCases lists the functions that take no cluster.
func contractToolCases() []contractCase {
	injection := func() podspec.Injection {
		return podspec.Injection{Container: "database", Sidecars: contractSidecars()}
	}
	apply := func(layers []model.Overlay, pod *corev1.Pod) (*corev1.Pod, error) {
		set, err := overlay.Compile(layers, field.NewPath("overlays"))
		if err != nil {
			return nil, err
		}
		return overlay.Apply(set, pod)
	}
	overlaid := contractOne(func() []any { return []any{contractOverlays(), contractPod()} })
	addOn := func() component.Component {
		objects := testcluster.Must(podwright.Render(testcluster.Custom(model.ByLabel), podwright.Options{Workload: podwright.StatefulSet}))
		return component.Component{Name: "add-on", Namespace: "store", Objects: objects, CreateNamespace: true}
	}
	addOnInput := contractOne(func() []any {
		input := component.Input{Component: addOn()}
		input.Observed = plan.Observe(testcluster.Must(component.Queries(input)), testcluster.Must(component.Render(addOn()))[:3])
		return []any{input}
	})
	return []contractCase{
		{name: "podspec.Inject", function: podspec.Inject, samples: contractOne(func() []any { return []any{&contractPod().Spec, injection()} })},
		{name: "podspec.Hook.Patch", function: podspec.Hook.Patch, plainErrors: true, samples: contractOne(func() []any {
			return []any{podspec.Hook{Injection: injection()}, testcluster.Must(json.Marshal(contractPod()))}
		})},
		{name: "podspec.Fork", function: podspec.Fork, samples: contractOne(func() []any {
			helper := podspec.Helper{Container: "database", Name: "helper", Args: []string{"a"}, Labels: map[string]string{"a": "b"}, Location: contractSource().Repository}
			return []any{contractPod(), helper}
		})},
		{name: "podspec.Stamp", function: podspec.Stamp, samples: contractOne(func() []any { return []any{contractPod()} })},
		{name: "podspec.Compare", function: podspec.Compare, samples: contractOne(func() []any {
			return []any{contractPod(), testcluster.Must(podspec.Pod(contractFull(), 0))}
		})},
		// A compiled set is opaque, so the two are called together.
		{name: "overlay.Compile", function: apply, samples: overlaid, plainErrors: true},
		{name: "overlay.Apply", function: apply, samples: overlaid, plainErrors: true},
		{name: "component.Decode", function: component.Decode, plainErrors: true, samples: contractOne(func() []any {
			return []any{testcluster.Must(json.Marshal(contractPod()))}
		})},
		{name: "component.Render", function: component.Render, plainErrors: true, samples: contractOne(func() []any { return []any{addOn()} })},
		{name: "component.Queries", function: component.Queries, samples: addOnInput, plainErrors: true},
		{name: "component.Next", function: component.Next, samples: addOnInput, plainErrors: true},
	}
}

// contractClusters makes a sample from each of several clusters. They have no fingerprint, which would
// stop every spoilt one at validation.
func contractClusters(arguments func(*model.Cluster) []any) []contractSample {
	samples := []contractSample{
		func() []any { return arguments(contractFull()) },
		func() []any {
			c := testcluster.Postgres(postgres.Options{UseEndpoints: true})
			c.Engine.MadeFor, c.Spec.Config = "", nil
			return arguments(c)
		},
		func() []any {
			c := testcluster.Valkey()
			c.Engine.MadeFor, c.Spec.Config = "", nil
			return arguments(c)
		},
		func() []any { return arguments(testcluster.MariaDB()) },
	}
	for seed := range uint64(9) {
		if testcluster.Random(seed).Engine.Primary.By == model.ByNone {
			// Some generators need a primary.
			continue
		}
		samples = append(samples, func() []any {
			c := testcluster.Random(seed)
			c.Engine.MadeFor, c.Spec.Config = "", nil
			return arguments(c)
		})
	}
	return samples
}

func contractFull() *model.Cluster {
	c := testcluster.WithTasks(testcluster.Custom(model.ByLabel))
	c.Spec.Labels = map[string]string{"team": "payments"}
	c.Spec.Sidecars, c.Spec.Overlays = contractSidecars(), contractOverlays()
	// A quantity of this precision keeps its digits behind a pointer.
	c.Spec.Volumes[0].Size = resource.MustParse("1.0000000001Gi")
	return c
}

// contractWith makes a sample of one changed cluster.
func contractWith(change func(*model.Spec)) contractSample {
	return func() []any {
		c := contractFull()
		change(&c.Spec)
		return []any{c}
	}
}

func contractSidecars() []model.Sidecar {
	return []model.Sidecar{{
		Container:  corev1.Container{Name: "metrics", Image: "exporter", Args: []string{"serve"}, Env: []corev1.EnvVar{{Name: "A", Value: "b"}}},
		InheritEnv: true, InheritMounts: true, Shared: []model.SharedVolume{{Name: "sockets", MountPath: "/run/sockets"}},
	}}
}

func contractOverlays() []model.Overlay {
	return []model.Overlay{{Operations: []model.OverlayOperation{{Op: model.OverlayAdd, Path: "/metadata/labels/a", Value: []byte(`"b"`)}}}}
}

func contractSource() *model.Source {
	return &model.Source{
		Repository: &model.Location{Volume: &model.VolumeLocation{NFS: &corev1.NFSVolumeSource{Server: "nas.example", Path: "/old"}}},
		Target:     model.Target{Time: "2030-03-04T05:06:07Z"},
		Options:    []string{"--quick"},
	}
}

func contractPod() *corev1.Pod {
	return testcluster.Must(podspec.Pod(testcluster.Custom(model.ByLabel), 0))
}

// compileAndRender shows what a Compiled holds, which is all unexported.
func compileAndRender(c *model.Cluster) ([]plan.Object, error) {
	compiled, err := podwright.Compile(c)
	if err != nil {
		return nil, err
	}
	return compiled.Render(podwright.Options{LeaderService: testcluster.Leader()})
}

// contractInput observes nothing, or the objects of the same cluster on an older image.
func contractInput(c *model.Cluster, running bool) podwright.Input {
	input := podwright.Input{Cluster: c}
	var objects []plan.Object
	if running {
		older := c.DeepCopy()
		older.Spec.Image = "older"
		objects = testcluster.Must(podwright.Render(older, podwright.Options{LeaderService: testcluster.Leader()}))
	}
	input.Observed = plan.Observe(testcluster.Must(podwright.Queries(input)), objects)
	return input
}
