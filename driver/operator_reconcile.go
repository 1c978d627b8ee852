package driver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/internal/annotation"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

const (
	// These stand in for a watch, which would need the right to list every Secret.
	secretPoll     = 10 * time.Second
	connectionPoll = 30 * time.Second
	// resync is the longest that a resource goes without a reconcile, so that an alert can tell rest from a standstill.
	resync = 5 * time.Minute

	// workTimeout ends a reconcile that waits for a webhook or the server. What it has done stays done.
	workTimeout = 30 * time.Second
	// statusTimeout comes on top, so that the status can say what has timed out.
	statusTimeout = 10 * time.Second

	// maxRepeats is how often in a row the same writes may be planned before they are taken for failures.
	maxRepeats = 3
)

type reconciler[R client.Object] struct {
	Operator[R]
	driver  *Driver
	watches *watches
	// histories holds a *history for each reconcile.Request.
	histories sync.Map
}

// history is what one resource's reconciles pass on to the next. It may be lost at any time.
type history struct {
	actions string
	repeats int
	primary primaryHistory
	// compiled is the model that the last reconcile worked from, or nil.
	compiled *podwright.Compiled
	// secretsInOrder is zero unless the last look at the passwords and the certificate found nothing amiss.
	secretsInOrder secretsLook
}

// repeated reports whether the same writes keep being planned, because something undoes or refuses them.
func (h *history) repeated(actions []plan.Action) bool {
	text := fmt.Sprint(actions)
	if h.repeats++; len(actions) == 0 || text != h.actions {
		h.actions, h.repeats = text, 0
	}
	return h.repeats >= maxRepeats
}

func (r *reconciler[R]) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	untyped, series := r.watches.blank(), seriesOf(r.watches.kind.Kind, request.NamespacedName)
	err := r.watches.manager.GetCache().Get(ctx, request.NamespacedName, untyped)
	released := untyped.GetDeletionTimestamp() != nil && !controllerutil.ContainsFinalizer(untyped, r.Finalizer)
	if apierrors.IsNotFound(err) || released {
		r.histories.Delete(request)
		r.watches.queue.drop(request)
		series.delete()
		return reconcile.Result{}, nil
	} else if err != nil {
		return reconcile.Result{}, err
	}
	resource, err := read[R](untyped)
	if err != nil {
		return reconcile.Result{}, err
	}
	past, _ := r.histories.LoadOrStore(request, &history{primary: primaryHistory{name: r.Status(resource.typed).Primary}})
	one := &reconciliation[R]{
		reconciler: r, Operator: r.Operator, storedResource: resource, status: r.Status(resource.typed).DeepCopy(),
		history: past.(*history), series: series, keeper: r.driver.secrets(),
	}

	work, cancel := context.WithTimeout(ctx, workTimeout)
	defer cancel()
	requeue, err := one.run(work)
	if !apierrors.IsConflict(err) && one.reported {
		saving, cancel := context.WithTimeout(ctx, statusTimeout)
		defer cancel()
		if saveErr := one.save(saving); err == nil || !apierrors.IsConflict(saveErr) {
			err = errors.Join(err, saveErr)
		}
		series.show(one.status)
	}
	// The low priority of a first look must not pass on to the next.
	result := reconcile.Result{Priority: new(0)}
	switch {
	case apierrors.IsConflict(err):
		result.RequeueAfter, err = afterWriting, nil
	case err == nil:
		result.RequeueAfter = min(cmp.Or(requeue, resync), resync)
	}
	return result, err
}

// reconciliation is one call of Reconcile.
type reconciliation[R client.Object] struct {
	*reconciler[R]
	*storedResource[R]
	// Operator has this cluster's environment.
	Operator[R]
	// status is the working copy, and reported says that it describes this reconcile.
	status   *Status
	reported bool
	history  *history
	series   series
	keeper   secretKeeper
	// certificateDue is zero if there is no certificate to renew.
	certificateDue time.Time
}

func (r *reconciliation[R]) save(ctx context.Context) error {
	return r.saveStatus(ctx, r.driver.Client, r.Status(r.typed), r.status)
}

func (r *reconciliation[R]) reporter() reporter {
	return reporter{
		events: r.driver.Events, object: r.typed, generation: r.typed.GetGeneration(),
		conditions: &r.status.Conditions, conditionTypes: conditionTypes{lasting: r.status.findings()},
	}
}

func (r *reconciliation[R]) run(ctx context.Context) (time.Duration, error) {
	newest, err := r.newest(ctx)
	if err != nil {
		return r.giveUp(err)
	}
	t := r.choose(r.typed, newest, r.status, r.history.compiled)
	r.history.compiled = t.input.Compiled
	cluster := t.input.Cluster
	switch {
	case t.input.Deleting:
		if orphaned, err := r.driver.orphaned(ctx, r.typed, cluster); err != nil {
			return r.giveUp(err)
		} else if orphaned {
			return 0, r.release(ctx, cluster, metav1.DeletePropagationOrphan)
		}
	case t.fieldErr == nil:
		if hold, err := r.prepare(ctx, t); err != nil {
			return r.giveUp(errors.Join(t.setAside, err))
		} else if hold != nil {
			// Only a cluster without members waits.
			r.reportUnplanned(*hold, availability(nil, podwright.Result{}))
			return secretPoll, nil
		}
	default:
		t.noteFailure(r.keeper.keepCertificate(ctx, cluster))
	}
	return r.reconcileOnce(ctx, t)
}

