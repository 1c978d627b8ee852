package resolve

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright/internal/converge"
	"github.com/podwright/podwright/overlay"
	"github.com/podwright/podwright/plan"
)

func overlaysPath() *field.Path { return field.NewPath("spec", "overlays") }

// Finish applies the spec's overlays to a generated object and stamps it.
func Finish[T plan.Object](c *Resolved, obj T) (T, error) {
	obj, err := Overlay(c, obj)
	if err == nil {
		err = converge.Stamp(obj, c.Keys.Digest)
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

// Overlay applies the spec's overlays to a generated object, and refuses those that change its identity.
func Overlay[T plan.Object](c *Resolved, obj T) (T, error) {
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
	id.meta("metadata", obj)
	id.values["metadata.ownerReferences"] = owners(obj)
	switch obj := obj.(type) {
	case *corev1.Pod:
		id.pod("spec", &obj.Spec)
	case *corev1.Service:
		id.values["spec.selector"] = fmt.Sprint(obj.Spec.Selector)
	case *policyv1.PodDisruptionBudget:
		id.values["spec.selector"] = metav1.FormatLabelSelector(obj.Spec.Selector)
	case *appsv1.StatefulSet:
		id.values["spec.selector"] = metav1.FormatLabelSelector(obj.Spec.Selector)
		id.values["spec.serviceName"] = obj.Spec.ServiceName
		id.template("spec.template", &obj.Spec.Template)
		for i := range obj.Spec.VolumeClaimTemplates {
			claim := &obj.Spec.VolumeClaimTemplates[i]
			id.meta("spec.volumeClaimTemplates["+claim.Name+"].metadata", claim)
		}
	case *batchv1.Job:
		id.template("spec.template", &obj.Spec.Template)
		// A Job that vanishes takes its outcome with it, and would be run again.
		id.values["spec.ttlSecondsAfterFinished"] = fmt.Sprint(obj.Spec.TTLSecondsAfterFinished != nil)
	case *batchv1.CronJob:
		id.meta("spec.jobTemplate.metadata", &obj.Spec.JobTemplate)
		id.template("spec.jobTemplate.spec.template", &obj.Spec.JobTemplate.Spec.Template)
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

func (id identity) meta(path string, obj metav1.Object) {
	for name, entries := range map[string]map[string]string{"labels": obj.GetLabels(), "annotations": obj.GetAnnotations()} {
		for key, value := range entries {
			if id.Reserved(key) {
				id.values[path+"."+name+"["+key+"]"] = value
			}
		}
	}
}

func (id identity) template(path string, template *corev1.PodTemplateSpec) {
	id.meta(path+".metadata", template)
	id.pod(path+".spec", &template.Spec)
}

func (id identity) pod(path string, spec *corev1.PodSpec) {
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
			// A database whose data directory is no longer its claim starts empty.
			if slices.ContainsFunc(id.Volumes, func(v Volume) bool { return v.Data && v.Name == mount.Name && v.Path == mount.MountPath }) &&
				container.Name == id.Engine.Container {
				id.values[path+".containers["+container.Name+"].volumeMounts["+mount.MountPath+"]"] = mount.Name + "/" + mount.SubPath + mount.SubPathExpr
			}
		}
	}
}
