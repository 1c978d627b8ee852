package planner_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

// beside returns a tenant's new cluster with a pool, in a namespace that has other objects.
func beside(t *testing.T, fields string, neighbours ...plan.Object) *running {
	cluster := &model.Cluster{Name: "vault", Namespace: "store", Environment: model.Environment{Tenant: &model.Tenant{}}}
	err := yaml.UnmarshalStrict([]byte(`{image: db, volumes: [{name: data, size: 1Gi}], scaleOut: {method: Empty}, `+fields+`}`), &cluster.Spec)
	if err == nil {
		cluster.Engine, err = postgres.Engine(cluster, postgres.Options{Pooler: &postgres.Pooler{}})
	}
	if err != nil {
		t.Fatal(err)
	}
	return &running{tb: t, cluster: cluster, objects: neighbours}
}

func neighbour(k *kind.Kind, name string) plan.Object {
	meta := metav1.ObjectMeta{Namespace: "store", Name: name}
	return map[*kind.Kind]plan.Object{
		kind.Pod: &corev1.Pod{TypeMeta: k.Type(), ObjectMeta: meta}, kind.PVC: &corev1.PersistentVolumeClaim{TypeMeta: k.Type(), ObjectMeta: meta},
		kind.ConfigMap: &corev1.ConfigMap{TypeMeta: k.Type(), ObjectMeta: meta}, kind.Role: &rbacv1.Role{TypeMeta: k.Type(), ObjectMeta: meta},
		kind.ServiceAccount: &corev1.ServiceAccount{TypeMeta: k.Type(), ObjectMeta: meta},
	}[k]
}

func TestATenantGetsNoRightOverANeighbour(t *testing.T) {
	for want, neighbours := range map[string][]plan.Object{
		"[vault-0 vault-1 vault-2] [vault-ha-leader vault-ha-config vault-ha-failover vault-ha-sync]": {neighbour(kind.Pod, "vault-7")},
		"[vault-1 vault-2] [vault-ha-leader vault-ha-failover vault-ha-sync]":                         {neighbour(kind.Pod, "vault-0"), neighbour(kind.ConfigMap, "vault-ha-config")},
		"[vault-ha-leader vault-ha-config vault-ha-failover vault-ha-sync]":                           {neighbour(kind.Pod, "vault-0"), neighbour(kind.Pod, "vault-1"), neighbour(kind.Pod, "vault-2")},
	} {
		result, err := podwright.Next(beside(t, "", neighbours...).input())
		at := slices.IndexFunc(result.Actions, func(a plan.Action) bool { return a.Ref.Kind == "Role" })
		if err != nil || at < 0 {
			t.Fatalf("%v\n%s", err, result.Text())
		}
		var patchable []string
		for _, rule := range result.Actions[at].Object.(*rbacv1.Role).Rules {
			if slices.Contains(rule.Verbs, "patch") {
				patchable = append(patchable, fmt.Sprint(rule.ResourceNames))
			}
		}
		if got := strings.Join(patchable, " "); got != want {
			t.Errorf("members may patch %s, want %s", got, want)
		}
	}
}

func TestATenantGetsNothingThatRestsOnANeighbour(t *testing.T) {
	for _, taken := range []plan.Object{neighbour(kind.ServiceAccount, "vault-member"), neighbour(kind.Role, "vault-member"), neighbour(kind.ConfigMap, "vault-files")} {
		requireNote(t, beside(t, "", taken).next(plan.Blocked), plan.ReasonForeignObject, "")
	}
}

func TestATenantMountsNoNeighboursPVC(t *testing.T) {
	const repository = `{name: x, persistentVolumeClaim: {claimName: vault-repository}}`
	for _, fields := range []string{
		`pod: {volumes: [` + repository + `]}`,
		`backup: {repository: {volume: {size: 1Gi}}}, overlays: [{target: {kind: Deployment}, operations: [{op: add, path: /spec/template/spec/volumes/-, value: ` + repository + `}]}]`,
	} {
		result, err := podwright.Next(beside(t, fields, neighbour(kind.PVC, "vault-repository")).input())
		if err == nil || !strings.Contains(err.Error(), `have "vault-repository" listed`) {
			t.Errorf("%s: got %v\n%s", fields, err, result.Text())
		}
	}
}

func TestATenantsMemberIsNotStoppedForAPodThatWouldBeRefused(t *testing.T) {
	r := recorded(t, plain(model.ByLabel, func(c *model.Cluster) { c.Environment.Tenant = &model.Tenant{} }))
	r.cluster.Spec.Pod.Volumes = []corev1.Volume{{Name: "x", VolumeSource: corev1.VolumeSource{
		PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: "shop-repository"},
	}}}
	// The first plan only announces the Pod that it means to stop.
	result, err := podwright.Next(r.input())
	if err == nil {
		r.state = result.State
		result, err = podwright.Next(r.input())
	}
	if err == nil || !strings.Contains(err.Error(), `have "shop-repository" listed`) {
		t.Errorf("got %v\n%s", err, result.Text())
	}
}

func TestARecordGivesNoPodThatIsNotTheMembers(t *testing.T) {
	for reason, edit := range map[string]func(*corev1.Pod){
		"":                        func(*corev1.Pod) {},
		"a finalizer":             func(pod *corev1.Pod) { pod.Finalizers = []string{"example.com/stay"} },
		"another cluster's label": func(pod *corev1.Pod) { pod.Labels["podwright.dev/cluster"] = "other" },
		"another member's PVC": func(pod *corev1.Pod) {
			at := slices.IndexFunc(pod.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == "data" })
			pod.Spec.Volumes[at].PersistentVolumeClaim.ClaimName = "data-shop-0"
		},
	} {
		r := recorded(t, plain(model.ByLabel, func(c *model.Cluster) { c.Environment.Tenant = &model.Tenant{} }))
		annotations, pod := live[*corev1.PersistentVolumeClaim](r, "data-shop-1").Annotations, &corev1.Pod{}
		digest, text, _ := strings.Cut(annotations["podwright.dev/last-pod"], " ")
		if err := json.Unmarshal([]byte(text), pod); err != nil {
			t.Fatal(err)
		}
		edit(pod)
		edited, _ := json.Marshal(pod)
		annotations["podwright.dev/last-pod"], r.cluster.Spec.Image = digest+" "+string(edited), "newer"
		r.remove("shop-1")
		result, err := podwright.Next(r.input())
		at := slices.IndexFunc(result.Actions, func(a plan.Action) bool { return a.Verb == plan.Create && a.Ref.Name == "shop-1" })
		if err != nil || at < 0 || (result.Actions[at].Object.(*corev1.Pod).Spec.Containers[0].Image == "newer") != (reason != "") {
			t.Errorf("%s: got %v\n%s", reason, err, result.Text())
		}
	}
}
