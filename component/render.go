package component

import (
	"encoding/base64"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright/internal/converge"
	"github.com/podwright/podwright/internal/invalid"
	"github.com/podwright/podwright/overlay"
	"github.com/podwright/podwright/plan"
)

// Render returns the objects that c installs when it is enabled, as
// Unstructured and in install order, with namespaces, overlays, policies, owner
// references and marks applied.
func Render(c Component) ([]plan.Object, error) {
	if err := invalid.Error(c.validate()); err != nil {
		return nil, err
	}
	wanted, _, err := c.render()
	if err != nil {
		return nil, err
	}
	objects := make([]plan.Object, len(wanted))
	for i, w := range wanted {
		objects[i] = w.obj
	}
	return objects, nil
}

// wanted is one rendered object.
type wanted struct {
	obj    *unstructured.Unstructured
	ref    plan.Ref
	policy Policy
	set    string
}

// render returns the objects, and remarks on overlays that match none of them.
func (c *Component) render() ([]wanted, []plan.Note, error) {
	layers, err := overlay.Compile(c.Overlays, field.NewPath("overlays"), c.Modifiers...)
	if err != nil {
		return nil, nil, err
	}
	objects, scope, err := c.placed()
	if err != nil {
		return nil, nil, err
	}
	remarks := c.unmatched(layers, objects)
	policies, marks := c.policies(scope), c.marks()
	all := make([]wanted, 0, len(objects))
	for i, obj := range objects {
		if layers.Matches(obj) {
			if obj, err = overlay.Apply(layers, obj); err != nil {
				return nil, nil, err
			}
		}
		w := wanted{ref: plan.RefOf(obj)}
		w.ref.UID = ""
		rule := policies.of(identify(w.ref), c.Policies)
		if w.policy, w.set = rule.Policy, rule.Set; w.policy == Absent {
			continue
		}
		if c.isOwnNamespace(w.ref) {
			w.policy = CreateOnly
		}
		if w.obj, err = c.finish(obj, w.ref, marks, field.NewPath("objects").Index(i)); err != nil {
			return nil, nil, err
		}
		all = append(all, w)
	}
	return byRank(all, func(w wanted) plan.Ref { return w.ref }), remarks, nil
}

// placed returns a copy of each object in its namespace.
func (c *Component) placed() ([]plan.Object, scopes, error) {
	objects := make([]plan.Object, len(c.Objects), len(c.Objects)+1)
	var fieldErrs field.ErrorList
	for i, obj := range c.Objects {
		path := field.NewPath("objects").Index(i)
		var err error
		if objects[i], err = overlay.Apply(nil, obj); err != nil {
			fieldErrs = append(fieldErrs, field.Invalid(path, field.OmitValueType{}, err.Error()))
		} else if u, ok := obj.(*unstructured.Unstructured); ok {
			fieldErrs = append(fieldErrs, validateObject(u.Object, path)...)
		}
	}
	if len(fieldErrs) > 0 {
		return nil, nil, invalid.Error(fieldErrs)
	}
	scope := scopesOf(objects, c.ClusterScoped)
	seen := make(map[identity]bool, len(objects))
	hasNamespace := false
	for i, obj := range objects {
		ref := plan.RefOf(obj)
		ref.Namespace = scope.namespace(ref.GroupKind(), ref.Namespace, c.Namespace)
		obj.SetNamespace(ref.Namespace)
		obj.GetObjectKind().SetGroupVersionKind(schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind))
		if seen[identify(ref)] {
			fieldErrs = append(fieldErrs, field.Duplicate(field.NewPath("objects").Index(i), ref.String()))
		}
		seen[identify(ref)] = true
		hasNamespace = hasNamespace || c.isOwnNamespace(ref)
	}
	if c.CreateNamespace && !hasNamespace {
		objects = append(objects, &unstructured.Unstructured{Object: map[string]any{
			"apiVersion": "v1", "kind": "Namespace", "metadata": map[string]any{"name": c.Namespace},
		}})
	}
	return objects, scope, invalid.Error(fieldErrs)
}

func (c *Component) isOwnNamespace(ref plan.Ref) bool {
	return ref.APIVersion == "v1" && ref.Kind == "Namespace" && ref.Name == c.Namespace
}

