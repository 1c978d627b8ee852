// Package upkeep plans the objects that belong to no single member: it creates, repairs and prunes
// them, and tears a cluster down.
package upkeep

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/internal/converge"
	"github.com/podwright/podwright/internal/generate"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/internal/step"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/plan"
)

// Queries asks for every kind that this package plans, in apply order.
func Queries(c *resolve.Resolved) []plan.Query {
	account := naming.ServiceAccount(c.Name)
	services := []string{naming.PeerService(c.Name), naming.PrimaryService(c.Name), naming.ReplicaService(c.Name)}
	if c.Engine.Primary.By == model.ByEndpoints {
		services = append(services, naming.Scope(c.Name))
	}
	for _, object := range c.Engine.AgentObjects {
		if object.Protect {
			services = append(services, object.Name)
		}
	}
	queries := []plan.Query{
		step.Query(c, "v1", "ServiceAccount", account),
		step.Query(c, "rbac.authorization.k8s.io/v1", "Role", account),
		step.Query(c, "rbac.authorization.k8s.io/v1", "RoleBinding", account),
		step.Query(c, "v1", "ConfigMap", naming.ConfigMap(c.Name)),
		step.Query(c, "v1", "Service", services...),
		step.Query(c, "policy/v1", "PodDisruptionBudget", c.Base),
		step.Query(c, "batch/v1", "CronJob", naming.CronJob(c.Name)),
	}
	if c.Engine.Primary.By == model.ByEndpoints {
		queries = append(queries,
			step.Query(c, "v1", "Endpoints", naming.PrimaryService(c.Name)),
			step.Query(c, "discovery.k8s.io/v1", "EndpointSlice", naming.EndpointSlice(c.Name, "IPv4"), naming.EndpointSlice(c.Name, "IPv6")))
	}
	return queries
}

// Upkeep remembers which of the observed objects are wanted, so that the rest can be pruned.
type Upkeep struct {
	w    *step.World
	live []*observed
}

type observed struct {
	plan.Object
	apiVersion, kind string
	wanted           bool
}

// Observe reads the answers to [Queries].
func Observe(w *step.World) *Upkeep {
	u := &Upkeep{w: w}
	for _, query := range Queries(w.C) {
		objects, err := w.Observed.Find(query)
		w.Fail(err)
		for _, obj := range objects {
			u.live = append(u.live, &observed{Object: obj, apiVersion: query.APIVersion, kind: query.Kind})
		}
	}
	return u
}

func (u *Upkeep) find(kind, name string) *observed {
	for _, live := range u.live {
		if live.kind == kind && live.GetName() == name {
			return live
		}
	}
	return nil
}

// Shared plans what members need before they start. If someone else's object is in the way, it holds them all.
func (u *Upkeep) Shared() {
	w := u.w
	accounts := accountsInUse(w)
	objects, err := generate.Shared(w.C, accounts)
	if w.Fail(err) {
		return
	}
	for _, desired := range objects {
		current := u.Ensure(desired)
		if _, isFiles := desired.(*corev1.ConfigMap); isFiles {
			w.FilesCurrent = current
		}
	}
	// Deleting an account voids the tokens of the Pods that still run under it.
	if own := u.find("ServiceAccount", naming.ServiceAccount(w.C.Name)); own != nil && slices.Contains(accounts, own.GetName()) {
		own.wanted = true
	}
	if w.C.Engine.Primary.By == model.ByEndpoints {
		u.primaryEndpoints()
	}
}

func accountsInUse(w *step.World) []string {
	var accounts []string
	for _, m := range w.Members {
		if m.Pod != nil && m.Pod.Spec.ServiceAccountName != "" && !slices.Contains(accounts, m.Pod.Spec.ServiceAccountName) {
			accounts = append(accounts, m.Pod.Spec.ServiceAccountName)
		}
	}
	return accounts
}

// Ensure plans one stamped object, and reports whether it is already as desired.
func (u *Upkeep) Ensure(desired plan.Object) bool {
	w, kind := u.w, desired.GetObjectKind().GroupVersionKind().Kind
	live := u.find(kind, desired.GetName())
	if live == nil {
		actions, err := converge.Ensure(nil, desired, w.C.Keys.Digest)
		w.Fail(err)
		u.do(kind, desired.GetName(), actions...)
		return false
	}
	live.wanted = true
	switch {
	case !w.Ours(live):
		w.Foreign(kind, live.GetName())
		if u.essential(kind, live.GetName()) {
			for _, m := range w.Members {
				m.Held = true
			}
		}
		return false
	case step.Deleting(live):
		w.Wait("ObjectDeleting", kind+" "+live.GetName()+" is being deleted, and is then made again")
		return false
	}
	if service, ok := desired.(*corev1.Service); ok && u.recreateService(live, service) {
		return false
	}
	actions, err := converge.Ensure(live.Object, desired, w.C.Keys.Digest)
	w.Fail(err)
	u.do(kind, desired.GetName(), actions...)
	return len(actions) == 0
}

// essential reports whether a member cannot start without an object. A server that refuses any other,
// say for a node port that is taken, must not keep a Pod from being replaced.
func (u *Upkeep) essential(kind, name string) bool {
	switch kind {
	case "ServiceAccount", "Role", "RoleBinding", "ConfigMap":
		return true
	case "Service":
		return name != naming.PrimaryService(u.w.C.Name) && name != naming.ReplicaService(u.w.C.Name) && name != naming.Scope(u.w.C.Name)
	}
	return false
}

func (u *Upkeep) do(kind, name string, actions ...plan.Action) {
	if len(actions) > 0 && u.essential(kind, name) {
		u.w.Do(actions...)
	} else {
		u.w.DoLast(actions...)
	}
}

// Prune deletes the cluster's objects that nothing wanted, and reports whether none is left.
// Only what bears the stamp was made here: an agent's objects and Kubernetes' own copies have the label too.
func (u *Upkeep) Prune(reason string) bool {
	gone := true
	for _, live := range slices.Backward(u.live) {
		if live.wanted || !u.w.Labelled(live) || !u.w.Ours(live) || live.GetAnnotations()[u.w.C.Keys.Digest] == "" {
			continue
		}
		gone = false
		u.delete(live, reason)
	}
	return gone
}

func (u *Upkeep) delete(live *observed, reason string) {
	if step.Deleting(live) {
		u.w.Wait("ObjectDeleting", live.kind+" "+live.GetName()+" is being deleted")
	} else {
		u.w.DoLast(converge.Delete(live.Object, live.apiVersion, live.kind, reason))
	}
}
