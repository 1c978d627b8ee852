package tenant

import (
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/plan"
)

var (
	specField     = names("spec")
	accountFields = names("automountServiceAccountToken imagePullSecrets")
	filesFields   = names("data binaryData")
	serviceFields = names(`ports selector type clusterIP sessionAffinity sessionAffinityConfig loadBalancerSourceRanges loadBalancerClass
		externalTrafficPolicy internalTrafficPolicy healthCheckNodePort publishNotReadyAddresses ipFamilies ipFamilyPolicy
		allocateLoadBalancerNodePorts trafficDistribution`)
	pvcFields = names("accessModes resources storageClassName volumeMode volumeAttributesClassName dataSource")
	// A selector of its own would let a Job adopt, and delete, other Pods.
	jobFields = names(`template parallelism completions completionMode activeDeadlineSeconds backoffLimit backoffLimitPerIndex maxFailedIndexes
		podFailurePolicy successPolicy podReplacementPolicy suspend ttlSecondsAfterFinished`)
	cronJobFields = names("jobTemplate schedule timeZone startingDeadlineSeconds concurrencyPolicy suspend successfulJobsHistoryLimit failedJobsHistoryLimit")
	setFields     = names(`template volumeClaimTemplates replicas selector serviceName podManagementPolicy updateStrategy revisionHistoryLimit
		minReadySeconds persistentVolumeClaimRetentionPolicy`)
)

// object lets an overlay change only the labels and annotations of a kind that it does not know. That
// is the rule for Roles, their bindings, hand-written addresses and snapshots.
func (s *search) object(built, obj plan.Object) {
	s.keys("metadata", obj)
	s.asked(obj)
	open := specField
	switch obj := obj.(type) {
	case *corev1.Pod:
		s.pod("spec", &obj.Spec)
	case *corev1.PersistentVolumeClaim:
		s.pvc("spec", &obj.Spec)
	case *corev1.Service:
		s.service(&obj.Spec)
	case *batchv1.Job:
		s.job("spec", &obj.Spec)
	case *batchv1.CronJob:
		only(s, "spec", &obj.Spec, cronJobFields)
		s.metadata("spec.jobTemplate.metadata", &obj.Spec.JobTemplate.ObjectMeta)
		s.job("spec.jobTemplate.spec", &obj.Spec.JobTemplate.Spec)
	case *appsv1.StatefulSet:
		only(s, "spec", &obj.Spec, setFields)
		s.template("spec.template", &obj.Spec.Template)
		for i := range obj.Spec.VolumeClaimTemplates {
			pvc, path := &obj.Spec.VolumeClaimTemplates[i], item("spec", "volumeClaimTemplates", strconv.Itoa(i))
			s.keys(path+".metadata", pvc)
			s.pvc(path+".spec", &pvc.Spec)
		}
	case *appsv1.Deployment:
		only(s, "spec", &obj.Spec, deploymentFields)
		s.template("spec.template", &obj.Spec.Template)
	case *networkingv1.NetworkPolicy:
		s.networkPolicy(&obj.Spec)
		open = nil
	case *policyv1.PodDisruptionBudget:
	case *corev1.ConfigMap:
		open = filesFields
	case *corev1.ServiceAccount:
		for _, secret := range obj.ImagePullSecrets {
			s.secret("imagePullSecrets", secret.Name)
		}
		open = accountFields
	default:
		open = nil
	}
	s.unchanged(built, obj, open)
}

func (s *search) job(path string, spec *batchv1.JobSpec) {
	only(s, path, spec, jobFields)
	s.template(path+".template", &spec.Template)
}

// service allows the addresses that Kubernetes hands out, and none that the tenant picks.
func (s *search) service(spec *corev1.ServiceSpec) {
	only(s, "spec", spec, serviceFields)
	if spec.ClusterIP != "" && spec.ClusterIP != corev1.ClusterIPNone {
		s.refuse("spec", "clusterIP", spec.ClusterIP)
	}
	if spec.Type == corev1.ServiceTypeExternalName {
		s.refuse("spec", "type", string(spec.Type))
	}
}

func (s *search) pvc(path string, spec *corev1.PersistentVolumeClaimSpec) {
	only(s, path, spec, pvcFields)
	source := spec.DataSource
	if source == nil {
		return
	}
	group, _, _ := strings.Cut(kind.Snapshot.APIVersion, "/")
	volume, _, _ := strings.Cut(source.Name, "-")
	switch {
	case source.Kind != kind.Snapshot.Name || ptr.Deref(source.APIGroup, "") != group:
		s.refuse(path, "dataSource", source.Name)
	case source.Name != naming.Snapshot(s.cluster.Name, volume):
		s.need(path, "dataSource", source.Name, "snapshots", s.allowed.Snapshots)
	}
}
