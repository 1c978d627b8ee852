package build

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/drift"
	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/podedit"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
)

// Pods makes the members' Pods from one template, which is built and digested once. It is safe for concurrent use.
type Pods struct {
	c *resolve.Resolved
	// template has no name, hostname or PVC names, so that every member has the same digest.
	template *corev1.Pod
	// stamped returns the template with its parts annotation. A settled cluster needs no Pod, and so never pays for that.
	stamped func() (*corev1.Pod, error)
	// plain returns that with what [addUndigested] adds.
	plain func() (*corev1.Pod, error)
	// headers holds what [Pods.Unchanged] compares with, by the member's number.
	headers sync.Map
	// grouped holds the Pods of each group, by its name.
	grouped map[string]*Pods
}

// NewPods builds the members' template.
func NewPods(c *resolve.Resolved) (*Pods, error) {
	pods, err := newPods(c)
	if err != nil || len(c.Spec.Groups) == 0 {
		return pods, err
	}
	pods.grouped = make(map[string]*Pods, len(c.Spec.Groups))
	for i := range c.Spec.Groups {
		group := &c.Spec.Groups[i]
		if pods.grouped[group.Name], err = newPods(c.In(group)); err != nil {
			return nil, err
		}
	}
	return pods, nil
}

// of returns the Pods that a member's is one of.
func (p *Pods) of(member int32) *Pods {
	if group := p.c.GroupOf(member); group != nil {
		return p.grouped[group.Name]
	}
	return p
}

func newPods(c *resolve.Resolved) (*Pods, error) {
	template, err := blankPod(c)
	if err != nil {
		return nil, err
	}
	// The keys that each member sets are there from the start, so that the stamp lists them as ours.
	template.Labels[c.Keys.Member] = ""
	if err := drift.AnnotateDigest(template, c.Keys); err != nil {
		return nil, err
	}
	p := &Pods{c: c, template: template}
	p.stamped = sync.OnceValues(func() (*corev1.Pod, error) {
		pod := *template
		pod.Annotations = maps.Clone(pod.Annotations)
		return &pod, drift.AnnotateParts(&pod, c.Keys)
	})
	p.plain = sync.OnceValues(func() (*corev1.Pod, error) {
		stamped, err := p.stamped()
		pod := stamped.DeepCopy()
		addUndigested(c, &pod.Spec)
		return pod, err
	})
	return p, nil
}

// Pod returns a member's Pod.
func (p *Pods) Pod(member int32) (*corev1.Pod, error) {
	p = p.of(member)
	c := p.c
	pod, err := p.finished(member)
	if err != nil {
		return nil, err
	}
	// The role stays out of the stamp: Next moves it on its own, demoting before it promotes.
	if c.Engine.Primary.By == model.ByCaller {
		pod.Labels[c.Keys.Role] = NamedRole(c, member)
	}
	return pod, nil
}

// finished makes the undigested additions once for all members, unless overlays or a tenant's limits must come before them.
func (p *Pods) finished(member int32) (*corev1.Pod, error) {
	overlaid := len(p.c.Spec.Overlays) > 0 && p.c.Overlaid(p.header(member))
	if !overlaid && !p.c.HasTenant() {
		plain, err := p.plain()
		return p.copyFor(plain, member), err
	}
	stamped, err := p.stamped()
	if err != nil {
		return nil, err
	}
	pod := p.copyFor(stamped, member)
	if overlaid {
		if pod, err = p.overlay(pod, member); err != nil {
			return nil, err
		}
	}
	if err := p.c.Admit(pod); err != nil {
		return nil, err
	}
	addUndigested(p.c, &pod.Spec)
	return pod, nil
}

func (p *Pods) copyFor(template *corev1.Pod, member int32) *corev1.Pod {
	pod := template.DeepCopy()
	pod.Name = naming.Member(p.c.Name, member)
	pod.Labels[p.c.Keys.Member] = strconv.Itoa(int(member))
	p.identify(pod, member)
	return pod
}

