package resolve

import (
	"cmp"
	"maps"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/naming"
)

// ManagedBy is the default of the label app.kubernetes.io/managed-by.
const ManagedBy = "podwright"

// Meta returns the metadata of one of the cluster's objects, in fresh maps.
func (c *Resolved) Meta(k *kind.Kind, name string) metav1.ObjectMeta {
	meta := c.TemplateMeta(k)
	meta.Name, meta.Namespace = name, c.Namespace
	if c.Owner != nil && !k.HoldsData {
		meta.OwnerReferences = []metav1.OwnerReference{*c.Owner.DeepCopy()}
	}
	return meta
}

// TemplateMeta returns only the labels and annotations of [Resolved.Meta].
func (c *Resolved) TemplateMeta(k *kind.Kind) metav1.ObjectMeta {
	meta := metav1.ObjectMeta{Labels: map[string]string{
		naming.AppInstance:  c.Base,
		naming.AppManagedBy: cmp.Or(c.Names.ManagedBy, ManagedBy),
		c.Keys.Cluster:      c.Base,
	}}
	Add(&meta, c.Spec.Labels, c.Spec.Annotations)
	Add(&meta, c.Spec.Kinds[k.Name].Labels, c.Spec.Kinds[k.Name].Annotations)
	if k.HoldsData {
		// On a PVC the label says which engine wrote the data, and a plan refuses to start another on it.
		delete(meta.Labels, naming.AppName)
	}
	if _, chosen := meta.Labels[naming.AppName]; !chosen && c.Engine.Name != "" {
		meta.Labels[naming.AppName] = c.Engine.Name
	}
	return meta
}

// Selector returns the labels by which Services, budgets and a StatefulSet find the members, in a fresh map.
func (c *Resolved) Selector() map[string]string {
	if len(c.Names.Selector) > 0 {
		return maps.Clone(c.Names.Selector)
	}
	return c.Keys.MemberSelector(c.Name)
}

// RoleSelector is [Resolved.Selector] for the members with a role.
func (c *Resolved) RoleSelector(role string) map[string]string {
	selector := c.Selector()
	selector[c.Keys.Role] = role
	return selector
}

// Reserved reports whether a label or annotation key is Podwright's own.
func (c *Resolved) Reserved(key string) bool {
	domain, _, prefixed := strings.Cut(key, "/")
	return prefixed && domain == c.Keys.Domain || key == naming.AppName || key == naming.AppInstance || key == naming.AppManagedBy
}

// Add copies labels and annotations into metadata that came from [Resolved.Meta].
func Add(meta *metav1.ObjectMeta, labels, annotations map[string]string) {
	maps.Copy(meta.Labels, labels)
	for key, value := range annotations {
		metav1.SetMetaDataAnnotation(meta, key, value)
	}
}
