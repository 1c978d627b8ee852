package build

import (
	"cmp"
	"net"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/podedit"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
)

// ServedPVC returns the name of the PVC that only the engine's repository server mounts, or nothing.
func ServedPVC(c *resolve.Resolved) string {
	if c.Engine.RepositoryServer == nil || c.Spec.Backup == nil {
		return ""
	}
	return pvcOf(c, &c.Spec.Backup.Repository)
}

func pvcOf(c *resolve.Resolved, location *model.Location) string {
	if location == nil || location.Volume == nil || location.Volume.NFS != nil {
		return ""
	}
	return cmp.Or(location.Volume.ClaimName, naming.RepositoryClaim(c.Name))
}

// attach gives a container a location. One on the served PVC becomes a store, whichever field has named it.
func (b podBuilder) attach(container *corev1.Container, role podedit.Role, location *model.Location, archive string) {
	c := b.c
	if served := ServedPVC(c); served == "" || served != pvcOf(c, location) {
		podedit.Attach(b.spec, container, role, location, archive, naming.RepositoryClaim(c.Name))
		return
	}
	server := c.Engine.RepositoryServer
	store := &model.Location{EncryptionKey: location.EncryptionKey, S3: &model.S3{
		Endpoint: net.JoinHostPort(c.Host(server.Name), strconv.Itoa(int(server.Port))), PathStyle: true,
		Bucket: "repository", Path: location.Volume.Path, SecretKey: ptr.To(c.Credential(server.Credential)),
	}}
	podedit.Attach(b.spec, container, role, store, archive, "")
	container.Env = append(container.Env, corev1.EnvVar{Name: role.Prefix() + "ACCESS_KEY", Value: "podwright"}, corev1.EnvVar{Name: role.Prefix() + "SERVED", Value: "true"})
	if server.Verified {
		container.Env = append(container.Env, corev1.EnvVar{Name: role.Prefix() + "CA_FILE", Value: tlsPath + "/" + corev1.ServiceAccountRootCAKey})
	}
}

// RepositoryServerOf returns the name of the server through which a Pod reaches its repository, or nothing.
func RepositoryServerOf(pod *corev1.Pod) string {
	if pod == nil {
		return ""
	}
	var served bool
	var endpoint string
	for i := range pod.Spec.Containers {
		for _, variable := range pod.Spec.Containers[i].Env {
			switch variable.Name {
			case "PODWRIGHT_REPOSITORY_SERVED":
				served = true
			case "PODWRIGHT_REPOSITORY_ENDPOINT":
				endpoint = variable.Value
			}
		}
	}
	if !served {
		return ""
	}
	name, _, _ := strings.Cut(endpoint, ".")
	return name
}

func isRepositoryServer(c *resolve.Resolved, deployment *appsv1.Deployment) bool {
	return ServedPVC(c) != "" && deployment.Name == c.Engine.RepositoryServer.Name
}

// mountServedPVC does what the engine's template must not: a PVC that it named would pass for the choice of the engine's author, and not of a tenant.
func mountServedPVC(c *resolve.Resolved, template *corev1.PodTemplateSpec) {
	whole := &model.Location{Volume: &model.VolumeLocation{ClaimName: ServedPVC(c)}}
	podedit.Attach(&template.Spec, &template.Spec.Containers[0], podedit.Repository, whole, "", "")
	template.Labels[servesLabel(c)] = naming.Base(ServedPVC(c))
}

func servesLabel(c *resolve.Resolved) string { return c.Keys.Domain + "/serves" }

// preferServingNode draws a Job that mounts another cluster's repository to the node where that is attached, if it is.
func preferServingNode(c *resolve.Resolved, spec *corev1.PodSpec, source *model.Location) {
	pvc := pvcOf(c, source)
	if pvc == "" || pvc == ServedPVC(c) || source.Volume.AccessMode != corev1.ReadWriteOnce {
		return
	}
	spec.Affinity = cmp.Or(spec.Affinity, &corev1.Affinity{})
	beside := cmp.Or(spec.Affinity.PodAffinity, &corev1.PodAffinity{})
	beside.PreferredDuringSchedulingIgnoredDuringExecution = append(beside.PreferredDuringSchedulingIgnoredDuringExecution, corev1.WeightedPodAffinityTerm{
		Weight: 100,
		PodAffinityTerm: corev1.PodAffinityTerm{
			TopologyKey: corev1.LabelHostname, LabelSelector: &metav1.LabelSelector{MatchLabels: map[string]string{servesLabel(c): naming.Base(pvc)}},
		},
	})
	spec.Affinity.PodAffinity = beside
}
