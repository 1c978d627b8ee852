package simulate

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/podwright/podwright/plan"
)

// Rehearsal is what a change does. Its lists are in the order in which things happen, and encode as [] when empty.
type Rehearsal struct {
	// Status is that of the last plan, and Notes are its notes. For a StatefulSet, Blocked means that an apply is refused, a
	// rollout is paused, or the change is one that the data cannot take.
	Status plan.Status `json:"status"`
	Notes  []plan.Note `json:"notes"`
	// Restarts names each Pod that is stopped and started again.
	Restarts []string `json:"restarts"`
	// Stops names each Pod that is stopped for good, or until the cluster wakes.
	Stops []string `json:"stops"`
	// Switchovers counts how often another member becomes the primary. Under a StatefulSet it is the least number of failovers.
	Switchovers int `json:"switchovers"`
	// DeletedClaims names the old cluster's PVCs that are deleted.
	DeletedClaims []string `json:"deletedClaims"`
	// OverwrittenClaims names those whose data a Job replaces, as in a restore.
	OverwrittenClaims []string `json:"overwrittenClaims"`
	// Drops names what the engine is newly asked to delete, such as a database.
	Drops []string `json:"drops"`
	// Steps says what happens, for people. Its wording is not stable.
	Steps []string `json:"steps"`
}

func newRehearsal() Rehearsal {
	return Rehearsal{
		Notes: []plan.Note{}, Restarts: []string{}, Stops: []string{}, DeletedClaims: []string{}, OverwrittenClaims: []string{}, Drops: []string{}, Steps: []string{},
	}
}

func (r *Rehearsal) say(format string, args ...any) {
	r.Steps = append(r.Steps, fmt.Sprintf(format, args...))
}

// Text returns the steps as a timeline, and then their sum. Its layout is not stable.
func (r Rehearsal) Text() string {
	var text strings.Builder
	for i, step := range r.Steps {
		fmt.Fprintf(&text, "%3d. %s\n", i+1, step)
	}
	if len(r.Steps) == 0 {
		text.WriteString("Nothing happens.\n")
	}
	text.WriteString("\n")
	row := func(name string, values ...string) {
		fmt.Fprintf(&text, "%-20s%s\n", name+":", cmp.Or(strings.Join(values, ", "), "none"))
	}
	row("Restarts", r.Restarts...)
	if len(r.Stops) > 0 {
		row("Stops", r.Stops...)
	}
	row("Switchovers", fmt.Sprint(r.Switchovers))
	row("Deleted PVCs", r.DeletedClaims...)
	if len(r.OverwrittenClaims) > 0 {
		row("Overwritten PVCs", r.OverwrittenClaims...)
	}
	if len(r.Drops) > 0 {
		row("Drops", r.Drops...)
	}
	row("Ends", string(r.Status))
	for _, note := range r.Notes {
		fmt.Fprintf(&text, "  %s: %s\n", note.Reason, strings.TrimPrefix(note.Field+": "+note.Message, ": "))
	}
	return text.String()
}
