package driver

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
)

type database struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	Spec   model.Spec `json:"spec"`
	Status Status     `json:"status"`
}

func (d *database) DeepCopyObject() runtime.Object {
	return &database{d.TypeMeta, *d.DeepCopy(), *d.Spec.DeepCopy(), *d.Status.DeepCopy()}
}

// bench is an operator on a fake client and a made-up clock, for what takes minutes or months. It looks after the resource store/shop.
type bench struct {
	*reconciler[*database]
	t testing.TB
	// kube goes past the hooks.
	kube client.Client

	mutex sync.Mutex
	// admit stands for an admission webhook.
	admit func(context.Context, client.Object) error
	// secretReads counts the operator's reads, by name.
	secretReads map[string]int
}

// benchManager has no kind in its scheme, so nothing is watched, and a test says when to reconcile.
type benchManager struct {
	manager.Manager
	kube client.Client
}

func (benchManager) GetScheme() *runtime.Scheme { return runtime.NewScheme() }
func (m benchManager) GetCache() cache.Cache    { return benchCache{kube: m.kube} }

type benchCache struct {
	cache.Cache
	kube client.Client
}

func (c benchCache) Get(ctx context.Context, key client.ObjectKey, obj client.Object, _ ...client.GetOption) error {
	return c.kube.Get(ctx, key, obj)
}

var shop = request("store", "shop")

func withBench(t *testing.T, test func(*bench)) {
	synctest.Test(t, func(t *testing.T) { test(newBench(t)) })
}

func newBench(t testing.TB) *bench {
	b := &bench{t: t, secretReads: map[string]int{}}
	kind, kinds := schema.GroupVersionKind{Group: "example.com", Version: "v1", Kind: "Database"}, runtime.NewScheme()
	b.must(scheme.AddToScheme(kinds))
	kinds.AddKnownTypeWithName(kind, &database{})
	kube := fake.NewClientBuilder().WithScheme(kinds).WithStatusSubresource(&database{}).WithObjects(&database{
		ObjectMeta: metav1.ObjectMeta{Namespace: shop.Namespace, Name: shop.Name, UID: "shop", Generation: 1},
		Spec:       model.Spec{Image: "db", Volumes: []model.Volume{{Name: "data", Size: resource.MustParse("1Gi")}}},
	}).Build()
	b.kube, b.reconciler = kube, &reconciler[*database]{
		Operator: Operator[*database]{
			Model: func(db *database, cluster *model.Cluster) (err error) {
				cluster.Spec = db.Spec
				cluster.Engine, err = postgres.Engine(cluster, postgres.Options{Connections: []postgres.Connection{{Name: "web"}}})
				return err
			},
			Status:    func(db *database) *Status { return &db.Status },
			Passwords: true,
		},
		driver:  &Driver{Client: interceptor.NewClient(kube, interceptor.Funcs{Get: b.hookGet, Create: b.hookCreate, SubResourceUpdate: updateInTime})},
		watches: &watches{manager: benchManager{kube: kube}, queue: newQueue(1), kind: kind, keys: naming.KeysFor("")},
	}
	return b
}

func (b *bench) hookGet(ctx context.Context, c client.WithWatch, key client.ObjectKey, obj client.Object, options ...client.GetOption) error {
	if _, isSecret := obj.(*corev1.Secret); isSecret {
		b.secretReads[key.Name]++
	}
	return c.Get(ctx, key, obj, options...)
}

func (b *bench) hookCreate(ctx context.Context, c client.WithWatch, obj client.Object, options ...client.CreateOption) error {
	b.mutex.Lock()
	admit := b.admit
	b.mutex.Unlock()
	if admit != nil {
		if err := admit(ctx, obj); err != nil {
			return err
		}
	}
	obj.SetUID(types.UID(fmt.Sprint(obj.GetName(), time.Now().UnixNano())))
	return c.Create(ctx, obj, options...)
}

// updateInTime fails once its context has ended, as a real client does.
func updateInTime(ctx context.Context, c client.Client, subresource string, obj client.Object, options ...client.SubResourceUpdateOption) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	return c.SubResource(subresource).Update(ctx, obj, options...)
}

func (b *bench) setWebhook(admit func(context.Context, client.Object) error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.admit = admit
}

func (b *bench) must(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

func (b *bench) get(name string, into client.Object) error {
	return b.kube.Get(b.t.Context(), client.ObjectKey{Namespace: shop.Namespace, Name: name}, into)
}

// stored returns an object that must exist.
func stored[T any, P interface {
	*T
	client.Object
}](b *bench, name string) P {
	b.t.Helper()
	obj := P(new(T))
	b.must(b.get(name, obj))
	return obj
}

func (b *bench) edit(change func(*model.Spec)) {
	db := stored[database](b, shop.Name)
	change(&db.Spec)
	db.Generation++
	b.must(b.kube.Update(b.t.Context(), db))
}

// rest takes as many steps as a start does.
func (b *bench) rest() {
	b.t.Helper()
	for range 6 {
		time.Sleep(time.Second)
		b.step()
	}
}

// step reconciles once, and then plays the kubelet and Patroni.
func (b *bench) step() {
	b.t.Helper()
	_, err := b.Reconcile(b.t.Context(), shop)
	b.must(err)
	var pods corev1.PodList
	b.must(b.kube.List(b.t.Context(), &pods))
	for _, pod := range pods.Items {
		if pod.Status.Phase == "" {
			pod.Labels[b.watches.keys.Role] = cmp.Or(map[string]string{"shop-0": "master"}[pod.Name], "replica")
			b.must(b.kube.Update(b.t.Context(), &pod))
			pod.Status = corev1.PodStatus{Phase: corev1.PodRunning, Conditions: []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}}
			b.must(b.kube.Status().Update(b.t.Context(), &pod))
		}
	}
}

// require checks the phase, and that its reason and message, with a colon between them, hold some words. It returns that text.
func (b *bench) require(phase, words string) string {
	b.t.Helper()
	conditions := stored[database](b, shop.Name).Status.Conditions
	if !meta.IsStatusConditionTrue(conditions, phase) {
		b.t.Fatalf("want %s, got %v", phase, conditions)
	}
	found := meta.FindStatusCondition(conditions, phase)
	text := found.Reason + ": " + found.Message
	if !strings.Contains(text, words) {
		b.t.Fatalf("want %q, got %q", words, text)
	}
	return text
}

func (b *bench) settle() {
	b.t.Helper()
	b.rest()
	b.require(ConditionSettled, "")
}

// runController has the operator's own queue decide when to reconcile, until the test ends.
func (b *bench) runController() {
	running, err := controller.NewUnmanaged("database", controller.Options{
		Reconciler: b.reconciler, NewQueue: b.watches.queue.start, SkipNameValidation: new(true), Logger: logr.Discard(),
	})
	b.must(err)
	go func() { _ = running.Start(b.t.Context()) }() // It has no source that could fail to start.
	synctest.Wait()
}
