package model

// CloneState follows a scale-out.
type CloneState struct {
	// Method is the method that was chosen.
	Method CloneMethod `json:"method,omitempty"`
}
