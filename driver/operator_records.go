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
	return replaceObjects(observed, func(q plan.Query, pvc plan.Object) plan.Object {
		if q.Kind != kind.PVC.Name || r.inherited {
			return pvc
		}
		if record := r.annotation.in(pvc); record == nil || digestOf(*record) == r.status.RecordedPods[pvc.GetName()] {
			return pvc
		}
		pvc = pvc.DeepCopyObject().(plan.Object)
		r.annotation.set(pvc, nil)
		return pvc
	})
}

// expect notes the records that actions are about to write, forgets the PVCs that have gone, and reports whether that changed anything.
func (r podRecords) expect(observed plan.Observation, actions []plan.Action) bool {
	digests := map[string]string{}
	for _, pvc := range objectsOf(observed, kind.PVC) {
		if record := r.annotation.in(pvc); record != nil && r.inherited {
			digests[pvc.GetName()] = digestOf(*record)
		} else if digest, known := r.status.RecordedPods[pvc.GetName()]; known {
			digests[pvc.GetName()] = digest
		}
	}
	for _, action := range actions {
		if record := metadataEdits(action)[r.annotation]; record != nil && action.Ref.Kind == kind.PVC.Name {
			digests[action.Ref.Name] = digestOf(*record)
		}
	}
	changed := !maps.Equal(digests, r.status.RecordedPods)
	r.status.RecordedPods = digests
	return changed
}

func digestOf(record string) string { return hash.Strings(record).Hex() }
