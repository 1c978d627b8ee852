package model

import (
	"cmp"
	"path"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/validate"
)

const (
	reservedDirectory = "/podwright"
	reservedEnvPrefix = "PODWRIGHT_"
)

// The volumes that Podwright adds to a Pod.
const (
	reservedVolumePrefix = "podwright-"
	filesVolume          = reservedVolumePrefix + "files"
	tlsVolume            = reservedVolumePrefix + "tls"
	tmpVolume            = reservedVolumePrefix + "tmp"
)

// ValidateSidecar returns the faults that show in a sidecar without the Pod that it joins.
// Its tasks may have any names, since the Jobs may be the caller's own. A nil path stands for sidecar.
func ValidateSidecar(s *Sidecar, path *field.Path) field.ErrorList {
	c := checkerAt(path, "sidecar")
	c.ownTasks = true
	c.sidecar(nil, cmp.Or(s, &Sidecar{}), byUser)
	return c.Errs
}

func (c *checker) sidecar(p *validate.Path, s *Sidecar, who author) {
	container := p.Child("container")
	c.Need(container.Child("name"), s.Container.Name, validate.DNSLabel)
	c.container(container, &s.Container, who)
	if s.Container.RestartPolicy != nil {
		validate.NeedOneOf(&c.Checker, container.Child("restartPolicy"), *s.Container.RestartPolicy, corev1.ContainerRestartPolicyAlways)
	}
	c.Env(p.Child("defaultEnv"), s.DefaultEnv)
	for i, shared := range s.Shared {
		c.podVolumeName(p.Child("shared").Index(i).Child("name"), shared.Name, who)
		c.mountPath(p.Child("shared").Index(i).Child("mountPath"), shared.MountPath, who)
	}
	var tasks validate.NameSet
	for i := range s.Tasks {
		task, at := &s.Tasks[i], p.Child("tasks").Index(i)
		if c.ownTasks {
			c.Need(at.Child("name"), string(task.Name), validate.LabelValue)
		} else {
			validate.NeedOneOf(&c.Checker, at.Child("name"), task.Name, taskNames...)
		}
		if tasks.Repeats(string(task.Name)) {
			c.Duplicate(at.Child("name"), task.Name, "list each task once")
		}
		c.Texts(at.Child("args"), task.Args)
		c.Env(at.Child("env"), task.Env)
	}
}

func (c *checker) pod(p *validate.Path, pod *Pod) {
	c.Resources(p.Child("resources"), &pod.Resources)
	c.Env(p.Child("env"), pod.Env)
	for i := range pod.Env {
		c.unreservedEnv(p.Child("env").Index(i).Child("name"), pod.Env[i].Name)
	}
	c.EnvFrom(p.Child("envFrom"), pod.EnvFrom)
	c.PodSecurity(p.Child("securityContext"), pod.SecurityContext)
	c.ContainerSecurity(p.Child("containerSecurityContext"), pod.ContainerSecurityContext)
	c.podVolumes(p.Child("volumes"), pod.Volumes, byUser)
	c.Mounts(p.Child("volumeMounts"), pod.VolumeMounts)
	c.unreservedMounts(p.Child("volumeMounts"), pod.VolumeMounts, byUser)
	c.initContainers(p.Child("initContainers"), pod.InitContainers, byUser)
	c.Scheduling(p, pod.NodeSelector, pod.Affinity, pod.Tolerations, pod.TopologySpreadConstraints)
	validate.OneOf(&c.Checker, p.Child("spread"), pod.Spread, SpreadPreferred, SpreadRequired)
	c.Allow(p.Child("priorityClassName"), pod.PriorityClassName, validate.ObjectName)
	var secrets validate.NameSet
	for i, secret := range pod.ImagePullSecrets {
		at := p.Child("imagePullSecrets").Index(i).Child("name")
		c.Need(at, secret.Name, validate.ObjectName)
		if secrets.Repeats(secret.Name) {
			c.Duplicate(at, secret.Name, "list each Secret once")
		}
	}
	c.PullPolicy(p.Child("imagePullPolicy"), pod.ImagePullPolicy)
	c.Allow(p.Child("serviceAccountName"), pod.ServiceAccountName, validate.ObjectName)
	c.AtLeast(p.Child("terminationGracePeriodSeconds"), ptr.Deref(pod.TerminationGracePeriodSeconds, 0), 0)
	c.probeTimings(p.Child("probes").Child("startup"), pod.Probes.Startup)
	c.probeTimings(p.Child("probes").Child("liveness"), pod.Probes.Liveness)
	c.probeTimings(p.Child("probes").Child("readiness"), pod.Probes.Readiness)
}

