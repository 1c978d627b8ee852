// Package volumes makes the PVCs of a cluster's members.
package volumes

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/model"
)

// Claims returns a member's PVCs, in the order of spec.volumes. Members count from 0.
// A PVC has no owner reference, so its data outlives the cluster. It needs no image and no engine.
func Claims(cluster *model.Cluster, member int32) ([]*corev1.PersistentVolumeClaim, error) {
	c, err := resolve.Part(cluster, "spec.volumes", "spec.groups")
	if err != nil {
		return nil, err
	}
	if err := resolve.CheckMember(member); err != nil {
		return nil, err
	}
	return build.PVCs(c, member)
}

// Repository returns the PVC that holds the backups. It is nil unless spec.backup asks for one to be made.
func Repository(cluster *model.Cluster) (*corev1.PersistentVolumeClaim, error) {
	c, err := resolve.Part(cluster, "spec.backup.repository")
	if err != nil {
		return nil, err
	}
	return build.RepositoryPVC(c)
}
