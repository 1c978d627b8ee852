// Package draft holds the plan while the steps write it. It is all that a step may change, and the only way in which an
// earlier step speaks to a later one. A step decides from what it observes, and never from what an earlier plan did.
package draft

import (
	"cmp"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

// Plan is the plan so far.
type Plan struct {
	// State starts as a copy of the saved state, and is saved again before any action runs.
	State model.State
	// Conditions are reported beside the plan's status. They have no time.
	Conditions []metav1.Condition

	// LookAgainAt is when time alone would change the plan, or zero.
	LookAgainAt time.Time

	// FilesCurrent says that the live ConfigMap is the wanted one, so that a new Job or Pod would read today's files.
	FilesCurrent bool
	// FilesPaused says that spec.rollout.paused keeps earlier files, which a new Deployment may be unable to run on.
	FilesPaused bool
	// MembershipChanging says that a peer has yet to join or leave, so that no ready one may be stopped for a rollout.
	MembershipChanging bool
	// CannotRefill says that a member could not be given its data again, so that no PVC may be deleted to be replaced.
	CannotRefill bool
	// ClosedRestoreID is what new PVCs inherit as the highest restore that must not run.
	ClosedRestoreID int64

	view    *observed.View
	members []memberPlan
	allHeld bool
	// The actions run in this order, with the members' records after first.
	first, apart, main, last []entry
	notes                    []plan.Note
	err                      error
}

// entry is an action. A precondition is an empty patch, which is only there to fail if its object has changed.
type entry struct {
	plan.Action
	precondition bool
}

// New returns an empty plan, in which the members that share a name with someone else's object are held.
func New(v *observed.View, state *model.State) *Plan {
	p := &Plan{State: *state.DeepCopy(), ClosedRestoreID: v.ClosedRestoreID, view: v}
	if n := len(v.Members); n > 0 {
		p.members = make([]memberPlan, v.Members[n-1].Number+1)
	}
	for _, m := range v.Members {
		p.of(m).held = m.Foreign
	}
	return p
}

// Do adds actions to the plan.
func (p *Plan) Do(actions ...plan.Action) { p.main = appendActions(p.main, actions) }

// DoFirst adds an action that brings a member back, and that needs nothing else in the plan. It runs before
// all others, so that no refused request stands in its way.
func (p *Plan) DoFirst(action plan.Action, preconditions ...Precondition) {
	p.first = append(appendPreconditions(p.first, preconditions), entry{Action: optional(action)})
}

// optional keeps a refused action from ending the plan's run, and with it the records and whatever else follows.
//
//guard:return action breaks TestCases/a refused Pod keeps nothing
func optional(action plan.Action) plan.Action {
	action.Optional = true
	return action
}

// A refused action ends a plan's run, unless it is optional. So that a refusal holds up only what depends on it, a step
// uses [Plan.Do] only for an action on which a later one in the same plan depends, and otherwise one of these three.

// DoOptional is [Plan.Do] for an action that depends on those before it, and on which none after it depends.
func (p *Plan) DoOptional(action plan.Action) { p.Do(optional(action)) }

// DoApart adds an action that neither depends on another nor has one depend on it. It runs before those of [Plan.Do].
func (p *Plan) DoApart(action plan.Action) {
	p.apart = append(p.apart, entry{Action: optional(action)})
}

// DoLast adds an action that must follow all others, since it moves on a version that they depend on, or takes away what they use.
func (p *Plan) DoLast(action plan.Action) { p.last = append(p.last, entry{Action: optional(action)}) }

func appendActions(entries []entry, actions []plan.Action) []entry {
	for _, action := range actions {
		entries = append(entries, entry{Action: action})
	}
	return entries
}

// Wait says what the plan is waiting for.
func (p *Plan) Wait(reason, message string) {
	p.Note(plan.Note{Status: plan.Progressing, Reason: reason, Message: message})
}

// Block says what a person has to do. The field may be empty.
func (p *Plan) Block(reason, field, message string) {
	p.Note(plan.Note{Status: plan.Blocked, Reason: reason, Message: message, Field: field})
}

// Remark says something that does not change the status. The field may be empty.
func (p *Plan) Remark(reason, field, message string) {
	p.Note(plan.Note{Status: plan.Settled, Reason: reason, Message: message, Field: field})
}

// Note adds notes of any status. One that is there already is not repeated.
func (p *Plan) Note(notes ...plan.Note) { p.notes = append(p.notes, notes...) }

// SetCondition adds a condition.
func (p *Plan) SetCondition(condition metav1.Condition) {
	p.Conditions = append(p.Conditions, condition)
}

// Fail makes a non-nil error the outcome of the whole plan, and reports whether it was one.
func (p *Plan) Fail(err error) bool {
	p.err = cmp.Or(p.err, p.view.Err(), err)
	return err != nil
}

// Finish returns what the steps have added, or the first error.
func (p *Plan) Finish() (plan.Plan, error) {
	entries := slices.Concat(p.first, appendActions(nil, p.recordPatches()), p.apart, p.main, p.last)
	if err := cmp.Or(p.err, p.view.Err()); err != nil {
		return plan.Plan{}, err
	}
	var actions []plan.Action
	written := map[plan.Ref]bool{}
	for _, e := range entries {
		// An earlier action on the same version of the object has checked it already, and may have moved it on.
		if redundant := e.precondition && written[e.Ref]; !redundant {
			actions, written[e.Ref] = append(actions, e.Action), true
		}
	}
	said := map[plan.Note]bool{}
	notes := slices.DeleteFunc(p.notes, func(note plan.Note) bool {
		repeated := said[note]
		said[note] = true
		return repeated
	})
	return plan.New(actions, notes), nil
}
