package component

import (
	"fmt"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/podwright/podwright/internal/converge"
	"github.com/podwright/podwright/plan"
)

// install plans the writes of wanted objects, in install order.
func (p *planner) install() error {
	// unserved holds the kinds whose CRD is not ready. CRDs come first in the order.
	unserved := map[schema.GroupKind]bool{}
	for _, w := range p.wanted {
		id := identify(w.ref)
		live := p.live[id]
		entry := entryOf(w.ref)
		entry.Completed = p.saved[id].Completed
		var ready bool
		var err error
		switch {
		case unserved[id.kind]:
			p.hold(plan.Progressing, plan.ReasonWaitingForCRD, "%s waits for its CustomResourceDefinition to be established", w.ref)
		case live == nil && p.setHolds(w, unserved):
		default:
			expiry := withholdExpiry(w)
			if ready, err = p.ensure(w, live, &entry); ready && expiry != nil && live != nil && entry.Completed != "" && p.marks.on(live) {
				err = p.expire(w.ref, live, expiry)
			}
		}
		if err != nil {
			return err
		}
		if id.kind.String() == crdKind {
			unserved[definedBy(w.obj.Object)] = !ready
		}
		if live == nil || p.marks.on(live) {
			p.inventory = append(p.inventory, entry)
		}
	}
	return nil
}

// hold notes that a wanted object cannot be written, which also puts off pruning.
func (p *planner) hold(status plan.Status, reason, format string, args ...any) {
	p.held = true
	p.note(status, reason, format, args...)
}

// ensure plans one object, and reports whether it is as wanted and ready.
func (p *planner) ensure(w wanted, live plan.Object, entry *Entry) (ready bool, err error) {
	hashKey := text(w.obj.Object, "metadata", "annotations", p.marks.hashKey)
	switch {
	case live == nil && entry.Completed != "" && (entry.Completed == hashKey || w.policy == CreateOnly):
		return true, nil
	case live == nil && w.policy == CreateOnly:
		p.actions = append(p.actions, converge.Create(w.obj, "it does not exist"))
		return false, nil
	case live == nil:
	case live.GetDeletionTimestamp() != nil:
		p.hold(plan.Progressing, plan.ReasonTerminating, "%s is being deleted", w.ref)
		return false, nil
	case w.policy == CreateOnly:
		return p.check(w.ref, live, entry)
	case !p.marks.on(live):
		p.hold(plan.Blocked, plan.ReasonNotOwned, "%s exists and is not this component's: remove it, or give it the policy CreateOnly or Absent", w.ref)
		return false, nil
	}
	if err := p.yield(w, live); err != nil {
		return false, err
	}
	actions, err := converge.Ensure(live, w.obj, p.marks.hashKey)
	if err != nil {
		return false, err
	}
	if len(actions) == 0 {
		return p.check(w.ref, live, entry)
	}
	if live != nil {
		fields, err := converge.Fields(live)
		if err != nil {
			return false, err
		}
		path, err := p.marks.immutableChange(w, live, fields)
		if err != nil {
			return false, err
		}
		if path != "" {
			p.recreate(w, live, fields, path)
			return false, nil
		}
	}
	p.actions = append(p.actions, actions...)
	return false, nil
}

// check notes the health of an object that needs no write.
func (p *planner) check(ref plan.Ref, live plan.Object, entry *Entry) (ready bool, err error) {
	h, err := healthOf(ref, live)
	if err != nil {
		return false, err
	}
	switch h.status {
	case plan.Blocked:
		p.note(plan.Blocked, plan.ReasonObjectFailed, "%s has failed: %s", ref, h.message)
	case plan.Progressing:
		p.note(plan.Progressing, plan.ReasonNotReady, "%s is not ready: %s", ref, h.message)
	case plan.Settled:
	}
	entry.Completed = ""
	if h.completed {
		entry.Completed = live.GetAnnotations()[p.marks.hashKey]
	}
	return h.status == plan.Settled, nil
}

// recreate deletes an object whose immutable field at path must change. A later
// plan finds it gone and makes it again.
func (p *planner) recreate(w wanted, live plan.Object, fields map[string]any, path string) {
	propagation, blocker := recreation(w.ref, fields, w.obj.Object)
	if why := p.keeps(w.ref, live); blocker == "" && why != "" {
		blocker = "it is never deleted, because " + why
	}
	if blocker == "" && !p.Recreate {
		blocker = "undo the change, or allow the component to recreate objects"
	}
	p.held = true
	if blocker != "" {
		p.notes = append(p.notes, plan.Note{Status: plan.Blocked, Reason: plan.ReasonImmutableField, Field: path,
			Message: fmt.Sprintf("%s of %s cannot change: %s", path, w.ref, blocker)})
		return
	}
	action := converge.Delete(live, w.ref.APIVersion, w.ref.Kind, path+" cannot change in place")
	// The way to delete it was chosen from this very version.
	action.Ref.ResourceVersion = live.GetResourceVersion()
	action.Replacement, action.Propagation = w.obj, propagation
	p.actions = append(p.actions, action)
}
