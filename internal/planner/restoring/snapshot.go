package restoring

import (
	"maps"
	"slices"
	"time"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/converge"
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

// Queries asks for the snapshots that spec.bootstrap names, if any.
func Queries(c *resolve.Resolved) []plan.Query {
	if c.Spec.Bootstrap == nil || len(c.Spec.Bootstrap.Snapshot) == 0 {
		return nil
	}
	return []plan.Query{observed.SnapshotQuery(c, slices.Compact(slices.Sorted(maps.Values(c.Spec.Bootstrap.Snapshot)))...)}
}

// fromSnapshots creates the first member's data PVCs as a set, and releases it once all exist.
// It does not wait for them to bind, which under WaitForFirstConsumer takes the member's Pod.
func (r restorer) fromSnapshots(m *observed.Member) {
	snapshots := observed.Find[build.VolumeSnapshot](r.View, Queries(r.Cluster)[0])
	var creates []plan.Action
	usable := r.plan.RemoveJob(r.JobName(model.TaskRestore), "the bootstrap now uses snapshots")
	for i, volume := range r.Cluster.Volumes {
		name, live := r.Cluster.Spec.Bootstrap.Snapshot[volume.Name], m.PVCs[i]
		path := "spec.bootstrap.snapshot[" + volume.Name + "]"
		switch {
		case !volume.Data:
		case live == nil:
			source := r.readySnapshot(snapshots, name, path)
			pvc := r.plan.NewPVC(m, i, observed.Filling, observed.BootstrapBySnapshot)
			if source == nil || pvc == nil {
				usable = false
				continue
			}
			build.FromSnapshot(r.Cluster, pvc, source)
			creates = append(creates, converge.Create(pvc, "spec.bootstrap fills it from snapshot "+name))
		case observed.Deleting(live):
			usable = false
			r.plan.Wait(plan.ReasonDeletingClaims, "PVC "+live.Name+" is being deleted")
		case live.Spec.DataSource == nil || live.Spec.DataSource.Name != name:
			usable = false
			r.plan.Block(plan.ReasonBootstrapFailed, path, "PVC "+live.Name+" exists and was not made from snapshot "+name+": delete it")
		}
	}
	if usable && len(creates) == 0 {
		r.state.Reached = reachedBy(snapshots)
		r.finishBootstrap(m, "")
	} else if usable {
		r.plan.Do(creates...)
	}
}

// reachedBy says how recent the data of a set of snapshots is, if they tell.
func reachedBy(snapshots []*build.VolumeSnapshot) string {
	if len(snapshots) == 0 {
		return ""
	}
	earliest := slices.MinFunc(snapshots, func(a, b *build.VolumeSnapshot) int { return a.Status.CreationTime.Compare(b.Status.CreationTime.Time) })
	if earliest.Status.CreationTime.IsZero() {
		return ""
	}
	return "the data goes up to " + earliest.Status.CreationTime.UTC().Format(time.RFC3339) + ", when snapshot " + earliest.Name + " was taken"
}

func (r restorer) readySnapshot(snapshots []*build.VolumeSnapshot, name, path string) *build.VolumeSnapshot {
	switch i := slices.IndexFunc(snapshots, func(s *build.VolumeSnapshot) bool { return s.Name == name }); {
	case i < 0 || observed.Deleting(snapshots[i]):
		r.plan.Block(plan.ReasonSnapshotMissing, path, "there is no VolumeSnapshot "+name+" in namespace "+r.Cluster.Namespace)
	case snapshots[i].Status.ReadyToUse:
		return snapshots[i]
	case snapshots[i].Status.Error.Message != "" && r.plan.AwaitsRetry(snapshots[i]):
	case snapshots[i].Status.Error.Message != "":
		r.plan.Block(plan.ReasonSnapshotFailed, path, "VolumeSnapshot "+name+" is not usable: "+snapshots[i].Status.Error.Message)
	default:
		r.plan.Wait(plan.ReasonSnapshotNotReady, "VolumeSnapshot "+name+" is not ready to use yet")
	}
	return nil
}
