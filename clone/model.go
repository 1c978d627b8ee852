package clone

import (
	"maps"
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/converge"
	"github.com/podwright/podwright/internal/invalid"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
)

// Snapshot returns a VolumeSnapshot of a running member's data volume, in the class that
// spec.scaleOut.snapshotClassName names or else the driver's default.
//
// It is an error if the engine cannot start from such a copy, or if the data spans volumes, since
// separate snapshots are not of one moment.
func Snapshot(cluster *model.Cluster, member int32, name string) (*unstructured.Unstructured, error) {
	c, err := resolveMember(cluster, member)
	if err != nil {
		return nil, err
	}
	var errs field.ErrorList
	var data []string
	for _, volume := range c.Volumes {
		if volume.Data {
			data = append(data, volume.Name)
		}
	}
	if len(data) != 1 {
		errs = append(errs, field.Invalid(field.NewPath("spec", "volumes"), data, "a snapshot needs all the data on one volume: clone from a backup"))
	} else if name == naming.Snapshot(c.Name, data[0]) {
		errs = append(errs, field.Invalid(field.NewPath("name"), name, "Next deletes the temporary snapshot of this name: pick another"))
	}
	if !c.Engine.SnapshotSafe {
		errs = append(errs, field.Forbidden(field.NewPath("engine", "snapshotSafe"), "the engine cannot start from a snapshot of a running member: clone from a backup"))
	}
	for _, message := range validation.IsDNS1123Subdomain(name) {
		errs = append(errs, field.Invalid(field.NewPath("name"), name, message))
	}
	if len(errs) > 0 {
		return nil, invalid.Error(errs)
	}
	return build.Snapshot(c, build.SnapshotRequest{Name: name, Volume: data[0], Member: member, Class: c.Spec.ScaleOut.SnapshotClassName})
}

// Claims returns a new member's PVCs, in the order of spec.volumes. Each data PVC is a copy of the
// VolumeSnapshot that snapshots holds under the volume's name, and at least as large. Other PVCs are empty.
//
// Pass the snapshots as the API server returns them once they are ready to use. If any data volume
// lacks one, there is an error and no PVC. Several snapshots must be of one moment, such as those of
// a stopped member. Keep them until the PVCs are bound.
func Claims(cluster *model.Cluster, member int32, snapshots map[string]*unstructured.Unstructured) ([]*corev1.PersistentVolumeClaim, error) {
	c, err := resolveMember(cluster, member)
	if err != nil {
		return nil, err
	}
	pvcs, err := build.PVCs(c, member)
	if err != nil {
		return nil, err
	}
	var errs field.ErrorList
	path := field.NewPath("snapshots")
	for i, volume := range c.Volumes {
		if !volume.Data {
			continue
		}
		snapshot, fieldErr := readSnapshot(c, snapshots[volume.Name], path.Key(volume.Name))
		if fieldErr != nil {
			errs = append(errs, fieldErr)
			continue
		}
		build.FromSnapshot(c, pvcs[i], snapshot)
	}
	for _, name := range slices.Sorted(maps.Keys(snapshots)) {
		if !slices.ContainsFunc(c.Volumes, func(v resolve.Volume) bool { return v.Data && v.Name == name }) {
			errs = append(errs, field.Invalid(path.Key(name), name, "no data volume has this name: remove the entry"))
		}
	}
	if len(errs) > 0 {
		return nil, invalid.Error(errs)
	}
	return pvcs, nil
}

func readSnapshot(c *resolve.Resolved, obj *unstructured.Unstructured, path *field.Path) (*build.VolumeSnapshot, *field.Error) {
	if obj == nil {
		return nil, field.Required(path, "the data volumes are cloned as a set: give a snapshot of each")
	}
	switch snapshot, err := converge.As[build.VolumeSnapshot](obj); {
	case err != nil:
		return nil, field.Invalid(path, obj.GetName(), err.Error())
	case snapshot.Name == "" || snapshot.Namespace != c.Namespace:
		return nil, field.Invalid(path, snapshot.Namespace+"/"+snapshot.Name, "use a named snapshot in namespace "+c.Namespace)
	case !snapshot.Status.ReadyToUse || snapshot.DeletionTimestamp != nil:
		return nil, field.Invalid(path, snapshot.Name, "the snapshot is not ready to use: read it again once it is")
	default:
		return snapshot, nil
	}
}

// Job returns the Job that fills a new member's PVCs, which must exist and be in no Pod's use.
//
// It restores the backup that spec.scaleOut.backupID names, or else the latest. For an engine whose
// clone task copies from a peer, it copies the running member source, which is otherwise ignored.
func Job(cluster *model.Cluster, member, source int32) (*batchv1.Job, error) {
	c, err := resolveMember(cluster, member)
	if err != nil {
		return nil, err
	}
	switch task, offered := c.Engine.Tasks[model.TaskClone]; {
	case task.FromPeer && (source == member || resolve.CheckMember(source) != nil):
		return nil, field.Invalid(field.NewPath("source"), source, "use the number of another member, which is running")
	case offered && !task.FromPeer && c.Spec.Backup == nil:
		return nil, field.Required(field.NewPath("spec", "backup"), "the clone task restores from the cluster's repository")
	}
	return build.Job(c, build.CloneRequest(c, member, source))
}

func resolveMember(cluster *model.Cluster, member int32) (*resolve.Resolved, error) {
	c, err := resolve.Cluster(cluster)
	if err != nil {
		return nil, err
	}
	return c, resolve.CheckMember(member)
}
