package observed

import (
	"time"

	"github.com/podwright/podwright/internal/cron"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

// Window is how spec.rollout.window stands. A spec without one is never closed.
type Window struct {
	// Closed also holds if the caller's time cannot show that it is open.
	Closed bool
	// Opens is when it next does. It is zero if the window is open, or nothing can say.
	Opens time.Time
	// unknown says why nothing can.
	unknown string
}

func readWindow(spec *model.Window, now time.Time) Window {
	switch {
	case spec == nil:
		return Window{}
	case now.IsZero():
		return Window{Closed: true, unknown: "pass the time in Input.Now or plan --now"}
	case spec.TimeZone == "":
		now = now.UTC()
	case now.Location().String() != spec.TimeZone:
		// Looking a zone up would read the machine's files.
		return Window{Closed: true, unknown: "check that the zone " + spec.TimeZone + " exists, and in a loop of your own pass Input.Now in that zone"}
	}
	// Validation has parsed both.
	start, _ := cron.Parse(spec.Start)
	duration, _ := time.ParseDuration(spec.Duration)
	if opens := start.Next(now.Add(-duration)); opens.After(now) {
		return Window{Closed: true, Opens: opens}
	}
	return Window{}
}

// Note says that something waits for a window that is closed.
func (w Window) Note(what string) plan.Note {
	if w.unknown != "" {
		return plan.Note{
			Status: plan.Blocked, Reason: plan.ReasonWindowUnknown, Field: "spec.rollout.window",
			Message: what + " waits for the window, and the plan cannot tell when that is open: " + w.unknown + ", or remove the window",
		}
	}
	return plan.Note{
		Status: plan.Progressing, Reason: plan.ReasonWindowClosed, Field: "spec.rollout.window",
		Message: what + " waits for the window, which opens at " + w.Opens.Format(time.RFC3339),
	}
}