// addUndigested adds what a running Pod is not replaced for lacking.
func addUndigested(c *resolve.Resolved, spec *corev1.PodSpec) {
	mountLiveSecrets(c, spec, c.Engine.Container)
	preferOwnNode(c, spec, false)
	admitJobs(c, spec)
}

// Unchanged reports whether a live Pod is plainly as desired, which costs far less than building the
// member's Pod. After false, build it and compare.
func (p *Pods) Unchanged(live *corev1.Pod, member int32) bool {
	p = p.of(member)
	desired, known := p.headers.Load(member)
	if !known {
		header := p.header(member)
		if p.c.Overlaid(header) {
			pod, err := p.finished(member)
			if err != nil {
				return false
			}
			header = pod
		}
		desired, _ = p.headers.LoadOrStore(member, ptr.To(header.ObjectMeta))
	}
	return drift.Unchanged(live, desired.(*metav1.ObjectMeta), &p.c.Keys)
}

// header returns a member's Pod without its spec, at which neither overlays' targets nor the stamps look.
func (p *Pods) header(member int32) *corev1.Pod {
	pod := &corev1.Pod{TypeMeta: p.template.TypeMeta, ObjectMeta: p.template.ObjectMeta}
	pod.Name, pod.Labels = naming.Member(p.c.Name, member), maps.Clone(pod.Labels)
	pod.Labels[p.c.Keys.Member] = strconv.Itoa(int(member))
	return pod
}

// NamedRole returns a member's role where the caller names the primary.
func NamedRole(c *resolve.Resolved, member int32) string {
	if member == c.NamedPrimary() {
		return c.Engine.Primary.PrimaryRole
	}
	return c.Engine.Primary.ReplicaRole
}

func (p *Pods) identify(pod *corev1.Pod, member int32) {
	// With the subdomain, this gives the Pod a DNS name under the peer Service.
	pod.Spec.Hostname = pod.Name
	namePVCs(p.c, &pod.Spec, member)
}

// overlay digests the Pod as the template was, so that a layer which changes nothing restarts nothing.
func (p *Pods) overlay(pod *corev1.Pod, member int32) (*corev1.Pod, error) {
	pod, err := resolve.Overlay(p.c, pod)
	if err != nil {
		return nil, err
	}
	pod.Spec.Hostname = ""
	eachPVC(p.c, &pod.Spec, func(_ string, source *corev1.PersistentVolumeClaimVolumeSource) { source.ClaimName = "" })
	if err := drift.AnnotateHash(pod, p.c.Keys); err != nil {
		return nil, err
	}
	p.identify(pod, member)
	return pod, nil
}

// Template returns the members' Pod template for a workload controller, which supplies the hostname
// and the PVCs. Overlays that target Pods reach it.
func Template(c *resolve.Resolved) (*corev1.PodTemplateSpec, error) {
	pod, err := blankPod(c)
	if err != nil {
		return nil, err
	}
	pod.Name = c.Base
	if pod, err = resolve.Overlay(c, pod); err != nil {
		return nil, err
	}
	pod.Spec.Volumes = slices.DeleteFunc(pod.Spec.Volumes, func(volume corev1.Volume) bool {
		return volume.PersistentVolumeClaim != nil && volume.PersistentVolumeClaim.ClaimName == ""
	})
	if c.Spec.Pod.LiveSecrets {
		mountLiveSecrets(c, &pod.Spec, c.Engine.Container)
	}
	if c.Spec.Pod.Spread != "" {
		preferOwnNode(c, &pod.Spec, false)
		admitJobs(c, &pod.Spec)
	}
	return &corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: pod.Labels, Annotations: pod.Annotations}, Spec: pod.Spec}, nil
}

