package model

// CloneState remembers the latest scale-out. How far each member has come is written on its PVCs.
type CloneState struct {
	// Method is the method that was chosen.
	Method CloneMethod `json:"method,omitempty"`
	// Reason says why.
	Reason string `json:"reason,omitempty"`
	// Snapshot names the temporary VolumeSnapshot, so that it is still removed after the method has changed.
	Snapshot string `json:"snapshot,omitempty"`
}

// CloneStatus says how far a new member has come with its data. The zero value is that of any other member.
type CloneStatus struct {
	// Phase is how far it has come.
	Phase ClonePhase `json:"phase,omitempty"`
	// Method is empty until one is chosen.
	Method CloneMethod `json:"method,omitempty"`
	// Message says what it waits for, or why it failed.
	Message string `json:"message,omitempty"`
}

// +kubebuilder:validation:Enum=NotStarted;InProgress;Ready;Reused;Failed

// ClonePhase is how far a new member has come with its data.
type ClonePhase string

// The choices of ClonePhase.
const (
	// CloneNotStarted means that nothing has been copied for the member yet.
	CloneNotStarted ClonePhase = "NotStarted"
	// CloneInProgress means that the copy is being taken, or written to the member's PVCs.
	CloneInProgress ClonePhase = "InProgress"
	// CloneReady means that the member's PVCs are filled, and it may start.
	CloneReady ClonePhase = "Ready"
	// CloneReused means that the member starts on the PVCs that a scale-in left, and nothing is cloned.
	CloneReused ClonePhase = "Reused"
	// CloneFailed means that a person has to act.
	CloneFailed ClonePhase = "Failed"
)
