package model

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright/internal/validate"
	"github.com/podwright/podwright/naming"
)

// Validate returns every fault in a cluster, in a stable order. It needs no defaults and changes nothing.
//
// Under path, which may be nil, fields are spelt as in the cluster file: metadata.name,
// metadata.namespace, names, engine, environment and spec.
func Validate(cluster *Cluster, path *field.Path) field.ErrorList {
	if cluster == nil {
		cluster = &Cluster{}
	}
	c := checkerUnder(path)
	c.domain, c.roleLabel = cmp.Or(cluster.Environment.LabelDomain, naming.DefaultDomain), cluster.Names.RoleLabel
	c.identity(cluster)
	c.names(validate.Top("names"), cluster)
	c.environment(validate.Top("environment"), &cluster.Environment)
	c.engine(validate.Top("engine"), &cluster.Engine)
	c.spec(validate.Top("spec"), &cluster.Spec)
	c.combined(cluster)
	c.abilities(cluster)
	c.madeFor(cluster)
	return c.Errs
}

// ValidateSpec returns the faults that show without an engine, a name or an environment.
// A nil path stands for spec. [Validate] reports these faults too.
func ValidateSpec(spec *Spec, path *field.Path) field.ErrorList {
	c := checkerAt(path, "spec")
	c.spec(nil, cmp.Or(spec, &Spec{}))
	return c.Errs
}

// ValidateUpdate refuses a change to what identifies a cluster or its data. Call it beside [Validate].
// A smaller size or another storage class is no fault here: a plan reports it and keeps the PVC.
func ValidateUpdate(old, updated *Cluster, path *field.Path) field.ErrorList {
	was, now := Default(old), Default(updated)
	c := checkerUnder(path)
	keep := func(p *validate.Path, was, now string) {
		if was != now {
			c.Invalid(p, now, fmt.Sprintf("cannot change: keep %q, or bootstrap a new cluster from a backup", was))
		}
	}
	keep(validate.Top("metadata").Child("name"), was.Name, now.Name)
	keep(validate.Top("metadata").Child("namespace"), was.Namespace, now.Namespace)
	keep(validate.Top("environment").Child("labelDomain"), was.Environment.LabelDomain, now.Environment.LabelDomain)
	keep(validate.Top("engine").Child("name"), was.Engine.Name, now.Engine.Name)
	keep(validate.Top("engine").Child("primary").Child("by"), string(was.Engine.Primary.By), string(now.Engine.Primary.By))
	if was.Engine.Peers() && !now.Engine.Peers() && was.Engine.Primary.By == now.Engine.Primary.By {
		c.Forbidden(validate.Top("engine").Child("start"), "the members have been peers, and no last primary is recorded: keep start or quorum, or bootstrap a new cluster from a backup")
	}

	volumes := validate.Top("spec").Child("volumes")
	for i, volume := range now.Spec.Volumes {
		if now.holdsData(volume.Name) && !was.hasVolume(volume.Name) {
			c.Invalid(volumes.Index(i).Child("name"), volume.Name,
				"a data volume cannot be added: remove it, or bootstrap a new cluster from a backup")
		}
	}
	for _, volume := range was.Spec.Volumes {
		if was.holdsData(volume.Name) && !now.hasVolume(volume.Name) {
			c.Required(volumes, fmt.Sprintf("the volume %q holds data: keep it, or bootstrap a new cluster from a backup", volume.Name))
		}
	}
	c.keepEncryption(was, now)
	return c.Errs
}

func (c *Cluster) hasVolume(name string) bool {
	return slices.ContainsFunc(c.Spec.Volumes, func(v Volume) bool { return v.Name == name })
}

// holdsData reports whether the engine keeps data in a volume of this name.
func (c *Cluster) holdsData(name string) bool {
	return slices.ContainsFunc(c.Engine.Mounts, func(m Mount) bool { return m.Volume == name && !m.Scratch })
}

func (c *checker) identity(cluster *Cluster) {
	metadata := validate.Top("metadata")
	c.Need(metadata.Child("name"), cluster.Name, validate.ObjectName)
	c.Allow(metadata.Child("namespace"), cluster.Namespace, validate.DNSLabel)
	owner := cluster.Owner
	if owner == nil {
		return
	}
	for _, part := range [...][2]string{{"apiVersion", owner.APIVersion}, {"kind", owner.Kind}, {"name", owner.Name}, {"uid", string(owner.UID)}} {
		if part[1] == "" {
			c.Required(validate.Top("owner").Child(part[0]), "copy it from the owning object")
		}
		c.Allow(validate.Top("owner").Child(part[0]), part[1], validate.OneLine)
	}
}

