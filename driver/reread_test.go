package driver_test

import (
	"context"
	"reflect"
	"slices"
	"strings"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/driver"
	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

// spied is a server without the kinds of snapshots, which lists the kinds that it is asked for.
func spied(asked *[]string, objects ...client.Object) client.Client {
	note := func(kind string) error {
		if *asked = append(*asked, kind); strings.HasPrefix(kind, "VolumeSnapshot") {
			return &meta.NoKindMatchError{}
		}
		return nil
	}
	return fake.NewClientBuilder().WithObjects(objects...).WithInterceptorFuncs(interceptor.Funcs{
		Get: func(ctx context.Context, c client.WithWatch, key client.ObjectKey, obj client.Object, options ...client.GetOption) error {
			if err := note(obj.GetObjectKind().GroupVersionKind().Kind); err != nil {
				return err
			}
			return c.Get(ctx, key, obj, options...)
		},
		List: func(ctx context.Context, c client.WithWatch, list client.ObjectList, options ...client.ListOption) error {
			if err := note(list.GetObjectKind().GroupVersionKind().Kind); err != nil {
				return err
			}
			return c.List(ctx, list, options...)
		},
	}).Build()
}

func clusterTurn(t *testing.T, d *driver.Driver) driver.ClusterResult {
	t.Helper()
	return turnWith(t, d, postgres.Options{})
}

func turnWith(t *testing.T, d *driver.Driver, options postgres.Options) driver.ClusterResult {
	t.Helper()
	cluster := &model.Cluster{Name: "shop", Namespace: "store", Spec: model.Spec{Image: "db", Volumes: []model.Volume{{Name: "data", Size: resource.MustParse("1Gi")}}}}
	var err error
	if cluster.Engine, err = postgres.Engine(cluster, options); err != nil {
		t.Fatal(err)
	}
	result, err := d.Cluster(t.Context(), podwright.Input{Cluster: cluster}, driver.Owner[model.State]{Save: func(context.Context, model.State) error { return nil }})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestAClusterIsNotPlannedFromACacheThatLacksSomething(t *testing.T) {
	named := func(name string, labels map[string]string) metav1.ObjectMeta {
		return metav1.ObjectMeta{Name: name, Namespace: "store", Labels: labels}
	}
	ours := map[string]string{"podwright.dev/cluster": "shop", "podwright.dev/member": "0"}
	for _, test := range []struct {
		reason, spared string
		unseen         client.Object
	}{
		{"someone else's Service", "shop-primary", &corev1.Service{ObjectMeta: named("shop-primary", nil)}},
		{"someone else's PVC", "shop-0", &corev1.PersistentVolumeClaim{ObjectMeta: named("data-shop-2", nil)}},
		{"the data of a member that is scaled away", "shop-0", &corev1.PersistentVolumeClaim{ObjectMeta: named("data-shop-7", ours)}},
		{"a Job on the first member's PVCs", "shop-0", &batchv1.Job{ObjectMeta: named("shop-0-clone", ours)}},
		{"an agent's record of lost data", "shop-0", &corev1.ConfigMap{ObjectMeta: named("shop-ha-config", ours)}},
		{"nothing", "", &corev1.ConfigMap{ObjectMeta: named("unrelated", nil)}},
	} {
		server := spied(new([]string), test.unseen)
		result := clusterTurn(t, &driver.Driver{Client: &recorder{Client: server, cache: spied(new([]string))}, Live: server})
		writes := func(name string) bool {
			return slices.ContainsFunc(result.Actions, func(a plan.Action) bool { return a.Ref.Name == name })
		}
		if writes(test.spared) || test.spared == "" && !writes("shop-0") {
			t.Errorf("with %s missing from the cache, the plan is\n%s", test.reason, result.Text())
		}
	}
}

// lagging is a cache that has not seen the last change to one object.
type lagging struct {
	client.Client
	old client.Object
}

func (l lagging) Get(ctx context.Context, key client.ObjectKey, obj client.Object, options ...client.GetOption) error {
	if reflect.TypeOf(obj) == reflect.TypeOf(l.old) && key.Name == l.old.GetName() {
		return fake.NewClientBuilder().WithObjects(l.old).Build().Get(ctx, key, obj)
	}
	return l.Client.Get(ctx, key, obj, options...)
}

func (l lagging) List(ctx context.Context, list client.ObjectList, options ...client.ListOption) error {
	if err := l.Client.List(ctx, list, options...); err != nil {
		return err
	}
	items, err := meta.ExtractList(list)
	if err != nil {
		return err
	}
	for i, item := range items {
		if reflect.TypeOf(item) == reflect.TypeOf(l.old) && item.(client.Object).GetName() == l.old.GetName() {
			items[i] = l.old
		}
	}
	return meta.SetList(list, items)
}

func TestNothingIsMadeOnAStaleBystander(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	options := postgres.Options{UseEndpoints: true}
	start := func() client.Client {
		server := spied(new([]string))
		for range 3 {
			turnWith(t, &driver.Driver{Client: server}, options)
		}
		return server
	}

	server, service := start(), &corev1.Service{}
	check(server.Get(t.Context(), client.ObjectKey{Namespace: "store", Name: "shop-ha"}, service))
	service.Spec.ClusterIP, service.Spec.ClusterIPs = "10.0.0.1", []string{"10.0.0.1"}
	old := service.DeepCopy()
	service.Spec.ClusterIP, service.Spec.ClusterIPs = "10.0.0.2", []string{"10.0.0.2"}
	check(server.Update(t.Context(), service))
	turnWith(t, &driver.Driver{Client: lagging{server, old}, Live: server}, options)
	var written discoveryv1.EndpointSliceList
	check(server.List(t.Context(), &written))
	if len(written.Items) != 1 || written.Items[0].Endpoints[0].Addresses[0] != "10.0.0.2" {
		t.Errorf("got %v, want the Service's new address", written.Items)
	}

	server = start()
	var accounts corev1.ServiceAccountList
	check(server.List(t.Context(), &accounts))
	ours := &accounts.Items[0]
	check(server.Update(t.Context(), &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Name: ours.Name, Namespace: "store"}}))
	check(server.DeleteAllOf(t.Context(), &corev1.Pod{}, client.InNamespace("store")))
	result := turnWith(t, &driver.Driver{Client: lagging{server, ours}, Live: server}, options)
	if text := result.Text(); strings.Contains(text, "create Pod") || !strings.Contains(text, "ForeignObject") {
		t.Errorf("under someone else's ServiceAccount, the plan is\n%s", text)
	}
}

func TestATurnListsNoBystanders(t *testing.T) {
	var cached, live []string
	server := spied(&live)
	d := &driver.Driver{Client: &recorder{Client: server, cache: spied(&cached)}, Live: server}
	clusterTurn(t, d)
	lists := slices.DeleteFunc(live, func(kind string) bool { return !strings.HasSuffix(kind, "List") })
	if want := []string{"ConfigMapList", "StorageClassList", "PersistentVolumeClaimList", "JobList", "PodList", "ConfigMapList"}; !slices.Equal(lists, want) {
		t.Errorf("the server was asked for %q, want %q", lists, want)
	}
	if !slices.Contains(cached, "VolumeSnapshot") {
		t.Fatalf("nobody asked for snapshots, among %q", cached)
	}
	cached, live = nil, nil
	if clusterTurn(t, d); slices.Contains(slices.Concat(cached, live), "VolumeSnapshot") {
		t.Error("a kind that the server lacks was asked for again at once")
	}
}
