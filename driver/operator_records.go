package driver

import (
	"maps"

	"github.com/podwright/podwright/hash"
	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/plan"
)

// podRecords keeps whoever may annotate a PVC from choosing a Pod. A plan records a member's Pod in an annotation
// there, and creates that Pod again after an eviction. So the status, which only the operator writes, holds the digest
// of each record, and the planner is shown no other.
type podRecords struct {
	status     *Status
	annotation metadataKey
	// inherited says that the status is from a release that kept no digests. The records are then taken as they are, once.
	inherited bool
}

func recordsIn(status *Status, annotation string) podRecords {
	return podRecords{status: status, annotation: metadataKey{annotation: true, key: annotation}, inherited: status.ObservedGeneration <= 0 && len(status.Conditions) > 0}
}

// screen hides the records that no plan has made. A plan then writes a true one once the member is ready.
func (r podRecords) screen(observed plan.Observation) plan.Observation {
	return replaceObjects(observed, func(q plan.Query, claim plan.Object) plan.Object {
		if q.Kind != kind.Claim.Name || r.inherited {
			return claim
		}
		if record := r.annotation.in(claim); record == nil || digestOf(*record) == r.status.RecordedPods[claim.GetName()] {
			return claim
		}
		claim = claim.DeepCopyObject().(plan.Object)
		r.annotation.set(claim, nil)
		return claim
	})
}

// expect notes the records that actions are about to write, forgets the PVCs that have gone, and reports whether that changed anything.
func (r podRecords) expect(observed plan.Observation, actions []plan.Action) bool {
	digests := map[string]string{}
	for _, claim := range objectsOf(observed, kind.Claim) {
		if record := r.annotation.in(claim); record != nil && r.inherited {
			digests[claim.GetName()] = digestOf(*record)
		} else if digest, known := r.status.RecordedPods[claim.GetName()]; known {
			digests[claim.GetName()] = digest
		}
	}
	for _, action := range actions {
		if record := metadataEdits(action)[r.annotation]; record != nil && action.Ref.Kind == kind.Claim.Name {
			digests[action.Ref.Name] = digestOf(*record)
		}
	}
	changed := !maps.Equal(digests, r.status.RecordedPods)
	r.status.RecordedPods = digests
	return changed
}

func digestOf(record string) string { return hash.Strings(record).Hex() }
