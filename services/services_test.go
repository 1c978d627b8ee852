package services_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/podspec"
	"github.com/podwright/podwright/services"
)

func build(t *testing.T, generate func(*model.Cluster) (*corev1.Service, error), cluster *model.Cluster) *corev1.Service {
	t.Helper()
	service, err := generate(cluster)
	if err != nil {
		t.Fatal(err)
	}
	return service
}

func TestUnreadyMembersResolveButGetNoClients(t *testing.T) {
	for _, by := range []model.PrimaryForm{model.ByLabel, model.ByEndpoints, model.ByCaller} {
		cluster := testcluster.Custom(by)
		if peers := build(t, services.Peers, cluster).Spec; !peers.PublishNotReadyAddresses || peers.ClusterIP != corev1.ClusterIPNone {
			t.Errorf("%s: the peer Service is %+v", by, peers)
		}
		if build(t, services.Primary, cluster).Spec.PublishNotReadyAddresses || build(t, services.Replicas, cluster).Spec.PublishNotReadyAddresses {
			t.Errorf("%s: a client Service publishes unready members", by)
		}
	}
}

func TestClientsGetNoInternalPort(t *testing.T) {
	cluster := testcluster.Custom(model.ByLabel)
	cluster.Engine.Ports = []model.Port{{Name: "admin", Port: 7001, Internal: true}, {Name: "client", Port: 7000, AppProtocol: "store"}}
	cluster.Spec.Services.Primary = model.Service{Type: corev1.ServiceTypeNodePort, NodePort: 31555}
	want := []corev1.ServicePort{{
		Name: "client", Protocol: corev1.ProtocolTCP, AppProtocol: ptr.To("store"), Port: 7000, TargetPort: intstr.FromString("client"), NodePort: 31555,
	}}
	if diff := cmp.Diff(want, build(t, services.Primary, cluster).Spec.Ports); diff != "" {
		t.Error(diff)
	}
	if ports := build(t, services.Peers, cluster).Spec.Ports; len(ports) != 2 {
		t.Errorf("the peers get %v", ports)
	}
}

func TestTheCallersPodsAreReachedByNumberOrByTheirOwnName(t *testing.T) {
	cluster := testcluster.Custom(model.ByLabel)
	cluster.Names.Selector = map[string]string{"app": "shop"}
	cluster.Engine.Ports = []model.Port{{Name: "client", Port: 7000, TargetPort: "sql"}, {Name: "admin", Port: 7001}}
	if ports := build(t, services.Primary, cluster).Spec.Ports; ports[0].Name != "client" || ports[0].TargetPort.String() != "sql" || ports[1].TargetPort.IntVal != 7001 {
		t.Errorf("got %v", ports)
	}
	if ports := testcluster.Must(podspec.Template(cluster)).Spec.Containers[0].Ports; ports[0].Name != "sql" {
		t.Errorf("a member that Podwright makes has %v", ports)
	}
	cluster.Engine.Ports[1].Name = "client"
	_, err := services.Primary(cluster)
	testcluster.WantErrorAt(t, err, "engine.ports[1].name")
}

func TestSelectorsUseTheEnginesWords(t *testing.T) {
	cluster := testcluster.Custom(model.ByLabel)
	cluster.Engine.Primary.PrimaryRole, cluster.Engine.Primary.ReplicaRole = "leader", "follower"
	cluster.Spec.Pod.Labels = map[string]string{"team": "blue"}
	want := map[string]string{"podwright.dev/cluster": "shop", "podwright.dev/component": "member", "podwright.dev/role": "leader"}
	if diff := cmp.Diff(want, build(t, services.Primary, cluster).Spec.Selector); diff != "" {
		t.Error(diff)
	}
	want["podwright.dev/role"] = "follower"
	if diff := cmp.Diff(want, build(t, services.Replicas, cluster).Spec.Selector); diff != "" {
		t.Error(diff)
	}
}

