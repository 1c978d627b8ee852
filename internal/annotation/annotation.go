// Package annotation names the annotations that only Podwright reads and writes. They are stored on users' objects,
// so a key never changes. docs/pvc-annotations.md lists those on PVCs, and package planner/observed has their values.
package annotation

// Keys holds the annotations' keys under one label domain.
type Keys struct {
	// Request says what a Job or a snapshot was made for, or what a PVC is being filled for.
	Request string

	// These are on every PVC that holds data.
	Data, DataVolumes, Origin, LastPod             string
	PodVersion, StaleLabel, Untouched, UsedWaivers string
	Term, Standing, StalePrimary                   string
	RestoreID, ClosedRestoreID                     string
	UpgradeID, ClosedUpgradeID, UpgradeFrom, Image string
	LastPodSuperseded, UndoneUpgradeID             string
	Following, StoppedFor                          string
	RebuildID, ReplicaNode, NodeLost               string
	Membership, JoinState, SpareSince              string

	// Size is on a PVC that was made larger than the model asked, and says what it asked.
	Size string
	// MadeFor is on a PVC that was made under spec.claims.whenChanged, and has the class and size that the model asked for.
	MadeFor string
	// Named is on a PVC that spec.volumes names. It holds that name, which a copy of the PVC would not have.
	Named string
	// ResizeTries counts how often a Pod's resize has been sent again without being recorded.
	ResizeTries string
	// Adopted is on the first Pod of an adoption, and lists the UIDs of the PVCs that were inspected. It is also on each adopted PVC.
	Adopted string
	// Fence moves a Pod's resource version on, which voids a pending conditional delete.
	Fence string
	// ReplicaStarting is on the primary's Pod, and says that a replica may have a Pod which the view lacks.
	ReplicaStarting string
	// Counted is the number of members that a PodDisruptionBudget counts, unless that is one more than it keeps.
	Counted string
	// Pinned is on the ConfigMap, and has the chosen names and paths that running members depend on.
	Pinned string
	// UnusedScripts is on the ConfigMap, and lists the engine's scripts that it leaves out.
	UnusedScripts string
	// Encrypted is on the ConfigMap and the members' Pods of a cluster that runs under environment.encrypt.
	Encrypted string
}

// DefaultDomain is the label domain, unless the caller picks another.
const DefaultDomain = "podwright.dev"

var defaultKeys, names = keysUnder(DefaultDomain)

// Under returns the keys under a label domain.
func Under(domain string) Keys {
	if domain == DefaultDomain {
		return defaultKeys
	}
	keys, _ := keysUnder(domain)
	return keys
}

// Exists reports whether a name, without its domain, is that of one of the annotations.
func Exists(name string) bool { return names[name] }

func keysUnder(domain string) (Keys, map[string]bool) {
	used := map[string]bool{}
	key := func(name string) string {
		used[name] = true
		return domain + "/" + name
	}
	return Keys{
		Request: key("request"),

		Data: key("data"), DataVolumes: key("data-volumes"), Origin: key("origin"), LastPod: key("last-pod"),
		Term: key("term"), Standing: key("standing"), StalePrimary: key("name-spent"),
		RestoreID: key("restore-id"), ClosedRestoreID: key("closed-id"),
		UpgradeID: key("upgrade-id"), ClosedUpgradeID: key("upgrade-spent"), UpgradeFrom: key("upgrade-from"), Image: key("image"),
		LastPodSuperseded: key("last-pod-superseded"),
		UndoneUpgradeID:   key("upgrade-undone"), Following: key("standby"), StoppedFor: key("stopped-for"),
		PodVersion: key("pod-version"), StaleLabel: key("stale-label"), Untouched: key("untouched"), UsedWaivers: key("used-waivers"),
		RebuildID: key("rebuild-id"), ReplicaNode: key("replica-node"), NodeLost: key("node-lost"),
		Membership: key("roster"), JoinState: key("seat"), SpareSince: key("spare-since"),

		Size: key("size"), MadeFor: key("made-for"), Named: key("named"),
		ResizeTries: key("resize-tries"), Adopted: key("adopted"), Fence: key("fence"), ReplicaStarting: key("replica-starting"),
		Counted: key("counted"), Pinned: key("pinned"), Encrypted: key("encrypted"), UnusedScripts: key("unused-scripts"),
	}, used
}
