package model

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright/internal/validate"
	"github.com/podwright/podwright/naming"
)

// The bounds that the markers give.
const (
	maxSelector    = 64
	maxCredentials = 64
)

func (c *checker) names(p *validate.Path, cluster *Cluster) {
	names := &cluster.Names
	c.serviceNames(p, cluster)
	c.Allow(p.Child("managedBy"), names.ManagedBy, validate.LabelValue)
	c.Allow(p.Child("roleLabel"), names.RoleLabel, validate.LabelKey)
	// The recommended labels are a common selector, and the role label is checked against all others.
	own := checkerUnder(c.Root)
	own.domain = c.domain
	if names.RoleLabel == naming.AppName || !own.isFreeLabel(names.RoleLabel, byUser) {
		own.unreserved(p.Child("roleLabel"), names.RoleLabel, byUser)
	}
	c.Errs = append(c.Errs, own.Errs...)
	if len(names.Selector) > maxSelector {
		c.Errs = append(c.Errs, field.TooMany(c.Resolve(p.Child("selector")), len(names.Selector), maxSelector))
		return
	}
	for _, key := range slices.Sorted(maps.Keys(names.Selector)) {
		c.Label(p.Child("selector").Key(key), key, names.Selector[key])
		if recommended := key == naming.AppName || key == naming.AppInstance || key == naming.AppManagedBy; !recommended && !c.isFreeLabel(key, byUser) {
			c.unreserved(p.Child("selector").Key(key), key, byUser)
		}
	}
}

func (c *checker) serviceNames(p *validate.Path, cluster *Cluster) {
	names := &cluster.Names
	if names.PrimaryService == "" && names.ReplicaService == "" && names.PeerService == "" {
		return
	}
	defaulted := *cluster
	defaulted.setDefaults()
	all := append(defaulted.otherServices(), cluster.PrimaryService(), cluster.ReplicaService(), cluster.PeerService())
	for _, chosen := range [...][2]string{{"primaryService", names.PrimaryService}, {"replicaService", names.ReplicaService}, {"peerService", names.PeerService}} {
		c.Allow(p.Child(chosen[0]), chosen[1], validate.ServiceName)
		if first := slices.Index(all, chosen[1]); first >= 0 && slices.Contains(all[first+1:], chosen[1]) {
			c.Duplicate(p.Child(chosen[0]), chosen[1], "another of the cluster's Services has this name: use another")
		}
	}
}

// existing checks the fields that lead to PVCs and Secrets which exist already.
func (c *checker) existing(p *validate.Path, spec *Spec) {
	var pvcs validate.NameSet
	for i := range spec.Volumes {
		list, names := p.Child("volumes").Index(i).Child("claimNames"), spec.Volumes[i].ClaimNames
		if len(names) > MaxMembers {
			c.Errs = append(c.Errs, field.TooMany(c.Resolve(list), len(names), MaxMembers))
			continue
		}
		for member, name := range names {
			if c.Need(list.Index(member), name, validate.ObjectName); pvcs.Repeats(name) {
				c.Duplicate(list.Index(member), name, "give each member and volume a PVC of its own")
			}
		}
	}
	if len(spec.Credentials) > maxCredentials {
		c.Errs = append(c.Errs, field.TooMany(c.Resolve(p.Child("credentials")), len(spec.Credentials), maxCredentials))
	} else {
		for _, key := range slices.Sorted(maps.Keys(spec.Credentials)) {
			secret := spec.Credentials[key]
			c.secretKey(p.Child("credentials").Key(key), &secret)
		}
	}
	switch primary := p.Child("adopt").Child("primary"); {
	case spec.Adopt == nil:
	case spec.Bootstrap != nil:
		c.Forbidden(p.Child("adopt"), "cannot be set beside spec.bootstrap: keep one of them")
	case spec.Adopt.Primary == nil:
		c.Required(primary, "give the number of the member whose PVCs the last primary used")
	default:
		c.Between(primary, int64(*spec.Adopt.Primary), 0, MaxMembers-1)
	}
}

// existingFits checks those fields against the cluster's name and its engine.
func (c *checker) existingFits(cluster *Cluster) {
	spec, p := &cluster.Spec, validate.Top("spec")
	for i := range spec.Volumes {
		for member, name := range spec.Volumes[i].ClaimNames {
			volume, other, usual := naming.ClaimOf(cluster.Name, name)
			own := volume == spec.Volumes[i].Name && int(other) == member
			taken := usual && !own && cluster.hasVolume(volume) && cluster.ClaimName(volume, other) == name
			if taken || name == naming.RepositoryClaim(cluster.Name) {
				c.Duplicate(p.Child("volumes").Index(i).Child("claimNames").Index(member), name, "another of the cluster's PVCs has this name: list a name for that one too, or use another")
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(spec.Credentials)) {
		var known []string
		for _, credential := range cluster.Engine.Credentials {
			known = append(known, credential.Key)
		}
		validate.NeedOneOf(&c.Checker, p.Child("credentials").Key(key), key, known...)
	}
	if spec.Adopt == nil {
		return
	}
	c.needTask(p.Child("adopt"), &cluster.Engine, TaskInspect)
	if cluster.Engine.Peers() {
		c.Forbidden(p.Child("adopt"), "this engine's members are peers, and have no last primary to start first: bootstrap from a backup")
	}
	if !slices.ContainsFunc(spec.Volumes, func(v Volume) bool { return cluster.holdsData(v.Name) }) {
		c.Forbidden(p.Child("adopt"), "no volume holds the engine's data, so there is nothing to adopt: remove it")
	}
}
