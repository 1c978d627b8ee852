package build

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
)

// CloneRequest returns the request that fills a member's PVCs. Only a task that copies from a peer is told the source.
func CloneRequest(c *resolve.Resolved, member, source int32) JobRequest {
	request := JobRequest{Task: model.TaskClone, Name: naming.MemberJob(c.Name, string(model.TaskClone), member), Member: member}
	if c.Engine.Tasks[model.TaskClone].FromPeer {
		request.Env = []corev1.EnvVar{{Name: "PODWRIGHT_FROM", Value: naming.Member(c.Name, source)}}
	} else if id := c.Spec.ScaleOut.BackupID; id != "" {
		request.Env = []corev1.EnvVar{{Name: "PODWRIGHT_BACKUP_ID", Value: id}}
	}
	return request
}
