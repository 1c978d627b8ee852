package driver

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podwright/podwright/plan"
)

// The conditions that mirror a plan's status. Exactly one of them is true.
const (
	// ConditionSettled is true when there is nothing to do. Its message then
	// holds the plan's remarks.
	ConditionSettled = string(plan.Settled)
	// ConditionProgressing is true while the driver writes, waits or retries.
	ConditionProgressing = string(plan.Progressing)
	// ConditionBlocked is true when a person must step in.
	ConditionBlocked = string(plan.Blocked)
)

// ConditionAvailable is true while a cluster can serve, by its engine's policy, or a
// component's phase is Available. It is Unknown when a turn makes no plan.
const ConditionAvailable = "Available"

// maxMessage is the most bytes that an event's note may have.
const maxMessage = 1024

// reporter writes conditions and events. Any of its fields may be unset.
type reporter struct {
	events     events.EventRecorder
	object     client.Object
	generation int64
	conditions *[]metav1.Condition
	conditionTypes
}

// conditionTypes lists the planner's conditions that need more than being set.
type conditionTypes struct {
	// watched earn a Warning when they become false.
	watched []string
	// optional are removed when a plan lacks them, since what they last said is no longer known.
	optional []string
	// lasting stay when a plan lacks them.
	lasting []string
}

func (r reporter) outcome(p plan.Plan) {
	r.warnOfNotes(p)
	reason := ""
	var messages []string
	for _, note := range p.Notes {
		if note.Status != p.Status {
			continue
		}
		if reason == "" && p.Status != plan.Settled {
			reason = note.Reason
		}
		if note.Field != "" && !strings.Contains(note.Message, note.Field) {
			note.Message = note.Field + ": " + note.Message
		}
		messages = append(messages, note.Message)
	}
	if len(messages) == 0 && len(p.Actions) > 0 {
		reason = plan.ReasonWriting
		messages = append(messages, fmt.Sprintf("%s: %s", p.Actions[0], p.Actions[0].Reason))
	}
	if reason == "" {
		reason = string(p.Status)
	}
	r.status(p.Status, reason, strings.Join(messages, "; "))
}

// notKnown is the reason of a condition that could not be worked out.
const notKnown = "NotKnown"

// findings sets the planner's conditions. If they are partial, the others become Unknown.
func (r reporter) findings(found []metav1.Condition, partial bool) {
	for _, condition := range found {
		if slices.Contains(r.watched, condition.Type) {
			r.warnOfCondition(condition)
		}
		r.set(condition)
	}
	if r.conditions == nil {
		return
	}
	for _, kind := range slices.Concat([]string{ConditionAvailable}, r.watched, r.optional, r.lasting) {
		switch old := meta.FindStatusCondition(*r.conditions, kind); {
		case meta.FindStatusCondition(found, kind) != nil, old == nil && kind != ConditionAvailable:
		case partial:
			r.set(metav1.Condition{Type: kind, Status: metav1.ConditionUnknown, Reason: notKnown, Message: "this could not be worked out"})
		case old != nil && (old.Reason == notKnown || slices.Contains(r.optional, kind)):
			meta.RemoveStatusCondition(r.conditions, kind)
		}
	}
}

// retrying leaves the conditions alone if it was only the owner that was stale.
// The caller's copy of them could not be stored anyway. It reports whether it set them.
func (r reporter) retrying(err error) bool {
	refused := errors.As(err, new(*apierrors.StatusError))
	if refused {
		r.status(plan.Progressing, plan.ReasonRetrying, err.Error())
	}
	return refused
}

func (r reporter) failure(err error) {
	note := noteOf(err)
	r.status(note.Status, note.Reason, note.Message)
}

// errForeign marks an object that has one of the cluster's names and is someone else's.
var errForeign = errors.New("it belongs to someone else")

// errDamaged marks a Secret that the driver cannot read, and must not replace.
var errDamaged = errors.New("cannot be used")

// noteOf says whether an error needs a person, or may pass by itself.
func noteOf(err error) plan.Note {
	note := plan.Note{Status: plan.Blocked, Message: err.Error()}
	switch {
	case isError(err):
		note.Reason = plan.ReasonInvalid
	case errors.Is(err, errDamaged):
		note.Reason = plan.ReasonSecretDamaged
	case errors.Is(err, errForeign):
		note.Reason = plan.ReasonForeignObject
	case apierrors.IsInvalid(err), apierrors.IsForbidden(err), apierrors.IsBadRequest(err), apierrors.IsNotFound(err), meta.IsNoMatchError(err):
		note.Reason = plan.ReasonRefused
	default:
		note.Status, note.Reason = plan.Progressing, plan.ReasonError
	}
	return note
}

func (r reporter) status(status plan.Status, reason, message string) {
	known := false
	if r.conditions != nil {
		known = slices.ContainsFunc(*r.conditions, func(c metav1.Condition) bool {
			return c.Type == string(status) && c.Status == metav1.ConditionTrue && c.Reason == reason
		})
	}
	for _, kind := range phases {
		condition := metav1.Condition{Type: kind, Status: metav1.ConditionFalse, Reason: reason}
		if kind == string(status) {
			condition.Status, condition.Message = metav1.ConditionTrue, message
		}
		r.set(condition)
	}
	// Actions and alarms have events of their own.
	if known || !r.hasMemory() || reason == plan.ReasonWriting || reason == plan.ReasonRetrying || slices.Contains(alarms, reason) {
		return
	}
	kind := corev1.EventTypeNormal
	if status == plan.Blocked || reason == plan.ReasonError {
		kind = corev1.EventTypeWarning
	}
	r.events.Eventf(r.object, nil, kind, reason, "Plan", "%s", clip(strings.TrimSuffix(string(status)+": "+message, ": ")))
}

// warn is for what happens once, and so needs no memory.
func (r reporter) warn(reason, message string) {
	if r.events != nil && r.object != nil {
		r.events.Eventf(r.object, nil, corev1.EventTypeWarning, reason, reason, "%s", clip(message))
	}
}

func (r reporter) set(condition metav1.Condition) {
	if r.conditions != nil {
		condition.ObservedGeneration, condition.Message = r.generation, clip(condition.Message)
		meta.SetStatusCondition(r.conditions, condition)
	}
}

func clip(message string) string {
	if len(message) <= maxMessage {
		return message
	}
	return strings.ToValidUTF8(message[:maxMessage-len("...")], "") + "..."
}
