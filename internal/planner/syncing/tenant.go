package syncing

import (
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/plan"
)

// A tenant chooses its cluster's name, and with that the names in its Role, and the ServiceAccount and the ConfigMap
// that its Pods use. Any of those may be someone else's.

// nameIsTaken reports whether a tenant's cluster would run on someone else's object. It then gets no object at all:
// a RoleBinding would hand out the other's Role, and a Deployment would run as the other's ServiceAccount.
func (o *Objects) nameIsTaken() bool {
	c := o.view.Cluster
	return c.HasTenant() && slices.ContainsFunc(o.live, func(live *liveObject) bool {
		isNeeded := live.kind.Needed != nil && slices.Contains(live.kind.Names(c.Naming()), live.GetName()) && live.kind.Needed(c.Naming(), live.GetName())
		return isNeeded && !o.view.Ours(live)
	})
}

// access returns the members' account and rights. A tenant's rules name no Pod and no agent's object that may be someone else's.
func (o *Objects) access(accounts []string) ([]plan.Object, error) {
	c := o.view.Cluster
	var ownPods, foreign []string
	if c.HasTenant() {
		ownPods, foreign = o.view.Names(o.hasOwnPodName), o.foreignAgentObjects()
	}
	argument := [...]string{strings.Join(accounts, " "), strings.Join(ownPods, " "), strings.Join(foreign, " ")}
	return resolve.MemoFor(c, "access", argument, func() ([]plan.Object, error) {
		if c.HasTenant() {
			return build.Access(withOwnRights(c, sets.New(ownPods...), foreign), accounts)
		}
		return build.Access(c, accounts)
	})
}

// hasOwnPodName is false for the spare names in an engine's rules too, since no query asks who has those.
func (o *Objects) hasOwnPodName(m *observed.Member) bool {
	return m.Active() && !slices.Contains(o.view.Foreign, observed.ForeignObject{Kind: kind.Pod, Name: m.Name})
}

func withOwnRights(spec *resolve.Resolved, ownPods sets.Set[string], foreign []string) *resolve.Resolved {
	c := spec.ShallowCopy()
	rules := make([]rbacv1.PolicyRule, 0, len(c.Engine.Rules))
	for _, rule := range c.Engine.Rules {
		names := slices.DeleteFunc(slices.Clone(rule.ResourceNames), func(name string) bool {
			_, isMember := naming.MemberOf(c.Name, name)
			mayBeForeignPod := isMember && slices.Contains(rule.Resources, "pods") && !ownPods.Has(name)
			return mayBeForeignPod || slices.Contains(foreign, name)
		})
		// A rule that has lost all of its names would be one for every object.
		if len(names) > 0 || len(rule.ResourceNames) == 0 {
			rule.ResourceNames = names
			rules = append(rules, rule)
		}
	}
	c.Engine.Rules = rules
	return c
}

func (o *Objects) foreignAgentObjects() (names []string) {
	for _, query := range observed.AgentQueries(o.view.Cluster) {
		for _, obj := range o.view.Objects(query) {
			if !o.view.HasClusterLabel(obj) {
				o.plan.ReportForeign(kind.Of(query.APIVersion, query.Kind), obj.GetName())
				names = append(names, obj.GetName())
			}
		}
	}
	return names
}
