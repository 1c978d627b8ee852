package driver

import (
	"context"
	"fmt"
	"reflect"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
)

// frozenCache costs what an informer's cache does, which is one copy for each read. The fake client goes through JSON,
// and would be most of what is timed. It shows no write that comes after the first read.
type frozenCache struct {
	client.Client
	answers map[frozenRead]frozenAnswer
}

type frozenRead struct {
	into reflect.Type
	what string
}

type frozenAnswer struct {
	value runtime.Object
	err   error
}

func (c frozenCache) Get(ctx context.Context, key client.ObjectKey, obj client.Object, _ ...client.GetOption) error {
	return c.read(obj, key.Name, func() error { return c.Client.Get(ctx, key, obj) })
}

func (c frozenCache) List(ctx context.Context, list client.ObjectList, options ...client.ListOption) error {
	return c.read(list, fmt.Sprint(options), func() error { return c.Client.List(ctx, list, options...) })
}

func (c frozenCache) read(into runtime.Object, what string, fetch func() error) error {
	read := frozenRead{reflect.TypeOf(into), into.GetObjectKind().GroupVersionKind().Kind + what}
	answer, known := c.answers[read]
	if !known {
		answer.err = fetch()
		answer.value = into.DeepCopyObject()
		c.answers[read] = answer
	} else if answer.err == nil {
		reflect.ValueOf(into).Elem().Set(reflect.ValueOf(answer.value.DeepCopyObject()).Elem())
	}
	return answer.err
}

// BenchmarkFeatures times a whole reconcile of a running cluster that needs no write.
func BenchmarkFeatures(b *testing.B) {
	for _, feature := range testcluster.Features() {
		b.Run(feature.Name, func(b *testing.B) {
			operator := newBench(b)
			operator.start(feature)
			cache := frozenCache{Client: operator.kube, answers: map[frozenRead]frozenAnswer{}}
			operator.driver.Client, operator.watches.manager = cache, benchManager{kube: cache}
			reconcile := func() {
				if result, err := operator.Reconcile(b.Context(), shop); err != nil || result.RequeueAfter == afterWriting {
					b.Fatalf("got %v and %v, want a reconcile without a write", result, err)
				}
			}
			reconcile()
			b.ReportAllocs()
			for b.Loop() {
				reconcile()
			}
		})
	}
}

// start brings a feature's members up. The bootstrap comes afterwards, since nothing here runs its Job.
func (b *bench) start(feature testcluster.Feature) {
	b.TrustSpecs = true
	b.Model = func(db *database, cluster *model.Cluster) (err error) {
		cluster.Spec = db.Spec
		cluster.Engine, err = postgres.Engine(cluster, feature.Options)
		return err
	}
	b.must(b.kube.Create(b.t.Context(), &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: shop.Namespace, Name: "shop-s3"}}))
	b.edit(func(spec *model.Spec) {
		*spec = feature.Spec
		spec.Bootstrap = nil
	})
	for range 5 {
		b.step()
	}
	b.edit(func(spec *model.Spec) { *spec = feature.Spec })
	b.step()
	b.step()
	if status := stored[database](b, shop.Name).Status; status.Ready != *feature.Spec.Members {
		b.t.Fatalf("%d members are ready: %v", status.Ready, status.Conditions)
	}
}
