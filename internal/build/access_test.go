package build_test

import (
	"strings"
	"testing"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

func TestAccess(t *testing.T) {
	rules := []rbacv1.PolicyRule{{APIGroups: []string{""}, Resources: []string{"pods"}, Verbs: []string{"get"}}}
	for _, tc := range []struct {
		reason, account string
		rules           []rbacv1.PolicyRule
		inUse           []string
		want            string
	}{
		{"no rules need no Role", "", nil, nil, "ServiceAccount"},
		{"nor an account, if the user has one", "mine", nil, nil, ""},
		{"an account is bound once", "", rules, []string{"shop-member"}, "ServiceAccount Role RoleBinding shop-member"},
		{"the user's account is bound, not made", "mine", rules, nil, "Role RoleBinding mine"},
		{"running members keep their rights", "mine", rules, []string{"shop-member", "earlier"}, "Role RoleBinding earlier mine shop-member"},
	} {
		c := shop(t, model.ByLabel, func(c *model.Cluster) { c.Spec.Pod.ServiceAccountName, c.Engine.Rules = tc.account, tc.rules })
		var got []string
		for _, obj := range testcluster.Must(build.Access(c, tc.inUse)) {
			got = append(got, plan.RefOf(obj).Kind)
			if binding, ok := obj.(*rbacv1.RoleBinding); ok {
				for _, subject := range binding.Subjects {
					got = append(got, subject.Name)
				}
			}
		}
		wantEqual(t, tc.reason, strings.Join(got, " "), tc.want)
	}
}
