package driver

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/plan"
)

// actions names each action in an event. Upkeep shares events, since each is a request and an object in etcd.
func (r reporter) actions(done []write) {
	if r.events == nil || r.object == nil {
		return
	}
	type event struct {
		first plan.Action
		note  string
	}
	var events []*event
	var shared *event
	for _, action := range done {
		note := action.String() + ": " + action.Reason
		routine := (action.Verb == plan.Apply || action.Verb == plan.Patch) && action.Ref.Kind != "Pod"
		if routine && shared != nil && len(shared.note+"; "+note) <= maxMessage {
			shared.note += "; " + note
			continue
		}
		if events = append(events, &event{action.Action, note}); routine {
			shared = events[len(events)-1]
		}
	}
	for _, e := range events {
		ref, verb := e.first.Ref, string(e.first.Verb)
		// Events that differ only in their note are merged, so each names a target.
		related := &corev1.ObjectReference{APIVersion: ref.APIVersion, Kind: ref.Kind, Namespace: ref.Namespace, Name: ref.Name, UID: ref.UID}
		r.events.Eventf(r.object, related, corev1.EventTypeNormal, verb, verb, "%s", clip(e.note))
	}
}
