package component

import (
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// +kubebuilder:validation:Enum=Present;CreateOnly;Absent

// Policy says how far a component looks after an object.
type Policy string

const (
	// Present creates the object and keeps it as rendered. It is the default.
	Present Policy = "Present"
	// CreateOnly creates the object if it is missing, and never changes it. One
	// that somebody else made will do, and stays theirs.
	CreateOnly Policy = "CreateOnly"
	// Absent takes the object out of the rendered set, so that it is pruned.
	Absent Policy = "Absent"
)

// Rule sets the policy of every object of a kind, or of one object.
type Rule struct {
	// +optional

	// Group is an API group without a version. The core group is empty, or "core".
	Group string `json:"group,omitempty"`
	Kind  string `json:"kind"`

	// +optional

	// Namespace goes with Name, and defaults to the component's.
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name,omitempty"`
	Policy    Policy `json:"policy"`

	// +optional

	// Set names a set of CreateOnly objects that fit each other only if they come from one render, such as
	// a certificate and its authority. They are created together, and the component fails if only some are left.
	Set string `json:"set,omitempty"`
}

func (r Rule) validate(path *field.Path) field.ErrorList {
	var fieldErrs field.ErrorList
	if r.Kind == "" {
		fieldErrs = append(fieldErrs, field.Required(path.Child("kind"), "name a kind, such as Secret"))
	}
	if r.Namespace != "" && r.Name == "" {
		fieldErrs = append(fieldErrs, field.Required(path.Child("name"), "a rule with a namespace is for one object"))
	}
	if known := []Policy{Present, CreateOnly, Absent}; !slices.Contains(known, r.Policy) {
		fieldErrs = append(fieldErrs, field.NotSupported(path.Child("policy"), r.Policy, known))
	} else if r.Set != "" && r.Policy != CreateOnly {
		fieldErrs = append(fieldErrs, field.Forbidden(path.Child("set"), "a set is of objects with the policy CreateOnly"))
	}
	return fieldErrs
}

// policies holds each rule's index under what it matches. A rule for a whole
// kind has no name.
type policies map[identity]int

func (c *Component) policies(scope scopes) policies {
	all := make(policies, len(c.Policies))
	for i, rule := range c.Policies {
		all[c.target(rule, scope)] = i
	}
	return all
}

func (c *Component) target(rule Rule, scope scopes) identity {
	id := identity{kind: schema.GroupKind{Group: rule.Group, Kind: rule.Kind}, name: rule.Name}
	if rule.Group == "core" {
		id.kind.Group = ""
	}
	if rule.Name != "" {
		id.namespace = scope.namespace(id.kind, rule.Namespace, c.Namespace)
	}
	return id
}

func (p policies) of(id identity, rules []Rule) Rule {
	if i, ok := p[id]; ok {
		return rules[i]
	}
	if i, ok := p[identity{kind: id.kind}]; ok {
		return rules[i]
	}
	return Rule{Policy: Present}
}
