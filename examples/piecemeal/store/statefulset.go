package store

// This file is the operator as it was. It knows nothing of Podwright.

import (
	_ "embed"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

var (
	//go:embed scripts/start.sh
	startScript string
	//go:embed scripts/restore.sh
	restoreScript string
	//go:embed scripts/clone.sh
	cloneScript string
)

// shell returns the command that runs a script. Kubernetes would otherwise expand $(NAME) in it.
func shell(script string) []string {
	return []string{"sh", "-c", strings.ReplaceAll(script, "$(", "$$(")}
}

func (s *Store) labels() map[string]string { return map[string]string{"app": s.Name} }

func (s *Store) statefulSet(replicas int32) *appsv1.StatefulSet {
	return &appsv1.StatefulSet{
		TypeMeta:   metav1.TypeMeta{APIVersion: "apps/v1", Kind: "StatefulSet"},
		ObjectMeta: metav1.ObjectMeta{Name: s.Name, Namespace: s.Namespace, OwnerReferences: []metav1.OwnerReference{*s.owner()}},
		Spec: appsv1.StatefulSetSpec{
			Replicas:    &replicas,
			ServiceName: s.Name + "-headless",
			Selector:    &metav1.LabelSelector{MatchLabels: s.labels()},
			Template:    *s.template(),
			VolumeClaimTemplates: []corev1.PersistentVolumeClaim{{
				ObjectMeta: metav1.ObjectMeta{Name: "pg-data"},
				Spec:       s.firstClaim().Spec,
			}},
		},
	}
}

// firstClaim returns the PVC of member 0, as the StatefulSet makes it.
func (s *Store) firstClaim() corev1.PersistentVolumeClaim {
	return corev1.PersistentVolumeClaim{
		ObjectMeta: metav1.ObjectMeta{Name: "pg-data-" + s.Name + "-0", Namespace: s.Namespace, Labels: s.labels()},
		Spec: corev1.PersistentVolumeClaimSpec{
			AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
			Resources:   corev1.VolumeResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("2Gi")}},
		},
	}
}

func (s *Store) template() *corev1.PodTemplateSpec {
	password := &corev1.SecretKeySelector{LocalObjectReference: corev1.LocalObjectReference{Name: s.Name}, Key: "password"}
	backups := &corev1.PersistentVolumeClaimVolumeSource{ClaimName: s.Spec.Backups}
	return &corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{Labels: s.labels()},
		Spec: corev1.PodSpec{
			SecurityContext: &corev1.PodSecurityContext{
				RunAsNonRoot: new(true), RunAsUser: new(int64(999)), FSGroup: new(int64(999)),
				SeccompProfile: &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
			},
			Containers: []corev1.Container{{
				Name: "postgres", Image: s.Spec.Image, Command: shell(startScript),
				Ports: []corev1.ContainerPort{{Name: "sql", ContainerPort: 5432}},
				Env: []corev1.EnvVar{
					{Name: "POD_NAME", ValueFrom: &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{FieldPath: "metadata.name"}}},
					{Name: "PGDATA", Value: "/data/postgres"},
					{Name: "PGHOST", Value: s.Name + "-0." + s.Name + "-headless"},
					{Name: "PGPASSWORD", ValueFrom: &corev1.EnvVarSource{SecretKeyRef: password}},
				},
				ReadinessProbe: &corev1.Probe{
					ProbeHandler:   corev1.ProbeHandler{Exec: &corev1.ExecAction{Command: []string{"pg_isready", "--host=/tmp"}}},
					TimeoutSeconds: 10,
				},
				SecurityContext: &corev1.SecurityContext{AllowPrivilegeEscalation: new(false), Capabilities: &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}}},
				VolumeMounts:    []corev1.VolumeMount{{Name: "pg-data", MountPath: "/data"}, {Name: "backups", MountPath: "/backups"}},
			}},
			Volumes: []corev1.Volume{{Name: "backups", VolumeSource: corev1.VolumeSource{PersistentVolumeClaim: backups}}},
		},
	}
}
