package resolve

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright/internal/converge"
	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/overlay"
	"github.com/podwright/podwright/plan"
)

func overlaysPath() *field.Path { return field.NewPath("spec", "overlays") }

// Finish applies the spec's overlays to a generated object and stamps it.
func Finish[T plan.Object](c *Resolved, obj T) (T, error) {
	obj, err := Overlay(c, obj)
	if err == nil {
		err = converge.AnnotateHash(obj, c.Keys.Digest)
	}
	if err != nil {
		var none T
		return none, err
	}
	return obj, nil
}

// Overlaid reports whether any overlay targets an object.
func (c *Resolved) Overlaid(obj plan.Object) bool { return c.overlays.Matches(obj) }

// Unmatched returns the index of each overlay that targets none of the objects.
func (c *Resolved) Unmatched(objects []plan.Object) []int {
	if c.overlays == nil {
		return nil
	}
	return c.overlays.Unmatched(objects...)
}

// HasTenant reports whether [Resolved.Admit] can refuse anything.
func (c *Resolved) HasTenant() bool { return c.tenant != nil }

// MaySetKey reports whether the spec's author may have a label or annotation with this key.
func (c *Resolved) MaySetKey(key string) bool { return c.tenant.AllowsKey(key) }

// Admit refuses an object that a tenant may not have. [Overlay] does so too.
func (c *Resolved) Admit(obj plan.Object) error { return c.tenant.Check(obj, obj) }

// AdmitMounts is [Resolved.Admit] for a tenant's cluster whose own PVCs are known.
func (c *Resolved) AdmitMounts(obj plan.Object, own sets.Set[string]) error {
	return c.tenant.Knowing(own).Check(obj, obj)
}

// AdmitAdoption refuses spec.adopt unless a tenant may have the PVCs that it would start from.
func (c *Resolved) AdmitAdoption() error { return c.tenant.CheckAdoption() }

// Overlay applies the spec's overlays to a generated object. It refuses those that change its identity,
// and a result that a tenant may not have.
func Overlay[T plan.Object](c *Resolved, obj T) (T, error) {
	changed, err := overlaid(c, obj)
	if err == nil {
		err = c.tenant.Check(obj, changed)
	}
	if err != nil {
		var none T
		return none, err
	}
	return changed, nil
}

func overlaid[T plan.Object](c *Resolved, obj T) (T, error) {
	if !c.Overlaid(obj) {
		return obj, nil
	}
	var none T
	changed, err := overlay.Apply(c.overlays, obj)
	if err != nil {
		return none, err
	}
	before, after := c.identity(obj), c.identity(changed)
	both := maps.Clone(before)
	maps.Copy(both, after)
	for _, path := range slices.Sorted(maps.Keys(both)) {
		was, had := before[path]
		if is, has := after[path]; was != is || had != has {
			return none, field.Forbidden(overlaysPath(), fmt.Sprintf(
				"an overlay changes %s of %s, which identifies the object, its data or what a selector matches: leave it as it is",
				path, plan.RefOf(obj)))
		}
	}
	return changed, nil
}

// identity holds, by path, the values that no overlay may change.
type identity struct {
	*Resolved
	values map[string]string
}

func (c *Resolved) identity(obj plan.Object) map[string]string {
	id := identity{c, map[string]string{}}
	id.Meta("metadata", obj)
	id.values["metadata.ownerReferences"] = owners(obj)
	if k := kind.Of(obj.GetObjectKind().GroupVersionKind().ToAPIVersionAndKind()); k.Guard != nil {
		k.Guard(id, obj)
	}
	return id.values
}

func owners(obj metav1.Object) string {
	var uids strings.Builder
	for _, owner := range obj.GetOwnerReferences() {
		uids.WriteString(string(owner.UID) + " ")
	}
	return uids.String()
}

func (id identity) Value(path, value string) { id.values[path] = value }

func (id identity) Meta(path string, obj metav1.Object) {
	for name, entries := range map[string]map[string]string{"labels": obj.GetLabels(), "annotations": obj.GetAnnotations()} {
		for key, value := range entries {
			_, selects := id.Names.Selector[key]
			if id.Reserved(key) || (selects || key == id.Keys.Role) && obj.GetLabels()[id.Keys.Component] != "" {
				id.values[path+"."+name+"["+key+"]"] = value
			}
		}
	}
}

func (id identity) Pod(path string, spec *corev1.PodSpec) {
	id.values[path+".hostname"] = spec.Hostname
	id.values[path+".subdomain"] = spec.Subdomain
	for _, volume := range spec.Volumes {
		ours := slices.ContainsFunc(id.Volumes, func(v Volume) bool { return v.Name == volume.Name })
		if ours && volume.PersistentVolumeClaim != nil {
			id.values[path+".volumes["+volume.Name+"]"] = volume.PersistentVolumeClaim.ClaimName
		}
	}
	for _, container := range spec.Containers {
		for _, mount := range container.VolumeMounts {
			// A database whose data directory is no longer its PVC starts empty.
			if slices.ContainsFunc(id.Volumes, func(v Volume) bool { return v.Data && v.Name == mount.Name && v.Path == mount.MountPath }) &&
				container.Name == id.Engine.Container {
				id.values[path+".containers["+container.Name+"].volumeMounts["+mount.MountPath+"]"] = mount.Name + "/" + mount.SubPath + mount.SubPathExpr
			}
		}
	}
}
