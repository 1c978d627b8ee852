package driver

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/zone"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

// ClusterResult is the outcome of one turn for a cluster.
type ClusterResult struct {
	// Result is the last plan made. Its Status is empty if none could be. While
	// deleting, a Settled status means that the finalizer can go.
	podwright.Result
	// RequeueAfter is when to call again, or zero once there is nothing to wait for.
	RequeueAfter time.Duration
}

// Cluster runs one turn of the loop for a cluster, and fills in input.Observed
// itself. It reads no Secret. If input has a Cluster, its Compiled is used only while the two match.
//
// A stale observation is no error, only a short RequeueAfter. For an invalid spec it
// tries again with input.Invalid set, so that members still return and a teardown
// ends. Once that leaves nothing to write, the fault is a terminal error, which
// controller-runtime does not retry.
func (d *Driver) Cluster(ctx context.Context, input podwright.Input, owner Owner[model.State]) (ClusterResult, error) {
	if input.Cluster == nil {
		input.Cluster = input.Compiled.Cluster()
	}
	t := &clusterPass{input: input}
	result, err := t.run(ctx, d, owner)
	if err == nil && t.fieldErr != nil && !input.Deleting && result.Status != "" && len(result.Actions) == 0 {
		return ClusterResult{Result: result.Result}, reconcile.TerminalError(t.fieldErr)
	}
	return result, err
}

// clusterPass is what one turn for a cluster works from.
type clusterPass struct {
	input podwright.Input
	// fieldErr is what input.Invalid says.
	fieldErr error
	// setAside is the fault of the newest spec, if input has an earlier one in its place.
	setAside error
	// asked, if set, sees the queries before they are answered.
	asked func([]plan.Query) error
	// reported lists more of the planner's conditions, which an engine that is not known may have left.
	reported []string
	// causes and notes are what the caller has found. They count as the plan's own, and come before and after those.
	causes, notes []plan.Note
	// screen, if set, takes from an observation what the planner must not believe.
	screen func(plan.Observation) plan.Observation
	// beforeActing is that of the loop.
	beforeActing func(context.Context) error

	// observed is what the last plan was made from, as the server has it.
	observed plan.Observation
	result   podwright.Result
}

func (t *clusterPass) run(ctx context.Context, d *Driver, owner Owner[model.State]) (ClusterResult, error) {
	types := conditionTypes{
		optional: []string{
			plan.ConditionBackedUp, plan.ConditionBackupVerified, plan.ConditionArchiving,
			plan.ConditionReplicating, plan.ConditionDeclared, plan.ConditionUpgraded, plan.ConditionFollowing, plan.ConditionDiskSpace,
		},
		lasting: append([]string{plan.ConditionDataInitialized, plan.ConditionRestored, plan.ConditionCloned}, t.reported...),
	}
	if !t.input.Compiled.Matches(t.input.Cluster) {
		// The model has been changed since, as when an operator pauses the rollout.
		t.input.Compiled = nil
	}
	if t.input.Cluster != nil {
		types.watched = t.input.Cluster.Engine.Reports
	}
	planned, requeue, err := loop[model.State]{
		Driver: d, owner: owner, state: t.input.State, confirm: t.input.Deleting, types: types,
		queries: t.queries, excuse: t.excuse, beforeActing: t.beforeActing,
		next:     func(observed plan.Observation) (step[model.State], error) { return t.next(ctx, d, observed) },
		acted:    func(done []write) { d.noteOverruled(done, t.input.Cluster.LabelKeys()) },
		fallBack: func(fieldErr error) { t.doWithout(cmp.Or(t.setAside, fieldErr)) },
	}.reconcileOnce(ctx)
	if !planned {
		t.result = podwright.Result{}
	}
	if planned && err == nil && requeue == 0 && t.result.State.Nodes != "" && !t.input.Deleting {
		// A drain waits for the next turn, and the caller may not watch Nodes.
		requeue = whileBlocked
	}
	if at := t.result.LookAgainAt; err == nil && !at.IsZero() {
		due := max(time.Until(at), afterWriting)
		requeue = min(cmp.Or(requeue, due), due)
	}
	return ClusterResult{Result: t.result, RequeueAfter: requeue}, err
}