func (c *checker) environment(p *validate.Path, env *Environment) {
	c.Allow(p.Child("dnsDomain"), env.DNSDomain, validate.DomainName)
	c.Allow(p.Child("labelDomain"), env.LabelDomain, validate.DomainName)
	if validate.InDomain(env.LabelDomain, "kubernetes.io") || validate.InDomain(env.LabelDomain, "k8s.io") {
		c.Invalid(p.Child("labelDomain"), env.LabelDomain, "belongs to Kubernetes: use a domain of your own")
	}
	validate.OneOf(&c.Checker, p.Child("endpointsAPI"), env.EndpointsAPI, EndpointSlices, LegacyEndpoints, BothEndpointAPIs)
	c.tenant(p.Child("tenant"), env.Tenant)
}

// madeFor catches a preset's engine that is used with a cluster which has changed since.
func (c *checker) madeFor(cluster *Cluster) {
	if cluster.Engine.MadeFor == "" {
		return
	}
	p := validate.Top("engine").Child("madeFor")
	switch fingerprint, err := Fingerprint(cluster); {
	case err != nil:
		c.Invalid(p, cluster.Engine.MadeFor, "cannot be checked: "+err.Error())
	case fingerprint != cluster.Engine.MadeFor:
		c.Invalid(p, cluster.Engine.MadeFor, "the cluster has changed since this engine was made: call the preset again, after the last change")
	}
}

// abilities checks what the spec asks for against what the engine can do.
func (c *checker) abilities(cluster *Cluster) {
	spec, engine, p := &cluster.Spec, &cluster.Engine, validate.Top("spec")
	if engine.Primary.By == ByCaller && spec.Primary != nil {
		members := int32(defaultMembers)
		if spec.Members != nil {
			members = *spec.Members
		}
		if members > 0 && *spec.Primary >= members {
			c.Invalid(p.Child("primary"), *spec.Primary, fmt.Sprintf("name one of the members, from 0 to %d, or raise spec.members", members-1))
		}
	}
	if engine.Primary.By == ByEndpoints && spec.Services.Primary.Headless {
		c.Invalid(p.Child("services").Child("primary").Child("headless"), true,
			"remove it: this engine's leader Service needs an address, and its primary Service is headless already")
	}
	if spec.Backup != nil && spec.Backup.VerifySchedule != "" {
		c.needTask(p.Child("backup").Child("verifySchedule"), engine, TaskVerify)
	}
	if spec.Backup != nil && !engine.Archives {
		c.needTask(p.Child("backup"), engine, TaskBackup)
	}
	if spec.Backup != nil && spec.Backup.SecondRepository != nil {
		c.secondRepositoryFits(p.Child("backup").Child("secondRepository"), cluster)
	}
	if spec.Bootstrap != nil {
		c.bootstrapFits(p, cluster)
	}
	if spec.Restore != nil && spec.Restore.Enabled {
		c.needTask(p.Child("restore"), engine, TaskRestore)
	}
	c.movesFit(p, cluster)
	c.scaleOutFits(p.Child("scaleOut").Child("method"), cluster)
}

func (c *checker) needTask(p *validate.Path, engine *Engine, task TaskName) {
	if _, ok := engine.Tasks[task]; !ok {
		c.Forbidden(p, fmt.Sprintf("the engine has no %s task: remove this field, or use an engine that has one", task))
	}
}

func (c *checker) scaleOutFits(method *validate.Path, cluster *Cluster) {
	spec, engine := &cluster.Spec, &cluster.Engine
	if spec.ScaleOut.Method != CloneSnapshot && spec.ScaleOut.Method != CloneBackup {
		return
	}
	data := 0
	for _, volume := range spec.Volumes {
		if cluster.holdsData(volume.Name) {
			data++
		}
	}
	switch task, ok := engine.Tasks[TaskClone]; {
	case data == 0:
		c.Invalid(method, spec.ScaleOut.Method, "no volume holds the engine's data, so there is nothing to clone: use Auto")
	case spec.ScaleOut.Method == CloneSnapshot && !engine.SnapshotSafe:
		c.Invalid(method, CloneSnapshot, "the engine cannot start from a snapshot of a running member: use Auto")
	case spec.ScaleOut.Method == CloneSnapshot && data > 1:
		c.Invalid(method, CloneSnapshot, "the data spans volumes, whose snapshots would not be of one moment: use Auto")
	case spec.ScaleOut.Method == CloneSnapshot:
	case !ok:
		c.Invalid(method, CloneBackup, "the engine has no clone task: use Auto")
	case !task.FromPeer && spec.Backup == nil:
		c.Invalid(method, CloneBackup, "needs a repository: set spec.backup, or use Auto")
	}
}
