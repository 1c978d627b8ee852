package restoring

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/internal/planner/safety"
	"github.com/podwright/podwright/internal/workload"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

// target returns the member that a restore overwrites. Where there is a choice, it is not the one with the newest data,
// so that a restore which fails can be abandoned with every row.
//
// While the cluster runs, a replica that is ready shows that a Job can run on its PVCs. The saved state carries that
// choice through the stop.
//
//guard:return cmp.Or(r.halfRestored(), safety.FirstToStart(r.View), r.cheapestTarget()) breaks TestCases/an abandoned restore loses no row
func (r restorer) target() *observed.Member {
	if r.CallerNamesPrimary() || r.peersHaveNoChoice() {
		return r.cheapestTarget()
	}
	chosen := func(m *observed.Member) bool { return r.Available() && m.Ready() }
	if pastCheck := r.state.ID == r.asked && r.state.Phase != model.RestoreChecking; pastCheck {
		chosen = func(m *observed.Member) bool { return ptr.Equal(r.state.Member, &m.Number) }
	}
	first := safety.FirstToStart(r.View)
	replica := r.First(func(m *observed.Member) bool { return r.canBeTarget(m) && m != r.Server && m != first && chosen(m) })
	return cmp.Or(replica, r.cheapestTarget())
}

// peersHaveNoChoice reports whether there is no primary to spare, or a peer has less to lose than any replica.
func (r restorer) peersHaveNoChoice() bool {
	if !r.Peers() {
		return false
	}
	return r.Cluster.Engine.Primary.By == model.ByNone || r.Some(func(m *observed.Member) bool { return r.canBeTarget(m) && r.isPeerWithoutItsData(m) })
}

// cheapestTarget returns the member whose data is worth least, going by the PVCs alone.
func (r restorer) cheapestTarget() *observed.Member {
	if r.CallerNamesPrimary() {
		return r.firstMember()
	}
	first, half := safety.FirstToStart(r.View), r.halfRestored()
	for _, preferred := range []func(*observed.Member) bool{
		func(m *observed.Member) bool { return m == half },
		func(m *observed.Member) bool {
			return m.FillsFor(observed.ForRestore) || m.FillsFor(observed.ForBootstrap)
		},
		r.isPeerWithoutItsData,
		func(m *observed.Member) bool { return m != first && m != r.LastPrimary },
		func(m *observed.Member) bool { return m != first },
	} {
		if m := r.First(func(m *observed.Member) bool { return r.canBeTarget(m) && preferred(m) }); m != nil {
			return m
		}
	}
	// A replica whose PVC is lost is still the better one to wait for.
	return cmp.Or(r.First(func(m *observed.Member) bool { return m.Wanted && m != first && r.Electable(m) }), r.firstMember())
}

func (r restorer) isPeerWithoutItsData(m *observed.Member) bool {
	whole := r.HasJoined(m) && m.Data != observed.Broken
	return r.Membership != nil && !whole
}

// firstMember returns the member that spec.primary names, or else the first that may become the primary.
func (r restorer) firstMember() *observed.Member {
	if m := r.Member(r.RequestedPrimary); m != nil && m.Wanted && r.Electable(m) {
		return m
	}
	return r.First(r.Electable)
}

// canBeTarget reports whether a member could be restored, and then become the primary. One with neverPrimary could not.
//
//guard:return m.Wanted && m.LostPVC() == nil breaks TestCases/a restore passes over
func (r restorer) canBeTarget(m *observed.Member) bool {
	return m.Wanted && m.LostPVC() == nil && r.Electable(m)
}

// blockOnUnfitTarget keeps a cluster that serves from being stopped for a member on which no Job could start.
// It reports whether it does.
//
//guard:return false breaks TestCases/a restore stops nobody for
func (r restorer) blockOnUnfitTarget(target *observed.Member) bool {
	unfit := r.First(func(m *observed.Member) bool { return r.wouldFill(m, target) && r.canRunNoPod(m) })
	if unfit == nil || !r.Available() {
		return false
	}
	r.plan.Block(plan.ReasonRestoreTargetUnfit, "spec.restore", "the restore would fill the PVCs of "+unfit.Name+", on which no Pod can start, so nothing is stopped: "+
		"mend that member, or lower spec.members to 1 to restore over the primary's data")
	return true
}

// wouldFill reports whether the restore needs a Job on a member.
//
//guard:return m == target breaks TestCases/a restore of every member stops nobody
func (r restorer) wouldFill(m, target *observed.Member) bool {
	withAll := r.fillsAll() && m.Wanted
	return m == target || withAll
}

func (r restorer) canRunNoPod(m *observed.Member) bool {
	stuck := func(pod *corev1.Pod) bool {
		return pod != nil && pod.Status.Phase == corev1.PodPending && r.IsFor(pod, m) && workload.StartFailureOf(pod) != nil
	}
	return m.LostPVC() != nil || stuck(m.Pod) || slices.ContainsFunc(r.JobPods, stuck)
}