// noteFailure reports an error, if there is one, that need not keep the members from being looked after.
func (t *clusterPass) noteFailure(err error) {
	if err != nil {
		t.notes = append(t.notes, noteOf(err))
	}
}

// doWithout makes the turn one for a spec that cannot be used.
func (t *clusterPass) doWithout(fieldErr error) {
	t.fieldErr, t.input.Invalid = fieldErr, fieldErr.Error()
}

// plannersInput spares each call the comparison of the model with the compiled one, which run has made.
func (t *clusterPass) plannersInput() podwright.Input {
	input := t.input
	if input.Compiled != nil {
		input.Cluster = nil
	}
	return input
}

func (t *clusterPass) queries() ([]plan.Query, error) {
	queries, err := podwright.Queries(t.plannersInput())
	if err != nil {
		return nil, cmp.Or(t.fieldErr, err)
	}
	if t.asked != nil {
		err = t.asked(queries)
	}
	return queries, err
}

// excuse lets the members be looked after although the operator may not read a kind that they do without, such as
// a pool's Deployment. It does not cover an adoption's look at the whole namespace, where an empty answer means "safe".
func (t *clusterPass) excuse(q plan.Query, err error) bool {
	further := len(q.Selector) > 0 && !slices.Contains(kind.All, kind.Of(q.APIVersion, q.Kind))
	note := plan.Note{Status: plan.Blocked, Reason: plan.ReasonRefused, Message: "no " + q.Kind + " is looked after until the operator gets the right: " + err.Error()}
	if further && !t.input.Deleting && !slices.Contains(t.notes, note) {
		t.notes = append(t.notes, note)
	}
	return further
}

func (t *clusterPass) next(ctx context.Context, d *Driver, observed plan.Observation) (_ step[model.State], err error) {
	var notes []plan.Note
	t.observed = observed
	if t.input.Observed, notes = d.acceptOverruled(observed); t.screen != nil {
		t.input.Observed = t.screen(t.input.Observed)
	}
	input := t.plannersInput()
	if input.Now.IsZero() {
		input.Now = time.Now()
	}
	input.Now = zone.OfWindow(t.input.Cluster, input.Now)
	if t.result, err = podwright.Next(input); err != nil {
		return step[model.State]{}, err
	}
	result := &t.result
	var invalid []plan.Note
	if t.setAside != nil && t.input.Invalid == "" && !t.input.Deleting {
		invalid = []plan.Note{{Status: plan.Blocked, Reason: plan.ReasonInvalid, Message: "the last valid spec stays in force until this is corrected: " + t.setAside.Error()}}
	}
	result.Plan = plan.New(result.Actions, slices.Concat(invalid, t.causes, result.Notes, t.notes, notes, d.refusedPods(ctx, result.Plan, observed)))
	return step[model.State]{
		plan: result.Plan, state: result.State, partial: t.input.Invalid != "",
		conditions: append([]metav1.Condition{availability(t.input.Cluster, *result)}, result.Conditions...),
	}, nil
}

func availability(cluster *model.Cluster, result podwright.Result) metav1.Condition {
	if cluster != nil && cluster.Engine.Primary.By == model.ByNone || result.Primary != "" && !result.Available {
		condition := metav1.Condition{Type: ConditionAvailable, Status: metav1.ConditionFalse, Reason: "TooFewReady"}
		if condition.Message = fmt.Sprintf("%d of %d members are ready", result.Ready, len(result.Members)); result.Available {
			condition.Status, condition.Reason = metav1.ConditionTrue, "EnoughReady"
		}
		return condition
	}
	if result.Primary == "" {
		return metav1.Condition{Type: ConditionAvailable, Status: metav1.ConditionFalse, Reason: plan.ReasonNoPrimary, Message: "no primary is ready"}
	}
	return metav1.Condition{Type: ConditionAvailable, Status: metav1.ConditionTrue, Reason: "PrimaryReady", Message: result.Primary + " is the primary"}
}
