package build

import (
	"cmp"
	"maps"
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/invalid"
	"github.com/podwright/podwright/internal/podedit"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
)

const (
	filesVolume = "podwright-files"
	filesPath   = resolve.FilesPath
	tlsVolume   = "podwright-tls"
	tlsPath     = "/podwright/tls"
	tmpVolume   = "podwright-tmp"
	tmpPath     = "/tmp"

	// usualEnv is room for the built-in variables, the credentials and a repository's.
	usualEnv = 32
)

// podBuilder adds, to a Pod spec that its caller owns, what a member's Pod and a Job's Pod have in common.
// It is the code behind docs/engine-contract.md.
type podBuilder struct {
	c *resolve.Resolved
	// user is a private copy of spec.pod, whose parts the one Pod under construction can keep.
	user *model.Pod
	spec *corev1.PodSpec
}

// newPodBuilder gives spec the cluster's security context, scheduling, pull secrets and built-in volumes.
func newPodBuilder(c *resolve.Resolved, spec *corev1.PodSpec) podBuilder {
	b := podBuilder{c: c, user: c.Spec.Pod.DeepCopy(), spec: spec}
	spec.SecurityContext = podSecurity(c, spec.SecurityContext, b.user.SecurityContext)
	// Variables named after Services would be read as settings by programs that scan their environment.
	spec.EnableServiceLinks = cmp.Or(spec.EnableServiceLinks, ptr.To(false))
	spec.ServiceAccountName = cmp.Or(b.user.ServiceAccountName, naming.ServiceAccount(c.Name))
	spec.ImagePullSecrets = append(spec.ImagePullSecrets, b.user.ImagePullSecrets...)
	spec.Tolerations = append(spec.Tolerations, b.user.Tolerations...)
	spec.Affinity = cmp.Or(b.user.Affinity, spec.Affinity)
	spec.PriorityClassName = cmp.Or(b.user.PriorityClassName, spec.PriorityClassName)
	if spec.NodeSelector == nil {
		spec.NodeSelector = b.user.NodeSelector
	} else {
		maps.Copy(spec.NodeSelector, b.user.NodeSelector)
	}

	// A Volume is large, so room for all saves several copies.
	spec.Volumes = append(slices.Grow(spec.Volumes, 3+len(b.user.Volumes)+len(c.Volumes)),
		corev1.Volume{Name: filesVolume, VolumeSource: filesSource(c)},
		corev1.Volume{Name: tmpVolume, VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}},
	)
	if secret := c.CertificateSecret(); secret != "" {
		spec.Volumes = append(spec.Volumes, corev1.Volume{Name: tlsVolume, VolumeSource: corev1.VolumeSource{
			// Servers refuse a key that others can read, which the default of 0644 allows.
			Secret: &corev1.SecretVolumeSource{SecretName: secret, DefaultMode: ptr.To[int32](0o440)},
		}})
	}
	spec.Volumes = append(spec.Volumes, b.user.Volumes...)
	return b
}

// pvcs adds a volume for each of a member's PVCs. With no member name the PVCs' names stay empty.
func (b podBuilder) pvcs(member string) {
	for _, volume := range b.c.Volumes {
		source := &corev1.PersistentVolumeClaimVolumeSource{}
		b.spec.Volumes = append(b.spec.Volumes, corev1.Volume{Name: volume.Name, VolumeSource: corev1.VolumeSource{PersistentVolumeClaim: source}})
	}
	if n, ok := naming.MemberOf(b.c.Name, member); ok {
		namePVCs(b.c, b.spec, n)
	}
}

// namePVCs points the volumes that [podBuilder.pvcs] added at a member's PVCs.
func namePVCs(c *resolve.Resolved, spec *corev1.PodSpec, member int32) {
	eachPVC(c, spec, func(volume string, source *corev1.PersistentVolumeClaimVolumeSource) {
		source.ClaimName = c.ClaimName(volume, member)
	})
}

// eachPVC visits the volumes that [podBuilder.pvcs] added.
func eachPVC(c *resolve.Resolved, spec *corev1.PodSpec, visit func(string, *corev1.PersistentVolumeClaimVolumeSource)) {
	for i := range spec.Volumes {
		volume := &spec.Volumes[i]
		if volume.PersistentVolumeClaim != nil && slices.ContainsFunc(c.Volumes, func(v resolve.Volume) bool { return v.Name == volume.Name }) {
			visit(volume.Name, volume.PersistentVolumeClaim)
		}
	}
}

// support completes one of the engine's containers other than the main one.
func (b podBuilder) support(container *corev1.Container) {
	b.complete(container)
	container.Env = podedit.MergeEnv(b.appendBuiltins(nil), container.Env)
	container.SecurityContext = containerSecurity(container.SecurityContext, nil)
}

