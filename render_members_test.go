package podwright_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
)

func renderedAs[T any](t *testing.T, cluster *model.Cluster) map[string]*T {
	t.Helper()
	objects, err := podwright.Render(cluster, podwright.Options{})
	if err != nil {
		t.Fatal(err)
	}
	found := map[string]*T{}
	for _, obj := range objects {
		if typed, ok := any(obj).(*T); ok {
			found[obj.GetName()] = typed
		}
	}
	return found
}

func digestsOf(t *testing.T, cluster *model.Cluster) []string {
	t.Helper()
	pods := renderedAs[corev1.Pod](t, cluster)
	var digests []string
	for _, name := range slices.Sorted(maps.Keys(pods)) {
		digests = append(digests, pods[name].Annotations[naming.KeysFor("").Digest])
	}
	return digests
}

func TestScalingPeersChangesTheirListsAndNoPod(t *testing.T) {
	cluster := testcluster.Peers("quorum")
	three := digestsOf(t, cluster)
	cluster.Spec.Members = ptr.To[int32](4)
	if four := digestsOf(t, cluster); !slices.Equal(three, four[:3]) {
		t.Errorf("the digests go from %v to %v", three, four)
	}
	if got := renderedAs[corev1.ConfigMap](t, cluster)["shop-files"].Data["members"]; got != "shop-0\nshop-1\nshop-2\nshop-3\n" {
		t.Errorf("the file members holds %q", got)
	}
}

func TestAGroupChangesOnlyItsOwnMembers(t *testing.T) {
	cluster := testcluster.MariaDB()
	before := digestsOf(t, cluster)
	cluster.Spec.Groups = []model.Group{{Name: "reports", Members: []int32{2}, NeverPrimary: true}}
	if bare := digestsOf(t, cluster); !slices.Equal(before, bare) {
		t.Errorf("a group with no settings changes the digests from %v to %v", before, bare)
	}
	group := &cluster.Spec.Groups[0]
	group.Config, group.Pod.NodeSelector = map[string]string{"sort_buffer_size": "1G"}, map[string]string{"disk": "cheap"}
	group.Volumes = []model.GroupVolume{{Name: "data", Size: ptr.To(resource.MustParse("5Gi"))}}
	if after := digestsOf(t, cluster); !slices.Equal(before[:2], after[:2]) || before[2] == after[2] {
		t.Errorf("the digests go from %v to %v, want only the last to change", before, after)
	}
	files := renderedAs[corev1.ConfigMap](t, cluster)["shop-files"].Data
	if files["settings"] != "max_connections=200\n" || files["reports.settings"] != "max_connections=200\nsort_buffer_size=1G\n" {
		t.Errorf("the settings are %q, and the group's %q", files["settings"], files["reports.settings"])
	}
	claims := renderedAs[corev1.PersistentVolumeClaim](t, cluster)
	if got := claims["data-shop-1"].Spec.Resources.Requests.Storage().String() + " " + claims["data-shop-2"].Spec.Resources.Requests.Storage().String(); got != "1Gi 5Gi" {
		t.Errorf("the last two PVCs ask for %s", got)
	}
}

func TestServicesLeadToTheirMembers(t *testing.T) {
	cluster := testcluster.MariaDB()
	cluster.Spec.Groups = []model.Group{{Name: "reports", Members: []int32{2}, NeverPrimary: true}}
	cluster.Spec.Services = model.Services{All: &model.Service{}, PerMember: &model.Service{Type: corev1.ServiceTypeNodePort, NodePort: 30000}}
	pods, services := renderedAs[corev1.Pod](t, cluster), renderedAs[corev1.Service](t, cluster)
	got := map[string]string{}
	for name, service := range services {
		matches := func(pod string) bool {
			return labels.SelectorFromSet(service.Spec.Selector).Matches(labels.Set(pods[pod].Labels))
		}
		got[name] = strings.Join(slices.DeleteFunc(slices.Sorted(maps.Keys(pods)), func(pod string) bool { return !matches(pod) }), " ")
	}
	want := map[string]string{
		"shop-peers": "shop-0 shop-1 shop-2", "shop-all": "shop-0 shop-1 shop-2", "shop-primary": "shop-0", "shop-replicas": "shop-1",
		"shop-reports-group": "shop-2", "shop-0": "shop-0", "shop-1": "shop-1", "shop-2": "shop-2",
	}
	if !maps.Equal(got, want) {
		t.Errorf("the Services lead to %v, want %v", got, want)
	}
	if port := services["shop-2"].Spec.Ports[0].NodePort; port != 30002 {
		t.Errorf("the last member has the node port %d", port)
	}
	if names := slices.Sorted(maps.Keys(renderedAs[corev1.Service](t, testcluster.Peers("any")))); !slices.Equal(names, []string{"shop-all", "shop-peers"}) {
		t.Errorf("an engine with no primary has the Services %v", names)
	}
}