// podVolumeName lets an engine use the reserved prefix, which keeps its volumes clear of any user's.
func (c *checker) podVolumeName(p *validate.Path, name string, who author) {
	c.Need(p, name, validate.DNSLabel)
	if who == byUser && strings.HasPrefix(name, reservedVolumePrefix) {
		c.Invalid(p, name, "names that start with "+reservedVolumePrefix+" are reserved: use another")
	} else if name == filesVolume || name == tlsVolume || name == tmpVolume || isLocationVolume(name) {
		c.Invalid(p, name, "this name is reserved for a volume that Podwright adds: use another")
	}
}

func isLocationVolume(name string) bool {
	return strings.HasPrefix(name, reservedVolumePrefix+"repository") || strings.HasPrefix(name, reservedVolumePrefix+"source")
}

func (c *checker) podVolumes(list *validate.Path, volumes []corev1.Volume, who author) {
	for i := range volumes {
		volume, p := &volumes[i], list.Index(i)
		c.podVolumeName(p.Child("name"), volume.Name, who)
		c.VolumeSource(p, &volume.VolumeSource)
	}
}

// container checks all but the name, which a task may leave out. An engine's container may leave out its image.
func (c *checker) container(p *validate.Path, container *corev1.Container, who author) {
	if who == byUser && container.Image == "" {
		c.Required(p.Child("image"), validate.ImageName.Remedy)
	}
	c.Container(p, container)
	c.unreservedMounts(p.Child("volumeMounts"), container.VolumeMounts, who)
}

func (c *checker) initContainers(list *validate.Path, containers []corev1.Container, who author) {
	for i := range containers {
		container, p := &containers[i], list.Index(i)
		c.Need(p.Child("name"), container.Name, validate.DNSLabel)
		c.container(p, container, who)
		c.InitContainer(p, container)
	}
}

func (c *checker) mountPath(p *validate.Path, mountPath string, who author) {
	c.MountPath(p, mountPath)
	c.unreservedPath(p, mountPath, who)
}

func (c *checker) unreservedMounts(list *validate.Path, mounts []corev1.VolumeMount, who author) {
	for i := range mounts {
		c.unreservedPath(list.Index(i).Child("mountPath"), mounts[i].MountPath, who)
	}
}

func (c *checker) unreservedPath(p *validate.Path, mountPath string, who author) {
	clean := path.Clean(mountPath)
	reserved := clean == reservedDirectory || strings.HasPrefix(clean, reservedDirectory+"/")
	if reserved && who == byUser {
		c.Invalid(p, mountPath, "paths under "+reservedDirectory+" are reserved: mount it elsewhere")
	}
}

func isDownwardEnv(name string) bool {
	return name == "POD_NAME" || name == "POD_NAMESPACE" || name == "POD_IP"
}

func (c *checker) unreservedEnv(p *validate.Path, name string) {
	if isDownwardEnv(name) || strings.HasPrefix(name, reservedEnvPrefix) {
		c.Invalid(p, name, "POD_NAME, POD_NAMESPACE, POD_IP and PODWRIGHT_* are reserved, as Podwright sets them: remove or rename it")
	}
}
