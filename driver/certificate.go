package driver

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/driver/internal/pki"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
)

// Certificate makes the certificate of a cluster that has spec.tls with neither a Secret nor an issuer, or that
// environment.encrypt applies to. It keeps the authority's key in a second Secret, which no Pod mounts, and renews both when they are due.
//
// Call it before [Driver.Cluster], and again by the time that it returns. For any other cluster that time is zero.
// For an invalid spec it returns the validation error, but still renews a certificate that exists, with the names that it has.
func (d *Driver) Certificate(ctx context.Context, cluster *model.Cluster) (due time.Time, _ error) {
	secrets, err := podwright.Secrets(cluster)
	if err != nil {
		return time.Time{}, errors.Join(err, d.secrets().keepCertificate(ctx, cluster))
	}
	return d.secrets().certificate(ctx, model.Default(cluster), secrets)
}

func isCertificate(secret podwright.Secret) bool { return len(secret.DNSNames) > 0 }

func (d secretKeeper) certificate(ctx context.Context, cluster *model.Cluster, secrets []podwright.Secret) (due time.Time, _ error) {
	at := slices.IndexFunc(secrets, isCertificate)
	if at < 0 {
		return time.Time{}, nil
	}
	certificate, err := d.ownSecret(ctx, cluster, secrets[at].Name)
	if err != nil {
		return time.Time{}, err
	}
	return d.renew(ctx, cluster, ownMeta(cluster, secrets[at].Name), certificate, secrets[at].DNSNames)
}

// keepCertificate renews a certificate with the names and labels that it has. It needs no valid spec, which a cluster may be without
// for longer than its certificate lasts.
func (d secretKeeper) keepCertificate(ctx context.Context, cluster *model.Cluster) error {
	if cluster == nil {
		return nil
	}
	certificate, err := d.ownSecret(ctx, cluster, naming.Certificate(cluster.Name))
	if noneOfOurs := apierrors.IsForbidden(err) || errors.Is(err, errForeign); noneOfOurs {
		return nil
	}
	if names := pki.Names(dataOf(certificate)); len(names) > 0 {
		_, err = d.renew(ctx, cluster, metav1.ObjectMeta{Namespace: certificate.Namespace, Name: certificate.Name, Labels: certificate.Labels}, certificate, names)
	}
	return err
}

// renew makes or renews a certificate and its authority, if that is due. The certificate's Secret is nil if there is none yet, and meta is what it should have.
func (d secretKeeper) renew(ctx context.Context, cluster *model.Cluster, meta metav1.ObjectMeta, certificate *corev1.Secret, names []string) (due time.Time, _ error) {
	authorityMeta, now := *meta.DeepCopy(), time.Now()
	authorityMeta.Name = naming.Authority(cluster.Name)
	authority, err := d.ownSecret(ctx, cluster, authorityMeta.Name)
	if err != nil {
		return time.Time{}, err
	}
	remedy := "restore it, or delete both it and the Secret " + meta.Name + " to get a new authority, which every verifying client must then learn of"
	if authority == nil && certificate != nil {
		// Reported long before a renewal needs it, and never replaced unasked, which would lock those clients out.
		return time.Time{}, fmt.Errorf("the Secret %s %w (it is gone): %s", authorityMeta.Name, errDamaged, remedy)
	}
	if due := pki.Due(dataOf(certificate), names, now); due.After(now) {
		return due, nil
	}
	newAuthority, newCertificate, err := pki.Renew(dataOf(authority), dataOf(certificate), naming.Base(cluster.Name), names, now)
	if err != nil {
		return time.Time{}, fmt.Errorf("the Secret %s %w (%w): %s", authorityMeta.Name, errDamaged, err, remedy)
	}
	if !maps.EqualFunc(newAuthority, dataOf(authority), bytes.Equal) {
		if err := d.writeSecret(ctx, authorityMeta, authority, newAuthority); err != nil {
			return time.Time{}, fmt.Errorf("the Secret %s: %w", authorityMeta.Name, err)
		}
	}
	if err := d.writeSecret(ctx, meta, certificate, newCertificate); err != nil {
		return time.Time{}, fmt.Errorf("the Secret %s: %w", meta.Name, err)
	}
	return pki.Due(newCertificate, names, now), nil
}

// ownSecret returns nil for one that does not exist, and an error for one that is someone else's.
func (d secretKeeper) ownSecret(ctx context.Context, cluster *model.Cluster, name string) (*corev1.Secret, error) {
	secret, err := d.secret(ctx, cluster.Namespace, name)
	if err == nil && secret != nil && !d.isOwn(secret, cluster) {
		err = fmt.Errorf("%w: remove it, or give the cluster another name", errForeign)
	}
	if err != nil {
		return nil, fmt.Errorf("the Secret %s: %w", name, err)
	}
	return secret, nil
}

// dataOf is nil only for a Secret that does not exist.
func dataOf(secret *corev1.Secret) pki.Data {
	if secret == nil {
		return nil
	}
	data := pki.Data{}
	maps.Copy(data, secret.Data)
	return data
}
