package planner_test

import (
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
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
	r.next(plan.Progressing, "Apply ConfigMap shop-files", "Apply Service shop-read", "Delete Service shop-ro")
}

func TestNextMovesNoMemberToAnotherClaim(t *testing.T) {
	for _, names := range [][]string{nil, {"disk-b", "disk-a"}, {"disk-a", "disk-b", "disk-c"}} {
		r := run(t, plain(model.ByLabel, testcluster.WithOwnNames))
		r.cluster.Spec.Volumes[0].ClaimNames = names
		requireNote(t, r.next(plan.Blocked), "ChangeRefused", "spec.volumes[0].claimNames")
	}
	t.Log("a copy of a claim, with all its labels, is nobody's")
	r := run(t, plain(model.ByLabel, testcluster.WithOwnNames))
	copied := live[*corev1.PersistentVolumeClaim](r, "disk-a").DeepCopy()
	copied.Name = "copy"
	r.objects = append(r.objects, copied)
	r.next(plan.Settled)
}
