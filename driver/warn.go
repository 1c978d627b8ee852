package driver

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podwright/podwright/plan"
)

// alarms are the reasons of the notes that earn a Warning whatever the plan's status.
var alarms = []string{plan.ReasonMemberCannotStart, plan.ReasonJobCannotStart, plan.ReasonWritesLost}

// warnOfNotes runs before the conditions are brought up to date, since they are the only memory of what has been said.
func (r reporter) warnOfNotes(p plan.Plan) {
	if !r.hasMemory() {
		return
	}
	for _, reason := range alarms {
		var news []string
		for _, note := range p.Notes {
			// Only a settled plan's remarks reach the conditions, so any other would be repeated on every reconcile.
			untimely := note.Status == plan.Settled && p.Status != plan.Settled
			said := func(c metav1.Condition) bool { return strings.Contains(c.Message, clip(note.Message)) }
			if note.Reason == reason && !untimely && !slices.ContainsFunc(*r.conditions, said) {
				news = append(news, note.Message)
			}
		}
		if len(news) > 0 {
			r.events.Eventf(r.object, nil, corev1.EventTypeWarning, reason, "Plan", "%s", clip(strings.Join(news, "; ")))
		}
	}
}

// warnOfCondition warns when a condition becomes false, or stays so for another reason.
func (r reporter) warnOfCondition(now metav1.Condition) {
	if !r.hasMemory() || now.Status != metav1.ConditionFalse {
		return
	}
	if before := meta.FindStatusCondition(*r.conditions, now.Type); before == nil || before.Status != now.Status || before.Reason != now.Reason {
		r.events.Eventf(r.object, nil, corev1.EventTypeWarning, now.Reason, now.Type, "%s", clip(now.Type+" is false: "+now.Message))
	}
}

// hasMemory reports whether events can be sent without repeating them: a settled owner must cause no write.
func (r reporter) hasMemory() bool { return r.conditions != nil && r.events != nil && r.object != nil }
