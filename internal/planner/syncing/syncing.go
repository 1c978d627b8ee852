// Package syncing plans the objects that belong to no single member: it creates, repairs and prunes
// them, and tears a cluster down.
package syncing

import (
	"cmp"
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/converge"
	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/planner/draft"
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/plan"
)

// Queries asks for every kind that this package plans, in apply order.
func Queries(c *resolve.Resolved, state *model.State) []plan.Query {
	queries, _ := resolve.MemoFor(c, "synced kinds", state.Kinds, func() ([]plan.Query, error) { return askForMore(c, state.Kinds, askForUsual(c)), nil })
	return queries
}

func askForUsual(c *resolve.Resolved) []plan.Query {
	queries, cluster := make([]plan.Query, 0, len(kind.All)), c.Naming()
	for _, k := range kind.All {
		if !k.Synced {
			continue
		}
		if names := k.Names(cluster); len(names) > 0 {
			queries = append(queries, observed.Query(c, k, names...))
		}
	}
	return queries
}

// Objects remembers which of the live objects are wanted, so that the rest can be pruned.
type Objects struct {
	view *observed.View
	plan *draft.Plan
	live []*liveObject
	// barred says that no object may be made or updated.
	barred bool
}

type liveObject struct {
	plan.Object
	kind   *kind.Kind
	wanted bool
}

// New reads the answers to [Queries].
func New(v *observed.View, p *draft.Plan) *Objects {
	o := &Objects{view: v, plan: p}
	for _, query := range Queries(v.Cluster, &p.State) {
		for _, obj := range v.Objects(query) {
			o.live = append(o.live, &liveObject{Object: obj, kind: kind.Of(query.APIVersion, query.Kind)})
		}
	}
	o.barred = o.nameIsTaken()
	return o
}

func (o *Objects) find(k *kind.Kind, name string) *liveObject {
	for _, live := range o.live {
		if live.kind.Is(k) && live.GetName() == name {
			return live
		}
	}
	return nil
}

// keep spares an object from pruning, although the model no longer has it.
func (o *Objects) keep(k *kind.Kind, name string) {
	if live := o.find(k, name); live != nil {
		live.wanted = true
	}
}

// SyncShared plans what members need before they start. If someone else's object is in the way, it holds them all.
func (o *Objects) SyncShared() {
	c, accounts := o.view.Cluster, accountsInUse(o.view)
	access, accessErr := o.access(accounts)
	objects, err := resolve.Memo(c, "shared objects", build.Shared)
	if o.plan.Fail(cmp.Or(accessErr, err)) {
		return
	}
	for _, desired := range slices.Concat(access, objects) {
		current := o.Sync(desired)
		if _, isFiles := desired.(*corev1.ConfigMap); isFiles {
			o.plan.FilesCurrent = current
		}
	}
	o.syncPDBs()
	// Deleting an account voids the tokens of the Pods that still run under it.
	if own := naming.ServiceAccount(c.Name); slices.Contains(accounts, own) {
		o.keep(kind.ServiceAccount, own)
	}
	o.keepMemberServices()
	if c.Engine.Primary.By == model.ByEndpoints {
		o.syncPrimaryEndpoints()
	}
}

// SyncForJobs is [Objects.SyncShared] for only what a Job or a first member needs.
func (o *Objects) SyncForJobs() {
	access, err := o.access(nil)
	o.plan.Fail(err)
	for _, desired := range access {
		o.Sync(desired)
	}
	if files, err := build.ConfigMap(o.view.Cluster); !o.plan.Fail(err) {
		o.plan.FilesCurrent = o.Sync(files)
	}
}

func accountsInUse(v *observed.View) []string {
	var accounts []string
	for _, m := range v.Members {
		if m.HasPod() && m.Pod.Spec.ServiceAccountName != "" && !slices.Contains(accounts, m.Pod.Spec.ServiceAccountName) {
			accounts = append(accounts, m.Pod.Spec.ServiceAccountName)
		}
	}
	return accounts
}

