package podspec

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/invalid"
	"github.com/podwright/podwright/internal/podedit"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
)

// Helper describes the Pod that [Fork] derives.
type Helper struct {
	// Container is the exact name of the parent's container to run.
	Container string
	// Name is the helper Pod's name.
	Name string
	// Namespace defaults to the parent's.
	Namespace string
	// ServiceAccountName defaults to the parent's.
	ServiceAccountName string
	// Env overrides and adds to the container's variables and the location's, and can refer to both.
	Env []corev1.EnvVar
	// Args follow the container's own, and can refer to variables as $(NAME).
	Args []string
	// Resources default to a request of 100m CPU and 128Mi of memory, and a limit of 128Mi.
	Resources *corev1.ResourceRequirements
	// Labels go on the helper. The identity labels win over them.
	Labels map[string]string
	// ManagedBy is the value of the label app.kubernetes.io/managed-by. It defaults to podwright.
	ManagedBy string
	// Owner, if set, becomes the helper's owner reference. It must be cluster-scoped, or in the helper's namespace.
	Owner *metav1.OwnerReference
	// Annotations go on the helper.
	Annotations map[string]string
	// Location reaches the container as the PODWRIGHT_REPOSITORY variables, with their volumes and mounts.
	Location *model.Location
	// LabelDomain is the prefix of the component label. It defaults to podwright.dev.
	LabelDomain string
}

// Fork derives a helper Pod from a running Pod, usually the operator's own, so that the helper has the
// same image, configuration and security settings.
//
// It keeps the named container, the init containers and the volumes that they use. It drops the parent's
// metadata, so that no ReplicaSet or Service selects the helper, and whatever belongs to the running
// instance or to admission. docs/pods.md lists those fields. The identity labels are
// app.kubernetes.io/instance, app.kubernetes.io/managed-by and the component label, which is "helper".
func Fork(parent *corev1.Pod, helper Helper) (*corev1.Pod, error) {
	if parent == nil {
		return nil, field.Required(field.NewPath("parent"), "pass the running Pod")
	}
	keys, errs := keysFor(helper.LabelDomain)
	if errs = append(errs, helper.validate(parent)...); len(errs) > 0 {
		return nil, invalid.Error(errs)
	}
	pod := &corev1.Pod{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"},
		ObjectMeta: metav1.ObjectMeta{
			Name:        helper.Name,
			Namespace:   cmp.Or(helper.Namespace, parent.Namespace),
			Labels:      map[string]string{},
			Annotations: maps.Clone(helper.Annotations),
		},
		Spec: *parent.Spec.DeepCopy(),
	}
	maps.Copy(pod.Labels, helper.Labels)
	pod.Labels[naming.AppInstance] = naming.Base(helper.Name)
	pod.Labels[naming.AppManagedBy] = cmp.Or(helper.ManagedBy, resolve.ManagedBy)
	pod.Labels[keys.Component] = "helper"
	if helper.Owner != nil {
		pod.OwnerReferences = []metav1.OwnerReference{*helper.Owner.DeepCopy()}
	}

	spec := &pod.Spec
	dropTokens(spec)
	spec.Containers = []corev1.Container{spec.Containers[podedit.Index(spec.Containers, helper.Container)]}
	dropInstance(spec)
	if _, assigned := parent.Annotations["openshift.io/scc"]; assigned && pod.Namespace != parent.Namespace {
		dropAssignedIDs(spec)
	}
	spec.ServiceAccountName = cmp.Or(helper.ServiceAccountName, spec.ServiceAccountName, spec.DeprecatedServiceAccount)
	spec.DeprecatedServiceAccount = spec.ServiceAccountName
	helper.configure(spec, &spec.Containers[0])
	return pod, nil
}

func (h Helper) validate(parent *corev1.Pod) field.ErrorList {
	errs := nameErrors(field.NewPath("name"), h.Name, validation.IsDNS1123Subdomain)
	if podedit.Index(parent.Spec.Containers, h.Container) < 0 {
		errs = append(errs, noContainer(&parent.Spec, h.Container))
	}
	if h.Namespace != "" {
		errs = append(errs, nameErrors(field.NewPath("namespace"), h.Namespace, validation.IsDNS1123Label)...)
	}
	if h.ServiceAccountName != "" {
		errs = append(errs, nameErrors(field.NewPath("serviceAccountName"), h.ServiceAccountName, validation.IsDNS1123Subdomain)...)
	}
	errs = append(errs, nameErrors(field.NewPath("managedBy"), h.ManagedBy, validation.IsValidLabelValue)...)
	if h.Owner != nil {
		for _, err := range apivalidation.ValidateOwnerReferences([]metav1.OwnerReference{*h.Owner}, field.NewPath("owner")) {
			// Newer versions of apimachinery add the index in a list that the caller never wrote.
			err.Field = strings.Replace(err.Field, "owner[0]", "owner", 1)
			errs = append(errs, err)
		}
	}
	for i, v := range h.Env {
		errs = append(errs, nameErrors(field.NewPath("env").Index(i).Child("name"), v.Name, validation.IsRelaxedEnvVarName)...)
	}
	if h.Resources != nil {
		for _, name := range slices.Sorted(maps.Keys(h.Resources.Limits)) {
			if request := h.Resources.Requests[name]; request.Cmp(h.Resources.Limits[name]) > 0 {
				errs = append(errs, field.Invalid(field.NewPath("resources", "requests").Key(string(name)), request.String(), "must not be above the limit"))
			}
		}
	}
	if h.Location != nil {
		path := field.NewPath("location")
		if v := h.Location.Volume; v != nil && v.Size != nil {
			errs = append(errs, field.Forbidden(path.Child("volume", "size"), "a helper gets no PVC of its own: set claimName"))
		} else {
			errs = append(errs, model.ValidateLocation(h.Location, path)...)
		}
	}
	return append(errs, metadataErrors(h.Labels, h.Annotations, nil)...)
}

