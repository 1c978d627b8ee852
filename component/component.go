// Package component plans the life of an add-on: any set of Kubernetes objects
// that an operator installs beside its database, such as an exporter or a pooler.
//
// The objects come from [Decode], from the helm module, or from Go. The loop is
// that of a cluster: fetch what [Queries] asks for, call [Next], save the state,
// run the actions in order, and repeat. The driver module does all of that.
// Nothing here does I/O or changes its input.
package component

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright/internal/converge"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/overlay"
	"github.com/podwright/podwright/plan"
)

// +kubebuilder:validation:Enum=Enabled;Disabled;Unmanaged

// Mode says whether a component should be there.
type Mode string

const (
	// Enabled installs the component and keeps it as rendered. It is the default.
	Enabled Mode = "Enabled"
	// Disabled removes it. Nothing else does.
	Disabled Mode = "Disabled"
	// Unmanaged leaves whatever is there alone, and remembers the inventory.
	Unmanaged Mode = "Unmanaged"
)

// Component is a set of objects and how to look after them.
type Component struct {
	// Name, a DNS label, identifies the component together with Namespace.
	// Every object is marked with both, so neither can change later.
	Name string
	// Namespace is given to each namespaced object that has none.
	Namespace string
	Mode      Mode

	// Objects may be typed or Unstructured. Only an enabled component needs them.
	Objects []plan.Object
	// CreateNamespace creates Namespace if it is missing. It is never updated or deleted.
	CreateNamespace bool
	// ClusterScoped lists the kinds without a namespace, beyond those of
	// Kubernetes itself and of the CRDs among Objects.
	ClusterScoped []schema.GroupKind

	// Overlays change the objects, in order.
	Overlays []model.Overlay
	// Modifiers change the objects, in order, after Overlays.
	Modifiers []overlay.Func
	// Policies apply last. A rule with a name wins over one without, and
	// otherwise a later rule over an earlier one.
	Policies []Rule
	// LeftToOthers lists fields that are written when their object is created, and then keep whatever value
	// they have: a CA bundle that an injector fills in, or a count that an autoscaler sets.
	LeftToOthers []Field

	// Owner, which needs its UID, becomes the owner of every object that
	// Kubernetes lets it own, except those that pruning keeps.
	Owner *plan.Ref
	// Recreate allows deleting an object in order to change an immutable field.
	// Without it, such a change blocks. Claims are never recreated.
	Recreate bool
	// Prune names the kinds to delete although they hold data, out of
	// PersistentVolumeClaim, PersistentVolume, Namespace and CustomResourceDefinition.
	Prune []schema.GroupKind
	// LabelDomain is the prefix of the marks, podwright.dev by default.
	LabelDomain string
}

func (c *Component) validate() field.ErrorList {
	var fieldErrs field.ErrorList
	check := func(name, value string, messages []string) {
		for _, message := range messages {
			fieldErrs = append(fieldErrs, field.Invalid(field.NewPath(name), value, message))
		}
	}
	check("name", c.Name, validation.IsDNS1123Label(c.Name))
	check("namespace", c.Namespace, validation.IsDNS1123Label(c.Namespace))
	check("labelDomain", c.LabelDomain, validation.IsDNS1123Subdomain(cmp.Or(c.LabelDomain, naming.DefaultDomain)))
	if modes := []Mode{Enabled, Disabled, Unmanaged}; c.Mode != "" && !slices.Contains(modes, c.Mode) {
		fieldErrs = append(fieldErrs, field.NotSupported(field.NewPath("mode"), c.Mode, modes))
	}
	if o := c.Owner; o != nil && (o.APIVersion == "" || o.Kind == "" || o.Name == "" || o.UID == "") {
		fieldErrs = append(fieldErrs, field.Required(field.NewPath("owner"), "an owner needs its apiVersion, kind, name and uid"))
	}
	for i, kind := range c.Prune {
		if !converge.Kept(kind.Group, kind.Kind) {
			fieldErrs = append(fieldErrs, field.Invalid(field.NewPath("prune").Index(i), kind.String(),
				"use PersistentVolumeClaim, PersistentVolume, Namespace or CustomResourceDefinition in group apiextensions.k8s.io; other kinds are always pruned"))
		}
	}
	for i, rule := range c.Policies {
		fieldErrs = append(fieldErrs, rule.validate(field.NewPath("policies").Index(i))...)
	}
	for i, f := range c.LeftToOthers {
		fieldErrs = append(fieldErrs, f.validate(field.NewPath("leftToOthers").Index(i), c.marks())...)
	}
	return fieldErrs
}

// marks are the labels and annotation keys that a component writes.
type marks struct {
	// labels say whose an object is.
	labels map[string]string
	// hashKey holds the digest of the desired object.
	hashKey string
	// frozen holds the digest of its immutable template, if it has one.
	frozen string
}

func (c *Component) marks() marks {
	keys := naming.KeysFor(c.LabelDomain)
	return marks{
		labels:  map[string]string{keys.Domain + "/add-on": c.Name, keys.Domain + "/add-on-namespace": c.Namespace},
		hashKey: keys.Digest,
		frozen:  keys.Domain + "/template-digest",
	}
}

func (m marks) on(obj plan.Object) bool {
	labels := obj.GetLabels()
	for key, value := range m.labels {
		if labels[key] != value {
			return false
		}
	}
	return true
}
