package driver_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"runtime"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/driver"
	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

func TestCacheTransformSharesEqualFiles(t *testing.T) {
	transform := driver.CacheTransform()
	cached := func(own string) *corev1.ConfigMap {
		files := &corev1.ConfigMap{Data: map[string]string{"start.sh": strings.Repeat("echo\n", 100), "settings": strings.Repeat(own, 500)}}
		files.ManagedFields = []metav1.ManagedFieldsEntry{{Manager: "podwright"}}
		want := maps.Clone(files.Data)
		if got, err := transform(files); err != nil || got != files || files.ManagedFields != nil || !maps.Equal(files.Data, want) {
			t.Fatalf("got %v and %v", got, err)
		}
		return files
	}
	address := func(files *corev1.ConfigMap) uintptr { return reflect.ValueOf(files.Data["start.sh"]).Pointer() }
	if first, second := cached("a"), cached("b"); address(first) != address(second) {
		t.Error("each ConfigMap has its own copy of the script")
	}
}

// BenchmarkHeap reports what an operator holds for each default cluster: its objects as an informer decodes them, and its compiled model.
func BenchmarkHeap(b *testing.B) {
	const clusters = 50
	inUse := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc) / 1024 / clusters
	}
	for b.Loop() {
		transform, start := driver.CacheTransform(), inUse()
		var cached []any
		var models []*podwright.Compiled
		for i := range clusters {
			cluster := testcluster.Postgres(postgres.Options{}, func(c *model.Cluster) { c.Name, c.Spec.Backup = fmt.Sprint("shop", i), nil })
			objects := testcluster.Must(podwright.Render(cluster, podwright.Options{}))
			testcluster.SetRunning(cluster, objects)
			input := podwright.Input{Compiled: testcluster.Must(podwright.Compile(cluster))}
			input.Observed = plan.Observe(testcluster.Must(podwright.Queries(input)), objects)
			testcluster.Must(podwright.Next(input))
			models = append(models, input.Compiled)
			for _, obj := range objects {
				decoded := reflect.New(reflect.TypeOf(obj).Elem()).Interface()
				if err := json.Unmarshal(testcluster.Must(json.Marshal(obj)), decoded); err != nil {
					b.Fatal(err)
				}
				cached = append(cached, testcluster.Must(transform(decoded)))
			}
		}
		both := inUse()
		runtime.KeepAlive(models)
		objectsOnly := inUse()
		runtime.KeepAlive(cached)
		b.ReportMetric(both-objectsOnly, "compiled-KiB")
		b.ReportMetric(objectsOnly-start, "cached-KiB")
	}
}
