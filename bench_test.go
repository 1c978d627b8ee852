package podwright_test

import (
	"fmt"
	"slices"
	"strconv"
	"testing"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/hash"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
	"github.com/podwright/podwright/podspec"
)

// kept stops the compiler from dropping a copy that nothing reads.
var kept runtime.Object

// againstCopy runs work, and reports its time as a multiple of the time to DeepCopy the objects.
// The two take turns in batches, so that a busy machine slows both alike.
func againstCopy(b *testing.B, objects []plan.Object, work func()) {
	const batches = 10
	var copying time.Duration
	b.ReportAllocs()
	b.ResetTimer()
	for done := 0; done < b.N; {
		size := min(max(1, b.N/batches), b.N-done)
		for range size {
			work()
		}
		b.StopTimer()
		began := time.Now()
		for range size {
			for _, obj := range objects {
				kept = obj.DeepCopyObject()
			}
		}
		copying += time.Since(began)
		done += size
		b.StartTimer()
	}
	b.ReportMetric(float64(b.Elapsed())/float64(copying), "x-copy")
}

func realistic(members int32, changes ...func(*model.Cluster)) *model.Cluster {
	return testcluster.Postgres(postgres.Options{}, append(changes, func(c *model.Cluster) { c.Spec.Members = &members })...)
}

func benchRender(b *testing.B, cluster *model.Cluster) {
	againstCopy(b, rendered(b, cluster), func() { rendered(b, withPreset(b, *cluster)) })
}

func rendered(b *testing.B, cluster *model.Cluster) []plan.Object {
	objects, err := podwright.Render(cluster, podwright.Options{})
	if err != nil {
		b.Fatal(err)
	}
	return objects
}

func BenchmarkRender(b *testing.B) {
	for _, members := range []int32{3, 100, 1000} {
		b.Run(fmt.Sprint(members), func(b *testing.B) { benchRender(b, realistic(members)) })
	}
}

// withPreset calls the preset again, as an operator does on every reconcile.
func withPreset(b *testing.B, cluster model.Cluster) *model.Cluster {
	var err error
	if cluster.Engine, err = postgres.Engine(&cluster, postgres.Options{}); err != nil {
		b.Fatal(err)
	}
	return &cluster
}

func annotating(n int) model.Overlay {
	return model.Overlay{
		Target:     model.OverlayTarget{Kind: "Pod"},
		Operations: []model.OverlayOperation{{Op: model.OverlayAdd, Path: "/metadata/annotations/n" + strconv.Itoa(n), Value: []byte(`"set"`)}},
	}
}

func BenchmarkRenderOverlays(b *testing.B) {
	for _, layers := range []int{0, 100} {
		b.Run(fmt.Sprint(layers), func(b *testing.B) {
			benchRender(b, realistic(30, func(c *model.Cluster) {
				for i := range layers {
					c.Spec.Overlays = append(c.Spec.Overlays, annotating(i))
				}
			}))
		})
	}
}

func BenchmarkRenderEnv(b *testing.B) {
	for _, variables := range []int{100, 1000} {
		b.Run(fmt.Sprint(variables), func(b *testing.B) {
			benchRender(b, realistic(3, func(c *model.Cluster) {
				for i := range variables {
					c.Spec.Pod.Env = append(c.Spec.Pod.Env, corev1.EnvVar{Name: "SETTING_" + strconv.Itoa(i), Value: "$(POD_NAME)"})
				}
			}))
		})
	}
}

func memberPod(b *testing.B) *corev1.Pod {
	pod, err := podspec.Pod(realistic(3), 0)
	if err != nil {
		b.Fatal(err)
	}
	return pod
}

func BenchmarkDrift(b *testing.B) {
	running, desired := memberPod(b), memberPod(b)
	againstCopy(b, []plan.Object{desired}, func() {
		if drift, err := podspec.Compare(running, desired, podspec.DriftOptions{}); err != nil || drift.Kind != podspec.DriftNone {
			b.Fatal(drift, err)
		}
	})
}

func BenchmarkHash(b *testing.B) {
	pod := memberPod(b)
	againstCopy(b, []plan.Object{pod}, func() {
		if _, err := hash.Of(&pod.Spec); err != nil {
			b.Fatal(err)
		}
	})
}

