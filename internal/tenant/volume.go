package tenant

import (
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
)

var (
	volumeSources    = names("emptyDir configMap secret downwardAPI projected image persistentVolumeClaim ephemeral nfs csi")
	projectedSources = names("configMap secret downwardAPI serviceAccountToken clusterTrustBundle")
)

func (s *search) volume(path string, volume *corev1.Volume) {
	only(s, path, &volume.VolumeSource, volumeSources)
	if pvc := volume.PersistentVolumeClaim; pvc != nil && !s.ownsPVC(volume.Name, pvc.ClaimName) {
		s.need(path, "persistentVolumeClaim", pvc.ClaimName, "claims", s.allowed.Claims)
	}
	if volume.Ephemeral != nil && volume.Ephemeral.VolumeClaimTemplate != nil {
		template, at := volume.Ephemeral.VolumeClaimTemplate, path+".ephemeral.volumeClaimTemplate"
		s.metadata(at+".metadata", &template.ObjectMeta)
		s.pvc(at+".spec", &template.Spec)
	}
	if volume.NFS != nil {
		s.need(path, "nfs", volume.NFS.Server, "nfsServers", s.allowed.NFSServers)
	}
	if volume.CSI != nil {
		s.need(path, "csi", volume.CSI.Driver, "csiDrivers", s.allowed.CSIDrivers)
	}
	if volume.Projected != nil {
		for i := range volume.Projected.Sources {
			only(s, item(path, "projected.sources", strconv.Itoa(i)), &volume.Projected.Sources[i], projectedSources)
		}
	}
}

// ownsPVC goes by names, which no two clusters share, until a plan knows better. A template's PVCs have none yet.
func (s *search) ownsPVC(volume, pvc string) bool {
	if s.pvcs != nil {
		return s.pvcs.Has(pvc)
	}
	cluster := s.cluster
	member, forVolume := strings.CutPrefix(pvc, volume+"-")
	_, forMember := naming.MemberOf(cluster.Name, member)
	return pvc == "" || pvc == naming.RepositoryClaim(cluster.Name) ||
		forVolume && forMember && slices.ContainsFunc(cluster.Spec.Volumes, func(v model.Volume) bool { return v.Name == volume })
}

// CheckAdoption refuses to adopt PVCs that are not listed. One with the usual name may still be someone else's.
func (p *Policy) CheckAdoption() error {
	if p == nil || p.cluster.Spec.Adopt == nil {
		return nil
	}
	for _, volume := range p.cluster.Spec.Volumes {
		for member := range max(*p.cluster.Spec.Members, int32(len(volume.ClaimNames))) {
			if pvc := p.cluster.ClaimName(volume.Name, member); !matches(p.allowed.Claims, pvc) {
				return field.Forbidden(field.NewPath("spec", "adopt"), "a tenant may not take over PVC "+pvc+": have it listed in environment.tenant.claims")
			}
		}
	}
	return nil
}
