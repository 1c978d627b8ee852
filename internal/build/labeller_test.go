package build_test

import (
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
)

func labelled(t *testing.T, name string, members int32, labeller model.Labeller) *resolve.Resolved {
	t.Helper()
	return shop(t, model.ByLabel, func(c *model.Cluster) {
		c.Name, c.Spec.Members, c.Engine.Primary = name, &members, model.Primary{By: model.ByLabel, Labeller: &labeller}
	})
}

func TestTheLabellerMayLabelEveryMember(t *testing.T) {
	for _, name := range []string{"shop", "1.a-name-that-is-far-too-long-to-be-the-stem-of-a-service"} {
		for _, members := range []int32{1, 16, 17, 100} {
			c := labelled(t, name, members, model.Labeller{File: "/tmp/role"})
			rule := testcluster.Must(build.Access(c, nil))[1].(*rbacv1.Role).Rules[0]
			wantEqual(t, "verbs", rule.Verbs, []string{"get", "patch"})
			for member := range members {
				if pod := naming.Member(name, member); !slices.Contains(rule.ResourceNames, pod) {
					t.Errorf("with %d members, the Role lacks %s", members, pod)
				}
			}
			wantEqual(t, "the Pod", firstPod(t, c), firstPod(t, labelled(t, name, 3, model.Labeller{File: "/tmp/role"})))
		}
	}
}

func TestTheRolesCommandHasThePasswordAndNoToken(t *testing.T) {
	pod := firstPod(t, labelled(t, "shop", 3, model.Labeller{Command: []string{"admin", "role"}, Image: "registry.example/curl:8"}))
	wantEqual(t, "a token for every container", pod.Spec.AutomountServiceAccountToken, ptr.To(false))
	got := map[string][]string{}
	for _, c := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
		got[c.Name] = []string{c.Image}
		if slices.ContainsFunc(c.Env, func(e corev1.EnvVar) bool { return e.Name == "STORE_PASSWORD" }) {
			got[c.Name] = append(got[c.Name], "password")
		}
		for _, volume := range []string{"data", "labeller-token", "podwright-role"} {
			if slices.ContainsFunc(c.VolumeMounts, func(m corev1.VolumeMount) bool { return m.Name == volume }) {
				got[c.Name] = append(got[c.Name], volume)
			}
		}
	}
	wantEqual(t, "what each container has", got, map[string][]string{
		"labeller": {"registry.example/curl:8", "labeller-token", "podwright-role"},
		"role":     {"registry.example/store:1", "password", "data", "podwright-role"},
		"database": {"registry.example/store:1", "password", "data", "podwright-role"},
	})
}

func TestASilentKubeletTakesNoPrimaryOutOfItsServiceUnlessItIsRelieved(t *testing.T) {
	for _, tc := range []struct {
		reason                    string
		members                   int32
		handsOver, ignoresKubelet bool
	}{
		{"an engine that does not hand over", 3, false, true},
		{"one that does", 3, true, false},
		{"one that has nobody to hand over to", 1, true, true},
	} {
		c := labelled(t, "shop", tc.members, model.Labeller{File: "/tmp/role", HandsOver: tc.handsOver})
		wantEqual(t, tc.reason, testcluster.Must(build.Primary(c)).Spec.PublishNotReadyAddresses, tc.ignoresKubelet)
		wantEqual(t, "the replicas' Service", testcluster.Must(build.Replicas(c)).Spec.PublishNotReadyAddresses, false)
	}
}
