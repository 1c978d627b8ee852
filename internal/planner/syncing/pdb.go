package syncing

import (
	policyv1 "k8s.io/api/policy/v1"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/internal/resolve"
)

func (o *Objects) syncPDBs() {
	if o.view.Hibernates() && !o.view.Some((*observed.Member).HasPod) {
		// One that asks for Pods of a cluster that has none would set alerts off.
		return
	}
	type demand struct {
		members int32
		led     bool
	}
	c, d := o.view.Cluster, demand{meantToRun(o.view), o.view.Primary != nil}
	pdbs, err := resolve.MemoFor(c, "PDBs", d, func() ([]*policyv1.PodDisruptionBudget, error) { return build.PDBs(c, d.members, d.led) })
	o.plan.Fail(err)
	for _, pdb := range pdbs {
		o.Sync(pdb)
	}
}

// meantToRun counts the members for the PodDisruptionBudget. One that is scaled away counts until it stops, or a drain
// could take several at once. A new one counts once it has its data, or no node could be drained while it is
// cloned. One that has lost its data goes on counting, even while it is out of the membership, which only the live
// PodDisruptionBudget remembers.
func meantToRun(v *observed.View) int32 {
	var present, before int32
	switch {
	case v.Membership != nil:
		present = int32(len(v.Membership.Members))
	case !v.EverHadData():
		return v.Cluster.Members
	default:
		present = int32(v.Count(func(m *observed.Member) bool {
			expected := m.Wanted || m.Running()
			canServe := expected && v.HasCurrentData(m)
			return m.Ready() || canServe
		}))
	}
	if live := observed.Live[policyv1.PodDisruptionBudget](v, kind.PDB, v.Cluster.Base); live != nil {
		before = min(v.Cluster.Members, build.Counted(v.Cluster, live))
	}
	return max(present, before)
}
