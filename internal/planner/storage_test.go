package planner_test

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

func storage(size string) corev1.ResourceList {
	return corev1.ResourceList{corev1.ResourceStorage: resource.MustParse(size)}
}

// expanding returns one member whose PVC has 6Gi, and asks for the 600Ti of the spec.
func expanding(t *testing.T) (*running, *corev1.PersistentVolumeClaim) {
	r := run(t, plain(model.ByLabel, func(c *model.Cluster) {
		c.Spec.Members, c.Spec.Volumes[0].Size = ptr.To[int32](1), resource.MustParse("600Ti")
	}))
	claim := live[*corev1.PersistentVolumeClaim](r, "data-shop-0")
	claim.Status.Capacity, claim.Status.AllocatedResources = storage("6Gi"), storage("600Ti")
	return r, claim
}

func TestNextRecoversFromAFailedExpansion(t *testing.T) {
	r, claim := expanding(t)
	requireNote(t, r.next(plan.Progressing), "ClaimGrowing", "")
	claim.Status.AllocatedResourceStatuses = map[corev1.ResourceName]corev1.ClaimResourceStatus{corev1.ResourceStorage: corev1.PersistentVolumeClaimControllerResizeInfeasible}
	requireNote(t, r.next(plan.Blocked), "ExpansionFailed", "spec.volumes[0].size")

	// The server takes no request at or below the capacity.
	r.cluster.Spec.Volumes[0].Size = resource.MustParse("6Gi")
	requireNote(t, r.next(plan.Blocked), "ExpansionFailed", "spec.volumes[0].size")

	r.cluster.Spec.Members, r.cluster.Spec.Volumes[0].Size = ptr.To[int32](2), resource.MustParse("60Gi")
	result := r.next(plan.Progressing, "Create PersistentVolumeClaim data-shop-1", "Patch PersistentVolumeClaim data-shop-0")
	if size := result.Actions[0].Object.(*corev1.PersistentVolumeClaim).Spec.Resources.Requests.Storage().String(); size != "60Gi" {
		t.Errorf("the new member asks for %s", size)
	}
	requirePatch(t, result.Actions[1], `"storage":"60Gi"`)

	// The failure is about a size that is no longer asked for.
	r.cluster.Spec.Members, claim.Spec.Resources.Requests = ptr.To[int32](1), storage("60Gi")
	requireNote(t, r.next(plan.Progressing), "ClaimGrowing", "")
}

func TestNextSaysWhenAnExpansionWaitsForARestart(t *testing.T) {
	r, claim := expanding(t)
	claim.Status.Conditions = []corev1.PersistentVolumeClaimCondition{{Type: corev1.PersistentVolumeClaimFileSystemResizePending, Status: corev1.ConditionTrue}}
	requireNote(t, r.next(plan.Progressing), "ClaimNeedsRestart", "")
	r.cluster.Spec.Hibernate = true
	r.remove("shop-0")
	requireNote(t, r.next(plan.Settled), "ClaimGrowing", "spec.hibernate")
}

func moved(class string) func(*model.Cluster) {
	return func(c *model.Cluster) {
		c.Spec.Claims.WhenChanged, c.Spec.Volumes[0].StorageClassName = model.Delete, &class
	}
}

func TestNextDeletesAClaimToMoveItOnlyBesideAPrimary(t *testing.T) {
	r := run(t, plain(model.ByLabel))
	moved("fast")(r.cluster)
	r.next(plan.Progressing, "Delete Pod shop-2")
	r.remove("shop-2")
	result := r.next(plan.Progressing, "Patch PersistentVolumeClaim data-shop-0", "Patch PersistentVolumeClaim data-shop-2", "Patch Pod shop-0", "Delete PersistentVolumeClaim data-shop-2")
	if next := result.Actions[3].Replacement.(*corev1.PersistentVolumeClaim); *next.Spec.StorageClassName != "fast" {
		t.Errorf("the dry run is of %v", next.Spec)
	}
	delete(live[*corev1.Pod](r, "shop-0").Labels, defaultKeys.Role)
	r.next(plan.Progressing, "Create Pod shop-2")
}

func TestNextReplacesNoClaimTwiceThatAdmissionChanges(t *testing.T) {
	r := run(t, plain(model.ByLabel, moved("fast")))
	r.remove("shop-2", "data-shop-2")
	claim := r.next(plan.Progressing, "Create PersistentVolumeClaim data-shop-2").Actions[0].Object.(*corev1.PersistentVolumeClaim)

	r = run(t, plain(model.ByLabel, moved("fast")))
	admitted := live[*corev1.PersistentVolumeClaim](r, claim.Name)
	admitted.Spec.StorageClassName = ptr.To("rewritten")
	r.next(plan.Progressing, "Delete Pod shop-2")
	metav1.SetMetaDataAnnotation(&admitted.ObjectMeta, privateKeys.MadeFor, claim.Annotations[privateKeys.MadeFor])
	requireNote(t, r.next(plan.Settled), "StorageClassDiffers", "spec.volumes[0].storageClassName")
}

func TestClaimsAreShieldedFromGitOpsPruning(t *testing.T) {
	const options = "argocd.argoproj.io/sync-options"
	for set, want := range map[string]string{
		"":              "Prune=false,Delete=false",
		"Replace=true":  "Replace=true,Prune=false,Delete=false",
		"Prune=confirm": "Prune=confirm,Delete=false",
	} {
		r := run(t, plain(model.ByLabel, func(c *model.Cluster) { c.Spec.Annotations = map[string]string{options: set} }))
		got := live[*corev1.PersistentVolumeClaim](r, "data-shop-0").Annotations
		if got[options] != want || got["argocd.argoproj.io/compare-options"] != "IgnoreExtraneous" || got["kustomize.toolkit.fluxcd.io/prune"] != "disabled" {
			t.Errorf("with %q: %v", set, got)
		}
	}

	r := run(t, plain(model.ByLabel))
	live[*corev1.PersistentVolumeClaim](r, "data-shop-1").Annotations = nil
	requirePatch(t, r.next(plan.Progressing, "Patch PersistentVolumeClaim data-shop-1").Actions[0], "Prune=false")
}

func TestAStatefulSetRefusesWhatTakesAPlanner(t *testing.T) {
	for path, ask := range map[string]func(*model.Cluster){
		"spec.claims.whenChanged": moved("fast"),
		"environment.watchNodes":  func(c *model.Cluster) { c.Environment.WatchNodes = true },
	} {
		if _, err := podwright.Render(plain(model.ByLabel, ask), podwright.Options{Workload: podwright.StatefulSet}); err == nil || !strings.Contains(err.Error(), path) {
			t.Errorf("%s: got %v", path, err)
		}
	}
}
