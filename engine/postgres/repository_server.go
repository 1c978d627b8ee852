package postgres

import (
	"errors"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/engine/internal/preset"
	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
)

const repositoryPort = 8443

// servesRepository says that only one node can mount the repository, while the primary may be on any.
func (b *builder) servesRepository() bool {
	backup := b.cluster.Spec.Backup
	return backup != nil && backup.Repository.Volume != nil && backup.Repository.Volume.AccessMode == corev1.ReadWriteOnce
}

// addRepositoryServer adds the one Pod that mounts such a repository, and its Service.
func (b *builder) addRepositoryServer() error {
	if !b.servesRepository() {
		return nil
	}
	// Of the cluster's passwords, this is the one that neither an application nor another cluster is given.
	server := model.RepositoryServer{
		Name: naming.Base(b.cluster.Name) + "-repository", Port: repositoryPort, Credential: "patroni-password",
		Verified: b.trustsIssuer() || b.trustsOwnAuthority(),
	}
	b.engine.RepositoryServer = &server
	meta := metav1.ObjectMeta{Name: server.Name}
	return errors.Join(
		preset.AddObject(&b.engine, corev1.Service{TypeMeta: kind.Service.Type(), ObjectMeta: meta, Spec: corev1.ServiceSpec{
			Type:     corev1.ServiceTypeClusterIP,
			Selector: b.keys().DeploymentSelector(b.cluster.Name, server.Name),
			Ports: []corev1.ServicePort{{
				Name: "repository", Protocol: corev1.ProtocolTCP, Port: repositoryPort, TargetPort: intstr.FromInt32(repositoryPort), AppProtocol: ptr.To("tcp"),
			}},
		}}),
		preset.AddObject(&b.engine, appsv1.Deployment{TypeMeta: kind.Deployment.Type(), ObjectMeta: meta, Spec: appsv1.DeploymentSpec{
			Replicas: ptr.To[int32](1),
			// A second Pod could not attach the volume.
			Strategy: appsv1.DeploymentStrategy{Type: appsv1.RecreateDeploymentStrategyType},
			Template: corev1.PodTemplateSpec{Spec: b.repositoryPod(b.cluster.Credential(server.Credential))},
		}}),
	)
}

func (b *builder) repositoryPod(key model.SecretKey) corev1.PodSpec {
	members := b.keys().MemberSelector(b.cluster.Name)
	return corev1.PodSpec{
		// On a local disk, backups are worth more on a node that holds no member.
		TopologySpreadConstraints: []corev1.TopologySpreadConstraint{{
			MaxSkew: 1, TopologyKey: corev1.LabelHostname, WhenUnsatisfiable: corev1.ScheduleAnyway, LabelSelector: &metav1.LabelSelector{MatchLabels: members},
		}},
		Containers: []corev1.Container{{
			Name:         "repository",
			Command:      []string{filesDir + "/repository_server.py", "/podwright/repository", "/podwright/login/key", strconv.Itoa(repositoryPort)},
			Ports:        []corev1.ContainerPort{{Name: "repository", ContainerPort: repositoryPort}},
			VolumeMounts: []corev1.VolumeMount{{Name: "login", MountPath: "/podwright/login", ReadOnly: true}},
			Resources:    preset.Resources(nil),
			ReadinessProbe: &corev1.Probe{
				ProbeHandler: corev1.ProbeHandler{TCPSocket: &corev1.TCPSocketAction{Port: intstr.FromInt32(repositoryPort)}}, PeriodSeconds: 5, TimeoutSeconds: 5,
			},
		}},
		Volumes: []corev1.Volume{{Name: "login", VolumeSource: corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{
			SecretName: key.Name, Items: []corev1.KeyToPath{{Key: key.Key, Path: "key"}},
		}}}},
	}
}
