package component

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright/plan"
)

// +kubebuilder:object:generate=true

// State is what the caller saves between calls of [Next]. It embeds in a CRD's
// status. Losing it loses no object: what is still rendered is known again by
// its marks, and the rest is never pruned.
type State struct {
	// +optional
	// +listType=atomic

	// Inventory lists the objects that the component has made or is about to make.
	Inventory []Entry `json:"inventory,omitempty"`
}

// Entry is one object of the inventory.
type Entry struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace,omitempty"`
	Name       string `json:"name"`

	// +optional

	// Completed is the stamp of a Job that was seen to complete. It keeps the
	// Job from running again once its time to live has removed it.
	Completed string `json:"completed,omitempty"`
}

func (s State) validate() field.ErrorList {
	var fieldErrs field.ErrorList
	for i, e := range s.Inventory {
		if e.APIVersion == "" || e.Kind == "" || e.Name == "" {
			fieldErrs = append(fieldErrs, field.Required(field.NewPath("state", "inventory").Index(i), "an entry needs its apiVersion, kind and name"))
		}
	}
	return fieldErrs
}

func (e Entry) ref() plan.Ref {
	return plan.Ref{APIVersion: e.APIVersion, Kind: e.Kind, Namespace: e.Namespace, Name: e.Name}
}

func entryOf(ref plan.Ref) Entry {
	return Entry{APIVersion: ref.APIVersion, Kind: ref.Kind, Namespace: ref.Namespace, Name: ref.Name}
}

// stateOf sorts the inventory, so that reordering a manifest causes no write.
func stateOf(inventory []Entry) State {
	slices.SortFunc(inventory, func(a, b Entry) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Namespace, b.Namespace),
			cmp.Compare(a.Name, b.Name), cmp.Compare(a.APIVersion, b.APIVersion))
	})
	return State{Inventory: inventory}
}

// identity leaves out the version: an object whose apiVersion changes is the same object.
type identity struct {
	kind            schema.GroupKind
	namespace, name string
}

func identify(ref plan.Ref) identity {
	return identity{ref.GroupKind(), ref.Namespace, ref.Name}
}
