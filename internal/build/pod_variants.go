package build

import (
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
)

// Refresh returns a member's Pod that was desired earlier, fit to be created now. It keeps the digest
// of the files that it was made for, so that it is replaced if they have changed.
func Refresh(c *resolve.Resolved, pod *corev1.Pod, member int32, settings string) *corev1.Pod {
	meta := c.Meta(kind.Pod, naming.Member(c.Name, member))
	pod.TypeMeta, pod.Name, pod.Namespace, pod.OwnerReferences = kind.Pod.Type(), meta.Name, meta.Namespace, meta.OwnerReferences
	if _, has := pod.Annotations[c.Keys.Settings]; has {
		pod.Annotations[c.Keys.Settings] = settings
	}
	if c.Engine.Primary.By == model.ByCaller {
		metav1.SetMetaDataLabel(&pod.ObjectMeta, c.Keys.Role, NamedRole(c, member))
	}
	return pod
}

// Contest tells a stamped Pod that other members start with it, and may have later data.
func Contest(pod *corev1.Pod) { tell(pod, "PODWRIGHT_CONTESTED", "true") }

// Joined tells a stamped Pod that its member came to a database that existed, and must never found one.
func Joined(pod *corev1.Pod) { tell(pod, "PODWRIGHT_JOINED", "true") }

// Upgraded tells a stamped Pod which upgrade its member is to start from, if that has been prepared on its PVCs.
func Upgraded(pod *corev1.Pod, id int64) { tell(pod, upgradeVariable, strconv.FormatInt(id, 10)) }

func tell(pod *corev1.Pod, variable, value string) {
	for _, containers := range [][]corev1.Container{pod.Spec.InitContainers, pod.Spec.Containers} {
		for i := range containers {
			containers[i].Env = append(containers[i].Env, corev1.EnvVar{Name: variable, Value: value})
		}
	}
}

// HasTLS reports whether a Pod was made with spec.tls.
func HasTLS(pod *corev1.Pod) bool {
	return slices.ContainsFunc(pod.Spec.Volumes, func(volume corev1.Volume) bool { return volume.Name == tlsVolume })
}
