// Package tenant decides whether an object may be made for a spec that is not trusted.
//
// It reads objects as they were built, after overlays, and lists the fields that are harmless. So a field
// that is new, in the model or in Kubernetes, is refused until someone has thought about it.
package tenant

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright/internal/invalid"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/plan"
)

// maxErrors keeps the answer to a spec with thousands of them readable.
const maxErrors = 20

// Policy is what one cluster's objects may have. A nil policy allows everything.
type Policy struct {
	cluster *model.Cluster
	allowed *model.Tenant
	// engine holds what the engine's own templates ask for. Their author is trusted.
	engine sets.Set[power]
	// PVCs, if it is not nil, holds the only PVCs that count as the cluster's own.
	pvcs sets.Set[string]
}

// power is something that an object has, and that a tenant gets only by permission.
type power struct {
	// what names the field, without its place in any list, and value is what it holds.
	what, value string
}

// finding is a power at a path of an object.
type finding struct {
	power
	path string
	// list is the field of the allow-lists that could permit it, if there is one.
	list string
}

// For returns the policy of a cluster that has its defaults, or nil if its spec is trusted.
func For(cluster *model.Cluster) *Policy {
	if cluster.Environment.Tenant == nil {
		return nil
	}
	p := &Policy{cluster: cluster, allowed: cluster.Environment.Tenant, engine: sets.New[power]()}
	s, engine := &search{Policy: p}, &cluster.Engine
	// The engine's templates name no account, which would pass for a wish to have the default one.
	template, account := engine.Template, naming.ServiceAccount(cluster.Name)
	template.Spec.ServiceAccountName = account
	s.template("", &template)
	for i := range engine.Sidecars {
		s.container("", &engine.Sidecars[i].Container)
	}
	for _, task := range engine.Tasks {
		s.pod("", &corev1.PodSpec{ServiceAccountName: account, Containers: []corev1.Container{task.Container}, Volumes: task.Volumes})
	}
	s.listedTemplates()
	for _, f := range s.found {
		p.engine.Insert(f.power)
	}
	return p
}

// Knowing returns the policy for a plan, which knows the cluster's PVCs. A name alone may be that of someone else's.
func (p *Policy) Knowing(pvcs sets.Set[string]) *Policy {
	knowing := *p
	knowing.pvcs = pvcs
	return &knowing
}

// Check refuses an object that has more than the policy allows. Built is the object before its
// overlays, or the same object if it has had none.
func (p *Policy) Check(built, obj plan.Object) error {
	if p == nil {
		return nil
	}
	found := p.search(built, obj)
	if len(found) == 0 {
		return nil
	}
	before := p.search(built, built)
	var fieldErrs field.ErrorList
	for _, f := range found[:min(len(found), maxErrors)] {
		path, inObject, remedy := field.NewPath("spec", "overlays"), f.path, "remove it"
		if slices.Contains(before, f) {
			// The object's spec is not the cluster's, and must not look like it.
			path, inObject = writtenAt(f, &p.cluster.Spec), strings.TrimPrefix(f.path, "spec.")
		}
		if f.list != "" {
			remedy = fmt.Sprintf("remove it, or have %.100q listed in environment.tenant.%s", f.value, f.list)
		}
		fieldErrs = append(fieldErrs, field.Forbidden(path, fmt.Sprintf("a tenant may not set %s of %s: %s", inObject, plan.RefOf(obj), remedy)))
	}
	return invalid.Error(fieldErrs)
}

func (p *Policy) search(built, obj plan.Object) []finding {
	s := &search{Policy: p}
	s.object(built, obj)
	return s.found
}

// search collects the findings in one object.
type search struct {
	*Policy
	found []finding
}

func (s *search) add(f finding) {
	if !s.engine.Has(f.power) {
		s.found = append(s.found, f)
	}
}

// refuse notes a value at path.name that no allow-list permits.
func (s *search) refuse(path, name, value string) {
	s.add(finding{power: power{name, value}, path: join(path, name)})
}

// need notes a value at path.name unless an allow-list has it.
func (s *search) need(path, name, value, list string, allowed []string) {
	if !matches(allowed, value) {
		s.add(finding{power{list, value}, join(path, name), list})
	}
}

func matches(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		start, open := strings.CutSuffix(pattern, "*")
		return name == pattern || open && strings.HasPrefix(name, start)
	})
}

func join(path, name string) string { return strings.TrimPrefix(path+"."+name, ".") }

func item(path, list, key string) string { return fmt.Sprintf("%s[%.100s]", join(path, list), key) }
