package cost

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/podwright/podwright/plan"
)

func ofPVC(ref plan.Ref, was, now *corev1.PersistentVolumeClaim) []Effect {
	switch {
	case was == nil, now == nil && isShielded(was):
		return nil
	case now == nil:
		return []Effect{{Kind: Deletion, To: ref}}
	}
	const size = "spec.resources.requests.storage"
	rest := now.Spec
	rest.Resources, rest.VolumeAttributesClassName = was.Spec.Resources, was.Spec.VolumeAttributesClassName
	switch growth := now.Spec.Resources.Requests.Storage().Cmp(*was.Spec.Resources.Requests.Storage()); {
	case !equality.Semantic.DeepEqual(was.Spec, rest):
		return []Effect{{Refusal, ref, "spec"}}
	case growth < 0:
		return []Effect{{Refusal, ref, size}}
	case growth > 0:
		return []Effect{{Resize, ref, size}}
	}
	return nil
}

// isShielded reports whether neither Flux nor Argo CD would prune a PVC.
func isShielded(pvc *corev1.PersistentVolumeClaim) bool {
	return pvc.Annotations["kustomize.toolkit.fluxcd.io/prune"] == "disabled" && strings.Contains(pvc.Annotations["argocd.argoproj.io/sync-options"], "Prune=false")
}
