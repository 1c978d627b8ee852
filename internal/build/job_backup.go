package build

import (
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/model"
)

// BackupRequest returns the request for a backup of a cluster that has spec.backup.
// The cause is first, scheduled, requested or clone.
func BackupRequest(c *resolve.Resolved, name, id, cause string) JobRequest {
	env := []corev1.EnvVar{{Name: "PODWRIGHT_BACKUP_CAUSE", Value: cause}}
	if keep := c.Spec.Backup.Keep; keep > 0 {
		env = append(env, corev1.EnvVar{Name: "PODWRIGHT_KEEP", Value: strconv.Itoa(int(keep))})
	}
	if days := c.Spec.Backup.KeepDays; days > 0 {
		env = append(env, corev1.EnvVar{Name: "PODWRIGHT_KEEP_DAYS", Value: strconv.Itoa(int(days))})
	}
	return JobRequest{Task: model.TaskBackup, Name: name, ID: id, Env: env}
}

// scratchPVCs adds, in place of a member's PVCs, ones of the same size and class that go with the Pod.
// They lack the cluster's label, so that nothing takes them for a member's.
func (b podBuilder) scratchPVCs() {
	for _, volume := range b.c.Volumes {
		template := &corev1.PersistentVolumeClaimTemplate{Spec: volumePVC(b.c, volume, "").Spec}
		b.spec.Volumes = append(b.spec.Volumes, corev1.Volume{
			Name: volume.Name, VolumeSource: corev1.VolumeSource{Ephemeral: &corev1.EphemeralVolumeSource{VolumeClaimTemplate: template}},
		})
	}
}
