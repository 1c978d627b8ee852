package build_test

import (
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

func TestLeaderAddresses(t *testing.T) {
	for _, tc := range []struct{ reason, addresses, want string }{
		{"headless", "None", "[]"},
		{"clusterIPs repeats clusterIP", "192.0.2.1 192.0.2.1", "[192.0.2.1]"},
		{"the first of each family", "2001:db8::1 2001:db8::2 192.0.2.1 192.0.2.2", "[2001:db8::1 192.0.2.1]"},
		{"none that an endpoint cannot have", "127.0.0.1 0.0.0.0 fe80::1 2001:db8::1%eth0", "[]"},
	} {
		addresses := strings.Fields(tc.addresses)
		leader := &corev1.Service{Spec: corev1.ServiceSpec{ClusterIP: addresses[0], ClusterIPs: addresses[1:]}}
		wantEqual(t, tc.reason, fmt.Sprint(build.LeaderAddresses(leader)), tc.want)
	}
}

func TestEndpointsAreMirroredOnlyWhereThereAreNoSlices(t *testing.T) {
	for api, want := range map[model.EndpointsAPI][]string{
		model.EndpointSlices:   {"EndpointSlice", "EndpointSlice"},
		model.LegacyEndpoints:  {"Endpoints"},
		model.BothEndpointAPIs: {"EndpointSlice", "EndpointSlice", "Endpoints", "not mirrored"},
	} {
		var got []string
		c := shop(t, model.ByEndpoints, func(c *model.Cluster) { c.Environment.EndpointsAPI = api })
		for _, obj := range testcluster.Must(build.PrimaryEndpoints(c, testcluster.Leader())) {
			if got = append(got, plan.RefOf(obj).Kind); obj.GetLabels()[discoveryv1.LabelSkipMirror] == "true" {
				got = append(got, "not mirrored")
			}
		}
		wantEqual(t, string(api), got, want)
	}
}
