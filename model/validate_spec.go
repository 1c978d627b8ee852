package model

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/validate"
)

const maxVolumeName = 20

var (
	word       = validate.Word(maxVolumeName)
	volumeName = validate.Format{
		Matches: func(s string) bool {
			return len(s) <= maxVolumeName && validate.DNSLabel.Matches(s) && !strings.HasPrefix(s, reservedVolumePrefix)
		},
		Remedy: "use up to 20 lower-case letters, digits and hyphens, with no hyphen at either end, that do not start with " + reservedVolumePrefix,
	}
)

func (c *checker) spec(p *validate.Path, spec *Spec) {
	if spec.Members != nil {
		c.Between(p.Child("members"), int64(*spec.Members), 1, MaxMembers)
	}
	c.Need(p.Child("image"), spec.Image, validate.ImageName)
	c.specMetadata(p, spec)
	c.config(p.Child("config"), spec.Config)
	c.Allow(p.Child("secretName"), spec.SecretName, validate.ObjectName)
	c.pvcs(p.Child("volumes"), spec.Volumes)
	c.existing(p, spec)
	validate.OneOf(&c.Checker, p.Child("claims").Child("whenScaled"), spec.Claims.WhenScaled, Retain, Delete)
	validate.OneOf(&c.Checker, p.Child("claims").Child("whenDeleted"), spec.Claims.WhenDeleted, Retain, Delete)
	validate.OneOf(&c.Checker, p.Child("claims").Child("whenChanged"), spec.Claims.WhenChanged, Retain, Delete)
	validate.OneOf(&c.Checker, p.Child("claims").Child("whenNodeLost"), spec.Claims.WhenNodeLost, Retain, Delete)
	c.pod(p.Child("pod"), &spec.Pod)
	c.Scheduling(p.Child("jobs"), spec.Jobs.NodeSelector, spec.Jobs.Affinity, spec.Jobs.Tolerations, nil)
	c.Allow(p.Child("jobs").Child("priorityClassName"), spec.Jobs.PriorityClassName, validate.ObjectName)
	c.Resources(p.Child("jobs").Child("resources"), &spec.Jobs.Resources)
	for i := range spec.Sidecars {
		c.sidecar(p.Child("sidecars").Index(i), &spec.Sidecars[i], byUser)
	}
	if spec.TLS != nil {
		if *spec.TLS != (TLS{}) {
			c.Need(p.Child("tls").Child("secretName"), spec.TLS.SecretName, validate.ObjectName)
		}
		c.issuer(p.Child("tls").Child("issuer"), spec.TLS.Issuer)
	}
	c.networkPolicy(p.Child("networkPolicy"), spec.NetworkPolicy)
	c.services(p.Child("services"), spec)
	c.groups(p, spec)
	c.nodePorts(p, spec)
	if spec.Primary != nil {
		c.Between(p.Child("primary"), int64(*spec.Primary), 0, MaxMembers-1)
	}
	c.Allow(p.Child("rollout").Child("restartID"), spec.Rollout.RestartID, validate.OneLine)
	if window, at := spec.Rollout.Window, p.Child("rollout").Child("window"); window != nil {
		c.Window(at, window.Start, window.Duration)
		c.Allow(at.Child("timeZone"), window.TimeZone, validate.TimeZone)
	}
	c.recovery(p, spec)
	c.moves(p, spec)
	c.scaleOut(p.Child("scaleOut"), &spec.ScaleOut)
	if len(spec.Overlays) > 0 {
		c.Errs = append(c.Errs, ValidateOverlays(spec.Overlays, c.Resolve(p.Child("overlays")))...)
		c.overlayWork(p.Child("overlays"), spec)
	}
}

// maxOverlayWork bounds operations times members, which is what overlays cost.
const maxOverlayWork = 1_000_000

func (c *checker) overlayWork(p *validate.Path, spec *Spec) {
	operations := 0
	for i := range spec.Overlays {
		operations += len(spec.Overlays[i].Operations)
	}
	if members := int(ptr.Deref(spec.Members, defaultMembers)); members <= MaxMembers && operations*members > maxOverlayWork {
		c.Invalid(p, operations, fmt.Sprintf("use at most %d operations for %d members", maxOverlayWork/members, members))
	}
}

func (c *checker) config(p *validate.Path, config map[string]string) {
	count := len(c.Errs)
	for key, value := range config {
		c.Need(p.Key(key), key, validate.OneLine)
		c.Text(p.Key(key), value)
	}
	c.SortFrom(count)
}

func (c *checker) pvcs(list *validate.Path, volumes []Volume) {
	var names validate.NameSet
	for i := range volumes {
		volume, p := &volumes[i], list.Index(i)
		c.Need(p.Child("name"), volume.Name, volumeName)
		if names.Repeats(volume.Name) {
			c.Duplicate(p.Child("name"), volume.Name, "give each volume its own name")
		}
		c.Storage(p, volume.Size, volume.StorageClassName)
		c.MaxSize(p.Child("maxSize"), volume.MaxSize, volume.Size)
		for j, mode := range volume.AccessModes {
			validate.NeedOneOf(&c.Checker, p.Child("accessModes").Index(j), mode,
				corev1.ReadWriteOnce, corev1.ReadWriteOncePod, corev1.ReadWriteMany, corev1.ReadOnlyMany)
		}
		if len(volume.AccessModes) > 1 && slices.Contains(volume.AccessModes, corev1.ReadWriteOncePod) {
			c.Forbidden(p.Child("accessModes"), "ReadWriteOncePod cannot be combined: remove it or the other modes")
		}
		if volume.MountPath != "" {
			c.mountPath(p.Child("mountPath"), volume.MountPath, byUser)
		}
	}
}

