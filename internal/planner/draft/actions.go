package draft

import (
	"github.com/podwright/podwright/internal/converge"
	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/plan"
)

// Edits maps label or annotation keys to their new values. Nil removes a key.
type Edits map[string]*string

// With returns the edits, which may be nil, with one more.
func (e Edits) With(key string, value *string) Edits {
	if e == nil {
		e = Edits{}
	}
	e[key] = value
	return e
}

// Patch returns the action that edits an object's labels and annotations.
func (p *Plan) Patch(k *kind.Kind, live plan.Object, reason string, labels, annotations Edits) plan.Action {
	type metadata struct {
		Labels      Edits `json:"labels,omitempty"`
		Annotations Edits `json:"annotations,omitempty"`
	}
	action, err := converge.MergePatch(live, k.APIVersion, k.Name, reason, map[string]metadata{"metadata": {labels, annotations}})
	p.Fail(err)
	return action
}

// Delete returns the action that deletes an object, and no later one of its name.
func Delete(k *kind.Kind, live plan.Object, reason string) plan.Action {
	return converge.Delete(live, k.APIVersion, k.Name, reason)
}

// AsSeen makes an action hold only for the version of its object that was observed. A Pod may have become ready or the
// primary since, and a PVC may have gained a newer annotation.
//
//guard:return action breaks TestCases/a member that has become the primary
func AsSeen(action plan.Action, live plan.Object) plan.Action {
	action.Ref.ResourceVersion = live.GetResourceVersion()
	return action
}
