package syncing

import (
	"slices"

	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/planner/safety"
)

const clusterDeleted = "the cluster is deleted"

// TearDown removes the cluster: its Jobs and members, then what they needed. The members' PVCs stay
// unless the spec says otherwise, and the repository's always does.
func (o *Objects) TearDown() {
	if jobsGone := o.removeJobs(); !o.stopMembers() || !jobsGone {
		return
	}
	o.plan.Do(o.plan.AgentObjectDeletions(clusterDeleted)...)
	o.Prune(clusterDeleted)
	for _, m := range o.view.Members {
		if safety.MayDeleteWithCluster(o.view, m) {
			o.plan.DeletePVCs(m, slices.Concat(m.PVCs, m.LeftoverPVCs), clusterDeleted+", and spec.claims.whenDeleted is Delete")
		}
	}
}

// removeJobs reports whether the Jobs are gone, and the CronJobs that would make more.
func (o *Objects) removeJobs() bool {
	gone := true
	for _, name := range kind.CronJob.Names(kind.Cluster{Name: o.view.Cluster.Name}) {
		if schedule := o.find(kind.CronJob, name); schedule != nil && o.view.Ours(schedule) {
			gone = false
			o.delete(schedule, nil, clusterDeleted)
		}
	}
	for _, job := range o.view.SortedJobs() {
		gone = o.plan.RemoveJob(job.Name, clusterDeleted) && gone
	}
	return gone
}

// stopMembers reports whether no member has a Pod. Until then the agent needs its lock and its rights, and would
// write its objects again.
//
//guard:return o.plan.StopAll(clusterDeleted) || true breaks TestNextTearsDownOnlyWhatIsOurs
func (o *Objects) stopMembers() bool {
	for _, m := range o.view.Members {
		// A Pod of ours goes even if a PVC of its name is someone else's.
		o.plan.Release(m)
	}
	return o.plan.StopAll(clusterDeleted)
}
