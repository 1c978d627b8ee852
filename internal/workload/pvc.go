package workload

import corev1 "k8s.io/api/core/v1"

// AwaitsSnapshot reports whether a PVC, which may be nil, has yet to be provisioned from the snapshot of a name.
// Such a PVC holds nothing, and never binds once the snapshot is gone.
func AwaitsSnapshot(pvc *corev1.PersistentVolumeClaim, snapshot string) bool {
	if pvc == nil || pvc.Spec.DataSource == nil {
		return false
	}
	unbound := pvc.Status.Phase != corev1.ClaimBound && pvc.Spec.VolumeName == ""
	return unbound && pvc.Spec.DataSource.Name == snapshot
}
