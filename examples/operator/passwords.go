package main

import (
	"context"
	"crypto/rand"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/model"
)

// createPasswords makes the cluster's Secret if it is missing. The Secret has no owner, so that it is
// kept along with the claims whose data it opens.
func (r *reconciler) createPasswords(ctx context.Context, cluster *model.Cluster) error {
	secrets, err := podwright.Secrets(cluster)
	if err != nil {
		return nil //nolint:nilerr // The driver reports an invalid model, with its conditions.
	}
	for _, needed := range secrets {
		if !needed.Generated {
			continue
		}
		secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: needed.Name, Namespace: cluster.Namespace}}
		// Past the cache, which would hold every Secret that the operator may read.
		err := r.Live.Get(ctx, client.ObjectKeyFromObject(secret), secret)
		if apierrors.IsNotFound(err) {
			secret.StringData = map[string]string{}
			for _, key := range needed.Keys {
				secret.StringData[key] = rand.Text()
			}
			err = r.Client.Create(ctx, secret)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
