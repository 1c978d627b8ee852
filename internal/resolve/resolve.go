// Package resolve copies, defaults and validates a cluster once, and derives what every generator needs from it.
package resolve

import (
	"reflect"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright/internal/annotation"
	"github.com/podwright/podwright/internal/invalid"
	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/tenant"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/overlay"
)

// Resolved is a copy of a valid cluster, with its defaults. Builders only read it, and copy whatever
// they put into an object.
type Resolved struct {
	*model.Cluster
	// Base is the stem of the cluster's names.
	Base string
	// Keys are the label and annotation keys that users see, and Private those that only Podwright reads.
	Keys    naming.Keys
	Private annotation.Keys
	// Members is the wanted number of members.
	Members int32
	// Volumes are those of the spec, with what the engine says about them.
	Volumes []Volume
	// MemberLists says who the members are, as their files tell them. A plan sets it from what the PVCs record.
	MemberLists MemberLists
	// Standby is whom the members follow, or nil. A plan sets it from what the PVCs record.
	Standby *model.Standby
	// AllScripts is the engine's own map of scripts, with those that Engine.Scripts leaves out.
	AllScripts map[string]string
	// Group is nil, except in the view that [Resolved.For] returns for a member of a group.
	Group *model.Group

	overlays *overlay.Set
	tenant   *tenant.Policy
	memory   *memory
}

// Volume is a volume of the spec, with what the engine says about it.
type Volume struct {
	model.Volume
	// Path is where the main container mounts it, if it does.
	Path string
	// Data says that it holds the database's data.
	Data bool
}

// Cluster resolves a cluster.
func Cluster(cluster *model.Cluster) (*Resolved, error) {
	if err := invalid.Error(model.Validate(cluster, nil)); err != nil {
		return nil, err
	}
	if err := invalid.Error(tenant.CheckSpec(cluster)); err != nil {
		return nil, err
	}
	return valid(cluster)
}

func valid(cluster *model.Cluster) (*Resolved, error) {
	// The scripts and tasks are most of a cluster and have no defaults, so they are shared and not copied.
	rest := *cluster
	rest.Engine.Scripts, rest.Engine.Tasks = nil, nil
	defaulted := model.Default(&rest)
	defaulted.Engine.Scripts, defaulted.Engine.Tasks = cluster.Engine.Scripts, cluster.Engine.Tasks
	addLabeller(defaulted)
	c := &Resolved{
		Cluster: defaulted,
		Base:    naming.Base(defaulted.Name),
		Keys:    defaulted.LabelKeys(),
		Members: *defaulted.Spec.Members,
		tenant:  tenant.For(defaulted),
	}
	c.leaveOutUnusedScripts()
	c.Private = annotation.Under(c.Keys.Domain)
	for _, spec := range c.Spec.Volumes {
		volume := Volume{Volume: spec, Path: spec.MountPath}
		for _, mount := range c.Engine.Mounts {
			if mount.Volume == spec.Name {
				volume.Path, volume.Data = mount.Path, !mount.Scratch
			}
		}
		c.Volumes = append(c.Volumes, volume)
	}
	if len(c.Spec.Overlays) > 0 {
		var err error
		if c.overlays, err = overlay.Compile(c.Spec.Overlays, overlaysPath()); err != nil {
			return nil, err
		}
	}
	c.MemberLists, c.Standby = c.wantedMemberLists(), c.WantedStandby()
	c.memory = &memory{of: c, entries: map[string]any{}}
	return c, nil
}

// CheckMember returns an error unless a cluster can have a member with this number. A number
// beyond spec.members is fine: a member outlives a scale-in for as long as it is the primary.
func CheckMember(member int32) error {
	if member < 0 || member >= model.MaxMembers {
		return field.Invalid(field.NewPath("member"), member, "use a member's number, from 0 to 999")
	}
	return nil
}

// WantedStandby returns whom the spec wants followed, or nil.
func (c *Resolved) WantedStandby() *model.Standby {
	if s := c.Spec.Standby; s == nil || s.TakeOver {
		return nil
	}
	return c.OtherCluster()
}

// OtherCluster returns spec.standby, which must be set, with nothing but where the other cluster is.
func (c *Resolved) OtherCluster() *model.Standby {
	s := c.Spec.Standby
	return &model.Standby{Host: s.Host, Port: s.Port, Repository: s.Repository, Archive: s.Archive}
}

// WithImage returns a view of the cluster that has another spec.image.
func (c *Resolved) WithImage(image string) *Resolved {
	view := c.ShallowCopy()
	view.Spec.Image = image
	return view
}

// ShallowCopy returns a cluster whose fields can be assigned to. Its maps, slices and pointers are still shared.
func (c *Resolved) ShallowCopy() *Resolved {
	view, cluster := *c, *c.Cluster
	view.Cluster = &cluster
	return &view
}

// Equal reports whether a shallow copy is still as the cluster is. It costs little, since it looks into nothing that they share.
func (c *Resolved) Equal(shallowCopy *Resolved) bool { return reflect.DeepEqual(c, shallowCopy) }

// EnabledRestore returns spec.restore if that is enabled, and otherwise nil.
func (c *Resolved) EnabledRestore() *model.Restore {
	if restore := c.Spec.Restore; restore != nil && restore.Enabled {
		return restore
	}
	return nil
}

// DataVolumeCount returns how many data PVCs a whole member has.
func (c *Resolved) DataVolumeCount() int {
	count := 0
	for i := range c.Volumes {
		if c.Volumes[i].Data {
			count++
		}
	}
	return count
}

// Has reports whether the engine offers a task.
func (c *Resolved) Has(task model.TaskName) bool {
	_, ok := c.Engine.Tasks[task]
	return ok
}

// NamedPrimary returns the member that the caller names as the primary, which defaults to 0.
func (c *Resolved) NamedPrimary() int32 {
	if c.Spec.Primary == nil {
		return 0
	}
	return *c.Spec.Primary
}

// Host returns the DNS name of one of the cluster's Services.
func (c *Resolved) Host(service string) string {
	return naming.ServiceHost(service, c.Namespace, c.Environment.DNSDomain)
}

// Naming returns what the table of kinds needs to name the cluster's objects.
func (c *Resolved) Naming() kind.Cluster { return MemoValue(c, "naming", (*Resolved).naming) }

func (c *Resolved) naming() kind.Cluster {
	cluster := kind.Cluster{Name: c.Name, ByEndpoints: c.Engine.Primary.By == model.ByEndpoints}
	cluster.PeerService, cluster.PrimaryService, cluster.ReplicaService = c.PeerService(), c.PrimaryService(), c.ReplicaService()
	cluster.WatchesNodes = c.Environment.WatchNodes
	for _, object := range c.Engine.AgentObjects {
		if object.Protect {
			cluster.Protected = append(cluster.Protected, object.Name)
		}
	}
	if c.HasAllService() {
		cluster.Clients = append(cluster.Clients, naming.AllService(c.Name))
	}
	for i := range c.Spec.Groups {
		cluster.Clients = append(cluster.Clients, naming.GroupService(c.Name, c.Spec.Groups[i].Name))
	}
	if c.Spec.Services.PerMember != nil {
		for member := range c.Members {
			cluster.Clients = append(cluster.Clients, naming.Member(c.Name, member))
		}
	}
	return cluster
}