// newest returns the model of the spec as it is now.
func (r *reconciliation[R]) newest(ctx context.Context) (modelled, error) {
	newest, err := r.encryptedModel(ctx)
	if err != nil {
		return newest, err
	}
	newest.fieldErr = cmp.Or(r.unreadable, newest.fieldErr)
	if unchecked := newest.fieldErr == nil && specOf(r.typed) != r.status.LastValidSpec; unchecked && (r.Passwords || newest.cluster.MakesCertificate()) {
		if err = r.keeper.checkOwnSecrets(ctx, newest.cluster); isError(err) {
			newest.fieldErr, err = err, nil
		}
	}
	return newest, err
}

// prepare does what has to come before a valid cluster's objects, and returns the reason to hold them back, if there is one.
// What a running cluster can do without, it adds to the turn's notes.
func (r *reconciliation[R]) prepare(ctx context.Context, t *clusterPass) (*plan.Note, error) {
	if err := r.setFinalizer(ctx, r.driver.Client, r.Finalizer, controllerutil.AddFinalizer); err != nil {
		return nil, err
	}
	// The record of a spec goes before any action on it, or a later typo could bring an older one back.
	if err := r.save(ctx); err != nil {
		return nil, err
	}
	if !r.secretsCanWait() {
		if hold, err := r.syncSecrets(ctx, t, t.input.Compiled.Secrets()); hold != nil || err != nil {
			return hold, err
		}
	}
	if r.Passwords {
		t.noteFailure(r.keeper.connections(ctx, t.input.Cluster))
	}
	return nil, nil
}

// reconcileOnce plans and acts.
func (r *reconciliation[R]) reconcileOnce(ctx context.Context, t *clusterPass) (time.Duration, error) {
	cluster := t.input.Cluster
	records := recordsIn(r.status, annotation.Under(r.watches.keys.Domain).LastPod)
	t.asked, t.screen = r.watches.add, records.screen
	t.beforeActing = func(ctx context.Context) error {
		if !records.expect(t.observed, t.result.Actions) {
			return nil
		}
		return r.save(ctx)
	}
	result, err := t.run(ctx, r.driver, Owner[model.State]{
		Object: r.typed, Conditions: &r.status.Conditions,
		Save: func(ctx context.Context, state model.State) error {
			r.status.State = state
			records.expect(t.observed, t.result.Actions)
			return r.save(ctx)
		},
	})
	switch {
	case err == nil && result.Status == "":
		// The resource has changed since it was read.
		return result.RequeueAfter, nil
	case err == nil && t.input.Deleting && tornDown(result.Plan):
		return 0, r.release(ctx, cluster, metav1.DeletePropagationBackground)
	case isError(err):
		// It is in the status. Model may depend on more than the resource, so it gets another try.
		result.RequeueAfter, err = whileBlocked, nil
	}
	r.status.show(result.Result)
	r.reported = true
	if r.history.primary.failedOver(result.Primary, t.observed, cluster.Name) {
		r.series.countFailover()
	}
	if r.history.repeated(result.Actions) && err == nil {
		err = fmt.Errorf("the same writes keep being needed, such as: %s", result.Actions[0])
	}
	if t.fieldErr != nil || t.input.Deleting {
		return result.RequeueAfter, err
	}
	if r.Passwords && len(cluster.Engine.Connections) > 0 {
		result.RequeueAfter = min(cmp.Or(result.RequeueAfter, connectionPoll), connectionPoll)
	}
	if !r.certificateDue.IsZero() {
		result.RequeueAfter = min(cmp.Or(result.RequeueAfter, resync), max(time.Until(r.certificateDue), afterWriting))
	}
	if err != nil {
		return 0, err
	}
	if err = r.own(ctx, cluster, t.observed); err != nil {
		r.reporter().warn(noteOf(err).Reason, "a foreground deletion would stop the members all at once: "+err.Error())
	}
	return result.RequeueAfter, err
}

// giveUp reports an error that has kept the reconcile from planning.
func (r *reconciliation[R]) giveUp(err error) (time.Duration, error) {
	if !apierrors.IsConflict(err) {
		r.reportUnplanned(noteOf(err))
	}
	return 0, err
}

func (r *reconciliation[R]) reportUnplanned(why plan.Note, found ...metav1.Condition) {
	report := r.reporter()
	report.status(why.Status, why.Reason, why.Message)
	report.findings(found, true)
	r.status.show(podwright.Result{})
	r.reported = true
}
