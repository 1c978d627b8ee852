package syncing

import (
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/converge"
	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/plan"
)

// askForMore adds the further objects to the queries, and the kinds of those that the cluster may have left.
// So an operator needs no right for a kind until a model uses it.
func askForMore(c *resolve.Resolved, savedKinds string, queries []plan.Query) []plan.Query {
	ask := func(k *kind.Kind) *plan.Query {
		i := slices.IndexFunc(queries, func(q plan.Query) bool { return kind.Of(q.APIVersion, q.Kind).Is(k) })
		if i < 0 {
			i, queries = len(queries), append(queries, observed.Query(c, k))
			queries[i].Optional = k.Custom()
		}
		return &queries[i]
	}
	objects, _ := build.MoreUnfinished(c) // A plan reports the error, and a teardown must not stop at it.
	for _, obj := range objects {
		query := ask(build.KindOf(obj))
		query.Names = append(query.Names, obj.GetName())
	}
	for word := range strings.FieldsSeq(savedKinds) {
		if name, apiVersion, _ := strings.Cut(word, "."); apiVersion != "" && kind.Of(apiVersion, name).Listable() {
			ask(kind.Of(apiVersion, name))
		}
	}
	return queries
}

// SyncMore plans the further objects. Nothing waits for them, not even for one that the server refuses.
func (o *Objects) SyncMore() {
	objects, err := resolve.Memo(o.view.Cluster, "more objects", build.More)
	if o.plan.Fail(err) {
		return
	}
	var kinds []*kind.Kind
	for _, desired := range objects {
		k := build.KindOf(desired)
		if o.view.Unserved(k) {
			o.plan.Remark(plan.ReasonKindNotServed, "", k.Name+" "+desired.GetName()+" is not made, because the server does not have "+k.APIVersion+" "+k.Name+": install its CRD")
			continue
		}
		kinds = append(kinds, k)
		if k == kind.Deployment && o.sparesDeployment(desired) {
			o.keep(k, desired.GetName())
		} else if o.sync(desired, needsFiles) && k == kind.Deployment {
			o.await(o.find(k, desired.GetName()))
		}
	}
	o.keepRepositoryServers()
	for _, live := range o.live {
		if o.madeByPlan(live) {
			kinds = append(kinds, live.kind)
		}
	}
	o.plan.State.Kinds = spell(kinds, o.view.Cluster.Naming())
}

// await keeps the plan from being Settled while a Deployment is not ready. That may pass by itself, and so never blocks.
func (o *Objects) await(live *liveObject) {
	deployment, err := converge.As[appsv1.Deployment](live.Object)
	if o.plan.Fail(err) {
		return
	}
	wanted, status := ptr.Deref(deployment.Spec.Replicas, 1), &deployment.Status
	if status.ObservedGeneration < deployment.Generation || status.Replicas > status.UpdatedReplicas || status.AvailableReplicas < wanted {
		o.plan.Wait(plan.ReasonDeploymentNotReady, fmt.Sprintf("Deployment %s wants %d Pods, and has %d that are ready and %d that are up to date",
			deployment.Name, wanted, status.AvailableReplicas, status.UpdatedReplicas))
	}
}

// spell leaves out the kinds that are asked for anyway.
func spell(kinds []*kind.Kind, cluster kind.Cluster) string {
	var words []string
	for _, k := range kinds {
		if !k.Synced || len(k.Names(cluster)) == 0 {
			words = append(words, k.Name+"."+k.APIVersion)
		}
	}
	slices.Sort(words)
	return strings.Join(slices.Compact(words), " ")
}
