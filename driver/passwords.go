package driver

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/plan"
)

// consentKey, as the only key of the passwords' Secret, asks for new passwords over kept data. They replace it, so it works once.
const consentKey = "generate"

// ensureSecrets makes the passwords of a cluster that has yet to start, and returns the reason to hold it back, if there is one.
// A Secret that the spec names is someone else's to make, such as a secret manager's. A cluster that has
// started gets no passwords, which would lock its clients out, and never waits: its Pods say what they lack.
func (d *Driver) ensureSecrets(ctx context.Context, cluster *model.Cluster, secrets []podwright.Secret, report reporter) (*plan.Note, error) {
	for _, reader := range []client.Reader{d.Client, d.live()} {
		if started, err := d.started(ctx, reader, cluster); started || err != nil {
			return nil, err
		}
	}
	pvcs, err := d.listOwn(ctx, d.live(), cluster, kind.PVC)
	if err != nil {
		return nil, err
	}
	kept := slices.ContainsFunc(pvcs, func(pvc plan.Object) bool { return pvc.GetName() != naming.RepositoryClaim(cluster.Name) })
	var missing []string
	for _, needed := range slices.DeleteFunc(slices.Clone(secrets), isCertificate) {
		secret, err := d.secret(ctx, cluster.Namespace, needed.Name)
		ours := needed.Generated && mayGenerate(cluster, kept)
		switch {
		case err != nil:
		case ours && secret == nil && kept:
			return askForPasswords(cluster.Namespace, needed), nil
		case ours && (secret == nil || isConsent(secret)):
			err = d.writePasswords(ctx, cluster, needed, secret)
			if hasData := kept || cluster.Spec.Bootstrap != nil || cluster.Spec.Adopt != nil; hasData && err == nil {
				report.warn(plan.ReasonNewPasswords, "the Secret "+needed.Name+" has new passwords, which replace those that the data came with: give them to the clients")
			}
		case secret == nil && (needed.Generated || !kept):
			// Kept claims may do without another Secret: it may be that of a bootstrap, which no longer applies.
			missing = append(missing, needed.Name)
		}
		if err != nil {
			return nil, fmt.Errorf("the Secret %s: %w", needed.Name, err)
		}
	}
	if len(missing) == 0 {
		return nil, nil
	}
	return &plan.Note{Status: plan.Progressing, Reason: plan.ReasonWaitingForSecret, Message: "waiting for the Secret " + strings.Join(missing, ", and for ")}, nil
}

// mayGenerate reports whether new passwords would open the cluster's data.
func mayGenerate(cluster *model.Cluster, keptClaims bool) bool {
	spec := &cluster.Spec
	hasData := keptClaims || spec.Bootstrap != nil
	// The members would give an adopted database new passwords, and lock its clients out.
	adoptedAsItIs := spec.Adopt != nil && len(spec.Credentials) == 0
	// Data that exists opens only to its old passwords, unless the members follow their Secret.
	return spec.SecretName == "" && !adoptedAsItIs && (!hasData || cluster.Engine.LiveSecrets)
}

func askForPasswords(namespace string, needed podwright.Secret) *plan.Note {
	return &plan.Note{Status: plan.Blocked, Reason: plan.ReasonPasswordsMissing, Message: fmt.Sprintf(
		"the cluster's PVCs hold data, and the Secret %[2]s with its passwords is gone. Create it again with the old ones, under the keys %[3]s. "+
			"Or ask for new ones, which lock out every client that has the old: kubectl --namespace %[1]s create secret generic %[2]s --from-literal=%[4]s=true",
		namespace, needed.Name, strings.Join(needed.Keys, ", "), consentKey)}
}

func isConsent(secret *corev1.Secret) bool {
	return len(secret.Data) == 1 && string(secret.Data[consentKey]) == "true"
}

// writePasswords creates the Secret, or fills in the one that has asked for them.
func (d *Driver) writePasswords(ctx context.Context, cluster *model.Cluster, needed podwright.Secret, consent *corev1.Secret) error {
	data := map[string][]byte{}
	for _, key := range needed.Keys {
		data[key] = []byte(rand.Text())
	}
	return d.writeSecret(ctx, ownMeta(cluster, needed.Name), consent, data)
}

// started reports whether the cluster's owner has any Pod or ConfigMap. Those of an earlier owner of the name do not count.
func (d *Driver) started(ctx context.Context, reader client.Reader, cluster *model.Cluster) (bool, error) {
	for _, k := range []*kind.Kind{kind.ConfigMap, kind.Pod} {
		objects, err := d.listOwn(ctx, reader, cluster, k)
		if err != nil || slices.ContainsFunc(objects, func(obj plan.Object) bool { return hasOwner(obj, cluster.Owner) }) {
			return err == nil, err
		}
	}
	return false, nil
}