// Sync plans one of the cluster's own objects, and reports whether it is already as desired.
func (o *Objects) Sync(desired plan.Object) bool {
	if k := build.KindOf(desired); k.Needed != nil && k.Needed(o.view.Cluster.Naming(), desired.GetName()) {
		return o.sync(desired, neededByMembers)
	}
	return o.sync(desired, standsAlone)
}

// SyncSchedules plans the CronJobs.
func (o *Objects) SyncSchedules(schedules []*batchv1.CronJob) {
	for _, schedule := range schedules {
		if !ptr.Deref(schedule.Spec.Suspend, false) && o.primaryLacksRepository() {
			o.keep(kind.CronJob, schedule.Name)
		} else {
			o.sync(schedule, needsFiles)
		}
	}
}

// primaryLacksRepository reports whether the primary still archives to an earlier repository, which can last until a window opens.
// Only the CronJobs that were made for that repository can back it up.
//
//guard:return false breaks TestCases/backups go on to the old repository
func (o *Objects) primaryLacksRepository() bool {
	primary := cmp.Or(o.view.Primary, o.view.LastPrimary)
	return primary != nil && primary.HasPod() && !o.view.UpToDate(primary) && !o.view.HasWantedRepository(primary)
}

// dependency says where an object's actions go, so that a refusal holds up only what depends on it.
type dependency int

const (
	neededByMembers dependency = iota
	standsAlone
	// needsFiles is for an object whose Pods may read the ConfigMap.
	needsFiles
)

func (o *Objects) sync(desired plan.Object, dependency dependency) bool {
	var existing plan.Object
	if live := o.find(build.KindOf(desired), desired.GetName()); live != nil {
		live.wanted, existing = true, live.Object
		if !o.mayUpdate(live, desired, dependency) {
			return false
		}
	}
	if o.barred {
		return false
	}
	actions, err := converge.Ensure(existing, desired, o.view.Cluster.Keys.Digest)
	o.plan.Fail(err)
	for _, action := range actions {
		switch {
		case dependency == neededByMembers:
			o.plan.Do(action)
		case dependency == standsAlone && o.view.EverHadData():
			// A new cluster's come last, since only its PVCs and Pods show a later plan which label domain it was made under.
			o.plan.DoApart(action)
		default:
			o.plan.DoLast(action)
		}
	}
	return existing != nil && len(actions) == 0
}

func (o *Objects) mayUpdate(live *liveObject, desired plan.Object, dependency dependency) bool {
	switch service, isService := desired.(*corev1.Service); {
	case !o.view.Ours(live):
		o.plan.ReportForeign(live.kind, live.GetName())
		if dependency == neededByMembers {
			o.plan.HoldAll()
		}
		return false
	case observed.Deleting(live):
		o.plan.Wait(plan.ReasonObjectDeleting, live.kind.Name+" "+live.GetName()+" is being deleted, and is then made again")
		return false
	case isService:
		return !o.recreateService(live, service)
	}
	return true
}

// Prune deletes the cluster's objects that nothing wanted.
func (o *Objects) Prune(reason string) {
	for _, live := range slices.Backward(o.live) {
		if !live.wanted && o.madeByPlan(live) {
			o.delete(live, nil, reason)
		}
	}
}

// madeByPlan goes by the hash annotation: an agent's objects and Kubernetes' own copies have the label too.
func (o *Objects) madeByPlan(live *liveObject) bool {
	return o.view.HasClusterLabel(live) && o.view.Ours(live) && live.GetAnnotations()[o.view.Cluster.Keys.Digest] != ""
}

func (o *Objects) delete(live *liveObject, replacement plan.Object, reason string) {
	if observed.Deleting(live) {
		o.plan.Wait(plan.ReasonObjectDeleting, live.kind.Name+" "+live.GetName()+" is being deleted")
	} else {
		action := draft.Delete(live.kind, live.Object, reason)
		action.Replacement = replacement
		o.plan.DoLast(action)
	}
}
