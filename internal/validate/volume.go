package validate

import (
	"reflect"

	corev1 "k8s.io/api/core/v1"
)

// VolumeSource checks the source of one of a Pod's volumes.
func (c *Checker) VolumeSource(p *Path, volume *corev1.VolumeSource) {
	if countSources(volume) > 1 {
		c.Forbidden(p, "a volume has one source, such as emptyDir or secret: remove the others")
	}
	if s := volume.Secret; s != nil {
		c.Need(p.Child("secret").Child("secretName"), s.SecretName, ObjectName)
		c.files(p.Child("secret"), s.DefaultMode, s.Items)
	}
	if s := volume.ConfigMap; s != nil {
		c.Need(p.Child("configMap").Child("name"), s.Name, ObjectName)
		c.files(p.Child("configMap"), s.DefaultMode, s.Items)
	}
	if s := volume.Projected; s != nil {
		c.projected(p.Child("projected"), s)
	}
	if s := volume.DownwardAPI; s != nil {
		c.mode(p.Child("downwardAPI").Child("defaultMode"), s.DefaultMode)
	}
	if s := volume.PersistentVolumeClaim; s != nil {
		c.Need(p.Child("persistentVolumeClaim").Child("claimName"), s.ClaimName, ObjectName)
	}
	if s := volume.EmptyDir; s != nil && s.SizeLimit != nil {
		c.resource(p.Child("emptyDir").Child("sizeLimit"), corev1.ResourceEphemeralStorage, *s.SizeLimit)
	}
	if s := volume.HostPath; s != nil {
		c.Need(p.Child("hostPath").Child("path"), s.Path, RootedPath)
	}
	c.NFS(p.Child("nfs"), volume.NFS)
}

// countSources uses reflection, so that it knows the sources of whichever k8s.io/api the caller builds with.
func countSources(source *corev1.VolumeSource) int {
	count, fields := 0, reflect.ValueOf(source).Elem()
	for i := range fields.NumField() {
		if !fields.Field(i).IsZero() {
			count++
		}
	}
	return count
}

func (c *Checker) projected(p *Path, volume *corev1.ProjectedVolumeSource) {
	c.mode(p.Child("defaultMode"), volume.DefaultMode)
	for i := range volume.Sources {
		at := p.Child("sources").Index(i)
		if s := volume.Sources[i].Secret; s != nil {
			c.Need(at.Child("secret").Child("name"), s.Name, ObjectName)
			c.files(at.Child("secret"), nil, s.Items)
		}
		if s := volume.Sources[i].ConfigMap; s != nil {
			c.Need(at.Child("configMap").Child("name"), s.Name, ObjectName)
			c.files(at.Child("configMap"), nil, s.Items)
		}
	}
}

func (c *Checker) files(p *Path, defaultMode *int32, items []corev1.KeyToPath) {
	c.mode(p.Child("defaultMode"), defaultMode)
	for i, item := range items {
		at := p.Child("items").Index(i)
		c.Need(at.Child("key"), item.Key, FileName)
		c.Need(at.Child("path"), item.Path, InnerPath)
		c.mode(at.Child("mode"), item.Mode)
	}
}

func (c *Checker) mode(p *Path, mode *int32) {
	if mode != nil && (*mode < 0 || *mode > 0o777) {
		c.Invalid(p, *mode, "use a mode from 0 to 0777 in octal, which is 511 in decimal: write 0644 or 420")
	}
}

// NFS checks an NFS source, which may be nil.
func (c *Checker) NFS(p *Path, nfs *corev1.NFSVolumeSource) {
	if nfs != nil {
		c.Need(p.Child("server"), nfs.Server, OneLine)
		c.Need(p.Child("path"), nfs.Path, RootedPath)
	}
}
