// Package recording writes on the PVCs what the Pods show about their data, so that it outlives both the Pods and the
// saved state. Package safety decides from these records who starts first.
package recording

import (
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/planner/draft"
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/internal/planner/safety"
)

type recorder struct {
	*observed.View
	plan *draft.Plan
}

// Step runs before all others, in every plan.
func Step(v *observed.View, p *draft.Plan) {
	r := recorder{v, p}
	for _, m := range v.Members {
		switch {
		case !m.Recordable():
		case v.Peers():
			r.recordPeer(m)
		case !v.InLineage(m):
			r.recordOutdated(m)
		default:
			r.recordMember(m)
		}
	}
}

// recordPeer has no term and no standing to record, since peers compare their data themselves.
func (r recorder) recordPeer(m *observed.Member) {
	if r.ReadyPeer(m) {
		r.recordData(m)
	}
	if m.HasPod() {
		r.plan.Record(m, "the member runs again", observed.SpareSince{})
	}
	if r.Membership != nil {
		r.plan.Record(m, "every PVC has a copy of the roster", r.Membership)
	}
}

// recordOutdated keeps old data from starting first if the restored PVCs are lost, and their ID with them.
//
//guard:return breaks TestCases/old data does not start
func (r recorder) recordOutdated(m *observed.Member) {
	r.plan.Record(m, "its data is from before the last restore or upgrade", observed.Behind)
}

func (r recorder) recordMember(m *observed.Member) {
	switch {
	case r.HasLeftoverLabel(m):
		r.recordDemoted(m)
	case r.AwaitsNewerPods(m):
		r.touchPod(m)
	case !r.Tracked || r.ActingPrimary == nil:
	case m == r.ActingPrimary:
		r.recordPrimary(m)
	case r.HasPrimaryLabel(m):
		r.recordDemoted(m)
	case r.ActingPrimary == r.Primary || m.WasPrimary():
		r.recordReplica(m)
	}
	if m.Ready() || m == r.ActingPrimary {
		r.recordData(m)
	}
	r.plan.Record(m, "the PVCs say whom the cluster follows", r.Following)
	if stale, decided := safety.JudgeName(r.View, m); decided {
		r.plan.Record(m, "spec.primary gives rows up only if it is set during an outage", observed.StalePrimary(stale))
	}
}

func (r recorder) recordPrimary(m *observed.Member) {
	const reason = "the member is the primary, and starts first if all are stopped"
	if m != r.LastPrimary || m.Term == 0 {
		r.plan.Record(m, reason, r.NextTerm(), r.PodVersion(m))
	} else {
		r.plan.Record(m, reason, m.Term)
	}
	r.plan.Record(m, reason, observed.NoStanding, observed.StaleLabel{})
}

// recordDemoted is for a member that still has the primary's label, as a Pod on a dead node does.
// Without the record, the label would later pass for a takeover.
//
//guard:return breaks TestCases/a former primary is recorded as demoted
func (r recorder) recordDemoted(m *observed.Member) {
	r.plan.Record(m, "another member has taken over from it", observed.Demoted, r.StaleLabelOf(m))
	if until := r.DoubtedUntil(m); m.Ready() && until.After(r.Now) {
		r.plan.LookAgainIn(until.Sub(r.Now))
	}
}

// touchPod raises a Pod's resource version. Where no Pod changes by itself, a current view could otherwise never be
// told from one that is older than a record.
//
//guard:return breaks TestCases/a Pod that nothing writes to
func (r recorder) touchPod(m *observed.Member) {
	edits := draft.Edits{r.Cluster.Private.StaleLabel: ptr.To(m.Pod.ResourceVersion)}
	r.plan.DoApart(r.plan.Patch(kind.Pod, m.Pod, "a view that shows this is newer than the PVCs' annotations", nil, edits))
}

func (r recorder) recordReplica(m *observed.Member) {
	switch {
	case !m.Ready():
		r.recordBehind(m)
	case m.ReadinessIsOutdated():
		r.recordBehind(m)
		r.touchPod(m)
	default:
		r.plan.RecordStanding(m, "the member is in sync with the primary", observed.InSync)
	}
}

// recordBehind is for a member that misses writes, and so must not start first in the primary's place.
//
//guard:return breaks TestCases/a refused Pod keeps nothing
func (r recorder) recordBehind(m *observed.Member) {
	r.plan.RecordStanding(m, "the primary is ready without it", observed.Behind)
}

func (r recorder) recordData(m *observed.Member) {
	const reason = "the member is ready, so its PVCs hold data"
	if m.PartlyEmpty {
		r.plan.Record(m, reason, observed.Filled)
	}
	if m.Request.AwaitsFirstStart() {
		r.plan.Record(m, reason, observed.Request{})
	}
	if r.Tracked && m.Data != observed.Broken {
		r.plan.Record(m, reason, r.Origin, observed.DataVolumesOf(r.Cluster))
	}
}
