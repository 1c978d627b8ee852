package driver

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podwright/podwright/internal/annotation"
	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/plan"
)

// encrypting returns an operator that makes its models with or without environment.encrypt.
func (o Operator[R]) encrypting(encrypt bool) Operator[R] {
	o.Environment.Encrypt = encrypt
	return o
}

// startedEncrypted reports whether a cluster has started, and if so, whether with environment.encrypt. That must never
// change under running members, so the answer is on their own objects: a status is lost when a namespace is restored.
func (d *Driver) startedEncrypted(ctx context.Context, cluster *model.Cluster) (started, encrypted bool, _ error) {
	keys := annotation.Under(cluster.LabelKeys().Domain)
	for _, k := range []*kind.Kind{kind.ConfigMap, kind.Pod} {
		objects, err := d.listOwn(ctx, d.Client, cluster, k)
		if err != nil {
			return false, false, err
		}
		for _, obj := range objects {
			if stopNeeds(k, obj, cluster) {
				return true, obj.GetAnnotations()[keys.Encrypted] != "", nil
			}
		}
	}
	return false, false, nil
}

// encryptedModel decides whether the cluster is encrypted by default, and returns the model of the spec as it is now.
func (r *reconciliation[R]) encryptedModel(ctx context.Context) (modelled, error) {
	started, encrypted, err := r.driver.startedEncrypted(ctx, &model.Cluster{Name: r.typed.GetName(), Namespace: r.typed.GetNamespace(), Environment: r.Environment})
	if err != nil {
		return modelled{}, err
	}
	with := func(encrypt bool) modelled {
		r.Operator, r.status.NoDefaultTLS = r.encrypting(encrypt), !encrypt
		return r.model(r.typed, metav1.NewControllerRef(r.typed, r.watches.kind), r.history.compiled)
	}
	made := with(encrypted || !started)
	askedFor := made.cluster.Spec.TLS != nil && made.cluster.ServesOwnCertificate()
	if unasked := made.fieldErr == nil && made.cluster.EncryptsByDefault() && !askedFor; started || !unasked || r.Passwords {
		return made, nil
	}
	// An operator that makes no passwords may have no right on Secrets at all, and its clusters must still start.
	if _, err = r.keeper.secret(ctx, made.cluster.Namespace, naming.Certificate(made.cluster.Name)); !apierrors.IsForbidden(err) {
		return made, err
	}
	r.reporter().warn(plan.ReasonNotEncrypted, "the cluster is not encrypted by default, because the operator may not get, create and update Secrets")
	return with(false), nil
}
