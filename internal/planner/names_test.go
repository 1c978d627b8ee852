package planner_test

import (
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/plan"
)

func TestNextKeepsTheNamesThatMembersRunWith(t *testing.T) {
	run(t, plain(model.ByLabel, testcluster.WithOwnNames)).next(plan.Settled)
	for path, change := range map[string]func(*model.Cluster){
		"names.primaryService": func(c *model.Cluster) { c.Names.PrimaryService = "" },
		"names.peerService":    func(c *model.Cluster) { c.Names.PeerService = "other" },
		"names.roleLabel":      func(c *model.Cluster) { c.Names.RoleLabel = "role" },
		"names.selector":       func(c *model.Cluster) { c.Names.Selector = map[string]string{"app": "shop"} },
		"engine.dataDirectory": func(c *model.Cluster) { c.Engine.DataDirectory = "other" },
	} {
		r := run(t, plain(model.ByLabel, testcluster.WithOwnNames))
		change(r.cluster)
		result := r.next(plan.Blocked)
		if requireNote(t, result, "ChangeRefused", path); result.Primary != "shop-0" {
			t.Errorf("%s: the primary is %q", path, result.Primary)
		}
	}
}

func TestNextRenamesAServiceInHibernation(t *testing.T) {
	r := run(t, plain(model.ByLabel, testcluster.WithOwnNames))
	r.objects = slices.DeleteFunc(r.objects, func(obj plan.Object) bool { _, isPod := obj.(*corev1.Pod); return isPod })
	r.cluster.Names.ReplicaService, r.cluster.Spec.Hibernate = "shop-read", true
	r.next(plan.Progressing, "Apply Service shop-read", "Apply ConfigMap shop-files", "Delete PodDisruptionBudget shop", "Delete Service shop-ro")
}

func TestNextMovesNoMemberToAnotherClaim(t *testing.T) {
	for _, names := range [][]string{nil, {"disk-b", "disk-a"}, {"disk-a", "disk-b", "disk-c"}} {
		r := run(t, plain(model.ByLabel, testcluster.WithOwnNames))
		r.cluster.Spec.Volumes[0].ClaimNames = names
		requireNote(t, r.next(plan.Blocked), "ChangeRefused", "spec.volumes[0].claimNames")
	}
	t.Log("a copy of a PVC, with all its labels, is nobody's")
	r := run(t, plain(model.ByLabel, testcluster.WithOwnNames))
	copied := live[*corev1.PersistentVolumeClaim](r, "disk-a").DeepCopy()
	copied.Name = "copy"
	r.objects = append(r.objects, copied)
	r.next(plan.Settled)
}

func TestNextKnowsAVolumeWithAHyphenFromACopy(t *testing.T) {
	r := run(t, plain(model.ByLabel, func(c *model.Cluster) {
		c.Engine.Mounts[0].Volume, c.Spec.Volumes[0].Name, c.Spec.Claims.WhenScaled = "pg-data", "pg-data", model.Delete
	}))
	copied := live[*corev1.PersistentVolumeClaim](r, "pg-data-shop-2").DeepCopy()
	copied.Name = "old-pg-data-shop-2"
	r.objects = append(r.objects, copied)
	r.next(plan.Settled)

	r.cluster.Spec.Members = ptr.To[int32](2)
	r.remove("shop-2")
	result := testcluster.Must(podwright.Next(r.input()))
	var deleted []string
	for _, action := range result.Actions {
		if action.Verb == plan.Delete {
			deleted = append(deleted, action.Ref.Name)
		}
	}
	if !slices.Equal(deleted, []string{"pg-data-shop-2"}) {
		t.Errorf("deleted %v:\n%s", deleted, result.Text())
	}
}

func TestTheCallersOwnLabelsComeAndGoWithoutARestart(t *testing.T) {
	r := run(t, plain(model.ByLabel, func(c *model.Cluster) {
		c.Spec.Members, c.Environment.LabelDomain = ptr.To[int32](1), "db.example"
		c.Spec.Labels = map[string]string{naming.AppName: "storefront", "db.example/team": "payments"}
	}))
	pod, pvc := live[*corev1.Pod](r, "shop-0"), live[*corev1.PersistentVolumeClaim](r, "data-shop-0")
	if pod.Labels[naming.AppName] != "storefront" || pvc.Labels[naming.AppName] != r.cluster.Engine.Name {
		t.Errorf("the Pod has %v, and the PVC %v", pod.Labels, pvc.Labels)
	}
	pod.Labels["db.example/role"] = "primary"
	r.cluster.Spec.Labels = nil
	patches := map[string]string{}
	for _, action := range testcluster.Must(podwright.Next(r.input())).Actions {
		if patches[action.Ref.Name] += string(action.Patch); action.Verb == plan.Delete {
			t.Errorf("the plan has %s", action)
		}
	}
	if !strings.Contains(patches["shop-0"], `"app.kubernetes.io/name":"store","db.example/team":null`) || !strings.Contains(patches["data-shop-0"], `"db.example/team":null`) {
		t.Errorf("the patches are %v", patches)
	}
}