func BenchmarkNextSettled(b *testing.B) {
	for _, members := range []int32{3, 100, 1000} {
		b.Run(fmt.Sprint(members), func(b *testing.B) {
			input := settled(b, realistic(members))
			againstCopy(b, rendered(b, input.Cluster), func() {
				input.Cluster = withPreset(b, *input.Cluster)
				planSettled(b, input)
			})
		})
	}
}

// variants are what a cluster can have that makes each of its objects dearer to build.
var variants = []struct {
	name   string
	change func(*model.Cluster)
}{
	{"plain", func(*model.Cluster) {}},
	{"tenant", func(c *model.Cluster) { c.Environment.Tenant = &model.Tenant{Secrets: []string{"*"}} }},
	{"overlay", func(c *model.Cluster) { c.Spec.Overlays = append(c.Spec.Overlays, annotating(0)) }},
}

func BenchmarkCompiledNext(b *testing.B) {
	for _, members := range []int32{3, 100, 1000} {
		for _, variant := range variants {
			b.Run(fmt.Sprint(members, "/", variant.name), func(b *testing.B) {
				input := settled(b, realistic(members, variant.change))
				objects := rendered(b, input.Cluster)
				input.Cluster, input.Compiled = nil, testcluster.Must(podwright.Compile(input.Cluster))
				planSettled(b, input)
				againstCopy(b, objects, func() { planSettled(b, input) })
			})
		}
	}
}

func BenchmarkCompiledRender(b *testing.B) {
	for _, members := range []int32{3, 100, 1000} {
		b.Run(fmt.Sprint(members), func(b *testing.B) {
			cluster := realistic(members)
			compiled := testcluster.Must(podwright.Compile(cluster))
			render := func() []plan.Object { return testcluster.Must(compiled.Render(podwright.Options{})) }
			againstCopy(b, render(), func() { render() })
		})
	}
}

func BenchmarkCompile(b *testing.B) {
	for _, members := range []int32{3, 100, 1000} {
		b.Run(fmt.Sprint(members), func(b *testing.B) {
			cluster := realistic(members)
			againstCopy(b, rendered(b, cluster), func() { testcluster.Must(podwright.Compile(withPreset(b, *cluster))) })
		})
	}
}

// BenchmarkFeatures times the preset, Compile and the first plan of a new cluster.
func BenchmarkFeatures(b *testing.B) {
	for _, feature := range testcluster.Features() {
		b.Run(feature.Name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				cluster := &model.Cluster{Name: "shop", Namespace: "store", Spec: feature.Spec}
				cluster.Engine = testcluster.Must(postgres.Engine(cluster, feature.Options))
				input := podwright.Input{Compiled: testcluster.Must(podwright.Compile(cluster))}
				input.Observed = plan.Observe(testcluster.Must(podwright.Queries(input)), nil)
				testcluster.Must(podwright.Next(input))
			}
		})
	}
}

func planSettled(b *testing.B, input podwright.Input) {
	if _, err := podwright.Queries(input); err != nil {
		b.Fatal(err)
	}
	if result, err := podwright.Next(input); err != nil || result.Status != plan.Settled {
		b.Fatalf("error %v:\n%s", err, result.Text())
	}
}

// settled returns the input for a running cluster whose first backup is done.
func settled(b *testing.B, cluster *model.Cluster) podwright.Input {
	objects := rendered(b, cluster)
	testcluster.SetRunning(cluster, objects)
	// A tenant's Role also loses its spare names.
	for _, action := range testcluster.Must(podwright.Next(observing(b, cluster, objects))).Actions {
		if backup, ok := action.Object.(*batchv1.Job); ok {
			backup.Status.Conditions = []batchv1.JobCondition{{Type: batchv1.JobComplete, Status: corev1.ConditionTrue}}
		}
		action.Object.SetUID(action.Ref.UID)
		objects = append(slices.DeleteFunc(objects, func(obj plan.Object) bool { return plan.RefOf(obj) == action.Ref }), action.Object)
	}
	return observing(b, cluster, objects)
}

// observing returns the input for a cluster of which these objects exist.
func observing(tb testing.TB, cluster *model.Cluster, objects []plan.Object) podwright.Input {
	tb.Helper()
	queries, err := podwright.Queries(podwright.Input{Cluster: cluster})
	if err != nil {
		tb.Fatal(err)
	}
	return podwright.Input{Cluster: cluster, Observed: plan.Observe(queries, objects)}
}
