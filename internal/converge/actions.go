package converge

import (
	"encoding/json"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/podwright/podwright/plan"
)

// Ensure returns the actions that take live, which is nil if there is no such
// object, to desired, which must be stamped under key. There are none if live
// is [Current]. Otherwise the last is an Apply that holds desired itself, after
// a Patch if live has an edit that an apply cannot undo.
//
// The caller checks first that live is its own, and that no immutable field changes.
func Ensure(live, desired plan.Object, key string) ([]plan.Action, error) {
	apply := plan.Action{Verb: plan.Apply, Ref: plan.RefOf(desired), Reason: "it does not exist", Object: desired}
	if live == nil {
		return []plan.Action{apply}, nil
	}
	current, path := Current(live, desired, key)
	switch {
	case current:
		return nil, nil
	case strings.HasSuffix(path, "["+key+"]"):
		apply.Reason = "the desired object has changed"
	default:
		apply.Reason = path + " differs from the desired value"
	}
	apply.Ref.UID = live.GetUID()
	operations, err := repairs(live, desired, key)
	if err != nil {
		return nil, err
	}
	if len(operations) == 0 {
		return []plan.Action{apply}, nil
	}
	body, err := json.Marshal(operations)
	if err != nil {
		return nil, fmt.Errorf("repair %s: %w", apply.Ref, err)
	}
	patch := plan.Action{Verb: plan.Patch, Ref: apply.Ref, Patch: body, PatchType: types.JSONPatchType,
		Reason: "an apply alone cannot put back " + operations[0].Path}
	// The patch addresses list elements by position.
	patch.Ref.ResourceVersion = live.GetResourceVersion()
	return []plan.Action{patch, apply}, nil
}

// Create returns the action that creates desired, and holds desired itself.
// Use it for objects that are never applied afterwards: an apply cannot remove
// a field that a create wrote.
func Create(desired plan.Object, reason string) plan.Action {
	return plan.Action{Verb: plan.Create, Ref: plan.RefOf(desired), Reason: reason, Object: desired}
}

// Delete returns the action that deletes live and no later object of its name.
func Delete(live plan.Object, apiVersion, kind, reason string) plan.Action {
	action := plan.Action{Verb: plan.Delete, Ref: refTo(live, apiVersion, kind), Reason: reason}
	if kind == "Job" && action.Ref.GroupKind().Group == "batch" {
		// By default a Job's Pods are orphaned, and run on unseen.
		action.Propagation = metav1.DeletePropagationForeground
	}
	return action
}

// MergePatch returns the action that sends live a JSON merge patch, and no
// later object of its name.
func MergePatch(live plan.Object, apiVersion, kind, reason string, patch any) (plan.Action, error) {
	ref := refTo(live, apiVersion, kind)
	body, err := json.Marshal(patch)
	if err != nil {
		return plan.Action{}, fmt.Errorf("patch %s: %w", ref, err)
	}
	return plan.Action{Verb: plan.Patch, Ref: ref, Reason: reason, Patch: body, PatchType: types.MergePatchType}, nil
}

func refTo(live plan.Object, apiVersion, kind string) plan.Ref {
	return plan.Ref{APIVersion: apiVersion, Kind: kind, Namespace: live.GetNamespace(), Name: live.GetName(), UID: live.GetUID()}
}

// Kept reports whether deleting an object of this kind can take data with it,
// so that it is never pruned unasked.
func Kept(group, kind string) bool {
	switch (schema.GroupKind{Group: group, Kind: kind}) {
	case schema.GroupKind{Kind: "PersistentVolumeClaim"}, schema.GroupKind{Kind: "PersistentVolume"}, schema.GroupKind{Kind: "Namespace"},
		schema.GroupKind{Group: "apiextensions.k8s.io", Kind: "CustomResourceDefinition"}:
		return true
	}
	return false
}