func TestThePrimarysOptionsShapeTheLeaderService(t *testing.T) {
	cluster := testcluster.Custom(model.ByEndpoints)
	cluster.Spec.Services.Primary = model.Service{Type: corev1.ServiceTypeLoadBalancer, Annotations: map[string]string{"balancer": "internal"}}
	if leader := build(t, services.Leader, cluster); leader.Spec.Type != corev1.ServiceTypeLoadBalancer || leader.Annotations["balancer"] == "" || leader.Spec.Selector != nil {
		t.Errorf("the leader Service is %+v", leader)
	}
	if primary := build(t, services.Primary, cluster); primary.Spec.ClusterIP != corev1.ClusterIPNone || primary.Annotations["balancer"] != "" || primary.Spec.Selector != nil {
		t.Errorf("the primary Service is %+v", primary)
	}
}

func TestOnlyAnAgentThatWritesEndpointsHasALeaderService(t *testing.T) {
	_, err := services.Leader(testcluster.Custom(model.ByLabel))
	testcluster.WantErrorAt(t, err, "engine.primary.by")
	_, err = services.PrimaryEndpoints(testcluster.Custom(model.ByCaller), testcluster.Leader())
	testcluster.WantErrorAt(t, err, "engine.primary.by")
}

func TestALeaderWithoutAnAddressGivesNoEndpoints(t *testing.T) {
	leaders := []*corev1.Service{nil}
	for _, address := range []string{"", "None", "0.0.0.0", "127.0.0.1", "shop-ha", "2001:db8::10%eth0"} {
		leaders = append(leaders, &corev1.Service{Spec: corev1.ServiceSpec{ClusterIP: address, ClusterIPs: []string{address}}})
	}
	for _, leader := range leaders {
		_, err := services.PrimaryEndpoints(testcluster.Custom(model.ByEndpoints), leader)
		testcluster.WantErrorAt(t, err, "leaderService.spec.clusterIP")
	}
}

func TestEachFamilyGetsASliceAndEndpointsComeOnRequest(t *testing.T) {
	const slices = "shop-primary-ipv6 IPv6 [2001:db8::10] for shop-primary; shop-primary-ipv4 IPv4 [192.0.2.10] for shop-primary"
	leader := &corev1.Service{Spec: corev1.ServiceSpec{ClusterIP: "2001:db8::10", ClusterIPs: []string{"2001:db8::10", "192.0.2.10"}}}
	for api, want := range map[model.EndpointsAPI]string{
		"":                     slices,
		model.LegacyEndpoints:  "shop-primary 2001:db8::10 192.0.2.10 skip-mirror=",
		model.BothEndpointAPIs: slices + "; shop-primary 2001:db8::10 192.0.2.10 skip-mirror=true",
	} {
		cluster := testcluster.Custom(model.ByEndpoints)
		cluster.Environment.EndpointsAPI = api
		objects, err := services.PrimaryEndpoints(cluster, leader)
		var got []string
		for _, obj := range objects {
			switch obj := obj.(type) {
			case *discoveryv1.EndpointSlice:
				got = append(got, fmt.Sprintf("%s %s %s for %s", obj.Name, obj.AddressType, obj.Endpoints[0].Addresses, obj.Labels[discoveryv1.LabelServiceName]))
			case *corev1.Endpoints:
				addresses := obj.Subsets[0].Addresses
				got = append(got, fmt.Sprintf("%s %s %s skip-mirror=%s", obj.Name, addresses[0].IP, addresses[1].IP, obj.Labels[discoveryv1.LabelSkipMirror]))
			}
		}
		if diff := cmp.Diff(want, strings.Join(got, "; ")); diff != "" || err != nil {
			t.Errorf("%q: %v\n%s", api, err, diff)
		}
	}
}

func TestEachMemberGetsAServiceOnRequest(t *testing.T) {
	cluster := testcluster.Custom(model.ByLabel)
	cluster.Spec.Members, cluster.Spec.Services.PerMember = ptr.To[int32](2), &model.Service{}
	all, err := services.All(cluster)
	if err != nil {
		t.Fatal(err)
	}
	selected := map[string]string{}
	for _, service := range all {
		if member, ok := service.Spec.Selector[cluster.LabelKeys().Member]; ok {
			selected[service.Name] = member
		}
	}
	if diff := cmp.Diff(map[string]string{cluster.Name + "-0": "0", cluster.Name + "-1": "1"}, selected); diff != "" {
		t.Error(diff)
	}
}
