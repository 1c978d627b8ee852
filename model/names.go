package model

import (
	"cmp"

	"github.com/podwright/podwright/naming"
)

// Names keeps the names and labels that clients and other controllers know already. The operator's author
// sets them, and not the user who writes the spec. Apart from managedBy, they change only while no member runs.
type Names struct {
	// +kubebuilder:validation:MaxLength=63

	// PrimaryService defaults to <cluster>-primary.
	PrimaryService string `json:"primaryService,omitempty"`

	// +kubebuilder:validation:MaxLength=63

	// ReplicaService defaults to <cluster>-replicas.
	ReplicaService string `json:"replicaService,omitempty"`

	// +kubebuilder:validation:MaxLength=63

	// PeerService is the headless Service in the members' DNS names. It defaults to <cluster>-peers.
	PeerService string `json:"peerService,omitempty"`

	// +kubebuilder:validation:MaxLength=63

	// ManagedBy is the value of the label app.kubernetes.io/managed-by. It defaults to podwright.
	ManagedBy string `json:"managedBy,omitempty"`

	// +kubebuilder:validation:MaxProperties=64

	// Selector holds the labels by which Services, budgets and a StatefulSet find the members, for Pods
	// that someone else makes. Podwright's own members get them too, and its Jobs never do.
	Selector map[string]string `json:"selector,omitempty"`

	// +kubebuilder:validation:MaxLength=317

	// RoleLabel is the key of the label that says which Pod is the primary. It defaults to <labelDomain>/role.
	RoleLabel string `json:"roleLabel,omitempty"`
}

// Adopt takes over the PVCs and Services of a database that something else has run.
type Adopt struct {
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=999

	// Primary is the number of the member whose PVCs the last primary used. It starts first.
	Primary *int32 `json:"primary"`
}

// PrimaryService returns the name of the Service that leads to the primary.
func (c *Cluster) PrimaryService() string {
	return cmp.Or(c.Names.PrimaryService, naming.PrimaryService(c.Name))
}

// ReplicaService returns the name of the Service that leads to the replicas.
func (c *Cluster) ReplicaService() string {
	return cmp.Or(c.Names.ReplicaService, naming.ReplicaService(c.Name))
}

// PeerService returns the name of the headless Service that gives each member a DNS name.
func (c *Cluster) PeerService() string {
	return cmp.Or(c.Names.PeerService, naming.PeerService(c.Name))
}

// ClaimName returns the name of a member's PVC for a volume.
func (c *Cluster) ClaimName(volume string, member int32) string {
	for i := range c.Spec.Volumes {
		if v := &c.Spec.Volumes[i]; v.Name == volume && member >= 0 && int(member) < len(v.ClaimNames) {
			return v.ClaimNames[member]
		}
	}
	return naming.Claim(c.Name, volume, member)
}

// Credential returns where the engine's password with a key is kept.
func (c *Cluster) Credential(key string) SecretKey {
	return cmp.Or(c.Spec.Credentials[key], SecretKey{Name: cmp.Or(c.Spec.SecretName, naming.Credentials(c.Name)), Key: key})
}

// LabelKeys returns the cluster's label and annotation keys.
func (c *Cluster) LabelKeys() naming.Keys {
	keys := naming.KeysFor(c.Environment.LabelDomain)
	keys.Role = cmp.Or(c.Names.RoleLabel, keys.Role)
	return keys
}

// DNSNames returns the names that the certificate of spec.tls needs: those of the Services that
// clients use, and a wildcard for the members.
func (c *Cluster) DNSNames() []string {
	defaulted := *c
	defaulted.setDefaults()
	var services []string
	if c.Engine.Primary.By != ByNone {
		services = []string{c.PrimaryService(), c.ReplicaService()}
	}
	return naming.CertificateNames(defaulted.Namespace, defaulted.Environment.DNSDomain, c.PeerService(), append(services, defaulted.otherServices()...)...)
}

// otherServices returns the clients' Services whose names cannot be chosen. The cluster has its defaults.
func (c *Cluster) otherServices() []string {
	var names []string
	if c.Engine.Primary.By == ByEndpoints {
		names = append(names, naming.Scope(c.Name))
	}
	if c.Spec.Services.All != nil || c.Engine.Primary.By == ByNone {
		names = append(names, naming.AllService(c.Name))
	}
	for i := range c.Spec.Groups {
		names = append(names, naming.GroupService(c.Name, c.Spec.Groups[i].Name))
	}
	if c.Spec.Services.PerMember != nil {
		for member := range min(*c.Spec.Members, MaxMembers) {
			names = append(names, naming.Member(c.Name, member))
		}
	}
	return names
}
