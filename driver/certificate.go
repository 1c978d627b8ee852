package driver

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/driver/internal/pki"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
)

// Certificate makes the certificate of a cluster that has spec.tls with neither a Secret nor an issuer, or that
// environment.encrypt applies to. It keeps the authority's key in a second Secret, which no Pod mounts, and renews both when they are due.
//
// Call it before [Driver.Cluster], and again by the time that it returns. For any other cluster that time is zero.
func (d *Driver) Certificate(ctx context.Context, cluster *model.Cluster) (due time.Time, _ error) {
	secrets, err := podwright.Secrets(cluster)
	if err != nil {
		return time.Time{}, err
	}
	return d.certificate(ctx, model.Default(cluster), secrets)
}

func isCertificate(secret podwright.Secret) bool { return len(secret.DNSNames) > 0 }

func (d *Driver) certificate(ctx context.Context, cluster *model.Cluster, secrets []podwright.Secret) (due time.Time, _ error) {
	at := slices.IndexFunc(secrets, isCertificate)
	if at < 0 {
		return time.Time{}, nil
	}
	needed, authorityName, now := secrets[at], naming.Authority(cluster.Name), time.Now()
	certificate, err := d.ownSecret(ctx, cluster, needed.Name)
	if err != nil {
		return time.Time{}, err
	}
	authority, err := d.ownSecret(ctx, cluster, authorityName)
	if err != nil {
		return time.Time{}, err
	}
	remedy := "restore it, or delete both it and the Secret " + needed.Name + " to get a new authority, which every verifying client must then learn of"
	if authority == nil && certificate != nil {
		// Reported long before a renewal needs it, and never replaced unasked, which would lock those clients out.
		return time.Time{}, fmt.Errorf("the Secret %s %w (it is gone): %s", authorityName, errDamaged, remedy)
	}
	if due := pki.Due(dataOf(certificate), needed.DNSNames, now); due.After(now) {
		return due, nil
	}
	newAuthority, newCertificate, err := pki.Renew(dataOf(authority), dataOf(certificate), naming.Base(cluster.Name), needed.DNSNames, now)
	if err != nil {
		return time.Time{}, fmt.Errorf("the Secret %s %w (%w): %s", authorityName, errDamaged, err, remedy)
	}
	if !maps.EqualFunc(newAuthority, dataOf(authority), bytes.Equal) {
		if err := d.writeSecret(ctx, ownMeta(cluster, authorityName), authority, newAuthority); err != nil {
			return time.Time{}, fmt.Errorf("the Secret %s: %w", authorityName, err)
		}
	}
	if err := d.writeSecret(ctx, ownMeta(cluster, needed.Name), certificate, newCertificate); err != nil {
		return time.Time{}, fmt.Errorf("the Secret %s: %w", needed.Name, err)
	}
	return pki.Due(newCertificate, needed.DNSNames, now), nil
}

// ownSecret returns nil for one that does not exist, and an error for one that is someone else's.
func (d *Driver) ownSecret(ctx context.Context, cluster *model.Cluster, name string) (*corev1.Secret, error) {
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
