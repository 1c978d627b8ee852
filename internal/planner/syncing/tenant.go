package syncing

import (
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/naming"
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

// withOwnRights returns the spec, in which a tenant's rules name no Pod and no agent's object that may be someone else's.
func (o *Objects) withOwnRights() *resolve.Resolved {
	if !o.view.Cluster.HasTenant() {
		return o.view.Cluster
	}
	c, foreign := o.view.Cluster.ShallowCopy(), o.foreignAgentObjects()
	rules := make([]rbacv1.PolicyRule, 0, len(c.Engine.Rules))
	for _, rule := range c.Engine.Rules {
		names := slices.DeleteFunc(slices.Clone(rule.ResourceNames), func(name string) bool {
			foreignPod := slices.Contains(rule.Resources, "pods") && o.mayBeForeignPod(name)
			return foreignPod || slices.Contains(foreign, name)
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

// mayBeForeignPod is also true of the spare names in an engine's rules, since no query asks who has those.
func (o *Objects) mayBeForeignPod(name string) bool {
	if _, isMember := naming.MemberOf(o.view.Cluster.Name, name); !isMember {
		return false
	}
	inUse := o.view.Some(func(m *observed.Member) bool { return m.Name == name && m.Active() })
	return !inUse || slices.Contains(o.view.Foreign, observed.ForeignObject{Kind: kind.Pod, Name: name})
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
