// Package driver runs Podwright's plans on controller-runtime.
//
// One call of [Driver.Cluster] or [Driver.Component] is one turn of the loop: it
// answers the planner's queries, plans, saves the state if it changed, runs the
// actions in order, and reports through conditions and events. A reconciler
// makes one such call and returns the requeue hint.
//
// [Operator] is such a reconciler, ready made, for a resource that asks for one cluster.
//
// [Driver.Observe] and [Driver.Run] are the two halves, for other planners.
package driver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/podwright/podwright/plan"
)

// Driver holds the clients. One serves any number of clusters and components at once. Keep it between turns:
// it remembers which optional kinds the server lacks, and which writes an admission webhook undoes.
type Driver struct {
	// Client writes, and reads first. It may be a manager's cached client.
	Client client.Client
	// Live is an uncached reader, such as a manager's GetAPIReader. Whenever a
	// plan made from Client would write anything, it is made again from Live.
	// Kinds that say nothing about data, such as Services, are read again only if the plan writes or relies on them.
	// Leave it nil only if Client has no cache.
	Live client.Reader
	// Events, if set, gets events on the owner that name each action, and one for each
	// change of the status or its reason. It gets a Warning for a Pod that cannot
	// start, and when a condition that the engine reports becomes false.
	Events events.EventRecorder
	// FieldManager is the name that owns the applied fields, "podwright" by
	// default. Keep it the same, or removed fields stay behind.
	FieldManager string

	remembered atomic.Value
}

// Owner is the caller's own resource, which asks for the cluster or component
// and whose status holds the state S.
type Owner[S any] struct {
	// Object is the resource as it was read. It gets the events, and nothing is
	// written while the server has a newer version of it. It may be nil.
	Object client.Object
	// Save stores the state durably. It is called before any action, and only
	// if the state changed. It should fail with a Conflict if Object is out of
	// date, as a status update does.
	Save func(context.Context, S) error
	// Conditions, if set, is brought up to date in place, after Save and on
	// errors too. The caller stores it.
	Conditions *[]metav1.Condition
}

// ErrStale means that the cluster has moved on since it was observed. It is no
// failure: observe and plan again.
var ErrStale = errors.New("the observation is out of date")

// The requeue hints. Watches usually wake a reconciler sooner; these cover what
// it does not watch.
const (
	afterWriting = time.Second
	whileWaiting = 5 * time.Second
	whileBlocked = 30 * time.Second
)

// step is the part of a planner's result that the loop needs.
type step[S any] struct {
	plan       plan.Plan
	state      S
	conditions []metav1.Condition
	// partial says that the conditions which the plan lacks were not worked out.
	partial bool
}

// loop is one turn for any planner.
type loop[S any] struct {
	*Driver
	owner   Owner[S]
	state   S
	queries func() ([]plan.Query, error)
	next    func(plan.Observation) (step[S], error)
	// fallBack, if set, hears of a fault in the model, and makes queries and next do without the model.
	fallBack func(fieldErr error)
	// excuse, if set, hears of a query that the server forbids, and reports whether the plan can do without its kind.
	excuse func(plan.Query, error) bool
	// beforeActing, if set, runs once the state is saved. Its error stops the actions.
	beforeActing func(context.Context) error
	// acted, if set, hears of the actions that have succeeded.
	acted func([]write)
	// untyped reads every kind as Unstructured.
	untyped bool
	// confirm distrusts the cache even when it shows nothing to do. After a
	// removal the caller stops looking, so no later turn would mend a mistake.
	confirm bool
	types   conditionTypes
}

// reconcileOnce reports whether the last call of next is one to go by.
func (l loop[S]) reconcileOnce(ctx context.Context) (planned bool, requeue time.Duration, err error) {
	if l.Client == nil || l.owner.Save == nil {
		return false, 0, errors.New("driver: set Driver.Client and Owner.Save")
	}
	r := reporter{events: l.Events, object: l.owner.Object, conditions: l.owner.Conditions, conditionTypes: l.types}
	if r.object != nil {
		// Save may replace the object with a newer one than was planned for.
		r.generation = r.object.GetGeneration()
	}
	s, err := l.plan(ctx)
	if isError(err) && l.fallBack != nil {
		l.fallBack(err)
		s, err = l.plan(ctx)
	}
	if planned = err == nil; planned {
		err = l.act(ctx, s, r)
	}
	switch {
	case errors.Is(err, ErrStale):
		if r.retrying(err) && planned {
			r.findings(s.conditions, s.partial)
		}
		return planned, afterWriting, nil
	case err != nil:
		if r.failure(err); planned {
			r.findings(s.conditions, s.partial)
		} else {
			r.findings(nil, true)
		}
		if isError(err) {
			// Trying again cannot help; editing the resource wakes the reconciler.
			err = reconcile.TerminalError(err)
		}
		return planned, 0, err
	}
	r.outcome(s.plan)
	r.findings(s.conditions, s.partial)
	return true, requeueAfter(s.plan), nil
}

