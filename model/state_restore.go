package model

// BackupState records the backups that were seen to complete.
type BackupState struct {
	// RequestID is the last spec.backup.requestID that was served.
	RequestID string `json:"requestID,omitempty"`
}

// RestoreState follows a restore.
type RestoreState struct {
	// ID is the restore's ID.
	ID int64 `json:"id,omitempty"`
}
