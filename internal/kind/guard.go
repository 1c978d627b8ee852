package kind

import (
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Guard notes, by path, what identifies an object, its data or what a selector matches.
type Guard interface {
	// Value notes a value that must stay as it is.
	Value(path, value string)
	// Meta notes Podwright's own labels and annotations.
	Meta(path string, meta metav1.Object)
	// Pod notes a Pod's DNS name and where its PVCs are mounted.
	Pod(path string, spec *corev1.PodSpec)
}

func guardService(g Guard, obj metav1.Object) {
	g.Value("spec.selector", fmt.Sprint(obj.(*corev1.Service).Spec.Selector))
}

func guardPDB(g Guard, obj metav1.Object) {
	g.Value("spec.selector", metav1.FormatLabelSelector(obj.(*policyv1.PodDisruptionBudget).Spec.Selector))
}

func guardPod(g Guard, obj metav1.Object) { g.Pod("spec", &obj.(*corev1.Pod).Spec) }

func guardStatefulSet(g Guard, obj metav1.Object) {
	spec := &obj.(*appsv1.StatefulSet).Spec
	g.Value("spec.selector", metav1.FormatLabelSelector(spec.Selector))
	g.Value("spec.serviceName", spec.ServiceName)
	guardTemplate(g, "spec.template", &spec.Template)
	for i := range spec.VolumeClaimTemplates {
		pvc := &spec.VolumeClaimTemplates[i]
		g.Meta("spec.volumeClaimTemplates["+pvc.Name+"].metadata", pvc)
	}
}

func guardDeployment(g Guard, obj metav1.Object) {
	spec := &obj.(*appsv1.Deployment).Spec
	g.Value("spec.selector", metav1.FormatLabelSelector(spec.Selector))
	guardTemplate(g, "spec.template", &spec.Template)
}

func guardJob(g Guard, obj metav1.Object) {
	spec := &obj.(*batchv1.Job).Spec
	guardTemplate(g, "spec.template", &spec.Template)
	// A Job that vanishes takes its outcome with it, and would be run again.
	g.Value("spec.ttlSecondsAfterFinished", fmt.Sprint(spec.TTLSecondsAfterFinished != nil))
}

func guardCronJob(g Guard, obj metav1.Object) {
	job := &obj.(*batchv1.CronJob).Spec.JobTemplate
	g.Meta("spec.jobTemplate.metadata", job)
	guardTemplate(g, "spec.jobTemplate.spec.template", &job.Spec.Template)
}

func guardTemplate(g Guard, path string, template *corev1.PodTemplateSpec) {
	g.Meta(path+".metadata", template)
	g.Pod(path+".spec", &template.Spec)
}
