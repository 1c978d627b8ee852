package clone_test

import (
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/clone"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
	"github.com/podwright/podwright/podspec"
	"github.com/podwright/podwright/volumes"
)

// runningAlone returns the PVC and the Pod of a StatefulSet's one member, which is the ready primary.
func runningAlone(cluster *model.Cluster) []plan.Object {
	pod := testcluster.Must(podspec.Pod(cluster, 0))
	pod.Labels["podwright.dev/role"] = "primary"
	pod.OwnerReferences = []metav1.OwnerReference{{APIVersion: "apps/v1", Kind: "StatefulSet", Name: "shop", UID: "set", Controller: ptr.To(true)}}
	pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}
	return []plan.Object{pod, testcluster.Must(volumes.Claims(cluster, 0))[0]}
}

func TestTheCountStaysBesideMembersThatAreNotSeen(t *testing.T) {
	for reason, c := range map[string]struct {
		hide   func(plan.Object)
		status plan.Status
	}{
		"the PVCs lack the cluster's label": {func(obj plan.Object) {
			if _, isPVC := obj.(*corev1.PersistentVolumeClaim); isPVC {
				obj.SetLabels(map[string]string{"app": "shop"})
			}
		}, plan.Blocked},
		"the set has another name": {func(obj plan.Object) { obj.SetName("other"); obj.SetLabels(nil) }, plan.Progressing},
	} {
		input := clone.Input{Cluster: shop(), Replicas: 2}
		input.Cluster.Spec.ScaleOut.Method = model.CloneSnapshot
		objects := append(runningAlone(input.Cluster), testcluster.Must(volumes.Claims(input.Cluster, 1))[0])
		for _, obj := range objects {
			c.hide(obj)
		}
		input.Observed = plan.Observe(testcluster.Must(clone.Queries(input)), objects)
		if result := testcluster.Must(clone.Next(input)); result.Replicas != 2 || result.Status != c.status {
			t.Errorf("%s: got %d replicas:\n%s", reason, result.Replicas, result.Text())
		}
	}
}

func TestTheCountRisesToTheFirstMemberThatMustWait(t *testing.T) {
	const (
		filling = "filling clone/task"
		filled  = "filled clone/task"
		kept    = "filled "
	)
	for _, test := range []struct {
		reason   string
		replicas int32
		policy   model.KeptClaims
		// PVCs holds the two marks on the PVCs of members 1 and 2.
		claims []string
		want   int32
		phase  model.ClonePhase
		status plan.Status
	}{
		{reason: "no PVC yet", replicas: 1, want: 1, phase: model.CloneInProgress, status: plan.Progressing},
		{reason: "only the first is filled", replicas: 1, claims: []string{filled, filling}, want: 2, phase: model.CloneReady, status: plan.Progressing},
		{reason: "only the second is filled", replicas: 1, claims: []string{filling, filled}, want: 1, phase: model.CloneInProgress, status: plan.Progressing},
		{reason: "both are filled", replicas: 1, claims: []string{filled, filled}, want: 3, phase: model.CloneReady, status: plan.Progressing},
		{reason: "kept PVCs are reused", replicas: 1, claims: []string{kept, kept}, want: 3, phase: model.CloneReused, status: plan.Progressing},
		{reason: "kept PVCs are replaced", replicas: 1, policy: model.ReplaceClaims, claims: []string{kept, kept}, want: 1, phase: model.CloneNotStarted, status: plan.Progressing},
		{reason: "the set's own PVCs are never replaced", replicas: 3, policy: model.ReplaceClaims, claims: []string{kept, kept}, want: 3, status: plan.Settled},
		{reason: "the count was raised too early", replicas: 3, claims: []string{filling, filled}, want: 3, phase: model.CloneFailed, status: plan.Blocked},
	} {
		t.Run(test.reason, func(t *testing.T) {
			input := clone.Input{Cluster: shop(fromPeer), Replicas: test.replicas}
			input.Cluster.Spec.ScaleOut.KeptClaims = test.policy
			objects := runningAlone(input.Cluster)
			for i, marks := range test.claims {
				claim := testcluster.Must(volumes.Claims(input.Cluster, int32(i)+1))[0] //nolint:gosec // Two PVCs.
				data, request, _ := strings.Cut(marks, " ")
				claim.Annotations = map[string]string{"podwright.dev/data": data, "podwright.dev/request": request}
				objects = append(objects, claim)
			}
			input.Observed = plan.Observe(testcluster.Must(clone.Queries(input)), objects)
			result := testcluster.Must(clone.Next(input))
			deletes := slices.ContainsFunc(result.Actions, func(a plan.Action) bool { return a.Verb == plan.Delete })
			if result.Replicas != test.want || result.Members["shop-1"].Phase != test.phase || result.Status != test.status || deletes != (test.phase == model.CloneNotStarted) {
				t.Errorf("got %d replicas and %+v, want %d and %s:\n%s", result.Replicas, result.Members, test.want, test.phase, result.Text())
			}
		})
	}
}