func (c *Component) unmatched(layers *overlay.Set, objects []plan.Object) []plan.Note {
	var remarks []plan.Note
	for _, i := range layers.Unmatched(objects...) {
		if i < len(c.Overlays) {
			remarks = append(remarks, plan.Note{Status: plan.Settled, Reason: plan.ReasonUnusedOverlay,
				Message: "the overlay's target matches no object", Field: fmt.Sprintf("overlays[%d].target", i)})
		}
	}
	return remarks
}

// finish turns the component's own copy of an object into the one to send.
func (c *Component) finish(obj plan.Object, ref plan.Ref, m marks, path *field.Path) (*unstructured.Unstructured, error) {
	fields, err := converge.Fields(obj)
	if err != nil {
		return nil, err
	}
	fieldErrs := validateObject(fields, path)
	if ref.GroupKind().String() == "Secret" {
		fieldErrs = append(fieldErrs, foldStringData(fields, path)...)
	}
	if len(fieldErrs) > 0 {
		return nil, invalid.Error(fieldErrs)
	}
	// A manifest saved from a cluster holds what only that cluster's server writes.
	delete(fields, "status")
	for _, name := range []string{"uid", "resourceVersion", "generation", "creationTimestamp", "deletionTimestamp", "managedFields"} {
		unstructured.RemoveNestedField(fields, "metadata", name)
	}
	u := &unstructured.Unstructured{Object: fields}
	m.write(fields, ref)
	c.own(u, ref)
	if err := m.freeze(fields, ref); err != nil {
		return nil, invalid.Error(field.ErrorList{field.Invalid(path, ref.String(), err.Error())})
	}
	return u, converge.AnnotateHash(u, m.hashKey)
}

// foldStringData does what the server does with a Secret's stringData, which
// is never read back and so could not be compared.
func foldStringData(secret map[string]any, path *field.Path) field.ErrorList {
	fieldErrs := append(validateTexts(secret["stringData"], path.Child("stringData")), validateTexts(secret["data"], path.Child("data"))...)
	if len(fieldErrs) > 0 {
		return fieldErrs
	}
	// The server takes base64 with line breaks, and returns it without.
	data, _ := secret["data"].(map[string]any)
	for key := range data {
		if value, err := base64.StdEncoding.DecodeString(text(data, key)); err == nil {
			data[key] = base64.StdEncoding.EncodeToString(value)
		}
	}
	texts, _ := secret["stringData"].(map[string]any)
	for key := range texts {
		child(secret, "data")[key] = base64.StdEncoding.EncodeToString([]byte(text(texts, key)))
	}
	delete(secret, "stringData")
	return nil
}

// write marks an object, and the Pods of a Job, which can outlive it.
func (m marks) write(fields map[string]any, ref plan.Ref) {
	targets := []any{fields}
	switch ref.GroupKind().String() {
	case "Job.batch":
		targets = append(targets, nested(fields, "spec", "template"))
	case "CronJob.batch":
		targets = append(targets, nested(fields, "spec", "jobTemplate", "spec", "template"))
	}
	for _, target := range targets {
		if target, ok := target.(map[string]any); ok {
			labels := child(child(target, "metadata"), "labels")
			for key, value := range m.labels {
				labels[key] = value
			}
		}
	}
}

// own adds the owner reference. The garbage collector takes an owner in another
// namespace for a deleted one, and a cluster-scoped object cannot have a namespaced one.
func (c *Component) own(obj *unstructured.Unstructured, ref plan.Ref) {
	owner := c.Owner
	if owner == nil || owner.Namespace != "" && owner.Namespace != ref.Namespace || c.keeps(ref, obj) != "" {
		return
	}
	references, _ := nested(obj.Object, "metadata", "ownerReferences").([]any)
	added := map[string]any{"apiVersion": owner.APIVersion, "kind": owner.Kind, "name": owner.Name, "uid": string(owner.UID), "controller": true}
	for _, reference := range references {
		reference, _ := reference.(map[string]any)
		if text(reference, "uid") == string(owner.UID) {
			return
		}
		if controller, _ := reference["controller"].(bool); controller {
			delete(added, "controller")
		}
	}
	child(obj.Object, "metadata")["ownerReferences"] = append(references, added)
}

// child returns the map under name, which it makes if there is none.
func child(fields map[string]any, name string) map[string]any {
	inner, _ := fields[name].(map[string]any)
	if inner == nil {
		inner = map[string]any{}
		fields[name] = inner
	}
	return inner
}
