package model

// ScriptSet names scripts that only one feature needs. A cluster's ConfigMap leaves them out while that feature is off.
// After it is turned off, a plan keeps them until no Pod can need them.
type ScriptSet struct {
	// Names are keys of the engine's scripts. A script is in at most one set, and a name that is no script is ignored.
	Names []string `json:"names"`
	// Used says that this cluster has the feature.
	Used bool `json:"used,omitempty"`
	// Lingers says that a member, or a Job that is made without a plan, may need them while the feature is off.
	// No plan watches over a StatefulSet or a caller's own workload, so these always get them.
	Lingers bool `json:"lingers,omitempty"`
}
