package cloning

import (
	"cmp"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

func (c *cloner) set(m *observed.Member, phase model.ClonePhase, method model.CloneMethod, message string) {
	if c.statuses == nil {
		c.statuses = Statuses{}
	}
	c.statuses[m.Number] = model.CloneStatus{Phase: phase, Method: method, Message: message}
}

func (c *cloner) progress(m *observed.Member, method model.CloneMethod, message string) {
	c.plan.Wait(plan.ReasonCloning, m.Name+" is being cloned: "+message)
	c.set(m, model.CloneInProgress, method, message)
}

func (c *cloner) block(m *observed.Member, method model.CloneMethod, reason, path, message string) {
	c.plan.Block(reason, path, message)
	c.set(m, model.CloneFailed, method, message)
}

// report adds the condition Cloned, from the first scale-out on.
func (c *cloner) report() {
	state := &c.plan.State.Clone
	if len(c.statuses) == 0 && c.snapshot == nil {
		state.Snapshot = ""
	}
	if len(c.statuses) > 0 && state.Reason == "" {
		// Callers keep a condition until it is set again, so one that was false must be seen to end.
		state.Reason = "no member waits for its data"
	}
	if state.Reason == "" {
		return
	}
	condition := metav1.Condition{Type: plan.ConditionCloned, Status: metav1.ConditionTrue, Reason: cmp.Or(string(state.Method), "Idle"), Message: state.Reason}
	var unfinished []string
	for _, m := range c.Members {
		switch status := c.statuses[m.Number]; status.Phase {
		case model.CloneFailed:
			condition.Status, condition.Reason, condition.Message = metav1.ConditionFalse, "Failed", m.Name+": "+status.Message
			c.plan.SetCondition(condition)
			return
		case model.CloneNotStarted, model.CloneInProgress:
			unfinished = append(unfinished, m.Name)
		case model.CloneReady, model.CloneReused:
		}
	}
	if len(unfinished) > 0 {
		condition.Status, condition.Reason, condition.Message = metav1.ConditionFalse, "InProgress", "waiting for the data of "+strings.Join(unfinished, ", ")
	}
	c.plan.SetCondition(condition)
}
