// Package planner runs the steps of a plan in their order. Each step reads an [observed.View], which it cannot change,
// asks package safety what it may do, and writes to a [draft.Plan].
package planner

import (
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/planner/adoption"
	"github.com/podwright/podwright/internal/planner/backup"
	"github.com/podwright/podwright/internal/planner/changeover"
	"github.com/podwright/podwright/internal/planner/cloning"
	"github.com/podwright/podwright/internal/planner/draft"
	"github.com/podwright/podwright/internal/planner/health"
	"github.com/podwright/podwright/internal/planner/inforce"
	"github.com/podwright/podwright/internal/planner/membership"
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/internal/planner/recording"
	"github.com/podwright/podwright/internal/planner/refusal"
	"github.com/podwright/podwright/internal/planner/restoring"
	"github.com/podwright/podwright/internal/planner/rollout"
	"github.com/podwright/podwright/internal/planner/syncing"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

// Result is a finished plan, and what it was made from.
type Result struct {
	plan.Plan
	State       model.State
	Conditions  []metav1.Condition
	Clones      cloning.Statuses
	Backups     model.Backups
	LookAgainAt time.Time
	View        *observed.View
}

// Queries returns what [Next] needs to see, in the order in which to fetch it.
func Queries(c *resolve.Resolved, state *model.State) []plan.Query {
	clones := cloning.Queries(c, state)
	disks := slices.DeleteFunc(health.Queries(c), func(query plan.Query) bool {
		return slices.ContainsFunc(clones, func(other plan.Query) bool { return other.Kind == query.Kind })
	})
	return slices.Concat(syncing.Queries(c, state), restoring.Queries(c), clones, disks, rollout.Queries(c, state), observed.Queries(c), adoption.Queries(c, state))
}

// Next makes one of four kinds of plan: for a spec that is refused, a teardown, an adoption, or the cluster's ordinary life.
// Invalid is the validation error of the user's spec, if it has one. The view is then of what refusal.Salvage has left of it.
func Next(v *observed.View, state *model.State, deleting bool, invalid string) (Result, error) {
	v, refusals, err := refusal.Check(v, deleting, invalid)
	switch {
	case err != nil:
		return Result{}, err
	case len(refusals) > 0:
		return keepAlive(v, state, refusals)
	case deleting:
		return tearDown(v, state)
	case adoption.Due(v):
		return adopt(v, state)
	}
	return advance(inforce.Resolve(v), state)
}

// advance runs the steps in their order of precedence. Each holds the members that those after it must leave alone.
func advance(spec inforce.Result, state *model.State) (Result, error) {
	v, p := spec.View, begin(spec.View, state)
	p.ReportForeignMembers()
	if p.Note(spec.Notes...); spec.SettingsAwaitWindow {
		p.AwaitWindow("the change of settings")
	}
	p.FilesPaused = spec.FilesPaused
	changeover.Record(spec, p)

	objects := syncing.New(v, p)
	objects.SyncShared()
	rollout.RepositoryPVC(v, p)
	adoption.Conclude(v, p)

	restores := restoring.Step(v, p)
	changesOver := changeover.Step(spec, p, restores, spec.Upgrade.From != "" && backup.CoversCurrentData(v, p))
	cloning.CheckRefill(v, p)
	membership.Step(v, p)
	clones := cloning.Step(v, p)
	schedules := backup.Step(v, p, restores || changesOver)
	rollout.Step(v, p)
	p.ReportStuckJobs()

	objects.SyncSchedules(schedules)
	objects.SyncMore()
	objects.Prune("the model no longer has it")
	remarkOnOverlays(v, p)
	health.Step(v, p)
	return finish(v, p, clones)
}

// keepAlive only brings members back, as the Pods that their PVCs record.
func keepAlive(v *observed.View, state *model.State, refusals []plan.Note) (Result, error) {
	p := begin(v, state)
	p.ReportForeignMembers()
	p.Note(refusals...)
	if !adoption.Due(v) {
		adoption.Guard(v, p)
	}
	rollout.KeepAlive(v, p)
	health.Step(v, p)
	return finish(v, p, nil)
}

func tearDown(v *observed.View, state *model.State) (Result, error) {
	p := begin(v, state)
	// Under spec.adopt this calls the adoption off, and the old objects are meant to stay.
	if v.Cluster.Spec.Adopt == nil {
		p.ReportForeignMembers()
	}
	cloning.TearDown(v, p)
	syncing.New(v, p).TearDown()
	return finish(v, p, nil)
}

// adopt expects someone else's PVCs and Pods, and so does not report them as such.
func adopt(v *observed.View, state *model.State) (Result, error) {
	p := begin(v, state)
	syncing.New(v, p).SyncForJobs()
	if !p.AllHeld() {
		adoption.Step(v, p)
	}
	return finish(v, p, nil)
}

func begin(v *observed.View, state *model.State) *draft.Plan {
	p := draft.New(v, state)
	recording.Step(v, p)
	return p
}

func finish(v *observed.View, p *draft.Plan, clones cloning.Statuses) (Result, error) {
	finished, err := p.Finish()
	if err != nil {
		return Result{}, err
	}
	return Result{
		Plan: finished, State: p.State, Conditions: p.Conditions, Clones: clones, Backups: health.Backups(v, p.Conditions), LookAgainAt: p.LookAgainAt, View: v,
	}, nil
}

// remarkOnOverlays reports a layer that matches nothing. It is no reason to stop looking after a cluster.
func remarkOnOverlays(v *observed.View, p *draft.Plan) {
	if len(v.Cluster.Spec.Overlays) == 0 {
		return
	}
	all, err := resolve.Memo(v.Cluster, "unmatched overlays", func(c *resolve.Resolved) (field.ErrorList, error) {
		objects, err := build.SteadyState(c, false)
		if err != nil {
			return nil, err
		}
		return build.UnmatchedOverlays(c, objects), nil
	})
	p.Fail(err)
	for _, unmatched := range all {
		p.Remark(plan.ReasonOverlayUnmatched, unmatched.Field, unmatched.Detail)
	}
}
