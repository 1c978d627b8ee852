package driver

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/internal/tenant"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
)

// secretKeeper does one reconcile's work on Secrets, and reads each of them once. It goes past the cache, which would hold
// every Secret that the operator may read.
type secretKeeper struct {
	*Driver
	// seen has nil for a Secret that does not exist.
	seen map[client.ObjectKey]*corev1.Secret
}

func (d *Driver) secrets() secretKeeper {
	return secretKeeper{Driver: d, seen: map[client.ObjectKey]*corev1.Secret{}}
}

// secret returns nil for one that does not exist.
func (d secretKeeper) secret(ctx context.Context, namespace, name string) (*corev1.Secret, error) {
	key := client.ObjectKey{Namespace: namespace, Name: name}
	if _, known := d.seen[key]; !known {
		secret := &corev1.Secret{}
		if err := d.live().Get(ctx, key, secret); apierrors.IsNotFound(err) {
			secret = nil
		} else if err != nil {
			return nil, err
		}
		d.seen[key] = secret
	}
	return d.seen[key].DeepCopy(), nil
}

// ownMeta is for an object that the driver makes itself. It has the cluster's labels, by which a backup of a namespace
// finds it along with the PVCs, and no owner, so that it is kept along with them.
func ownMeta(cluster *model.Cluster, name string) metav1.ObjectMeta {
	own := cluster.LabelKeys().ClusterSelector(cluster.Name)
	maps.Copy(own, labels.Set{
		naming.AppName:      cmp.Or(cluster.Spec.Labels[naming.AppName], cluster.Engine.Name),
		naming.AppInstance:  naming.Base(cluster.Name),
		naming.AppManagedBy: cmp.Or(cluster.Names.ManagedBy, resolve.ManagedBy),
	})
	meta := metav1.ObjectMeta{Namespace: cluster.Namespace, Name: name, Labels: labels.Merge(cluster.Spec.Labels, own)}
	build.ShieldFromPruning(&meta)
	return meta
}

// isOwn reports whether a Secret is the cluster's. Those of earlier releases have no label, but name their writer.
func (d *Driver) isOwn(secret *corev1.Secret, cluster *model.Cluster) bool {
	if label, labelled := secret.Labels[cluster.LabelKeys().Cluster]; labelled {
		return label == naming.Base(cluster.Name)
	}
	return slices.ContainsFunc(secret.ManagedFields, func(entry metav1.ManagedFieldsEntry) bool { return entry.Manager == string(d.manager()) })
}

// writeSecret creates a Secret if live is nil, and otherwise replaces its data. It fails if someone else has come first.
func (d secretKeeper) writeSecret(ctx context.Context, meta metav1.ObjectMeta, live *corev1.Secret, data map[string][]byte) error {
	delete(d.seen, client.ObjectKey{Namespace: meta.Namespace, Name: meta.Name})
	if live == nil {
		return d.Client.Create(ctx, &corev1.Secret{ObjectMeta: meta, Data: data}, d.manager())
	}
	live.Labels, live.Data = labels.Merge(live.Labels, meta.Labels), data
	build.ShieldFromPruning(&live.ObjectMeta)
	return d.Client.Update(ctx, live, d.manager())
}

// checkOwnSecrets is for a tenant who may use only listed Secrets, and those that have the cluster's name.
// That name may have been chosen to match someone else's Secret, which no plan can see.
func (d secretKeeper) checkOwnSecrets(ctx context.Context, cluster *model.Cluster) error {
	for _, name := range tenant.OwnSecrets(cluster) {
		if tenant.ListsSecret(cluster.Environment.Tenant, name) {
			continue
		}
		secret, err := d.secret(ctx, cluster.Namespace, name)
		if err != nil {
			return err
		}
		if secret != nil && !isConsent(secret) && !d.isOwn(secret, cluster) {
			return field.Forbidden(field.NewPath("metadata", "name"), fmt.Sprintf(
				"a tenant may not use the Secret %s, which the operator has not made: give the cluster another name, or have the Secret labelled %s=%s",
				name, cluster.LabelKeys().Cluster, naming.Base(cluster.Name)))
		}
	}
	return nil
}
