package driver

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/plan"
)

// consentKey, as the only key of the passwords' Secret, asks for new passwords over kept data. They replace it, so it works once.
const consentKey = "generate"

// awaitSecrets makes the passwords of a cluster that has yet to start, and returns the reason to hold it back, if there is one.
// A Secret that the spec names is someone else's to make, such as a secret manager's.
func (d secretKeeper) awaitSecrets(ctx context.Context, cluster *model.Cluster, secrets []podwright.Secret, report reporter) (*plan.Note, error) {
	pvcs, err := d.listOwn(ctx, d.live(), cluster, kind.PVC)
	if err != nil {
		return nil, err
	}
	kept := slices.ContainsFunc(pvcs, func(pvc plan.Object) bool { return pvc.GetName() != naming.RepositoryClaim(cluster.Name) })
	var missing []string
	for _, needed := range secrets {
		// Kept PVCs may do without another Secret: it may be that of a bootstrap, which no longer applies.
		if isCertificate(needed) || kept && !needed.Generated {
			continue
		}
		switch there, err := d.ensureSecret(ctx, cluster, needed, kept, report); {
		case err != nil:
			return nil, err
		case there:
		case isRoleSecret(cluster, needed):
			return askForRolePassword(cluster, needed), nil
		case mayGenerate(cluster, needed, kept):
			return askForPasswords(cluster, needed), nil
		default:
			missing = append(missing, needed.Name)
		}
	}
	if len(missing) == 0 {
		return nil, nil
	}
	return &plan.Note{Status: plan.Progressing, Reason: plan.ReasonWaitingForSecret, Message: "waiting for the Secret " + strings.Join(missing, ", and for ")}, nil
}

// lostPasswords returns a note if a cluster that has started lacks a Secret with its passwords. Its members run on, but no new Pod of theirs can start.
func (d secretKeeper) lostPasswords(ctx context.Context, cluster *model.Cluster, secrets []podwright.Secret, report reporter) (*plan.Note, error) {
	holders := sets.New(cmp.Or(cluster.Spec.SecretName, naming.Credentials(cluster.Name)))
	for _, elsewhere := range cluster.Spec.Credentials {
		holders.Insert(elsewhere.Name)
	}
	for _, needed := range secrets {
		if !holders.Has(needed.Name) {
			continue
		}
		if there, err := d.ensureSecret(ctx, cluster, needed, true, report); err != nil {
			return nil, err
		} else if !there {
			return askForPasswords(cluster, needed), nil
		}
	}
	return nil, nil
}

// ensureSecret reports whether a Secret is there. It makes one with passwords if it may, but over the cluster's own data only on request.
func (d secretKeeper) ensureSecret(ctx context.Context, cluster *model.Cluster, needed podwright.Secret, hasOwnData bool, report reporter) (bool, error) {
	secret, err := d.secret(ctx, cluster.Namespace, needed.Name)
	if err != nil {
		return false, fmt.Errorf("the Secret %s: %w", needed.Name, err)
	}
	asked := secret != nil && isConsent(secret)
	if secret != nil && !asked {
		return true, nil
	}
	if unasked := hasOwnData && !asked; unasked || !mayGenerate(cluster, needed, hasOwnData) {
		return false, nil
	}
	if err := d.writePasswords(ctx, cluster, needed, secret); err != nil {
		return false, fmt.Errorf("the Secret %s: %w", needed.Name, err)
	}
	if bootstrap := cluster.Spec.Bootstrap; !hasOwnData && bootstrap != nil && bootstrap.Resume {
		report.warn(plan.ReasonNewPasswords, "the Secret "+needed.Name+" has new passwords: if the cluster resumes an earlier database, give them to its clients")
	} else if hasOwnData || bootstrap != nil || cluster.Spec.Adopt != nil {
		report.warn(plan.ReasonNewPasswords, "the Secret "+needed.Name+" has new passwords, which replace those that the data came with: give them to the clients")
	}
	return true, nil
}

// mayGenerate reports whether a Secret is the driver's to make, and new passwords in it would open the cluster's data.
func mayGenerate(cluster *model.Cluster, needed podwright.Secret, hasOwnData bool) bool {
	if isRoleSecret(cluster, needed) {
		return true
	}
	spec := &cluster.Spec
	ours := needed.Generated && spec.SecretName == ""
	hasData := hasOwnData || spec.Bootstrap != nil
	// The members would give an adopted database new passwords, and lock its clients out.
	adoptedAsItIs := spec.Adopt != nil && len(spec.Credentials) == 0
	// Data that exists opens only to its old passwords, unless the members follow their Secret.
	opens := !hasData || cluster.Engine.LiveSecrets
	return ours && !adoptedAsItIs && opens
}

func askForPasswords(cluster *model.Cluster, needed podwright.Secret) *plan.Note {
	message := fmt.Sprintf("the cluster's PVCs hold data, and the Secret %s with its passwords is gone, so no member can start, and rollouts are paused. "+
		"Create it again with the old ones, under the keys %s", needed.Name, strings.Join(needed.Keys, ", "))
	if mayGenerate(cluster, needed, true) {
		message += fmt.Sprintf(". Or ask for new ones, which lock out every client that has the old: kubectl --namespace %s create secret generic %s --from-literal=%s=true",
			cluster.Namespace, needed.Name, consentKey)
	}
	return &plan.Note{Status: plan.Blocked, Reason: plan.ReasonPasswordsMissing, Message: message}
}

func isConsent(secret *corev1.Secret) bool {
	return len(secret.Data) == 1 && string(secret.Data[consentKey]) == "true"
}

// writePasswords creates the Secret, or fills in the one that has asked for them.
func (d secretKeeper) writePasswords(ctx context.Context, cluster *model.Cluster, needed podwright.Secret, consent *corev1.Secret) error {
	data := map[string][]byte{}
	for _, key := range needed.Keys {
		data[key] = []byte(rand.Text())
	}
	return d.writeSecret(ctx, ownMeta(cluster, needed.Name), consent, data)
}

// started reports whether the cluster's owner has any Pod or ConfigMap. Those of an earlier owner of the name do not count.
func (d *Driver) started(ctx context.Context, cluster *model.Cluster) (bool, error) {
	// A cache is believed only if it has one.
	for _, reader := range []client.Reader{d.Client, d.live()} {
		for _, k := range []*kind.Kind{kind.ConfigMap, kind.Pod} {
			objects, err := d.listOwn(ctx, reader, cluster, k)
			if err != nil || slices.ContainsFunc(objects, func(obj plan.Object) bool { return hasOwner(obj, cluster.Owner) }) {
				return err == nil, err
			}
		}
	}
	return false, nil
}
