package postgres

// +kubebuilder:object:generate=true

// Synchronous shapes synchronous replication.
type Synchronous struct {
	// +kubebuilder:validation:Minimum=0

	// Standbys is the number of replicas that a commit waits for, while so many are up. It defaults to 1.
	Standbys int32 `json:"standbys,omitempty"`
	// PreferAvailability lets the primary commit alone while no replica is up. By default commits wait.
	PreferAvailability bool `json:"preferAvailability,omitempty"`
}

// synchronousConfig is the part of Patroni's shared configuration that says what a commit waits for.
type synchronousConfig struct {
	Enabled  bool  `json:"synchronous_mode"`
	Strict   bool  `json:"synchronous_mode_strict"`
	Standbys int32 `json:"synchronous_node_count"`
}

// synchronousConfig does not depend on the number of members, so a new replica needs no change of configuration.
//
// In this mode Patroni records which standbys may take over, and strikes one out before the primary stops waiting for it.
// So a primary that commits alone, as it may unless the mode is strict, cannot be replaced by a member that lacks a commit.
func (o Options) synchronousConfig() synchronousConfig {
	if s := o.Synchronous; s != nil {
		return synchronousConfig{Enabled: true, Strict: !s.PreferAvailability, Standbys: s.Standbys}
	}
	return synchronousConfig{Enabled: !o.Asynchronous, Standbys: 1}
}

func (b *builder) validateSynchronous() {
	s := b.options.Synchronous
	if s == nil {
		return
	}
	if b.options.Asynchronous {
		b.refuse(optionsPath.Child("asynchronous"), true, "this contradicts synchronous: remove one of the two")
	}
	path := optionsPath.Child("synchronous", "standbys")
	if s.Standbys < 0 {
		b.refuse(path, s.Standbys, "use 1 or more")
	} else if s.Standbys >= b.electable() && !s.PreferAvailability {
		b.refuse(path, s.Standbys, "there are not so many replicas that may become the primary: raise spec.members, or set preferAvailability")
	}
}
