package model

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/internal/validate"
	"github.com/podwright/podwright/naming"
)

// ValidateLocation returns the faults in a location. A nil path stands for location.
func ValidateLocation(loc *Location, path *field.Path) field.ErrorList {
	c := checkerAt(path, "location")
	c.location(nil, cmp.Or(loc, &Location{}))
	return c.Errs
}

func (c *checker) location(p *validate.Path, loc *Location) {
	c.ExactlyOne(p, validate.Given("s3", loc.S3 != nil), validate.Given("gcs", loc.GCS != nil),
		validate.Given("azure", loc.Azure != nil), validate.Given("volume", loc.Volume != nil))
	if s, at := loc.S3, p.Child("s3"); s != nil {
		c.Need(at.Child("bucket"), s.Bucket, validate.StoreName)
		c.Allow(at.Child("region"), s.Region, validate.StoreName)
		c.store(at, s.Path, s.Endpoint, s.Access, storeKey{"accessKey", s.AccessKey}, storeKey{"secretKey", s.SecretKey})
	}
	if s, at := loc.GCS, p.Child("gcs"); s != nil {
		c.Need(at.Child("bucket"), s.Bucket, validate.StoreName)
		c.store(at, s.Path, s.Endpoint, s.Access, storeKey{"keyFile", s.KeyFile})
	}
	if s, at := loc.Azure, p.Child("azure"); s != nil {
		c.Need(at.Child("account"), s.Account, validate.DNSLabel)
		c.Need(at.Child("container"), s.Container, validate.DNSLabel)
		c.store(at, s.Path, s.Endpoint, s.Access, storeKey{"accountKey", s.AccountKey})
	}
	if loc.Volume != nil {
		c.volumeLocation(p.Child("volume"), loc.Volume)
	}
	c.secretKey(p.Child("encryptionKey"), loc.EncryptionKey)
}

// storeKey is a field that stands in for one key of a store's Secret.
type storeKey struct {
	field string
	key   *SecretKey
}

func (c *checker) store(p *validate.Path, directory, endpoint string, access Access, keys ...storeKey) {
	c.Allow(p.Child("path"), directory, validate.AnyPath)
	c.Allow(p.Child("endpoint"), endpoint, storeEndpoint)
	byKey := slices.ContainsFunc(keys, func(k storeKey) bool { return k.key != nil })
	if !byKey || access.SecretName != "" {
		c.ExactlyOne(p, validate.Given("secretName", access.SecretName != ""), validate.Given("workloadIdentity", access.WorkloadIdentity))
	}
	for _, k := range keys {
		c.secretKey(p.Child(k.field), k.key)
		c.AtMostOne(p, validate.Given("workloadIdentity", access.WorkloadIdentity), validate.Given(k.field, k.key != nil))
		if byKey && k.key == nil && access.SecretName == "" {
			c.Required(p.Child(k.field), "name this key too, or set secretName")
		}
	}
	c.Allow(p.Child("secretName"), access.SecretName, validate.ObjectName)
	c.Allow(p.Child("caSecretName"), access.CASecretName, validate.ObjectName)
	c.secretKey(p.Child("ca"), access.CA)
	c.AtMostOne(p, validate.Given("caSecretName", access.CASecretName != ""), validate.Given("ca", access.CA != nil))
}

func (c *checker) secretKey(p *validate.Path, key *SecretKey) {
	if key != nil {
		c.Need(p.Child("name"), key.Name, validate.ObjectName)
		c.Need(p.Child("key"), key.Key, validate.FileName)
	}
}

var storeEndpoint = validate.Format{
	Matches: func(s string) bool { return validate.HostPort.Matches(withoutScheme(s)) },
	Remedy:  "use a host with an optional port and no path, such as store.example:9000 or http://minio.storage:9000",
}

func withoutScheme(endpoint string) string {
	if scheme, host, ok := strings.Cut(endpoint, "://"); ok && (scheme == "http" || scheme == "https") {
		return strings.TrimSuffix(host, "/")
	}
	return endpoint
}

// keepEncryption refuses to turn encryption on or off in an archive that exists. Both clusters have their defaults.
func (c *checker) keepEncryption(was, now *Cluster) {
	old, updated := was.Spec.Backup, now.Spec.Backup
	if old == nil || updated == nil || old.Archive != updated.Archive {
		return
	}
	for i, location := range updated.Repositories() {
		changes := func(before *Location) bool {
			return before.address(was.Name) == location.address(now.Name) && (before.EncryptionKey == nil) != (location.EncryptionKey == nil)
		}
		if slices.ContainsFunc(old.Repositories(), changes) {
			c.Forbidden(validate.Top("spec").Child("backup").Child([]string{"repository", "secondRepository"}[i]).Child("encryptionKey"),
				"an archive stays encrypted, or not, as it began: change spec.backup.archive or the path along with this")
		}
	}
}

func (c *checker) volumeLocation(p *validate.Path, v *VolumeLocation) {
	c.ExactlyOne(p, validate.Given("claimName", v.ClaimName != ""), validate.Given("nfs", v.NFS != nil), validate.Given("size", v.Size != nil))
	c.Allow(p.Child("claimName"), v.ClaimName, validate.ObjectName)
	c.NFS(p.Child("nfs"), v.NFS)
	if v.Size != nil {
		c.Storage(p, *v.Size, v.StorageClassName)
	} else if v.StorageClassName != nil {
		c.Forbidden(p.Child("storageClassName"), "applies only to a PVC that Podwright makes: remove it, or set size")
	}
	validate.OneOf(&c.Checker, p.Child("accessMode"), v.AccessMode, corev1.ReadWriteMany, corev1.ReadWriteOnce)
	if v.AccessMode != "" && v.NFS != nil {
		c.Forbidden(p.Child("accessMode"), "applies only to a PVC: remove it")
	}
	c.Allow(p.Child("path"), v.Path, validate.AnyPath)
}

// address is equal for two spellings of one place.
type address struct{ kind, host, bucket, directory string }

func (l *Location) address(cluster string) address {
	switch {
	case l.S3 != nil:
		return address{"s3", storeHost(l.S3.Endpoint, "amazonaws.com"), l.S3.Bucket, path.Join("/", l.S3.Path)}
	case l.GCS != nil:
		return address{"gcs", storeHost(l.GCS.Endpoint, "googleapis.com"), l.GCS.Bucket, path.Join("/", l.GCS.Path)}
	case l.Azure != nil:
		host := storeHost(l.Azure.Endpoint, "core.windows.net")
		return address{"azure", host, l.Azure.Account + "/" + l.Azure.Container, path.Join("/", l.Azure.Path)}
	case l.Volume == nil:
		return address{}
	case l.Volume.NFS != nil:
		return address{"nfs", strings.ToLower(l.Volume.NFS.Server), "", path.Join("/", l.Volume.NFS.Path, l.Volume.Path)}
	default:
		return address{"claim", "", cmp.Or(l.Volume.ClaimName, naming.RepositoryClaim(cluster)), path.Join("/", l.Volume.Path)}
	}
}

// storeHost is empty for all of a provider's own endpoints, which share one set of buckets.
func storeHost(endpoint, provider string) string {
	host := strings.ToLower(withoutScheme(endpoint))
	host = strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(host, ":443"), ":80"), ".")
	if validate.InDomain(host, provider) {
		return ""
	}
	return host
}
