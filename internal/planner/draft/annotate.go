package draft

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/plan"
)

// Every patch here holds only for the PVC as it was seen, so that a stale view never undoes a newer annotation.
// A plan can therefore patch a PVC only once. Records come first, and whatever else is due waits for the next plan.

// Record has annotations written on a member's data PVCs before any step's action runs. It is for facts that nothing in
// this plan waits for.
func (p *Plan) Record(m *observed.Member, reason string, annotations ...observed.Annotation) {
	for _, annotation := range annotations {
		if own := p.of(m); !m.AllHold(p.view.Encode(annotation)) {
			own.records, own.reason = append(own.records, annotation), cmp.Or(own.reason, reason)
		}
	}
}

// RecordStanding records how a member without the primary's label stands to the primary, and as of when.
func (p *Plan) RecordStanding(m *observed.Member, reason string, standing observed.Standing) {
	if m.Standing != standing {
		p.Record(m, reason, p.view.PodVersion(m))
	}
	p.Record(m, reason, standing, observed.StaleLabel{})
}

// Records reports whether this plan records an annotation for any member.
func (p *Plan) Records(annotation observed.Annotation) bool {
	return p.view.Some(func(m *observed.Member) bool { return slices.Contains(p.of(m).records, annotation) })
}

// MayRecord reports whether a record can still be added for a member, without voiding a step's action on its PVCs.
func (p *Plan) MayRecord(m *observed.Member) bool { return p.hasRecords(m) || !p.writesPVCs(m) }

// Annotate writes annotations on a member's data PVCs, and reports whether they had them already.
// A step goes on to its next phase only then.
func (p *Plan) Annotate(m *observed.Member, reason string, annotations ...observed.Annotation) bool {
	patches := p.patches(m, reason, annotations)
	if p.MayAnnotate(m) {
		p.Do(patches...)
	}
	return len(patches) == 0
}

// MayAnnotate reports whether [Plan.Annotate] would write in this plan, for a step whose next action relies on that.
func (p *Plan) MayAnnotate(m *observed.Member) bool { return !p.hasRecords(m) && !p.writesPVCs(m) }

func (p *Plan) hasRecords(m *observed.Member) bool { return len(p.of(m).records) > 0 }

// writesPVCs reports whether a step's action moves one of a member's data PVCs on from the version that was seen.
func (p *Plan) writesPVCs(m *observed.Member) bool {
	return slices.ContainsFunc(m.DataPVCs, func(pvc *corev1.PersistentVolumeClaim) bool {
		return slices.ContainsFunc(p.main, func(e entry) bool { return !e.precondition && e.Ref.UID == pvc.UID && e.Ref.Name == pvc.Name })
	})
}

// recordPatches puts a new term first, so that a crash never leaves the PVCs with no primary.
func (p *Plan) recordPatches() []plan.Action {
	var actions []plan.Action
	for _, m := range p.view.Members {
		if !p.hasRecords(m) {
			continue
		}
		own := p.of(m)
		if patches := p.patches(m, own.reason, own.records); slices.ContainsFunc(own.records, isTerm) {
			actions = append(patches, actions...)
		} else {
			actions = append(actions, patches...)
		}
	}
	return actions
}

func isTerm(annotation observed.Annotation) bool {
	_, is := annotation.(observed.Term)
	return is
}

func (p *Plan) patches(m *observed.Member, reason string, annotations []observed.Annotation) []plan.Action {
	var actions []plan.Action
	wanted := p.encode(annotations)
	for _, pvc := range m.DataPVCs {
		var edits Edits
		for key, value := range wanted {
			if !observed.Holds(pvc.Annotations, key, value) {
				edits = edits.With(key, unlessEmpty(value))
			}
		}
		if len(edits) > 0 {
			actions = append(actions, AsSeen(p.Patch(kind.PVC, pvc, reason, nil, edits), pvc))
		}
	}
	return actions
}

// EditsFor returns the edits that give any PVC the annotations.
func (p *Plan) EditsFor(annotations ...observed.Annotation) Edits {
	edits := Edits{}
	for key, value := range p.encode(annotations) {
		edits[key] = unlessEmpty(value)
	}
	return edits
}

// encode lets the later of two annotations of one kind win.
func (p *Plan) encode(annotations []observed.Annotation) map[string]string {
	encoded := make(map[string]string, len(annotations))
	for _, annotation := range annotations {
		key, value := p.view.Encode(annotation)
		encoded[key] = value
	}
	return encoded
}

func unlessEmpty(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}