func (c *checker) scaleOut(p *validate.Path, s *ScaleOut) {
	validate.OneOf(&c.Checker, p.Child("method"), s.Method, CloneAuto, CloneEmpty, CloneSnapshot, CloneBackup)
	c.Allow(p.Child("snapshotClassName"), s.SnapshotClassName, validate.ObjectName)
	c.Allow(p.Child("backupID"), s.BackupID, validate.StoreName)
	validate.OneOf(&c.Checker, p.Child("keptClaims"), s.KeptClaims, ReuseClaims, ReplaceClaims)
	c.Allow(p.Child("retryID"), s.RetryID, validate.OneLine)
}

func (c *checker) services(p *validate.Path, spec *Spec) {
	s := &spec.Services
	c.service(p.Child("primary"), &s.Primary)
	c.service(p.Child("replicas"), &s.Replicas)
	optional := func(name string, service *Service) {
		if service != nil {
			c.service(p.Child(name), service)
			c.metadata(p.Child(name), Metadata{service.Labels, service.Annotations}, sizeOf(spec.Annotations), byUser)
		}
	}
	optional("all", s.All)
	optional("perMember", s.PerMember)
	if s.PerMember != nil && s.PerMember.NodePort != 0 {
		c.Between(p.Child("perMember").Child("nodePort"), int64(s.PerMember.NodePort), 1, 1<<16-int64(ptr.Deref(spec.Members, defaultMembers)))
	}
}

func (c *checker) service(p *validate.Path, s *Service) {
	validate.OneOf(&c.Checker, p.Child("type"), s.Type, corev1.ServiceTypeClusterIP, corev1.ServiceTypeNodePort, corev1.ServiceTypeLoadBalancer)
	balanced := s.Type == corev1.ServiceTypeLoadBalancer
	external := balanced || s.Type == corev1.ServiceTypeNodePort
	needs := func(name string, set, allowed bool, types string) {
		if set && !allowed {
			c.Forbidden(p.Child(name), "needs the type "+types+": change the type, or remove this field")
		}
	}
	needs("headless", s.Headless, !external, "ClusterIP")
	needs("nodePort", s.NodePort != 0, external, "NodePort or LoadBalancer")
	needs("loadBalancerClass", s.LoadBalancerClass != nil, balanced, "LoadBalancer")
	needs("loadBalancerSourceRanges", len(s.LoadBalancerSourceRanges) > 0, balanced, "LoadBalancer")
	needs("externalTrafficPolicy", s.ExternalTrafficPolicy != "", external, "NodePort or LoadBalancer")

	// The range of node ports is a flag of the API server, so only the server can check it.
	if s.NodePort != 0 {
		c.Port(p.Child("nodePort"), s.NodePort)
	}
	if s.LoadBalancerClass != nil {
		c.Need(p.Child("loadBalancerClass"), *s.LoadBalancerClass, validate.LabelKey)
	}
	for i, text := range s.LoadBalancerSourceRanges {
		if prefix, err := netip.ParsePrefix(strings.TrimSpace(text)); err != nil || prefix != prefix.Masked() || prefix.Addr().Is4In6() {
			c.Invalid(p.Child("loadBalancerSourceRanges").Index(i), text, "use a network such as 192.0.2.0/24, or 192.0.2.7/32 for one address")
		}
	}
	validate.OneOf(&c.Checker, p.Child("externalTrafficPolicy"), s.ExternalTrafficPolicy,
		corev1.ServiceExternalTrafficPolicyCluster, corev1.ServiceExternalTrafficPolicyLocal)
	validate.OneOf(&c.Checker, p.Child("internalTrafficPolicy"), s.InternalTrafficPolicy,
		corev1.ServiceInternalTrafficPolicyCluster, corev1.ServiceInternalTrafficPolicyLocal)
	c.ipFamilies(p, s)
}

func (c *checker) ipFamilies(p *validate.Path, s *Service) {
	validate.OneOf(&c.Checker, p.Child("ipFamilyPolicy"), s.IPFamilyPolicy,
		corev1.IPFamilyPolicySingleStack, corev1.IPFamilyPolicyPreferDualStack, corev1.IPFamilyPolicyRequireDualStack)
	var families validate.NameSet
	for i, family := range s.IPFamilies {
		validate.NeedOneOf(&c.Checker, p.Child("ipFamilies").Index(i), family, corev1.IPv4Protocol, corev1.IPv6Protocol)
		if families.Repeats(string(family)) {
			c.Duplicate(p.Child("ipFamilies").Index(i), family, "list each family once")
		}
	}
	if families.Len() > 1 && (s.IPFamilyPolicy == "" || s.IPFamilyPolicy == corev1.IPFamilyPolicySingleStack) {
		c.Invalid(p.Child("ipFamilyPolicy"), s.IPFamilyPolicy, "two families need PreferDualStack or RequireDualStack")
	}
}
