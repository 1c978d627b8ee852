package driver

import (
	"cmp"
	"context"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
)

// secret returns nil for one that does not exist. It goes past the cache, which would hold every Secret that the operator may read.
func (d *Driver) secret(ctx context.Context, namespace, name string) (*corev1.Secret, error) {
	secret := &corev1.Secret{}
	if err := d.live().Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, secret); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return secret, nil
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
	return metav1.ObjectMeta{Namespace: cluster.Namespace, Name: name, Labels: labels.Merge(cluster.Spec.Labels, own)}
}

// isOwn reports whether a Secret is the cluster's. Those of earlier releases have no label, but name their writer.
func (d *Driver) isOwn(secret *corev1.Secret, cluster *model.Cluster) bool {
	if label, labelled := secret.Labels[cluster.LabelKeys().Cluster]; labelled {
		return label == naming.Base(cluster.Name)
	}
	return slices.ContainsFunc(secret.ManagedFields, func(entry metav1.ManagedFieldsEntry) bool { return entry.Manager == string(d.manager()) })
}

// writeSecret creates a Secret if live is nil, and otherwise replaces its data. It fails if someone else has come first.
func (d *Driver) writeSecret(ctx context.Context, meta metav1.ObjectMeta, live *corev1.Secret, data map[string][]byte) error {
	if live == nil {
		return d.Client.Create(ctx, &corev1.Secret{ObjectMeta: meta, Data: data}, d.manager())
	}
	live.Labels, live.Data = labels.Merge(live.Labels, meta.Labels), data
	return d.Client.Update(ctx, live, d.manager())
}
