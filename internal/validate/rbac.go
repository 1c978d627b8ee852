package validate

import rbacv1 "k8s.io/api/rbac/v1"

// Rule checks one rule of a Role.
func (c *Checker) Rule(p *Path, rule *rbacv1.PolicyRule) {
	if len(rule.Verbs) == 0 {
		c.Required(p.Child("verbs"), "list at least one verb, such as get")
	}
	if len(rule.APIGroups) == 0 {
		c.Required(p.Child("apiGroups"), `list at least one group; the core group is ""`)
	}
	if len(rule.Resources) == 0 {
		c.Required(p.Child("resources"), "list at least one resource, such as pods")
	}
	if len(rule.NonResourceURLs) > 0 {
		c.Forbidden(p.Child("nonResourceURLs"), "remove it: a Role covers only resources in its namespace")
	}
}
