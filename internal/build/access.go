package build

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/plan"
)

// Access returns the members' ServiceAccount, unless the user brings one, and the engine's Role and its binding.
// The accounts in use by running members stay bound, or changing the account would cut their agents off.
func Access(c *resolve.Resolved, inUse []string) ([]plan.Object, error) {
	name := naming.ServiceAccount(c.Name)
	var objects []plan.Object
	if c.Spec.Pod.ServiceAccountName == "" {
		objects = append(objects, &corev1.ServiceAccount{
			TypeMeta:   kind.ServiceAccount.Type(),
			ObjectMeta: c.Meta(kind.ServiceAccount, name),
			// The Pods that need the token ask for it.
			AutomountServiceAccountToken: ptr.To(false),
		})
	}
	if len(c.Engine.Rules) == 0 {
		return finishAll(c, objects)
	}
	role := &rbacv1.Role{
		TypeMeta:   kind.Role.Type(),
		ObjectMeta: c.Meta(kind.Role, name),
		Rules:      make([]rbacv1.PolicyRule, len(c.Engine.Rules)),
	}
	for i := range c.Engine.Rules {
		c.Engine.Rules[i].DeepCopyInto(&role.Rules[i])
	}
	if secrets := readSecrets(c); len(secrets) > 0 {
		role.Rules = append(role.Rules, rbacv1.PolicyRule{APIGroups: []string{""}, Resources: []string{"secrets"}, ResourceNames: secrets, Verbs: []string{"get"}})
	}
	accounts := append([]string{cmp.Or(c.Spec.Pod.ServiceAccountName, name)}, inUse...)
	slices.Sort(accounts)
	var subjects []rbacv1.Subject
	for _, account := range slices.Compact(accounts) {
		subjects = append(subjects, rbacv1.Subject{Kind: rbacv1.ServiceAccountKind, Name: account, Namespace: c.Namespace})
	}
	return finishAll(c, append(objects, role, &rbacv1.RoleBinding{
		TypeMeta:   kind.RoleBinding.Type(),
		ObjectMeta: c.Meta(kind.RoleBinding, name),
		RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "Role", Name: name},
		Subjects:   subjects,
	}))
}

func readSecrets(c *resolve.Resolved) []string {
	var names []string
	for _, key := range c.Engine.ReadSecrets {
		names = append(names, key.Name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// GrantLeaving adds Pods to each of the engine's rules that names the last wanted member's. An engine
// cannot know of a member that outlives a scale-in, and a primary must still be able to give its label up.
// It needs only a shallow copy of the cluster.
func GrantLeaving(c *resolve.Resolved, pods []string) {
	if len(pods) > 0 {
		c.Engine.Rules = slices.Clone(c.Engine.Rules)
	}
	for i := range c.Engine.Rules {
		rule := &c.Engine.Rules[i]
		for _, pod := range pods {
			if slices.Contains(rule.Resources, "pods") && slices.Contains(rule.ResourceNames, naming.Member(c.Name, c.Members-1)) &&
				!slices.Contains(rule.ResourceNames, pod) {
				rule.ResourceNames = append(slices.Clip(rule.ResourceNames), pod)
			}
		}
	}
}
