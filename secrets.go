package podwright

import (
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/podedit"
	"github.com/podwright/podwright/internal/podrefs"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
)

// Secret is a Secret that must exist in the cluster's namespace.
type Secret struct {
	// Name is the Secret's name.
	Name string `json:"name"`
	// Keys are the keys that it must hold, sorted. There are none if it is used as a whole.
	Keys []string `json:"keys,omitempty"`
	// Generated says that any random password will do for each key, as long as the cluster has no data.
	// With data from kept PVCs or from a backup, new passwords lock out the clients that have the old ones.
	Generated bool `json:"generated,omitempty"`
	// DNSNames, if there are any, say that it holds a certificate for these names, which any authority may sign.
	DNSNames []string `json:"dnsNames,omitempty"`
}

// Secrets lists the Secrets that a cluster needs, sorted by name. A pure function cannot invent a
// password, so Podwright refers to Secrets and never reads or makes one.
func Secrets(cluster *model.Cluster) ([]Secret, error) {
	c, err := resolve.Cluster(cluster)
	if err != nil {
		return nil, err
	}
	return secretsOf(c)
}

func secretsOf(c *resolve.Resolved) ([]Secret, error) {
	// An overlay may give one member what the others lack.
	objects, err := build.Everything(c)
	if err != nil {
		return nil, err
	}
	template, err := build.Template(c)
	if err != nil {
		return nil, err
	}
	keys := secretKeys{}
	keys.addPod(&template.Spec)
	for _, obj := range objects {
		switch obj := obj.(type) {
		case *corev1.Pod:
			keys.addPod(&obj.Spec)
		case *batchv1.Job:
			keys.addPod(&obj.Spec.Template.Spec)
		case *appsv1.Deployment:
			keys.addPod(&obj.Spec.Template.Spec)
		case *batchv1.CronJob:
			keys.addPod(&obj.Spec.JobTemplate.Spec.Template.Spec)
		}
	}
	for _, key := range c.Engine.ReadSecrets {
		keys.add(key.Name, key.Key)
	}
	if c.MakesCertificate() {
		keys.add(naming.Certificate(c.Name), corev1.TLSCertKey, corev1.TLSPrivateKeyKey, corev1.ServiceAccountRootCAKey)
	}
	switch certificate := c.CertificateSecret(); {
	case c.Spec.TLS != nil && c.Spec.TLS.Issuer != nil:
		// cert-manager makes it, once the cluster's Certificate is there.
		delete(keys, certificate)
	case certificate != "":
		keys.add(certificate, corev1.TLSCertKey, corev1.TLSPrivateKeyKey)
	}
	for _, place := range locations(&c.Spec) {
		for name, needed := range podedit.Secrets(place) {
			keys.add(name, needed...)
		}
	}

	var passwords []string
	for _, credential := range c.Engine.Credentials {
		if _, elsewhere := c.Spec.Credentials[credential.Key]; !elsewhere {
			passwords = append(passwords, credential.Key)
		}
	}
	passwords = slices.Compact(slices.Sorted(slices.Values(passwords)))
	secrets := make([]Secret, 0, len(keys))
	for _, name := range slices.Sorted(maps.Keys(keys)) {
		needed := slices.Compact(slices.Sorted(slices.Values(keys[name])))
		// Its other keys are not passwords, if the user keeps several things in one Secret.
		generated := name == c.Spec.SecretName && len(needed) > 0 && slices.Equal(needed, passwords) && c.Spec.Standby == nil
		// A standby's roles have the passwords of the cluster that it follows.
		isRoles := len(needed) == 1 && slices.Contains(c.Engine.GeneratedPasswords, model.SecretKey{Name: name, Key: needed[0]})
		generated = generated || isRoles && c.Spec.Standby == nil
		secret := Secret{Name: name, Keys: needed, Generated: generated}
		if c.MakesCertificate() && name == naming.Certificate(c.Name) {
			secret.DNSNames = slices.Compact(slices.Sorted(slices.Values(build.CertificateNames(c, objects))))
		}
		secrets = append(secrets, secret)
	}
	return secrets, nil
}

func locations(spec *model.Spec) []*model.Location {
	all := spec.Backup.Repositories()
	if spec.Bootstrap != nil && spec.Bootstrap.Repository != nil {
		all = append(all, spec.Bootstrap.Repository)
	}
	if spec.Restore != nil && spec.Restore.Enabled && spec.Restore.Repository != nil {
		all = append(all, spec.Restore.Repository)
	}
	if spec.Standby != nil && spec.Standby.Repository != nil {
		all = append(all, spec.Standby.Repository)
	}
	return all
}

// secretKeys holds the needed keys by the Secret's name.
type secretKeys map[string][]string

func (s secretKeys) add(name string, keys ...string) { s[name] = append(s[name], keys...) }

func (s secretKeys) addPod(spec *corev1.PodSpec) {
	for _, secret := range podrefs.Secrets(spec) {
		if !secret.Optional {
			s.add(secret.Name, secret.Keys...)
		}
	}
}