// isError reports whether an error is the model's.
func isError(err error) bool { return errors.As(err, new(*field.Error)) }

func requeueAfter(p plan.Plan) time.Duration {
	switch {
	case len(p.Actions) > 0:
		return afterWriting
	case p.Status == plan.Progressing:
		return whileWaiting
	case p.Status == plan.Blocked:
		return whileBlocked
	case slices.ContainsFunc(p.Notes, func(note plan.Note) bool { return note.Reason == plan.ReasonKindNotServed }):
		// Nothing watches for a CRD.
		return askAgain
	}
	return 0
}

// plan trusts a cache only to say that there is nothing to write. Preconditions
// alone are not enough: they guard the object written, but a stale view of its
// neighbours can make it look safe to stop a second member.
func (l loop[S]) plan(ctx context.Context) (step[S], error) {
	queries, err := l.queries()
	if err != nil {
		return step[S]{}, err
	}
	cached, err := l.observer(l.Client).observe(ctx, queries)
	if err != nil {
		return step[S]{}, err
	}
	s, err := l.next(cached)
	if err != nil || l.Live == nil || len(s.plan.Actions) == 0 && !l.changed(s) && !l.confirm {
		return s, err
	}
	if err := l.checkOwner(ctx); err != nil {
		return step[S]{}, err
	}
	// An adoption reads a whole namespace, and is about objects that a cache limited by label would lack.
	adopting := slices.ContainsFunc(queries, func(q plan.Query) bool { return q.All && q.Namespace != "" })
	if !l.confirm && !l.untyped && !adopting {
		return l.replan(ctx, cached)
	}
	observed, err := l.observer(l.Live).observe(ctx, queries)
	if err != nil {
		return step[S]{}, err
	}
	return l.next(observed)
}

func (l loop[S]) observer(reader client.Reader) observer {
	return observer{Driver: l.Driver, reader: reader, untyped: l.untyped, excuse: l.excuse}
}

func (l loop[S]) changed(s step[S]) bool {
	return !equality.Semantic.DeepEqual(l.state, s.state)
}

// checkOwner makes sure that the model and the state, which came from a cache
// too, are the latest.
func (l loop[S]) checkOwner(ctx context.Context) error {
	owner := l.owner.Object
	if owner == nil || owner.GetResourceVersion() == "" {
		return nil
	}
	gvk, err := l.Client.GroupVersionKindFor(owner)
	if err != nil {
		return fmt.Errorf("find the owner's kind: %w", err)
	}
	latest := &metav1.PartialObjectMetadata{}
	latest.SetGroupVersionKind(gvk)
	if err := l.Live.Get(ctx, client.ObjectKeyFromObject(owner), latest); client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("read %s %s: %w", gvk.Kind, owner.GetName(), err)
	}
	if latest.ResourceVersion != owner.GetResourceVersion() {
		return fmt.Errorf("%w: %s %s has changed", ErrStale, gvk.Kind, owner.GetName())
	}
	return nil
}

func (l loop[S]) act(ctx context.Context, s step[S], r reporter) error {
	if err := l.save(ctx, s); apierrors.IsConflict(err) {
		return fmt.Errorf("%w: save the state: %w", ErrStale, err)
	} else if err != nil {
		return fmt.Errorf("save the state: %w", err)
	}
	done, err := l.runAll(ctx, s.plan.Actions)
	if r.actions(done); l.acted != nil {
		l.acted(done)
	}
	return err
}

func (l loop[S]) save(ctx context.Context, s step[S]) (err error) {
	if l.changed(s) {
		err = l.owner.Save(ctx, s.state)
	}
	if err == nil && l.beforeActing != nil {
		err = l.beforeActing(ctx)
	}
	return err
}

func (d *Driver) manager() client.FieldOwner {
	return client.FieldOwner(cmp.Or(d.FieldManager, "podwright"))
}

// live returns the freshest reader that there is.
func (d *Driver) live() client.Reader {
	if d.Live != nil {
		return d.Live
	}
	return d.Client
}