func blankPod(c *resolve.Resolved) (*corev1.Pod, error) {
	pod := &corev1.Pod{
		TypeMeta:   kind.Pod.Type(),
		ObjectMeta: podMeta(c),
		Spec:       *c.Engine.Template.Spec.DeepCopy(),
	}
	spec := &pod.Spec
	spec.Subdomain = c.PeerService()
	spec.TopologySpreadConstraints = spread(c, false)
	// The user's own account may carry a token for a purpose that Podwright does not know.
	if len(c.Engine.Rules) > 0 || c.Spec.Pod.ServiceAccountName == "" {
		spec.AutomountServiceAccountToken = cmp.Or(spec.AutomountServiceAccountToken, ptr.To(len(c.Engine.Rules) > 0))
	}
	if grace := c.Spec.Pod.TerminationGracePeriodSeconds; grace != nil {
		spec.TerminationGracePeriodSeconds = ptr.To(*grace)
	}

	b := newPodBuilder(c, spec)
	b.pvcs("")
	requireOwnNode(c, spec, false)
	for i := range spec.InitContainers {
		b.support(&spec.InitContainers[i])
	}
	for i := range spec.Containers {
		if container := &spec.Containers[i]; container.Name == c.Engine.Container {
			mainContainer(c, b, container)
		} else {
			b.support(container)
		}
	}
	b.userInitContainers()
	if err := b.sidecars(c.Engine.Container, ""); err != nil {
		return nil, err
	}
	return pod, nil
}

func podMeta(c *resolve.Resolved) metav1.ObjectMeta {
	meta := c.Meta(kind.Pod, "")
	resolve.Add(&meta, c.Engine.Template.Labels, c.Engine.Template.Annotations)
	resolve.Add(&meta, c.Spec.Pod.Labels, c.Spec.Pod.Annotations)
	resolve.Add(&meta, c.Names.Selector, nil)
	meta.Labels[c.Keys.Component] = naming.ComponentMember
	if c.Group != nil {
		meta.Labels[c.Keys.Group] = c.Group.Name
	}
	if c.SomeNeverPrimary() && (c.Group == nil || !c.Group.NeverPrimary) {
		meta.Labels[c.Keys.Electable] = "true"
	}
	annotateEncrypted(c, &meta)
	askForIdentity(c, &meta, c.Engine.Archives, ptr.Deref(c.Standby, model.Standby{}).Repository)
	if digest := restartDigest(c); digest != "" {
		metav1.SetMetaDataAnnotation(&meta, c.Keys.Restart, digest)
	}
	if digest := SettingsDigest(c); digest != "" {
		metav1.SetMetaDataAnnotation(&meta, c.Keys.Settings, digest)
	}
	return meta
}

func mainContainer(c *resolve.Resolved, b podBuilder, container *corev1.Container) {
	for _, port := range c.Engine.Ports {
		container.Ports = append(container.Ports, corev1.ContainerPort{Name: port.InContainer(), ContainerPort: port.Port})
	}
	if resources := c.Spec.Pod.Resources; len(resources.Requests)+len(resources.Limits)+len(resources.Claims) > 0 {
		container.Resources = *resources.DeepCopy()
	}
	probes := c.Spec.Pod.Probes
	retime(container.StartupProbe, probes.Startup)
	retime(container.LivenessProbe, probes.Liveness)
	retime(container.ReadinessProbe, probes.Readiness)
	options := mainOptions{Data: true, Repository: c.Engine.Archives}
	if c.Standby != nil {
		options.Source, options.SourceArchive = c.Standby.Repository, c.Standby.Archive
	}
	b.main(container, options)
	if c.Group != nil {
		container.Args = append(container.Args, c.Group.Pod.Args...)
		if len(c.Group.Pod.Env) > 0 {
			container.Env = podedit.MergeEnv(container.Env, c.Group.Pod.Env)
		}
	}
}

func retime(probe *corev1.Probe, timings model.ProbeTimings) {
	if probe != nil {
		probe.PeriodSeconds = cmp.Or(timings.PeriodSeconds, probe.PeriodSeconds)
		probe.TimeoutSeconds = cmp.Or(timings.TimeoutSeconds, probe.TimeoutSeconds)
		probe.FailureThreshold = cmp.Or(timings.FailureThreshold, probe.FailureThreshold)
	}
}
