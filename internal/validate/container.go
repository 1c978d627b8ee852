package validate

import (
	"math"
	"path"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
)

// Container checks all but the container's name, and accepts an empty image.
func (c *Checker) Container(p *Path, container *corev1.Container) {
	c.Allow(p.Child("image"), container.Image, ImageName)
	c.Texts(p.Child("command"), container.Command)
	c.Texts(p.Child("args"), container.Args)
	c.Allow(p.Child("workingDir"), container.WorkingDir, AnyPath)
	for i := range container.Ports {
		port, at := &container.Ports[i], p.Child("ports").Index(i)
		c.Allow(at.Child("name"), port.Name, PortName)
		c.Port(at.Child("containerPort"), port.ContainerPort)
		c.Between(at.Child("hostPort"), int64(port.HostPort), 0, math.MaxUint16)
		OneOf(c, at.Child("protocol"), port.Protocol, corev1.ProtocolTCP, corev1.ProtocolUDP, corev1.ProtocolSCTP)
	}
	c.EnvFrom(p.Child("envFrom"), container.EnvFrom)
	c.Env(p.Child("env"), container.Env)
	c.Resources(p.Child("resources"), &container.Resources)
	c.Mounts(p.Child("volumeMounts"), container.VolumeMounts)
	c.probe(p.Child("livenessProbe"), container.LivenessProbe, 1)
	c.probe(p.Child("readinessProbe"), container.ReadinessProbe, math.MaxInt32)
	c.probe(p.Child("startupProbe"), container.StartupProbe, 1)
	if hooks := container.Lifecycle; hooks != nil {
		c.hook(p.Child("lifecycle").Child("postStart"), hooks.PostStart)
		c.hook(p.Child("lifecycle").Child("preStop"), hooks.PreStop)
	}
	OneOf(c, p.Child("terminationMessagePolicy"), container.TerminationMessagePolicy,
		corev1.TerminationMessageReadFile, corev1.TerminationMessageFallbackToLogsOnError)
	c.PullPolicy(p.Child("imagePullPolicy"), container.ImagePullPolicy)
	c.ContainerSecurity(p.Child("securityContext"), container.SecurityContext)
}

// InitContainer checks what an init container may have less than another.
func (c *Checker) InitContainer(p *Path, container *corev1.Container) {
	probed := container.LivenessProbe != nil || container.ReadinessProbe != nil || container.StartupProbe != nil
	watched := probed || container.Lifecycle != nil
	if watched && !IsSidecar(container) {
		c.Forbidden(p, "an init container has no probes or lifecycle hooks: remove them, or make it a sidecar")
	}
}

// IsSidecar reports whether an init container keeps running beside the others.
func IsSidecar(init *corev1.Container) bool {
	return ptr.Deref(init.RestartPolicy, "") == corev1.ContainerRestartPolicyAlways
}

// Port checks a port's number.
func (c *Checker) Port(p *Path, port int32) { c.Between(p, int64(port), 1, math.MaxUint16) }

// PullPolicy checks an image pull policy, which may be empty.
func (c *Checker) PullPolicy(p *Path, policy corev1.PullPolicy) {
	OneOf(c, p, policy, corev1.PullAlways, corev1.PullIfNotPresent, corev1.PullNever)
}

// Mounts checks each volume mount by itself.
func (c *Checker) Mounts(list *Path, mounts []corev1.VolumeMount) {
	for i := range mounts {
		mount, p := &mounts[i], list.Index(i)
		c.Need(p.Child("name"), mount.Name, DNSLabel)
		c.MountPath(p.Child("mountPath"), mount.MountPath)
		c.Allow(p.Child("subPath"), mount.SubPath, InnerPath)
		c.Allow(p.Child("subPathExpr"), mount.SubPathExpr, InnerPath)
		c.AtMostOne(p, Given("subPath", mount.SubPath != ""), Given("subPathExpr", mount.SubPathExpr != ""))
		if mount.MountPropagation != nil {
			NeedOneOf(c, p.Child("mountPropagation"), *mount.MountPropagation,
				corev1.MountPropagationNone, corev1.MountPropagationHostToContainer, corev1.MountPropagationBidirectional)
		}
	}
}

// MountPath checks the directory at which a volume is mounted.
func (c *Checker) MountPath(p *Path, mountPath string) {
	c.Need(p, mountPath, RootedPath)
	if path.Clean(mountPath) == "/" {
		c.Invalid(p, mountPath, "would hide the image: mount it in a directory such as /data")
	}
}
