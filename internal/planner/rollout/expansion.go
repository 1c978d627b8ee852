package rollout

import (
	"cmp"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/converge"
	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/planner/draft"
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/plan"
)

const replaceInstead = "; spec.claims.whenChanged can have a member's data PVCs replaced"

func asksForMore(desired, live *corev1.PersistentVolumeClaim) bool {
	return desired.Spec.Resources.Requests.Storage().Cmp(*live.Spec.Resources.Requests.Storage()) > 0
}

// resizePVC brings a PVC to the desired size where a patch can, and reports on what it cannot change.
func (r rollout) resizePVC(live, desired *corev1.PersistentVolumeClaim, path func() string) {
	if observed.Deleting(live) {
		return
	}
	if observed.HasOtherClass(live, desired) {
		r.plan.Remark(plan.ReasonStorageClassDiffers, path()+".storageClassName", fmt.Sprintf("a PVC's class cannot change, so existing PVCs keep %q and only new ones get %q",
			ptr.Deref(live.Spec.StorageClassName, ""), *desired.Spec.StorageClassName)+replaceInstead)
	}
	want, asked, has := *desired.Spec.Resources.Requests.Storage(), *live.Spec.Resources.Requests.Storage(), observed.SizeOf(live)
	grows, bound := asksForMore(desired, live), live.Status.Phase == corev1.ClaimBound
	switch {
	case grows && !bound && r.Hibernates():
		r.plan.Remark(plan.ReasonClaimNotBound, "spec.hibernate", "PVC "+live.Name+" can grow once it is bound, which may take a Pod")
	case grows && !bound:
		r.plan.Wait(plan.ReasonClaimNotBound, "PVC "+live.Name+" can grow once it is bound")
	case grows:
		r.requestSize(live, want, "it grows from "+asked.String()+" to "+want.String())
	case want.Cmp(asked) < 0 && want.Cmp(has) > 0:
		r.requestSize(live, want, "it has not grown to "+asked.String()+", and "+want.String()+" will do")
	case has.Cmp(asked) < 0:
		r.reportExpansion(live, path()+".size")
	case want.Cmp(build.AskedSize(r.Cluster, live)) < 0:
		r.plan.Remark(plan.ReasonClaimCannotShrink, path()+".size", "a PVC never shrinks, so the PVCs of "+asked.String()+" stay as they are"+replaceInstead)
	}
}

func (r rollout) requestSize(live *corev1.PersistentVolumeClaim, size resource.Quantity, reason string) {
	keys := &r.Cluster.Private
	outdated := draft.Edits{keys.Size: nil}
	if _, has := live.Annotations[keys.MadeFor]; has {
		outdated[keys.MadeFor] = nil
	}
	action, err := converge.MergePatch(live, kind.PVC.APIVersion, kind.PVC.Name, reason, map[string]any{
		"metadata": map[string]draft.Edits{"annotations": outdated},
		"spec":     map[string]corev1.VolumeResourceRequirements{"resources": {Requests: corev1.ResourceList{corev1.ResourceStorage: size}}},
	})
	r.plan.Fail(err)
	// A class without expansion refuses it for ever, and so does a server before 1.32 if it lowers the request.
	r.plan.DoLast(action)
}

func (r rollout) reportExpansion(pvc *corev1.PersistentVolumeClaim, path string) {
	has := pvc.Status.Capacity.Storage().String()
	message := "PVC " + pvc.Name + " has " + has + " of the " + pvc.Spec.Resources.Requests.Storage().String() + " that it asks for"
	var onNode bool
	for _, condition := range pvc.Status.Conditions {
		if condition.Status == corev1.ConditionTrue {
			message += ": " + cmp.Or(strings.TrimSuffix(condition.Message, "."), string(condition.Type))
			onNode = onNode || condition.Type == corev1.PersistentVolumeClaimFileSystemResizePending
		}
	}
	switch {
	case observed.ExpansionFailed(pvc):
		r.plan.Block(plan.ReasonExpansionFailed, path, message+". Ask for a size above "+has+" that the storage can give"+replaceInstead)
	case r.Hibernates():
		r.plan.Remark(plan.ReasonClaimGrowing, "spec.hibernate", message)
	case onNode:
		// Every expansion passes through this state, and with no clock a restart here would be one for each.
		r.plan.Wait(plan.ReasonClaimNeedsRestart, message+". If that lasts, its driver grows a file system only as it mounts it: change spec.rollout.restartID")
	default:
		r.plan.Wait(plan.ReasonClaimGrowing, message)
	}
}
