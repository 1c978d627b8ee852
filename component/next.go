package component

import (
	"fmt"
	"slices"
	"time"

	"github.com/podwright/podwright/internal/invalid"
	"github.com/podwright/podwright/plan"
)

// Input is everything that [Next] knows.
type Input struct {
	Component Component
	Prechecks []Precheck
	// State is the last one saved, or the zero value at first.
	State State
	// Observed answers the input's [Queries].
	Observed plan.Observation
}

// Phase is a component's status in one word.
type Phase string

const (
	// PhaseUnmanaged means that the component is left alone.
	PhaseUnmanaged Phase = "Unmanaged"
	// PhaseReconciling means that objects are being written, removed or waited for.
	PhaseReconciling Phase = "Reconciling"
	// PhaseAvailable means that every object is as rendered and every workload is ready.
	PhaseAvailable Phase = "Available"
	// PhaseFailed means that a person must step in.
	PhaseFailed Phase = "Failed"
	// PhaseRemoved means that nothing is left of a disabled component but what is kept.
	PhaseRemoved Phase = "Removed"
)

// Result is what to do next. Save State before running the actions: an object
// that is missing from the saved inventory is never pruned.
type Result struct {
	plan.Plan
	State State `json:"state"`
	Phase Phase `json:"phase"`
	// Message explains Phase to a person.
	Message string `json:"message"`
	// Skipped lists the objects that are no longer wanted, but are kept.
	Skipped []plan.Ref `json:"skipped,omitempty"`
	// RetryAfter is when to run a waiting precheck again, or zero.
	RetryAfter time.Duration `json:"retryAfter,omitempty"`
}

// Queries returns what to fetch for [Next]. It ignores input.Observed. Objects
// are asked for by name, except the Pods that a disabled component's Jobs left.
func Queries(input Input) ([]plan.Query, error) {
	p, err := newPlanner(input)
	if err != nil || p.idle {
		return nil, err
	}
	return p.queries(), nil
}

// Next returns the actions that bring the observed objects closer to the
// component, and the state to save first. A settled component gets no action.
func Next(input Input) (Result, error) {
	p, err := newPlanner(input)
	if err != nil {
		return Result{}, err
	}
	if p.idle {
		p.inventory = slices.Clone(input.State.Inventory)
		return p.result(), nil
	}
	if err := p.observe(input.Observed); err != nil {
		return Result{}, err
	}
	if err := p.install(); err != nil {
		return Result{}, err
	}
	p.prune()
	return p.result(), nil
}

// planner holds one call's work.
type planner struct {
	*Component
	marks marks
	// idle means that nothing is looked at or done.
	idle   bool
	wanted []wanted
	// saved holds the old entries of wanted objects, and dropped the others.
	saved   map[identity]Entry
	dropped []Entry
	live    map[identity]plan.Object
	jobPods []plan.Object
	// held means that some wanted object cannot be written yet.
	held bool

	actions   []plan.Action
	notes     []plan.Note
	inventory []Entry
	skipped   []plan.Ref
	retry     time.Duration
}

func newPlanner(input Input) (*planner, error) {
	c := &input.Component
	if err := invalid.Error(slices.Concat(c.validate(), validatePrechecks(input.Prechecks), input.State.validate())); err != nil {
		return nil, err
	}
	p := &planner{Component: c, marks: c.marks(), idle: c.Mode == Unmanaged}
	if c.Mode == Enabled || c.Mode == "" {
		p.notes, p.retry = holds(input.Prechecks)
		if len(p.notes) == 0 && len(c.Objects) == 0 {
			p.note(plan.Blocked, plan.ReasonEmptyRender, "the component is enabled but has no objects, so nothing is changed; disable it to remove it")
		}
		if p.idle = len(p.notes) > 0; !p.idle {
			var err error
			if p.wanted, p.notes, err = c.render(); err != nil {
				return nil, err
			}
		}
	}
	p.saved = make(map[identity]Entry, len(p.wanted))
	for _, w := range p.wanted {
		p.saved[identify(w.ref)] = Entry{}
	}
	seen := map[identity]bool{}
	for _, entry := range input.State.Inventory {
		id := identify(entry.ref())
		if _, wanted := p.saved[id]; wanted {
			p.saved[id] = entry
		} else if !seen[id] {
			seen[id] = true
			p.dropped = append(p.dropped, entry)
		}
	}
	return p, nil
}

func (p *planner) note(status plan.Status, reason, format string, args ...any) {
	p.notes = append(p.notes, plan.Note{Status: status, Reason: reason, Message: fmt.Sprintf(format, args...)})
}

func (p *planner) result() Result {
	r := Result{Plan: plan.New(p.actions, p.notes), State: stateOf(p.inventory), Skipped: p.skipped, RetryAfter: p.retry}
	switch {
	case p.Mode == Unmanaged:
		r.Phase, r.Message = PhaseUnmanaged, "the component's objects are left as they are"
	case r.Status == plan.Blocked:
		r.Phase, r.Message = PhaseFailed, explain(r.Plan)
	case r.Status == plan.Progressing:
		r.Phase, r.Message = PhaseReconciling, explain(r.Plan)
	case p.Mode == Disabled:
		r.Phase, r.Message = PhaseRemoved, "the component is removed"
	default:
		r.Phase, r.Message = PhaseAvailable, "every object is in place and every workload is ready"
	}
	return r
}

// explain returns the first reason for the status of a plan that is not settled.
func explain(p plan.Plan) string {
	for _, note := range p.Notes {
		if note.Status == p.Status {
			return note.Message
		}
	}
	return p.Actions[0].String() + ": " + p.Actions[0].Reason
}
