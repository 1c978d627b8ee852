package podedit

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// attachment writes one role's variables, mounts and volumes.
type attachment struct {
	spec      *corev1.PodSpec
	container *corev1.Container
	role      Role
}

// Prefix returns what the names of the role's variables start with.
func (r Role) Prefix() string { return "PODWRIGHT_" + strings.ToUpper(string(r)) + "_" }

// Dir returns what the paths of the role's mounts start with.
func (r Role) Dir() string { return "/podwright/" + string(r) }

func (a attachment) set(suffix, text string) {
	if text != "" {
		a.container.Env = append(a.container.Env, corev1.EnvVar{Name: a.role.Prefix() + suffix, Value: Literal(text)})
	}
}

func (a attachment) flag(suffix string, on bool) {
	if on {
		a.set(suffix, "true")
	}
}

func (a attachment) setFromSecret(suffix, secret, key string) {
	a.container.Env = append(a.container.Env, corev1.EnvVar{
		Name: a.role.Prefix() + suffix,
		ValueFrom: &corev1.EnvVarSource{
			SecretKeyRef: &corev1.SecretKeySelector{LocalObjectReference: corev1.LocalObjectReference{Name: secret}, Key: key},
		},
	})
}

// setFile mounts one key of a Secret, and names the file in a variable. The file keeps the default mode,
// since in a Pod without an fsGroup only root could read a stricter one.
func (a attachment) setFile(c credential) {
	source := &corev1.SecretVolumeSource{SecretName: c.Name, Items: []corev1.KeyToPath{{Key: c.Key, Path: c.file}}}
	a.set(c.suffix, a.mount(c.part, corev1.VolumeSource{Secret: source}, true)+"/"+c.file)
}

// mount mounts a source in the role's directory for this part, and returns that directory.
func (a attachment) mount(part string, source corev1.VolumeSource, readOnly bool) string {
	m := corev1.VolumeMount{Name: "podwright-" + string(a.role) + part, MountPath: a.role.Dir() + part, ReadOnly: readOnly}
	volumes := a.spec.Volumes
	if shared := a.volumeOf(source.PersistentVolumeClaim); shared != nil {
		// The kubelet waits for ever on a Pod that names one PVC in two volumes.
		m.Name = shared.Name
		if !readOnly {
			a.makeWritable(shared)
		}
	} else if i := slices.IndexFunc(volumes, func(v corev1.Volume) bool { return v.Name == m.Name }); i >= 0 {
		volumes[i].VolumeSource = source
	} else {
		a.spec.Volumes = append(volumes, corev1.Volume{Name: m.Name, VolumeSource: source})
	}
	others := slices.DeleteFunc(a.container.VolumeMounts, func(old corev1.VolumeMount) bool { return old.MountPath == m.MountPath })
	a.container.VolumeMounts = append(others, m)
	return m.MountPath
}

func (a attachment) volumeOf(pvc *corev1.PersistentVolumeClaimVolumeSource) *corev1.Volume {
	for i := range a.spec.Volumes {
		if other := a.spec.Volumes[i].PersistentVolumeClaim; pvc != nil && other != nil && other.ClaimName == pvc.ClaimName {
			return &a.spec.Volumes[i]
		}
	}
	return nil
}

// makeWritable moves a PVC's readOnly from the volume to the mounts that it has so far.
func (a attachment) makeWritable(v *corev1.Volume) {
	if !v.PersistentVolumeClaim.ReadOnly {
		return
	}
	v.PersistentVolumeClaim.ReadOnly = false
	for _, c := range slices.Concat(a.spec.InitContainers, a.spec.Containers, []corev1.Container{*a.container}) {
		for i := range c.VolumeMounts {
			if c.VolumeMounts[i].Name == v.Name {
				c.VolumeMounts[i].ReadOnly = true
			}
		}
	}
}
