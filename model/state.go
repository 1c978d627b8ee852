package model

// State is what the caller saves between calls of Next, usually in its resource's status.
// It holds intentions and observed facts. Losing it costs no data: what matters is written on the PVCs.
type State struct {
	// Stopping is the Pod that a rollout or a scale-in means to delete, until the outcome has been seen.
	Stopping *PodVersion `json:"stopping,omitempty"`
	// Backup records the backups that were seen to complete.
	Backup BackupState `json:"backup,omitempty,omitzero"`
	// Restore follows the latest restore.
	Restore RestoreState `json:"restore,omitempty,omitzero"`
	// Clone follows the current scale-out.
	Clone CloneState `json:"clone,omitempty,omitzero"`
	// Changeover says that an upgrade or a change of role has been asked for, so that a Pod is made only from a current view.
	Changeover bool `json:"changeover,omitempty"`
	// Adopted says that the cluster has adopted PVCs, so that the next queries still ask for whatever may use them.
	Adopted bool `json:"adopted,omitempty"`
	// Nodes names the members' nodes, separated by spaces, under environment.watchNodes. The next queries ask for them.
	Nodes string `json:"nodes,omitempty"`
	// Kinds names the kinds of the cluster's further objects, separated by spaces. The next queries ask for
	// them, so that an object is pruned after the model has dropped the last of its kind.
	Kinds string `json:"kinds,omitempty"`
}

// PodVersion identifies a member's Pod as it was once seen.
type PodVersion struct {
	// Member is the member's number.
	Member int32 `json:"member"`
	// UID is the Pod's UID.
	UID string `json:"uid,omitempty"`
	// ResourceVersion is the Pod's resource version.
	ResourceVersion string `json:"resourceVersion,omitempty"`
}
