package tenant

import (
	"maps"
	"slices"
	"strings"

	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

var (
	metadataFields = names("labels annotations")

	// grantingDomains are those under which Kubernetes or a well-known add-on hands out an identity, an
	// address, a volume or a weaker sandbox. Anyone may invent a key, so this one list has to name what is refused.
	grantingDomains = strings.Fields(`kubernetes.io k8s.io openshift.io
		amazonaws.com k8s.aws gke.io cloud.google.com azure.workload.identity azure.com vault.hashicorp.com spiffe.io
		cncf.io projectcalico.org cilium.io ovn.org antrea.io
		metallb.io metallb.universe.tf kube-vip.io load-balancer.hetzner.cloud loadbalancer.openstack.org tailscale.com`)
	// grantingKeys do the same outside any domain.
	grantingKeys = []string{"aadpodidbinding", "io.kubernetes.*", "io.katacontainers.*", "io.cilium*"}

	harmlessKeys = []string{
		"app.kubernetes.io/*", "kubectl.kubernetes.io/*", "config.kubernetes.io/*", "kubernetes.io/description", "kubernetes.io/change-cause",
		"cluster-autoscaler.kubernetes.io/safe-to-evict", "service.kubernetes.io/topology-mode",
		discoveryv1.LabelManagedBy, discoveryv1.LabelSkipMirror,
	}
)

// metadata checks that of a template, which the objects made from it inherit.
func (s *search) metadata(path string, meta *metav1.ObjectMeta) {
	only(s, path, meta, metadataFields)
	s.keys(path, meta)
}

func (s *search) keys(path string, obj metav1.Object) {
	s.entries(path, "labels", obj.GetLabels())
	s.entries(path, "annotations", obj.GetAnnotations())
}

func (s *search) entries(path, name string, entries map[string]string) {
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		value := entries[key]
		own := key == discoveryv1.LabelServiceName && value == s.cluster.PrimaryService() ||
			strings.HasPrefix(key, s.cluster.Environment.LabelDomain+"/")
		if own || s.AllowsKey(key) {
			continue
		}
		// What the engine sets is allowed only with the engine's value.
		s.add(finding{power{name + "=" + value, key}, item(path, name, key), "keys"})
	}
}

// AllowsKey reports whether a label or annotation may have this key. A nil policy allows all.
func (p *Policy) AllowsKey(key string) bool {
	return p == nil || !grants(key) || matches(p.allowed.Keys, key)
}

func grants(key string) bool {
	key = strings.ToLower(key)
	if matches(grantingKeys, key) {
		return true
	}
	prefix, _, prefixed := strings.Cut(key, "/")
	return prefixed && !matches(harmlessKeys, key) && slices.ContainsFunc(grantingDomains, func(domain string) bool {
		return prefix == domain || strings.HasSuffix(prefix, "."+domain)
	})
}
