package naming

import (
	"cmp"
	"strings"

	"github.com/podwright/podwright/internal/annotation"
)

// DefaultDomain is the prefix of Podwright's label and annotation keys, unless the caller picks another.
const DefaultDomain = annotation.DefaultDomain

// The recommended Kubernetes labels, which Podwright sets but never selects on.
const (
	AppName      = "app.kubernetes.io/name"
	AppInstance  = "app.kubernetes.io/instance"
	AppManagedBy = "app.kubernetes.io/managed-by"
)

// The values of the component label, which keeps a Job's Pod out of every selector.
const (
	ComponentMember = "member"
	ComponentJob    = "job"
	// componentDeployment is on the Pods of the Deployments that an engine lists.
	componentDeployment = "deployment"
)

// Keys holds the label and annotation keys under one domain. The planner keeps further annotations of its own there.
// Users may set other labels under a domain that they have chosen, and none under [DefaultDomain].
type Keys struct {
	// Domain is the prefix of every other field.
	Domain string

	// Cluster labels every object with the cluster's [Base].
	Cluster string
	// Component labels a Pod as a member, or as part of a Job or a Deployment.
	Component string
	// Member labels a member's Pod, PVCs and Jobs with its number.
	Member string
	// Volume labels a PVC or a snapshot with its volume's name.
	Volume string
	// Role labels a member's Pod as primary or replica, in the engine's own words.
	Role string
	// Group labels a member's Pod with the name of its group.
	Group string
	// Electable labels the Pods that may become the primary, in a cluster where some never do.
	Electable string
	// Task labels a Job and its Pod with the task that it runs.
	Task string
	// Deployment labels a Pod with the name of its Deployment.
	Deployment string

	// Digest annotates an object with the digest of what was desired when it was written.
	Digest string
	// Parts annotates a Pod with a digest for each part of its spec, so that drift can be named.
	Parts string
	// Owned annotates a Pod or a PVC with the label and annotation keys that Podwright set.
	Owned string
	// Restart annotates a Pod with a digest of what it reads only at start. A change replaces the Pod.
	Restart string
	// Settings annotates a Pod with a digest of the live files that it is known to have applied.
	Settings string
	// Facts annotates a Pod with what its member says of itself. Podwright only reads it.
	Facts string
	// NodeLocal annotates a StorageClass with whether its snapshots stay on one node. Podwright only reads it.
	NodeLocal string
}

// KeysFor returns the keys under a domain, or under [DefaultDomain] if it is empty.
func KeysFor(domain string) Keys {
	if cmp.Or(domain, DefaultDomain) == DefaultDomain {
		return defaultKeys
	}
	return keysUnder(domain)
}

var defaultKeys = keysUnder(DefaultDomain)

func keysUnder(d string) Keys {
	return Keys{
		Domain:     d,
		Cluster:    d + "/cluster",
		Component:  d + "/component",
		Member:     d + "/member",
		Volume:     d + "/volume",
		Role:       d + "/role",
		Task:       d + "/task",
		Deployment: d + "/deployment",
		Digest:     d + "/digest",
		Parts:      d + "/parts",
		Owned:      d + "/owned",
		Restart:    d + "/restart",
		Settings:   d + "/settings",
		Facts:      d + "/facts",
		Group:      d + "/group",
		Electable:  d + "/electable",
		NodeLocal:  d + "/node-local",
	}
}

// ClusterSelector matches every object of a cluster.
func (k Keys) ClusterSelector(cluster string) map[string]string {
	return map[string]string{k.Cluster: Base(cluster)}
}

// MemberSelector matches the Pods of a cluster's members, and never a Job's Pod.
func (k Keys) MemberSelector(cluster string) map[string]string {
	return map[string]string{k.Cluster: Base(cluster), k.Component: ComponentMember}
}

// RoleSelector matches the members whose role label has the given value.
func (k Keys) RoleSelector(cluster, role string) map[string]string {
	selector := k.MemberSelector(cluster)
	selector[k.Role] = role
	return selector
}

// DeploymentSelector matches the Pods of one of the Deployments that an engine lists.
func (k Keys) DeploymentSelector(cluster, deployment string) map[string]string {
	return map[string]string{k.Cluster: Base(cluster), k.Component: componentDeployment, k.Deployment: deployment}
}

// Has reports whether key is one of the keys that Podwright itself reads or writes.
func (k Keys) Has(key string) bool {
	switch key {
	case k.Cluster, k.Component, k.Member, k.Volume, k.Role, k.Group, k.Electable, k.Task, k.Deployment,
		k.Digest, k.Parts, k.Owned, k.Restart, k.Settings, k.Facts, k.NodeLocal:
		return true
	}
	domain, name, _ := strings.Cut(key, "/")
	return domain == k.Domain && annotation.Exists(name)
}
