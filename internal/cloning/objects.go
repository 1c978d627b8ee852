package cloning

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/podwright/podwright/internal/job"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/internal/step"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
)

// SnapshotRequest asks for a VolumeSnapshot of one member's volume.
type SnapshotRequest struct {
	Name, Volume string
	Member       int32
	// Class may be empty, for the driver's default.
	Class string
	// ID is kept in the annotation Keys.Request, unless it is empty.
	ID string
}

// NewSnapshot returns the VolumeSnapshot for a request, with the spec's overlays applied.
func NewSnapshot(c *resolve.Resolved, request SnapshotRequest) (*unstructured.Unstructured, error) {
	spec := map[string]any{"source": map[string]any{"persistentVolumeClaimName": naming.Claim(c.Name, request.Volume, request.Member)}}
	if request.Class != "" {
		spec["volumeSnapshotClassName"] = request.Class
	}
	meta := c.Meta(step.SnapshotKind, request.Name)
	meta.Labels[c.Keys.Volume] = request.Volume
	if request.ID != "" {
		resolve.Add(&meta, nil, map[string]string{c.Keys.Request: request.ID})
	}
	snapshot := &unstructured.Unstructured{Object: map[string]any{"apiVersion": step.SnapshotVersion, "kind": step.SnapshotKind, "spec": spec}}
	snapshot.SetName(meta.Name)
	snapshot.SetNamespace(meta.Namespace)
	snapshot.SetLabels(meta.Labels)
	snapshot.SetAnnotations(meta.Annotations)
	snapshot.SetOwnerReferences(meta.OwnerReferences)
	return resolve.Overlay(c, snapshot)
}

func fromPeer(c *resolve.Resolved) bool { return c.Engine.Tasks[model.TaskClone].FromPeer }

func jobName(c *resolve.Resolved, member int32) string {
	return naming.MemberJob(c.Name, string(model.TaskClone), member)
}

// Request returns the request that fills a member's claims. Only a task that copies from a peer is told the source.
func Request(c *resolve.Resolved, member, source int32) job.Request {
	request := job.Request{Task: model.TaskClone, Name: jobName(c, member), Member: member}
	if fromPeer(c) {
		request.Env = []corev1.EnvVar{{Name: "PODWRIGHT_FROM", Value: naming.Member(c.Name, source)}}
	} else if id := c.Spec.ScaleOut.BackupID; id != "" {
		request.Env = []corev1.EnvVar{{Name: "PODWRIGHT_BACKUP_ID", Value: id}}
	}
	return request
}
