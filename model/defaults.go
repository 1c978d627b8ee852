package model

import (
	"cmp"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/hash"
	"github.com/podwright/podwright/internal/invalid"
	"github.com/podwright/podwright/naming"
)

const (
	defaultMembers = 3
	defaultUser    = 999
)

// Default returns a copy of the cluster with its defaults filled in. Generators do this themselves;
// it is for presets and for showing users what they get.
func Default(cluster *Cluster) *Cluster {
	if cluster == nil {
		cluster = &Cluster{}
	}
	c := cluster.DeepCopy()
	c.setDefaults()
	c.Engine.setDefaults()
	return c
}

// setDefaults writes only to fields of c itself, so a shallow copy can take it.
func (c *Cluster) setDefaults() {
	c.Namespace = cmp.Or(c.Namespace, "default")

	env := &c.Environment
	env.DNSDomain = cmp.Or(env.DNSDomain, "cluster.local")
	env.LabelDomain = cmp.Or(env.LabelDomain, naming.DefaultDomain)
	env.EndpointsAPI = cmp.Or(env.EndpointsAPI, EndpointSlices)

	spec := &c.Spec
	spec.Members = cmp.Or(spec.Members, ptr.To[int32](defaultMembers))
	spec.SecretName = cmp.Or(spec.SecretName, naming.Credentials(c.Name))
	spec.Claims.WhenScaled = cmp.Or(spec.Claims.WhenScaled, Retain)
	spec.Claims.WhenDeleted = cmp.Or(spec.Claims.WhenDeleted, Retain)
	spec.ScaleOut.Method = cmp.Or(spec.ScaleOut.Method, CloneAuto)
	spec.ScaleOut.KeptClaims = cmp.Or(spec.ScaleOut.KeptClaims, ReuseClaims)
	if spec.Backup != nil {
		backup := *spec.Backup
		backup.Archive = cmp.Or(backup.Archive, naming.Base(c.Name))
		backup.TimeZone = cmp.Or(backup.TimeZone, "Etc/UTC")
		spec.Backup = &backup
	}
}

func (e *Engine) setDefaults() {
	if containers := e.Template.Spec.Containers; len(containers) > 0 {
		e.Container = cmp.Or(e.Container, containers[0].Name)
	}
	e.User = cmp.Or(e.User, defaultUser)
	e.Primary.PrimaryRole = cmp.Or(e.Primary.PrimaryRole, "primary")
	e.Primary.ReplicaRole = cmp.Or(e.Primary.ReplicaRole, "replica")
}

// Fingerprint digests everything in a cluster that a preset can read: its name, namespace, names,
// environment and spec, with their defaults. A preset stores it in [Engine.MadeFor].
func Fingerprint(cluster *Cluster) (string, error) {
	var read Cluster
	if cluster != nil {
		read = Cluster{Name: cluster.Name, Namespace: cluster.Namespace, Names: cluster.Names, Environment: cluster.Environment, Spec: cluster.Spec}
	}
	read.setDefaults()
	digest, err := hash.Of(&read)
	if err != nil {
		// The usual cause is an overlay whose value is not JSON.
		spec := field.NewPath("spec")
		fieldErrs := ValidateOverlays(read.Spec.Overlays, spec.Child("overlays"))
		if len(fieldErrs) == 0 {
			fieldErrs = append(fieldErrs, field.Invalid(spec, field.OmitValueType{}, err.Error()))
		}
		return "", invalid.Error(fieldErrs)
	}
	return string(digest), nil
}
