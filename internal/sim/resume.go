package sim

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

// line is what a PVC's marks say of its data. Each upgrade is taken to have gone one major version on.
type line struct{ restore, upgrade int32 }

func (l line) compare(other line) int {
	return cmp.Or(cmp.Compare(l.restore, other.restore), cmp.Compare(l.upgrade, other.upgrade))
}

// awaitsLabel returns the member whose PVC an adoption has yet to label, if obj is one.
func (s *Sim) awaitsLabel(obj plan.Object) string {
	number := slices.Index(s.Cluster.Spec.Volumes[0].ClaimNames, obj.GetName())
	if number < 0 || s.memberOf(obj) != "" {
		return ""
	}
	return s.member(number)
}

// Resume takes over a cluster as an operator left it, and takes it through steps. Each disk is taken to hold
// what its PVC's marks say, and the members with the latest restore's data to have every row.
// The engine counts the peers that have a seat.
func Resume(profile Profile, state model.State, objects []plan.Object, steps []Step) (*Sim, string, error) {
	s := profile.start(&transcript{})
	s.State = state
	lines := map[string]line{}
	var joined []string
	for _, obj := range objects {
		if s.Put(obj); obj.GetAnnotations()[s.Private.JoinState] != "" {
			joined = append(joined, s.memberOf(obj))
		}
		if member := s.awaitsLabel(obj); member != "" {
			s.old.members, s.old.succeeded, lines[member] = s.old.members+1, true, line{}
		} else if annotations := obj.GetAnnotations(); annotations[s.Private.Data] == "filling" {
			s.disks[obj.GetUID()] = Disk{Partial: obj.(*corev1.PersistentVolumeClaim).Spec.DataSource == nil}
		} else if annotations[s.Private.Data] == "filled" {
			lines[s.memberOf(obj)] = line{ptr.Deref(number(annotations[s.Private.RestoreID]), 0), ptr.Deref(number(annotations[s.Private.UpgradeID]), 0)}
		}
	}
	for _, each := range slices.Compact(slices.SortedFunc(maps.Values(lines), line.compare)) {
		s.Acked = s.newHistory(History{Restore: int64(each.restore), Major: int(each.upgrade), served: true, roll: rollOf(joined)})
		for member, own := range lines {
			if own == each {
				s.write(member, Disk{Data: s.Acked, ran: true})
			}
		}
	}
	for _, job := range s.jobs() {
		if member := s.memberOf(job); s.taskOf(job) == model.TaskUpgrade && job.Status.Conditions[0].Type == batchv1.JobComplete {
			disk := s.Disk(member)
			disk.prepared, disk.preparedFor = strconv.FormatInt(s.Cluster.Spec.Upgrade.ID, 10), majorOf(s.Cluster.Spec.Image)
			s.write(member, disk)
		}
	}
	for _, snapshot := range s.List(snapshotKind) {
		s.disks[snapshot.GetUID()] = Disk{Data: s.Acked}
	}
	if state.Backup.Base != "" {
		s.Backups = append(s.Backups, Backup{s.Acked, repositoryOf(s.Cluster)})
	}
	for _, pod := range s.MemberPods() {
		if Ready(pod) && s.labelled(pod) {
			s.Leader = pod.Name
		}
	}
	s.doAll(steps)
	return s, s.transcript.text(), s.err
}