func (h Helper) configure(spec *corev1.PodSpec, c *corev1.Container) {
	inherited := c.Env
	c.Env = nil
	if h.Location != nil {
		// The credentials of the parent's own location must not mix with these.
		role := podedit.Repository
		inherited = slices.DeleteFunc(inherited, func(v corev1.EnvVar) bool { return strings.HasPrefix(v.Name, role.Prefix()) })
		c.VolumeMounts = slices.DeleteFunc(c.VolumeMounts, func(m corev1.VolumeMount) bool { return strings.HasPrefix(m.MountPath, role.Dir()) })
	}
	dropUnusedVolumes(spec)
	podedit.Attach(spec, c, podedit.Repository, h.Location, "", "")
	c.Env = podedit.MergeEnv(inherited, c.Env, h.Env)
	c.Args = append(c.Args, h.Args...)
	c.Resources = corev1.ResourceRequirements{
		Requests: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("100m"), corev1.ResourceMemory: resource.MustParse("128Mi")},
		Limits:   corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("128Mi")},
	}
	if h.Resources != nil {
		c.Resources = *h.Resources.DeepCopy()
	}
}

// everyContainer returns pointers to the init containers and the containers.
func everyContainer(spec *corev1.PodSpec) []*corev1.Container {
	var all []*corev1.Container
	for _, list := range [][]corev1.Container{spec.InitContainers, spec.Containers} {
		for i := range list {
			all = append(all, &list[i])
		}
	}
	return all
}

// dropInstance clears what the scheduler, admission or a controller wrote for the parent alone.
func dropInstance(spec *corev1.PodSpec) {
	spec.NodeName, spec.Hostname, spec.Subdomain, spec.HostnameOverride = "", "", "", nil
	// Admission works these out from the class names, and refuses a Pod that brings other values.
	spec.Priority, spec.PreemptionPolicy, spec.Overhead = nil, nil, nil
	spec.EphemeralContainers, spec.SchedulingGates, spec.ReadinessGates = nil, nil, nil
	// The Pod's own resources were sized for other containers.
	spec.Resources = nil

	// On the node's network every port is a host port, and the parent has them.
	if spec.HostNetwork = false; spec.DNSPolicy == corev1.DNSClusterFirstWithHostNet {
		spec.DNSPolicy = corev1.DNSClusterFirst
	}

	// The probes ask for what the parent serves, and would kill a helper that does other work.
	c := &spec.Containers[0]
	c.StartupProbe, c.ReadinessProbe, c.LivenessProbe = nil, nil, nil
	for _, c := range everyContainer(spec) {
		for i := range c.Ports {
			c.Ports[i].HostPort = 0
		}
	}
}

// dropTokens unmounts the token volume that admission added, as a projection or, on old clusters, as a Secret.
// Admission then adds one for the helper's own ServiceAccount.
func dropTokens(spec *corev1.PodSpec) {
	atTokenPath := map[string]bool{}
	for _, c := range everyContainer(spec) {
		for _, m := range c.VolumeMounts {
			atTokenPath[m.Name] = atTokenPath[m.Name] || m.MountPath == podedit.TokenPath
		}
	}
	automounted := ptr.Deref(spec.AutomountServiceAccountToken, true)
	for _, v := range spec.Volumes {
		projected := v.Projected != nil && strings.HasPrefix(v.Name, "kube-api-access-")
		legacy := v.Secret != nil && atTokenPath[v.Name] && automounted
		if projected || legacy {
			for _, c := range everyContainer(spec) {
				c.VolumeMounts = slices.DeleteFunc(c.VolumeMounts, func(m corev1.VolumeMount) bool { return m.Name == v.Name })
			}
		}
	}
}

// dropUnusedVolumes keeps the helper from waiting for a PVC or a Secret that it does not read.
func dropUnusedVolumes(spec *corev1.PodSpec) {
	used := map[string]bool{}
	for _, c := range everyContainer(spec) {
		for _, m := range c.VolumeMounts {
			used[m.Name] = true
		}
		for _, d := range c.VolumeDevices {
			used[d.Name] = true
		}
		for _, v := range c.Env {
			if v.ValueFrom != nil && v.ValueFrom.FileKeyRef != nil {
				used[v.ValueFrom.FileKeyRef.VolumeName] = true
			}
		}
	}
	spec.Volumes = slices.DeleteFunc(spec.Volumes, func(v corev1.Volume) bool { return !used[v.Name] })
}

// dropAssignedIDs clears what OpenShift assigns from a namespace's own ranges.
func dropAssignedIDs(spec *corev1.PodSpec) {
	if sc := spec.SecurityContext; sc != nil {
		sc.RunAsUser, sc.FSGroup, sc.SELinuxOptions = nil, nil, nil
	}
	for _, c := range everyContainer(spec) {
		if sc := c.SecurityContext; sc != nil {
			sc.RunAsUser, sc.SELinuxOptions = nil, nil
		}
	}
}
