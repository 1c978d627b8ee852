package restore

import "github.com/podwright/podwright/plan"

// Step is what comes next in a restore.
type Step string

// The steps.
const (
	// Nothing means that no restore is asked for, or that the one asked for does not apply.
	Nothing Step = "Nothing"
	// Prepare means that the members must stop, and the agent's lock must go. The actions do this for
	// the request's StatefulSets and locks. Stop any other Pod on the cluster's PVCs yourself.
	Prepare Step = "Prepare"
	// Run means that the actions start the Job.
	Run Step = "Run"
	// Wait means that the Job is running, or that its outcome is being recorded.
	Wait Step = "Wait"
	// Done means that the restore has succeeded, and that the restored member may start.
	Done Step = "Done"
	// Failed means that the restore failed, or was withdrawn when a Job or a member may have written to the PVCs. A person has to act.
	Failed Step = "Failed"
)

// Status is the part of a decision to keep in the status of your resource. The zero value is always safe:
// the PVCs record whatever protects the data.
type Status struct {
	// Step is what comes next.
	Step Step `json:"step,omitempty"`
	// ID is that of the restore in place which Step is about. It is 0 for a bootstrap.
	ID int64 `json:"id,omitempty"`
	// LastID is the highest ID that has been used, by a restore that started or was withdrawn.
	LastID int64 `json:"lastID,omitempty"`
	// Message tells a person what is awaited, or what to do. Its wording is not stable.
	Message string `json:"message,omitempty"`
}

// Decision is what to do now.
type Decision struct {
	// Status must be stored before any action runs.
	Status
	// Hold says that the rest of the reconcile must wait. Start no member, and leave the StatefulSets' counts alone.
	Hold bool `json:"hold"`
	// Actions run in order, with the preconditions in their Refs. If one fails, end the reconcile and decide again.
	Actions []plan.Action `json:"actions,omitempty"`
}
