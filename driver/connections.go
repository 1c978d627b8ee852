package driver

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"unicode/utf8"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/driver/internal/pki"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
)

// Connections adds what a plan cannot: beside the ConfigMap of each of the engine's connections, a Secret of the
// same name that has its entries, the password, and the certificate's authority as ca.crt. The ConfigMap owns the Secret, which therefore goes with it.
//
// Call it after [Driver.Cluster], and again from time to time, since nothing watches the password. It waits for a
// ConfigMap that is missing, and leaves a Secret that is someone else's alone. For an invalid spec it writes nothing.
func (d *Driver) Connections(ctx context.Context, cluster *model.Cluster) error {
	// The ConfigMaps outlast a spec that is refused, which may name a Secret that its tenant must not read.
	// Validate would also refuse an overlay that matches nothing, which a plan only remarks on.
	if _, err := podwright.Secrets(cluster); err != nil {
		return err
	}
	return d.secrets().connections(ctx, cluster)
}

func (d secretKeeper) connections(ctx context.Context, cluster *model.Cluster) error {
	cluster = model.Default(cluster)
	var authority []byte
	if name := cluster.CertificateSecret(); name != "" && len(cluster.Engine.Connections) > 0 {
		certificate, err := d.secret(ctx, cluster.Namespace, name)
		if err != nil {
			return fmt.Errorf("the Secret %s: %w", name, err)
		}
		authority = dataOf(certificate)[pki.TrustedKey]
	}
	var errs []error
	for i := range cluster.Engine.Connections {
		connection := &cluster.Engine.Connections[i]
		if err := d.connection(ctx, cluster, connection, authority); err != nil {
			errs = append(errs, fmt.Errorf("the Secret %s: %w", naming.Connection(cluster.Name, connection.Name), err))
		}
	}
	return errors.Join(errs...)
}

func (d secretKeeper) connection(ctx context.Context, cluster *model.Cluster, connection *model.Connection, authority []byte) error {
	key := client.ObjectKey{Namespace: cluster.Namespace, Name: naming.Connection(cluster.Name, connection.Name)}
	var details corev1.ConfigMap
	label := naming.KeysFor(cluster.Environment.LabelDomain).Cluster
	if err := d.Client.Get(ctx, key, &details); err != nil || details.Labels[label] != naming.Base(cluster.Name) {
		return client.IgnoreNotFound(err)
	}
	source, err := d.secret(ctx, key.Namespace, connection.Password.Name)
	if source == nil {
		// The members say which Secret they lack, and an application keeps the password that it has.
		return err
	}
	password := source.Data[connection.Password.Key]
	if len(password) == 0 || !utf8.Valid(password) || bytes.ContainsFunc(password, func(r rune) bool { return r < ' ' || r == 0x7f }) {
		// The members refuse it too, and keep the last one.
		return nil
	}
	if connection.RefusedPasswords != "" {
		if refused, err := d.compiled(connection.RefusedPasswords); err != nil || refused.Match(password) {
			return err
		}
	}
	data, err := withPassword(&details, connection, password)
	if err != nil {
		return err
	}
	var live corev1.Secret
	err = d.live().Get(ctx, key, &live)
	if len(authority) == 0 && cluster.CertificateSecret() != "" {
		// The members still have their last certificate, and applications that mount the entry cannot start without it.
		authority = live.Data[pki.TrustedKey]
	}
	if len(authority) > 0 {
		data[pki.TrustedKey] = authority
	}
	owners := []metav1.OwnerReference{{APIVersion: "v1", Kind: "ConfigMap", Name: details.Name, UID: details.UID, Controller: new(true)}}
	switch {
	case apierrors.IsNotFound(err):
		meta := metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name, Labels: details.Labels, OwnerReferences: owners}
		return d.Client.Create(ctx, &corev1.Secret{ObjectMeta: meta, Data: data}, d.manager())
	case err != nil:
		return err
	case !metav1.IsControlledBy(&live, &details) && !hasLostItsOwner(&live, &details, label):
		return fmt.Errorf("%w: remove it, or give the connection another name", errForeign)
	case maps.EqualFunc(live.Data, data, bytes.Equal):
		return nil
	}
	if live.Data = data; !metav1.IsControlledBy(&live, &details) {
		adopted := live.DeepCopy()
		adopted.OwnerReferences = owners
		// Some servers let only those change an object's owners who may delete it. The data matters more.
		if err := d.Client.Update(ctx, adopted, d.manager()); !apierrors.IsForbidden(err) {
			return err
		}
	}
	return d.Client.Update(ctx, &live, d.manager())
}

// hasLostItsOwner recognises a connection's Secret that was restored from a backup of a namespace, or has outlived
// an earlier ConfigMap. Left alone, it may lead applications to the database that it was copied from.
func hasLostItsOwner(secret *corev1.Secret, details *corev1.ConfigMap, clusterLabel string) bool {
	owner := metav1.GetControllerOfNoCopy(secret)
	free := owner == nil || owner.Kind == "ConfigMap" && owner.Name == details.Name
	return free && secret.Labels[clusterLabel] == details.Labels[clusterLabel]
}

// withPassword starts from the ConfigMap as it is, so that overlays reach the Secret too.
func withPassword(details *corev1.ConfigMap, connection *model.Connection, password []byte) (map[string][]byte, error) {
	data := map[string][]byte{}
	for key, value := range details.Data {
		if _, isURL := connection.URLs[key]; isURL {
			address, err := url.Parse(value)
			if err != nil {
				return nil, err
			}
			address.User = url.UserPassword(address.User.Username(), string(password))
			value = address.String()
		}
		data[key] = []byte(value)
	}
	data[connection.PasswordKey] = password
	return data, nil
}
