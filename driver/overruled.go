package driver

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/converge"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/plan"
)

// A mutating webhook can undo a write every time. The planner sees only objects, so it would ask for that write for
// ever, and wait for it before a rollout. The driver sees the server's answer. Where that lacks what was written, it
// shows the planner the object as if the write had held, and adds a remark that says so.

// tryOverruledAgain is how long a webhook is taken to keep its mind.
const tryOverruledAgain = time.Hour

// overruling is what the server has undone of the writes to one object.
type overruling struct {
	// undone is the merge patch that an apply has failed to make. It counts for resourceVersion only, since any later
	// difference may be someone's edit.
	undone          []byte
	resourceVersion string
	// entries come from patches to Pods and PVCs. Those change all the time, so each entry counts while its value stays.
	entries map[metadataKey]keptValue
}

// metadataKey names a label or an annotation.
type metadataKey struct {
	annotation bool
	key        string
}

// keptValue is nil for an absent entry.
type keptValue struct{ wanted, kept *string }

func (k metadataKey) in(obj plan.Object) *string {
	entries := obj.GetLabels()
	if k.annotation {
		entries = obj.GetAnnotations()
	}
	if value, has := entries[k.key]; has {
		return &value
	}
	return nil
}

// set changes obj, but none of its maps, which a cache may share. Nil removes the entry.
func (k metadataKey) set(obj plan.Object, value *string) {
	get, put := obj.GetLabels, obj.SetLabels
	if k.annotation {
		get, put = obj.GetAnnotations, obj.SetAnnotations
	}
	entries := map[string]string{}
	maps.Copy(entries, get())
	if delete(entries, k.key); value != nil {
		entries[k.key] = *value
	}
	put(entries)
}

// metadataEdits returns what a merge patch does to labels and annotations, and nothing for any other action.
func metadataEdits(action plan.Action) map[metadataKey]*string {
	var patch struct {
		Metadata struct{ Labels, Annotations map[string]*string }
	}
	if action.Subresource != "" || json.Unmarshal(action.Patch, &patch) != nil {
		return nil
	}
	edits := map[metadataKey]*string{}
	for key, value := range patch.Metadata.Labels {
		edits[metadataKey{key: key}] = value
	}
	for key, value := range patch.Metadata.Annotations {
		edits[metadataKey{annotation: true, key: key}] = value
	}
	return edits
}

func (d *Driver) overrulingOf(uid types.UID) (overruling, bool) {
	found, _ := d.memory().Get(uid)
	o, known := found.(overruling)
	return o, known
}

// noteOverruled compares writes with the server's answers.
func (d *Driver) noteOverruled(done []write, keys naming.Keys) {
	for _, w := range done {
		if w.stored == nil || w.stored.GetUID() == "" {
			continue
		}
		o, _ := d.overrulingOf(w.stored.GetUID())
		if w.Verb == plan.Apply {
			o.undone, o.resourceVersion = undoneOf(w, keys.Digest), w.stored.GetResourceVersion()
		} else {
			o.entries = keptAfter(o.entries, w, keys)
		}
		if o.undone == nil && len(o.entries) == 0 {
			d.memory().Delete(w.stored.GetUID())
		} else {
			d.memory().Set(w.stored.GetUID(), o, tryOverruledAgain)
		}
	}
}

// undoneOf returns nil if an apply has held, and also if the difference cannot be worked out, which only costs a retry.
func undoneOf(apply write, digestKey string) []byte {
	// A cache may drop these, so the comparison must do without them.
	apply.stored.SetManagedFields(nil)
	if held, _ := converge.Current(apply.stored, apply.Object, digestKey); held {
		return nil
	}
	desired, err := body(apply.Object)
	if err != nil {
		return nil
	}
	desired.SetCreationTimestamp(apply.stored.GetCreationTimestamp())
	// What the server has sent, and body has made, always has a JSON form.
	stored, _ := apply.stored.MarshalJSON()
	applied, _ := desired.MarshalJSON()
	merged, err := jsonpatch.MergePatch(stored, applied)
	if err != nil {
		return nil
	}
	undone, _ := jsonpatch.CreateMergePatch(stored, merged)
	return undone
}

// keptAfter leaves out Podwright's own keys. They say who has the newest data, so a plan must know if one did not hold.
func keptAfter(before map[metadataKey]keptValue, patch write, keys naming.Keys) map[metadataKey]keptValue {
	after := map[metadataKey]keptValue{}
	maps.Copy(after, before)
	for key, wanted := range metadataEdits(patch.Action) {
		own := key.key == keys.Role || strings.HasPrefix(key.key, keys.Domain+"/")
		if delete(after, key); !own && !ptr.Equal(wanted, key.in(patch.stored)) {
			after[key] = keptValue{wanted, key.in(patch.stored)}
		}
	}
	return after
}

// acceptOverruled returns an observation in which the undone writes have held, and a remark if there are any.
func (d *Driver) acceptOverruled(observed plan.Observation) (plan.Observation, []plan.Note) {
	var names []string
	accepted := replaceObjects(observed, func(q plan.Query, obj plan.Object) plan.Object {
		o, known := d.overrulingOf(obj.GetUID())
		if !known {
			return obj
		}
		amended := o.amend(obj)
		if amended != obj {
			names = append(names, q.Kind+" "+obj.GetName())
		}
		return amended
	})
	if len(names) == 0 {
		return observed, nil
	}
	slices.Sort(names)
	return accepted, []plan.Note{{
		Status: plan.Settled, Reason: plan.ReasonOverruled,
		Message: "the server or an admission webhook keeps values of its own in " + strings.Join(slices.Compact(names), ", "),
	}}
}

// amend returns obj itself if nothing applies to it.
func (o overruling) amend(obj plan.Object) plan.Object {
	amended := obj
	if o.undone != nil && obj.GetResourceVersion() == o.resourceVersion {
		amended = mergedInto(obj, o.undone)
	}
	for key, value := range o.entries {
		if ptr.Equal(key.in(obj), value.kept) {
			amended = amended.DeepCopyObject().(plan.Object)
			key.set(amended, value.wanted)
		}
	}
	return amended
}

// mergedInto returns a patched copy of obj, or obj itself if the patch does not fit.
func mergedInto(obj plan.Object, patch []byte) plan.Object {
	text, err := json.Marshal(obj)
	if err == nil {
		text, err = jsonpatch.MergePatch(text, patch)
	}
	merged := reflect.New(reflect.TypeOf(obj).Elem()).Interface().(plan.Object)
	if err != nil || json.Unmarshal(text, merged) != nil {
		return obj
	}
	return merged
}
