package testcluster

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

// SetRunning makes a cluster's rendered objects look as they do once every member is ready, with member 0 as the primary.
func SetRunning(cluster *model.Cluster, objects []plan.Object) {
	keys := cluster.LabelKeys()
	roles := model.Default(cluster).Engine.Primary
	for _, obj := range objects {
		obj.SetUID(types.UID("uid-" + obj.GetName()))
		obj.SetResourceVersion("1")
		switch obj := obj.(type) {
		case *corev1.Pod:
			obj.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}
			if obj.Labels[keys.Role] = roles.ReplicaRole; obj.Labels[keys.Member] == "0" {
				obj.Labels[keys.Role] = roles.PrimaryRole
			}
		case *corev1.PersistentVolumeClaim:
			obj.Status.Phase = corev1.ClaimBound
		}
	}
}
