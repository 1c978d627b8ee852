package rollout

import (
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/model"
)

// A rebuild takes the same way as new PVCs of another class: this package stops the member, and package cloning deletes
// its PVCs and fills new ones. This file only records for whom that is due.

func (r rollout) recordRebuilds() {
	lastID := r.LastRebuildID()
	for _, m := range r.Members {
		if m.Foreign || !r.plan.MayRecord(m) {
			continue
		}
		if due := m.Wanted && r.IsAskedToRebuild(m); !due && lastID > 0 {
			// So the ID is used up for every other member, and for this one if the request is withdrawn.
			r.plan.Record(m, "the last spec.rebuild asks nothing of it", lastID)
		}
		if r.Cluster.Spec.Claims.WhenNodeLost == model.Delete {
			r.recordNode(m)
		} else if m.ReplicaNode != "" {
			r.plan.Record(m, "spec.claims.whenNodeLost no longer needs its node", observed.ReplicaNode(""), observed.NodeLost(false))
		}
	}
}

func (r rollout) recordNode(m *observed.Member) {
	switch {
	case r.mayHoldNewerData(m):
		r.plan.Record(m, "it may hold writes that no other member has", observed.ReplicaNode(""), observed.NodeLost(false))
	case m.Ready() && r.Available():
		r.plan.Record(m, "it is replaced if this Node is deleted", observed.ReplicaNode(m.Pod.Spec.NodeName), observed.NodeLost(false))
	case r.isStranded(m):
		r.plan.Record(m, "its Node is gone, and no other can run it", observed.NodeLost(true))
	}
}

// mayHoldNewerData keeps a member that has been the primary from being replaced unasked, until it has been ready as a replica.
//
//guard:return false breaks TestNextReplacesOnlyAReplicaWhoseNodeIsGone
func (r rollout) mayHoldNewerData(m *observed.Member) bool {
	return r.HasPrimaryLabel(m) || m == r.LastPrimary
}

// isStranded reports whether a member's Node has been deleted, which is how a person says that the machine is gone for good,
// and the scheduler finds no other for its volumes.
func (r rollout) isStranded(m *observed.Member) bool {
	node, asked := r.nodes[string(m.ReplicaNode)]
	return asked && node == nil && m.HasPod() && !observed.UnschedulableSince(m.Pod).IsZero()
}
