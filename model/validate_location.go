package model

import (
	"cmp"
	"path"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright/naming"
)

// ValidateLocation returns the faults in a location. A nil path stands for location.
func ValidateLocation(loc *Location, path *field.Path) field.ErrorList {
	c := checkerAt(path, "location")
	c.location(nil, cmp.Or(loc, &Location{}))
	return c.errs
}

func (c *checker) location(p *place, loc *Location) {
	c.exactlyOne(p, choice{"s3", loc.S3 != nil}, choice{"gcs", loc.GCS != nil},
		choice{"azure", loc.Azure != nil}, choice{"volume", loc.Volume != nil})
	if s, at := loc.S3, p.child("s3"); s != nil {
		c.need(at.child("bucket"), s.Bucket, storeName)
		c.allow(at.child("region"), s.Region, storeName)
		c.store(at, s.Path, s.Endpoint, s.Access)
	}
	if s, at := loc.GCS, p.child("gcs"); s != nil {
		c.need(at.child("bucket"), s.Bucket, storeName)
		c.store(at, s.Path, s.Endpoint, s.Access)
	}
	if s, at := loc.Azure, p.child("azure"); s != nil {
		c.need(at.child("account"), s.Account, dnsLabel)
		c.need(at.child("container"), s.Container, dnsLabel)
		c.store(at, s.Path, s.Endpoint, s.Access)
	}
	if loc.Volume != nil {
		c.volumeLocation(p.child("volume"), loc.Volume)
	}
}

func (c *checker) store(p *place, directory, endpoint string, access Access) {
	c.allow(p.child("path"), directory, anyPath)
	c.allow(p.child("endpoint"), endpoint, hostPort)
	c.exactlyOne(p, choice{"secretName", access.SecretName != ""}, choice{"workloadIdentity", access.WorkloadIdentity})
	c.allow(p.child("secretName"), access.SecretName, objectName)
	c.allow(p.child("caSecretName"), access.CASecretName, objectName)
}

func (c *checker) volumeLocation(p *place, v *VolumeLocation) {
	c.exactlyOne(p, choice{"claimName", v.ClaimName != ""}, choice{"nfs", v.NFS != nil}, choice{"size", v.Size != nil})
	c.allow(p.child("claimName"), v.ClaimName, objectName)
	c.nfs(p.child("nfs"), v.NFS)
	if v.Size != nil {
		c.storage(p, *v.Size, v.StorageClassName)
	} else if v.StorageClassName != nil {
		c.forbidden(p.child("storageClassName"), "applies only to a claim that Podwright makes: remove it, or set size")
	}
	c.allow(p.child("path"), v.Path, anyPath)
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
	host := strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(endpoint), ":443"), ".")
	if inDomain(host, provider) {
		return ""
	}
	return host
}
