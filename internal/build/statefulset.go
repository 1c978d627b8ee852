package build

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/model"
)

// StatefulSet wraps the members' template in a StatefulSet, whose Pods and PVCs get the same names as bare ones.
func StatefulSet(c *resolve.Resolved) (*appsv1.StatefulSet, error) {
	template, err := Template(c)
	if err != nil {
		return nil, err
	}
	set := &appsv1.StatefulSet{
		TypeMeta:   kind.StatefulSet.Type(),
		ObjectMeta: c.Meta(kind.StatefulSet, c.Base),
		Spec: appsv1.StatefulSetSpec{
			Replicas:    ptr.To(c.Members),
			ServiceName: c.PeerService(),
			Selector:    &metav1.LabelSelector{MatchLabels: c.Selector()},
			Template:    *template,
			// In order, a broken member 0 would keep the others, and so the last primary, from starting.
			PodManagementPolicy: appsv1.ParallelPodManagement,
			PersistentVolumeClaimRetentionPolicy: &appsv1.StatefulSetPersistentVolumeClaimRetentionPolicy{
				WhenDeleted: appsv1.PersistentVolumeClaimRetentionPolicyType(c.Spec.Claims.WhenDeleted),
				WhenScaled:  appsv1.PersistentVolumeClaimRetentionPolicyType(c.Spec.Claims.WhenScaled),
			},
		},
	}
	if c.Spec.Hibernate {
		set.Spec.Replicas = ptr.To[int32](0)
		// Hibernation is a scale-in to zero, and must keep the data.
		set.Spec.PersistentVolumeClaimRetentionPolicy.WhenScaled = appsv1.PersistentVolumeClaimRetentionPolicyType(model.Retain)
	}
	if c.Spec.Rollout.Paused {
		// Not OnDelete, which server-side apply refuses on a running set, since the defaulted rollingUpdate stays beside it.
		set.Spec.UpdateStrategy = appsv1.StatefulSetUpdateStrategy{
			Type: appsv1.RollingUpdateStatefulSetStrategyType, RollingUpdate: &appsv1.RollingUpdateStatefulSetStrategy{Partition: ptr.To[int32](model.MaxMembers)},
		}
	}
	for _, volume := range c.Volumes {
		pvc, err := resolve.Overlay(c, volumePVC(c, volume, volume.Name))
		if err != nil {
			return nil, err
		}
		set.Spec.VolumeClaimTemplates = append(set.Spec.VolumeClaimTemplates, corev1.PersistentVolumeClaim{
			ObjectMeta: metav1.ObjectMeta{Name: volume.Name, Labels: pvc.Labels, Annotations: pvc.Annotations},
			Spec:       pvc.Spec,
		})
	}
	return resolve.Finish(c, set)
}

// UnfitForStatefulSet returns what one template cannot give the members.
func UnfitForStatefulSet(c *resolve.Resolved) field.ErrorList {
	spec := field.NewPath("spec")
	var errs field.ErrorList
	if c.Engine.Primary.By == model.ByCaller {
		errs = append(errs, field.Forbidden(field.NewPath("engine", "primary", "by"), "the Pods of a StatefulSet cannot have different role labels: render Pods"))
	}
	if len(c.Spec.Groups) > 0 {
		errs = append(errs, field.Forbidden(spec.Child("groups"), "a StatefulSet has one template, so its Pods cannot have the labels and settings of a group: render Pods"))
	}
	if c.Spec.Services.PerMember != nil {
		errs = append(errs, field.Forbidden(spec.Child("services", "perMember"), "each of these Services selects on the label "+c.Keys.Member+", which one template cannot set: render Pods"))
	}
	if c.Spec.Rollout.Window != nil {
		errs = append(errs, field.Forbidden(spec.Child("rollout", "window"), "a StatefulSet restarts its Pods as soon as it is applied: use an operator, or spec.rollout.paused"))
	}
	for i, volume := range c.Volumes {
		if volume.MaxSize != nil {
			errs = append(errs, field.Forbidden(spec.Child("volumes").Index(i).Child("maxSize"), "nothing grows the PVCs of a StatefulSet: use an operator, or remove it"))
		}
		if len(volume.ClaimNames) > 0 {
			errs = append(errs, field.Forbidden(spec.Child("volumes").Index(i).Child("claimNames"), "a StatefulSet names its PVCs itself, and would start on empty ones: render Pods"))
		}
	}
	return errs
}
