package fill

import (
	"github.com/podwright/podwright/internal/converge"
	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/plan"
)

// Patch returns a merge patch that fails if the object has changed since it was observed.
func Patch(k *kind.Kind, live plan.Object, reason string, patch map[string]any) plan.Action {
	action, _ := converge.MergePatch(live, k.APIVersion, k.Name, reason, patch) // Maps of strings, numbers and booleans always encode.
	action.Ref.ResourceVersion = live.GetResourceVersion()
	return action
}

// Confirm returns a patch that changes nothing. It fails if the object has changed since it was observed,
// and so keeps the actions after it from running on the word of a stale cache.
func Confirm(k *kind.Kind, live plan.Object) plan.Action {
	return Patch(k, live, "the next steps rely on it being as it was observed", map[string]any{})
}

// Delete returns the action that deletes an object unless it has changed since it was observed.
// There is none if the object is being deleted already.
func Delete(k *kind.Kind, live plan.Object, reason string) []plan.Action {
	if live.GetDeletionTimestamp() != nil {
		return nil
	}
	action := converge.Delete(live, k.APIVersion, k.Name, reason)
	action.Ref.ResourceVersion = live.GetResourceVersion()
	return []plan.Action{action}
}
