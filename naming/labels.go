package naming

import "cmp"

// DefaultDomain is the prefix of Podwright's label and annotation keys, unless the caller picks another.
const DefaultDomain = "podwright.dev"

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

// Keys holds the label and annotation keys under one domain. Users may set no key under that domain.
type Keys struct {
	// Domain is the prefix of every other field.
	Domain string

	// Cluster labels every object with the cluster's [Base].
	Cluster string
	// Component labels a Pod as a member, or as part of a Job or a Deployment.
	Component string
	// Member labels a member's Pod, claims and Jobs with its number.
	Member string
	// Volume labels a claim or a snapshot with its volume's name.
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
	// Owned annotates a Pod or a claim with the label and annotation keys that Podwright set.
	Owned string
	// Restart annotates a Pod with a digest of what it reads only at start. A change replaces the Pod.
	Restart string
	// Settings annotates a Pod with a digest of the live files that it is known to have applied.
	Settings string
	// Facts annotates a Pod with what its member says of itself. Podwright only reads it.
	Facts string
	// Request annotates a Job with a digest of what it was asked to do.
	Request string

	// Data annotates a claim with what it holds: empty, filling or filled.
	Data string
	// RestoreID annotates a claim with the ID of the restore that its data descends from.
	RestoreID string
	// ClosedID annotates a claim with the ID of a restore that must not run: it failed, was abandoned, or stood in the spec of a new cluster.
	ClosedID string
	// Term annotates the claims of a primary. The highest number marks the last one.
	Term string
	// Standing annotates the claims of any other member with how it stands to the primary: in-step, behind or deposed.
	Standing string
	// NameSpent annotates the claims of the member that spec.primary named while there was no outage.
	NameSpent string
	// Origin annotates a claim with what began its line of data.
	Origin string
	// DataVolumes annotates a data claim with the names of all the volumes in its set.
	DataVolumes string
	// LastPod annotates a claim with the Pod that its member was last ready as, until a plan means to replace that.
	LastPod string
	// UpgradeID annotates a claim with the last upgrade that its data has been through, and UpgradeSpent with one that must not run.
	UpgradeID, UpgradeSpent string
	// UpgradeFrom annotates a claim with the image that its data needs while an upgrade is due.
	UpgradeFrom string
	// Image annotates the last primary's claims, through a hibernation, with the image that it ran.
	Image string
	// Standby annotates a claim with whom the cluster follows.
	Standby string
	// StoppedFor annotates the last primary's claims with the change for which no member may start.
	StoppedFor string
	// Roster annotates a claim with the members that the engine counts, where they are peers.
	Roster string
	// Seat annotates a claim with how its member came to be counted: as a founder, or by joining.
	Seat string
	// Size annotates a claim that was made larger than the model asked, with what it asked.
	Size string
	// MadeFor annotates a claim that was made under spec.claims.whenChanged with the class and size that the model asked for.
	MadeFor string
	// ResizeTries annotates a Pod with how often a resize has been sent again without being recorded.
	ResizeTries string
	// Counted annotates a disruption budget with the number of members that it counts, unless that is one more than it keeps.
	Counted string
	// NodeLocal annotates a StorageClass with whether its snapshots stay on one node. Podwright only reads it.
	NodeLocal string
	// Named annotates a claim that spec.volumes names with that name, which a copy of it would not have.
	Named string
	// Pinned annotates the ConfigMap with the chosen names and paths that running members depend on.
	Pinned string
	// Adopted annotates the first Pod of an adoption with the UIDs of the claims that were inspected.
	Adopted string
	// Fence annotates a Pod to move its resource version on, which voids a pending conditional delete.
	Fence string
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
		Domain:       d,
		Cluster:      d + "/cluster",
		Component:    d + "/component",
		Member:       d + "/member",
		Volume:       d + "/volume",
		Role:         d + "/role",
		Task:         d + "/task",
		Deployment:   d + "/deployment",
		Digest:       d + "/digest",
		Parts:        d + "/parts",
		Owned:        d + "/owned",
		Restart:      d + "/restart",
		Settings:     d + "/settings",
		Facts:        d + "/facts",
		Request:      d + "/request",
		Data:         d + "/data",
		RestoreID:    d + "/restore-id",
		ClosedID:     d + "/closed-id",
		Term:         d + "/term",
		Standing:     d + "/standing",
		NameSpent:    d + "/name-spent",
		Origin:       d + "/origin",
		DataVolumes:  d + "/data-volumes",
		LastPod:      d + "/last-pod",
		Group:        d + "/group",
		UpgradeID:    d + "/upgrade-id",
		UpgradeSpent: d + "/upgrade-spent",
		UpgradeFrom:  d + "/upgrade-from",
		Image:        d + "/image",
		Standby:      d + "/standby",
		StoppedFor:   d + "/stopped-for",
		Electable:    d + "/electable",
		Roster:       d + "/roster",
		Seat:         d + "/seat",
		Size:         d + "/size",
		MadeFor:      d + "/made-for",
		ResizeTries:  d + "/resize-tries",
		Counted:      d + "/counted",
		NodeLocal:    d + "/node-local",
		Fence:        d + "/fence",
		Named:        d + "/named",
		Pinned:       d + "/pinned",
		Adopted:      d + "/adopted",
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
	case k.Cluster, k.Component, k.Member, k.Volume, k.Role, k.Task, k.Deployment,
		k.Digest, k.Parts, k.Owned, k.Restart, k.Settings, k.Facts, k.Request, k.Data, k.RestoreID, k.ClosedID, k.Term, k.Size, k.Fence,
		k.MadeFor, k.ResizeTries, k.Counted, k.NodeLocal, k.Named, k.Pinned, k.Adopted,
		k.UpgradeID, k.UpgradeSpent, k.UpgradeFrom, k.Image, k.Standby, k.StoppedFor,
		k.Group, k.Electable, k.Roster, k.Seat, k.Standing, k.NameSpent, k.Origin, k.DataVolumes, k.LastPod:
		return true
	}
	return false
}