// mainOptions says what the main container of a member or a Job gets beyond what all of them do.
type mainOptions struct {
	// Data mounts the member's PVCs.
	Data bool
	// Repository attaches the cluster's own repository, if it has one.
	Repository bool
	// Source attaches a repository to restore from, and SourceArchive names a part of it.
	Source        *model.Location
	SourceArchive string
	// Env is the task's own input. Its values are literal text.
	Env []corev1.EnvVar
}

// main completes the main container of a member or a Job.
func (b podBuilder) main(container *corev1.Container, main mainOptions) {
	b.complete(container)
	engineEnv := container.Env
	container.Env = b.appendCredentials(b.appendBuiltins(make([]corev1.EnvVar, 0, usualEnv)))
	if backup := b.c.Spec.Backup; main.Repository && backup != nil {
		b.attach(container, podedit.Repository, &backup.Repository, backup.Archive)
		b.attach(container, podedit.Second, backup.SecondRepository, backup.Archive)
	}
	container.Env = append(container.Env, standbyEnv(b.c.Standby)...)
	if main.Source != nil {
		b.attach(container, podedit.Source, main.Source, main.SourceArchive)
	}
	for _, env := range main.Env {
		container.Env = append(container.Env, corev1.EnvVar{Name: env.Name, Value: podedit.Literal(env.Value), ValueFrom: env.ValueFrom.DeepCopy()})
	}
	container.Env = podedit.MergeEnv(container.Env, engineEnv, b.user.Env)
	container.EnvFrom = append(container.EnvFrom, b.user.EnvFrom...)
	container.SecurityContext = containerSecurity(container.SecurityContext, b.user.ContainerSecurityContext)
	if !main.Data {
		return
	}
	own := len(container.VolumeMounts)
	for _, volume := range b.c.Volumes {
		if volume.Path != "" {
			container.VolumeMounts = append(container.VolumeMounts, corev1.VolumeMount{Name: volume.Name, MountPath: volume.Path})
		}
	}
	container.VolumeMounts = append(container.VolumeMounts, b.user.VolumeMounts...)
	// A user who needs a larger /tmp mounts a volume there, in place of the built-in one.
	if mountsTmp(container.VolumeMounts[own:]) {
		container.VolumeMounts = slices.DeleteFunc(container.VolumeMounts, func(mount corev1.VolumeMount) bool {
			return mount.Name == tmpVolume && mount.MountPath == tmpPath
		})
	}
}

func (b podBuilder) complete(container *corev1.Container) {
	container.Image = cmp.Or(container.Image, b.c.Spec.Image)
	container.ImagePullPolicy = cmp.Or(container.ImagePullPolicy, b.user.ImagePullPolicy)
	container.TerminationMessagePolicy = cmp.Or(container.TerminationMessagePolicy, corev1.TerminationMessageFallbackToLogsOnError)
	container.VolumeMounts = append(container.VolumeMounts, corev1.VolumeMount{Name: filesVolume, MountPath: filesPath, ReadOnly: true})
	if !mountsTmp(container.VolumeMounts) {
		container.VolumeMounts = append(container.VolumeMounts, corev1.VolumeMount{Name: tmpVolume, MountPath: tmpPath})
	}
	if b.c.CertificateSecret() != "" {
		container.VolumeMounts = append(container.VolumeMounts, corev1.VolumeMount{Name: tlsVolume, MountPath: tlsPath, ReadOnly: true})
	}
}

func mountsTmp(mounts []corev1.VolumeMount) bool {
	return slices.ContainsFunc(mounts, func(mount corev1.VolumeMount) bool { return path.Clean(mount.MountPath) == tmpPath })
}

// userInitContainers adds the spec's init containers, restricted unless they say otherwise.
func (b podBuilder) userInitContainers() {
	for _, container := range b.user.InitContainers {
		container.ImagePullPolicy = cmp.Or(container.ImagePullPolicy, b.user.ImagePullPolicy)
		container.SecurityContext = cmp.Or(container.SecurityContext, podedit.Restricted())
		b.spec.InitContainers = append(b.spec.InitContainers, container)
	}
}

// sidecars injects the sidecars that belong in a task's Job, or in a member if the task is empty.
func (b podBuilder) sidecars(main string, task model.TaskName) error {
	var errs field.ErrorList
	for i := range b.c.Engine.Sidecars {
		s := b.c.Engine.Sidecars[i]
		s.Container.Image = cmp.Or(s.Container.Image, b.c.Spec.Image)
		errs = append(errs, podedit.Inject(b.spec, main, &s, task, b.user.ImagePullPolicy, field.NewPath("engine", "sidecars").Index(i))...)
	}
	for i := range b.c.Spec.Sidecars {
		errs = append(errs, podedit.Inject(b.spec, main, &b.c.Spec.Sidecars[i], task, b.user.ImagePullPolicy, field.NewPath("spec", "sidecars").Index(i))...)
	}
	return invalid.Error(errs)
}
