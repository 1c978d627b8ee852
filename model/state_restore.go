package model

// BackupState records the backups that were seen to complete.
type BackupState struct {
	// Base digests the repository and the restore ID for which a backup is known to exist.
	Base string `json:"base,omitempty"`
	// RequestID is the last spec.backup.requestID that was served.
	RequestID string `json:"requestID,omitempty"`
}

// RestoreState follows the latest restore in place.
type RestoreState struct {
	// ID is the restore's ID.
	ID int64 `json:"id,omitempty"`
	// Phase is how far it was seen to have come.
	Phase RestorePhase `json:"phase,omitempty"`
	// Member is the member to restore on, where that is not the one that the PVCs alone suggest.
	Member *int32 `json:"member,omitempty"`
	// Message is the reason for a failure.
	Message string `json:"message,omitempty"`
	// Reached is what the Job of the last restore or bootstrap said of the data, such as up to which moment it goes.
	Reached string `json:"reached,omitempty"`
}

// +kubebuilder:validation:Enum=Checking;Stopping;Restoring;Starting;Rejoining;Complete;Failed;Abandoned

// RestorePhase is how far a restore has come.
type RestorePhase string

// The phases of a restore, in their order. The last three are final.
const (
	// RestoreChecking means that the cluster still runs, while the engine checks the request.
	RestoreChecking RestorePhase = "Checking"
	// RestoreStopping means that the members are being stopped.
	RestoreStopping RestorePhase = "Stopping"
	// RestoreRestoring means that one member's data is being replaced.
	RestoreRestoring RestorePhase = "Restoring"
	// RestoreStarting means that the restored member starts alone. The restore can no longer be abandoned.
	RestoreStarting RestorePhase = "Starting"
	// RestoreRejoining means that the other members discard their old data and copy the new.
	RestoreRejoining RestorePhase = "Rejoining"
	// RestoreComplete means that every member has the restored data.
	RestoreComplete RestorePhase = "Complete"
	// RestoreFailed means that the check or the restore failed.
	RestoreFailed RestorePhase = "Failed"
	// RestoreAbandoned means that the request was withdrawn, and the cluster keeps its old data.
	RestoreAbandoned RestorePhase = "Abandoned"
)
