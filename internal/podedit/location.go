package podedit

import (
	"cmp"
	"path"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/model"
)

// Role says what a location is to the container. It names the variables, volumes and directories.
type Role string

// The roles.
const (
	// Repository is the location that the container writes to.
	Repository Role = "repository"
	// Second is another that it writes to.
	Second Role = "second"
	// Source is a location that it only reads.
	Source Role = "source"
)

// credential is a key of a Secret that a location needs.
type credential struct {
	// suffix ends the name of its variable.
	suffix string
	model.SecretKey
	// A credential with a file is mounted under that name, in the role's directory for the part.
	part, file string
}

// credentials returns a location's keys, in the order of their variables.
func credentials(loc *model.Location) (authority, keys []credential) {
	add := func(list *[]credential, c credential, own *model.SecretKey) {
		if c.SecretKey = ptr.Deref(own, c.SecretKey); c.Name != "" {
			*list = append(*list, c)
		}
	}
	in := func(secret, key string) model.SecretKey { return model.SecretKey{Name: secret, Key: key} }
	var access model.Access
	switch {
	case loc.S3 != nil:
		access = loc.S3.Access
		add(&keys, credential{suffix: "ACCESS_KEY", SecretKey: in(access.SecretName, "access-key")}, loc.S3.AccessKey)
		add(&keys, credential{suffix: "SECRET_KEY", SecretKey: in(access.SecretName, "secret-key")}, loc.S3.SecretKey)
	case loc.GCS != nil:
		access = loc.GCS.Access
		add(&keys, credential{"KEY_FILE", in(access.SecretName, "key.json"), "-key", "key.json"}, loc.GCS.KeyFile)
	case loc.Azure != nil:
		access = loc.Azure.Access
		add(&keys, credential{suffix: "ACCOUNT_KEY", SecretKey: in(access.SecretName, "account-key")}, loc.Azure.AccountKey)
	}
	add(&keys, credential{suffix: "ENCRYPTION_KEY"}, loc.EncryptionKey)
	add(&authority, credential{"CA_FILE", in(access.CASecretName, "ca.crt"), "-ca", "ca.crt"}, access.CA)
	return authority, keys
}

// Literal returns text in a form that the kubelet's expansion of $(VAR) turns back into text.
func Literal(text string) string { return strings.ReplaceAll(text, "$", "$$") }

// Attach adds a validated location's volumes to spec, and its mounts and variables to container.
// ownClaim names the PVC of a location that has a size. A nil location adds nothing.
func Attach(spec *corev1.PodSpec, container *corev1.Container, role Role, loc *model.Location, archive, ownPVC string) {
	a := attachment{spec, container, role}
	if loc == nil {
		return
	}
	authority, keys := credentials(loc)
	switch {
	case loc.S3 != nil:
		a.s3(loc.S3, authority)
	case loc.GCS != nil:
		a.store("gcs", loc.GCS.Bucket, loc.GCS.Path, cmp.Or(loc.GCS.Endpoint, "storage.googleapis.com"), loc.GCS.Access, authority)
	case loc.Azure != nil:
		a.azure(loc.Azure, authority)
	case loc.Volume != nil:
		a.volume(loc.Volume, ownPVC)
	}
	a.give(keys)
	a.set("ARCHIVE", archive)
}

// Secrets returns the names of the Secrets that a location needs, each with its keys.
func Secrets(loc *model.Location) map[string][]string {
	secrets := map[string][]string{}
	authority, keys := credentials(cmp.Or(loc, &model.Location{}))
	for _, c := range append(keys, authority...) {
		secrets[c.Name] = append(secrets[c.Name], c.Key)
	}
	return secrets
}

func (a attachment) give(credentials []credential) {
	for _, c := range credentials {
		if c.file == "" {
			a.setFromSecret(c.suffix, c.Name, c.Key)
		} else {
			a.setFile(c)
		}
	}
}

func (a attachment) s3(s *model.S3, authority []credential) {
	region := cmp.Or(s.Region, "us-east-1")
	amazon := "s3." + region + ".amazonaws.com"
	if strings.HasPrefix(region, "cn-") {
		amazon += ".cn"
	}
	a.store("s3", s.Bucket, s.Path, cmp.Or(s.Endpoint, amazon), s.Access, authority)
	a.set("REGION", region)
	a.flag("PATH_STYLE", s.PathStyle)
}

func (a attachment) azure(z *model.Azure, authority []credential) {
	a.store("azure", z.Container, z.Path, cmp.Or(z.Endpoint, "blob.core.windows.net"), z.Access, authority)
	a.set("ACCOUNT", z.Account)
	a.flag("PATH_STYLE", z.PathStyle)
}

// store adds what all object stores have in common.
func (a attachment) store(kind, bucket, dir, endpoint string, access model.Access, authority []credential) {
	a.set("TYPE", kind)
	a.set("BUCKET", bucket)
	a.set("PATH", path.Clean("/"+dir))
	host, plain := strings.CutPrefix(strings.TrimPrefix(endpoint, "https://"), "http://")
	a.set("ENDPOINT", strings.TrimSuffix(host, "/"))
	a.flag("PLAIN_HTTP", plain)
	a.flag("WORKLOAD_IDENTITY", access.WorkloadIdentity)
	a.give(authority)
}

func (a attachment) volume(v *model.VolumeLocation, ownPVC string) {
	source := corev1.VolumeSource{NFS: v.NFS.DeepCopy()}
	if v.NFS == nil {
		source.PersistentVolumeClaim = &corev1.PersistentVolumeClaimVolumeSource{ClaimName: cmp.Or(v.ClaimName, ownPVC)}
	}
	// The whole volume is mounted, because the kubelet would create a missing subPath as root.
	root := a.mount("", source, a.role == Source)
	a.set("TYPE", "volume")
	a.set("PATH", path.Join(root, path.Clean("/"+v.Path)))
}
