package build

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/quantity"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/naming"
)

// PVC returns a member's PVC for one volume. Claims carry no stamp: they are created once, and
// afterwards only patched.
func PVC(c *resolve.Resolved, volume resolve.Volume, member int32) (*corev1.PersistentVolumeClaim, error) {
	for _, own := range c.For(member).Volumes {
		if own.Name == volume.Name {
			volume = own
		}
	}
	pvc := volumePVC(c, volume, c.ClaimName(volume.Name, member))
	pvc.Labels[c.Keys.Member] = strconv.Itoa(int(member))
	if pvc.Name != naming.Claim(c.Name, volume.Name, member) {
		metav1.SetMetaDataAnnotation(&pvc.ObjectMeta, c.Private.Named, pvc.Name)
	}
	return finishPVC(c, pvc)
}

// finishPVC lists the user's keys on the PVC, so that removing one from the model can be seen.
func finishPVC(c *resolve.Resolved, pvc *corev1.PersistentVolumeClaim) (*corev1.PersistentVolumeClaim, error) {
	pvc, err := resolve.Overlay(c, pvc)
	if err != nil {
		return nil, err
	}
	if owned := userKeys(c, pvc.Labels) + ";" + userKeys(c, pvc.Annotations); owned != ";" {
		metav1.SetMetaDataAnnotation(&pvc.ObjectMeta, c.Keys.Owned, owned)
	}
	ShieldFromPruning(&pvc.ObjectMeta)
	return pvc, nil
}

// ShieldFromPruning keeps GitOps tools from deleting a PVC, or what goes with one. Argo CD takes an object that has no owner for an
// Application's own if app.kubernetes.io/instance has its name. An option that the user has set stands.
func ShieldFromPruning(meta *metav1.ObjectMeta) {
	for _, shield := range [...]struct{ key, option, value string }{
		{"argocd.argoproj.io/sync-options", "Prune=", "false"},
		{"argocd.argoproj.io/sync-options", "Delete=", "false"},
		{"argocd.argoproj.io/compare-options", "IgnoreExtraneous", ""},
		{"kustomize.toolkit.fluxcd.io/prune", "", "disabled"},
	} {
		if set := meta.Annotations[shield.key]; set == "" || !strings.Contains(set, shield.option) {
			metav1.SetMetaDataAnnotation(meta, shield.key, strings.TrimPrefix(set+","+shield.option+shield.value, ","))
		}
	}
}

func userKeys(c *resolve.Resolved, entries map[string]string) string {
	var keys []string
	for key := range entries {
		if inOwnDomain := strings.HasPrefix(key, c.Keys.Domain+"/") && !c.Keys.Has(key); inOwnDomain || !c.Reserved(key) {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return strings.Join(keys, ",")
}

// PVCs returns a member's PVCs, in the order of the spec's volumes.
func PVCs(c *resolve.Resolved, member int32) ([]*corev1.PersistentVolumeClaim, error) {
	pvcs := make([]*corev1.PersistentVolumeClaim, len(c.Volumes))
	for i, volume := range c.Volumes {
		var err error
		if pvcs[i], err = PVC(c, volume, member); err != nil {
			return nil, err
		}
	}
	return pvcs, nil
}

// RepositoryPVC returns the PVC that holds the backups, or nil unless Podwright is to make it.
func RepositoryPVC(c *resolve.Resolved) (*corev1.PersistentVolumeClaim, error) {
	backup := c.Spec.Backup
	if backup == nil || backup.Repository.Volume == nil || backup.Repository.Volume.Size == nil {
		return nil, nil
	}
	volume := backup.Repository.Volume
	// Members may archive to it, each from its own node.
	mode := cmp.Or(volume.AccessMode, corev1.ReadWriteMany)
	return finishPVC(c, newPVC(c, naming.RepositoryClaim(c.Name), *volume.Size, volume.StorageClassName, mode))
}

func volumePVC(c *resolve.Resolved, volume resolve.Volume, name string) *corev1.PersistentVolumeClaim {
	pvc := newPVC(c, name, volume.Size, volume.StorageClassName, corev1.ReadWriteOnce)
	pvc.Labels[c.Keys.Volume] = volume.Name
	if len(volume.AccessModes) > 0 {
		pvc.Spec.AccessModes = slices.Clone(volume.AccessModes)
	}
	return pvc
}

func newPVC(c *resolve.Resolved, name string, size resource.Quantity, class *string, mode corev1.PersistentVolumeAccessMode) *corev1.PersistentVolumeClaim {
	pvc := &corev1.PersistentVolumeClaim{
		TypeMeta:   kind.PVC.Type(),
		ObjectMeta: c.Meta(kind.PVC, name),
		Spec: corev1.PersistentVolumeClaimSpec{
			AccessModes: []corev1.PersistentVolumeAccessMode{mode},
			Resources:   corev1.VolumeResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceStorage: size.DeepCopy()}},
		},
	}
	if class != nil {
		pvc.Spec.StorageClassName = ptr.To(*class)
	}
	return pvc
}

// Enlarge makes a new PVC at least as large as size. It records what the model asked for, so that
// the difference is not later taken for a wish to shrink.
func Enlarge(c *resolve.Resolved, pvc *corev1.PersistentVolumeClaim, size resource.Quantity) {
	asked := pvc.Spec.Resources.Requests[corev1.ResourceStorage]
	if size.Cmp(asked) <= 0 {
		return
	}
	if pvc.Annotations[c.Private.Size] == "" {
		metav1.SetMetaDataAnnotation(&pvc.ObjectMeta, c.Private.Size, asked.String())
	}
	pvc.Spec.Resources.Requests = corev1.ResourceList{corev1.ResourceStorage: size.DeepCopy()}
}

// AskedSize returns the size that the model asked of a PVC, which [Enlarge] may have raised.
func AskedSize(c *resolve.Resolved, pvc *corev1.PersistentVolumeClaim) resource.Quantity {
	if size, recorded := quantity.Parse(pvc.Annotations[c.Private.Size]); recorded {
		return size
	}
	return pvc.Spec.Resources.Requests[corev1.ResourceStorage]
}
