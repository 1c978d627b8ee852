package component

import (
	"cmp"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright/plan"
)

// Outcome is the result of a precheck.
type Outcome string

const (
	// Passed lets the component go ahead.
	Passed Outcome = "Passed"
	// Waiting holds it until the check is tried again.
	Waiting Outcome = "Waiting"
	// Fatal holds it and reports it as Failed.
	Fatal Outcome = "Fatal"
)

// defaultRetry is how long a waiting precheck waits unless it says otherwise.
const defaultRetry = 5 * time.Second

// Precheck is the result of a check that the caller has made, such as whether
// the database accepts connections. Prechecks hold an enabled component only:
// one that cannot run can still be removed.
type Precheck struct {
	Outcome Outcome
	// Message says what is wrong, or what is awaited.
	Message string
	// RetryAfter is when to try a waiting check again, 5 seconds by default.
	RetryAfter time.Duration
}

func validatePrechecks(checks []Precheck) field.ErrorList {
	var fieldErrs field.ErrorList
	for i, check := range checks {
		path := field.NewPath("prechecks").Index(i)
		if known := []Outcome{Passed, Waiting, Fatal}; !slices.Contains(known, check.Outcome) {
			fieldErrs = append(fieldErrs, field.NotSupported(path.Child("outcome"), check.Outcome, known))
		}
		if check.RetryAfter < 0 {
			fieldErrs = append(fieldErrs, field.Invalid(path.Child("retryAfter"), check.RetryAfter.String(), "must not be negative"))
		}
	}
	return fieldErrs
}

// holds returns a note for each check that has not passed, and the shortest wait.
func holds(checks []Precheck) (notes []plan.Note, retry time.Duration) {
	for _, check := range checks {
		switch check.Outcome {
		case Fatal:
			notes = append(notes, plan.Note{Status: plan.Blocked, Reason: plan.ReasonPrecheckFailed, Message: cmp.Or(check.Message, "a precheck failed")})
		case Waiting:
			notes = append(notes, plan.Note{Status: plan.Progressing, Reason: plan.ReasonPrecheckWaiting, Message: cmp.Or(check.Message, "waiting for a precheck")})
			if wait := cmp.Or(check.RetryAfter, defaultRetry); retry == 0 || wait < retry {
				retry = wait
			}
		case Passed:
		}
	}
	return notes, retry
}
