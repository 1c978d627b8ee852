package testcluster

import (
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
)

// StatefulSet returns someone else's set, store/shop, with its members' data PVCs and their ready Pods.
// Its container db mounts the volumes data and logs.
func StatefulSet(members int) (*appsv1.StatefulSet, []corev1.PersistentVolumeClaim, []corev1.Pod) {
	set := &appsv1.StatefulSet{ObjectMeta: metav1.ObjectMeta{Name: "shop", Namespace: "store"}, Spec: appsv1.StatefulSetSpec{
		Replicas: ptr.To(int32(members)),
		Selector: &metav1.LabelSelector{MatchLabels: map[string]string{"app": "shop"}},
		Template: corev1.PodTemplateSpec{
			ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{"app": "shop"}},
			Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "db", Image: "registry.example/db:1"}}},
		},
	}}
	for _, name := range []string{"data", "logs"} {
		set.Spec.VolumeClaimTemplates = append(set.Spec.VolumeClaimTemplates, corev1.PersistentVolumeClaim{
			ObjectMeta: metav1.ObjectMeta{Name: name},
			Spec:       corev1.PersistentVolumeClaimSpec{Resources: corev1.VolumeResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1Gi")}}},
		})
		main := &set.Spec.Template.Spec.Containers[0]
		main.VolumeMounts = append(main.VolumeMounts, corev1.VolumeMount{Name: name, MountPath: "/" + name})
	}
	pvcs, pods := make([]corev1.PersistentVolumeClaim, members), make([]corev1.Pod, members)
	for i := range members {
		name := "shop-" + strconv.Itoa(i)
		pvcs[i].ObjectMeta = metav1.ObjectMeta{Name: "data-" + name, Namespace: "store", Labels: map[string]string{"app": "shop"}}
		source := corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: pvcs[i].Name}}
		pods[i] = corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{Name: name, Namespace: "store"},
			Spec:       corev1.PodSpec{NodeName: "node", Volumes: []corev1.Volume{{Name: "data", VolumeSource: source}}},
			Status:     corev1.PodStatus{Conditions: []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}},
		}
	}
	return set, pvcs, pods
}
