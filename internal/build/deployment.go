package build

import (
	"cmp"
	"errors"
	"maps"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/model"
)

// completeDeployment has a listed Deployment's Pods run as the cluster's other Pods do, and gives it their selector.
func completeDeployment(c *resolve.Resolved, deployment *appsv1.Deployment) error {
	template := &deployment.Spec.Template
	switch {
	case deployment.Spec.Selector != nil:
		return errors.New("a Deployment gets its selector from Podwright: remove spec.selector")
	case len(validation.IsValidLabelValue(deployment.Name)) > 0:
		return errors.New("a Deployment's name becomes a label: use at most 63 characters")
	case len(template.Spec.Containers) == 0:
		return errors.New("list a container in spec.template")
	}
	selector, meta := c.Keys.DeploymentSelector(c.Name, deployment.Name), c.TemplateMeta(kind.Deployment)
	own := maps.Clone(meta.Labels)
	resolve.Add(&meta, template.Labels, template.Annotations)
	maps.DeleteFunc(own, func(key, _ string) bool { return !c.Reserved(key) })
	resolve.Add(&meta, own, nil)
	resolve.Add(&meta, selector, nil)
	for key := range c.Names.Selector {
		// The members' Services and budget would take these Pods for members.
		delete(meta.Labels, key)
	}
	template.ObjectMeta, deployment.Spec.Selector = meta, &metav1.LabelSelector{MatchLabels: selector}
	if isRepositoryServer(c, deployment) {
		// It stays through hibernation, since a primary archives its last log while it stops.
		mountServedPVC(c, template)
	} else if c.Spec.Hibernate {
		deployment.Spec.Replicas = ptr.To[int32](0)
	}

	// The members' own volumes, and the rules that keep members apart, are not for these Pods.
	cluster, view := *c.Cluster, *c
	view.Cluster, cluster.Spec.Pod.Volumes, cluster.Spec.Pod.Affinity = &cluster, nil, nil
	if affinity := c.Spec.Pod.Affinity; affinity != nil && affinity.NodeAffinity != nil && template.Spec.Affinity == nil {
		cluster.Spec.Pod.Affinity = &corev1.Affinity{NodeAffinity: affinity.NodeAffinity}
	}
	place(&cluster.Spec.Pod, deployment, c.Engine.Placements[deployment.Name])
	spec, account := &template.Spec, template.Spec.ServiceAccountName
	spec.AutomountServiceAccountToken = cmp.Or(spec.AutomountServiceAccountToken, ptr.To(account != ""))
	b := newPodBuilder(&view, spec)
	spec.ServiceAccountName = cmp.Or(account, spec.ServiceAccountName)
	for _, containers := range [...][]corev1.Container{spec.InitContainers, spec.Containers} {
		for i := range containers {
			b.support(&containers[i])
		}
	}
	return nil
}

// place puts what a placement sets in the place of the fields of pod, which is a copy of spec.pod, and of the template's spread.
func place(pod *model.Pod, deployment *appsv1.Deployment, placement model.Placement) {
	pod.Affinity, pod.PriorityClassName = cmp.Or(placement.Affinity, pod.Affinity), cmp.Or(placement.PriorityClassName, pod.PriorityClassName)
	if len(placement.NodeSelector) > 0 {
		pod.NodeSelector = placement.NodeSelector
	}
	if len(placement.Tolerations) > 0 {
		pod.Tolerations = placement.Tolerations
	}
	if constraints := placement.DeepCopy().TopologySpreadConstraints; len(constraints) > 0 {
		for i := range constraints {
			constraints[i].LabelSelector = cmp.Or(constraints[i].LabelSelector, deployment.Spec.Selector.DeepCopy())
		}
		deployment.Spec.Template.Spec.TopologySpreadConstraints = constraints
	}
}
