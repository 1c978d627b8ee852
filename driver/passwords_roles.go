package driver

import (
	"context"
	"fmt"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/plan"
)

// isRoleSecret reports whether a Secret holds a password that the engine asks for beside the cluster's own, such as a declared role's.
func isRoleSecret(cluster *model.Cluster, needed podwright.Secret) bool {
	return needed.Generated && slices.ContainsFunc(cluster.Engine.GeneratedPasswords, func(key model.SecretKey) bool { return key.Name == needed.Name })
}

// rolePasswords makes the Secret of a role that is new to a cluster which has started. For one that is lost it returns a note,
// since a new password would lock the role's clients out.
func (d secretKeeper) rolePasswords(ctx context.Context, cluster *model.Cluster, secrets []podwright.Secret, report reporter) ([]plan.Note, error) {
	var notes []plan.Note
	for _, needed := range secrets {
		if !isRoleSecret(cluster, needed) {
			continue
		}
		wasInUse, err := d.wasInUse(ctx, cluster, needed.Name)
		if err != nil {
			return notes, err
		}
		if there, err := d.ensureSecret(ctx, cluster, needed, wasInUse, report); err != nil {
			return notes, err
		} else if !there {
			notes = append(notes, *askForRolePassword(cluster, needed))
		}
	}
	return notes, nil
}

// wasInUse tells a Secret that is lost from one that is new: the members' Role lists every Secret that an earlier plan has known.
func (d secretKeeper) wasInUse(ctx context.Context, cluster *model.Cluster, secret string) (bool, error) {
	if live, err := d.secret(ctx, cluster.Namespace, secret); live != nil || err != nil {
		return live != nil, err
	}
	var role rbacv1.Role
	err := d.live().Get(ctx, client.ObjectKey{Namespace: cluster.Namespace, Name: naming.ServiceAccount(cluster.Name)}, &role)
	return slices.ContainsFunc(role.Rules, func(rule rbacv1.PolicyRule) bool { return slices.Contains(rule.ResourceNames, secret) }), client.IgnoreNotFound(err)
}

func askForRolePassword(cluster *model.Cluster, needed podwright.Secret) *plan.Note {
	return &plan.Note{Status: plan.Blocked, Reason: plan.ReasonPasswordsMissing, Message: fmt.Sprintf(
		"the Secret %[1]s is missing, and its role may have a password that clients use. Create it with that one, under the key %[2]s. "+
			"Or ask for a new one: kubectl --namespace %[3]s create secret generic %[1]s --from-literal=%[4]s=true", needed.Name, needed.Keys[0], cluster.Namespace, consentKey)}
}
