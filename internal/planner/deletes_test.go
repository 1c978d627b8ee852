package planner_test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

func TestNextDeletesAScaledAwayClaimOnlyBesideHealthyMembers(t *testing.T) {
	r := run(t, plain(model.ByLabel))
	r.cluster.Spec.Members, r.cluster.Spec.Claims.WhenScaled = ptr.To[int32](2), model.Delete
	r.remove("shop-2")
	r.next(plan.Progressing, "Apply PodDisruptionBudget shop", "Delete PersistentVolumeClaim data-shop-2")
	live[*corev1.Pod](r, "shop-1").Status.Conditions = nil
	r.next(plan.Progressing, "Apply PodDisruptionBudget shop")
}

func TestNextTearsDownOnlyWhatIsOursAndOnlyOnceTheMembersAreGone(t *testing.T) {
	r := run(t, plain(model.ByLabel, func(c *model.Cluster) {
		c.Spec.Claims.WhenDeleted = model.Delete
		c.Spec.Volumes = append(c.Spec.Volumes, model.Volume{Name: "log", Size: c.Spec.Volumes[0].Size, MountPath: "/log"})
		c.Engine.AgentObjects = []model.AgentObject{{Kind: "ConfigMap", Name: "lock"}, {Kind: "ConfigMap", Name: "theirs"}}
	}))
	r.deleting = true
	r.objects = append(r.objects,
		&corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "lock", Namespace: "store", Labels: defaultKeys.ClusterSelector("shop")}},
		&corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "theirs", Namespace: "store"}})
	r.next(plan.Progressing, "Delete Pod shop-1", "Delete Pod shop-2")

	r.remove("shop-0", "shop-1", "shop-2")
	live[*corev1.PersistentVolumeClaim](r, "log-shop-1").Labels = nil
	result := r.turn()
	for name, want := range map[string]bool{"lock": true, "data-shop-0": true, "theirs": false, "log-shop-1": false, "data-shop-1": false} {
		if got := plans(result, plan.Delete, name); got != want {
			t.Errorf("deletes %s: %t, want %t\n%s", name, got, want, result.Text())
		}
	}
}
