// Package refusal finds the changes that must not be made to a cluster that exists. It needs no earlier
// model and no webhook: the cluster's own objects say what it was made as.
package refusal

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/planner/world"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
)

type checker struct {
	*world.World
	// was is a copy of the cluster, in which each refused change is taken back.
	was   *resolve.Resolved
	files *corev1.ConfigMap
	notes []note
}

type note struct{ reason, field, message string }

// Step runs before all others, and reports whether a change is refused. The world is then that of the
// cluster as it was. A teardown needs only the labels to be right; until they are, the cluster runs on.
// If invalid is not empty, the world is that of [Salvage].
func Step(w *world.World, deleting bool, invalid string) bool {
	was, cluster := *w.C, *w.C.Cluster
	was.Cluster = &cluster
	c := &checker{World: w, was: &was, files: world.Live[corev1.ConfigMap](w, kind.ConfigMap, naming.ConfigMap(w.C.Name))}
	if c.labelDomain(); !deleting || len(c.notes) > 0 {
		c.invalidSpec(invalid)
		c.engineName()
		c.primaryForm()
		c.peers()
		c.dataVolumes()
		c.tls()
		c.pinned()
		c.claimNames(invalid)
	}
	if len(c.notes) == 0 {
		return false
	}
	c.keepRoles()
	w.Refuse(c.was)
	for _, n := range c.notes {
		w.BlockOn(n.reason, n.field, n.message+". Until then the members are kept running, and nothing else changes")
	}
	return true
}

func (c *checker) refuse(field, was string) {
	c.notes = append(c.notes, note{"ChangeRefused", field, fmt.Sprintf("%s cannot change: put %q back, and bootstrap a new cluster from a backup if you need another", field, was)})
}

func (c *checker) madeHere(obj metav1.Object) bool {
	manager := obj.GetLabels()[naming.AppManagedBy]
	return manager == resolve.ManagedBy || manager != "" && manager == c.C.Names.ManagedBy
}

func (c *checker) labelDomain() {
	var objects []metav1.Object
	for _, claim := range c.AllClaims() {
		objects = append(objects, claim)
	}
	if c.files != nil {
		objects = append(objects, c.files)
	}
	if account := world.Live[corev1.ServiceAccount](c.World, kind.ServiceAccount, naming.ServiceAccount(c.C.Name)); account != nil {
		objects = append(objects, account)
	}
	if slices.ContainsFunc(objects, c.Labelled) {
		return
	}
	for _, obj := range objects {
		labels := obj.GetLabels()
		for _, key := range slices.Sorted(maps.Keys(labels)) {
			if domain, is := strings.CutSuffix(key, "/cluster"); is && labels[key] == c.C.Base && c.madeHere(obj) {
				c.was.Environment.LabelDomain = domain
				c.was.Keys = c.was.LabelKeys()
				c.refuse("environment.labelDomain", domain)
				// The other checks need to read the marks.
				relabelled := *c.C
				relabelled.Keys = c.was.Keys
				c.Refuse(&relabelled)
				return
			}
		}
	}
}

func (c *checker) engineName() {
	for _, m := range c.Members {
		for _, claim := range slices.Concat(m.Claims, m.Leftovers) {
			if claim == nil || m.Data == world.Empty || !c.madeHere(claim) {
				continue
			}
			if name := claim.Labels[naming.AppName]; name != "" && name != c.C.Engine.Name {
				c.refuse("engine.name", name)
				return
			}
		}
	}
}

// primaryForm goes by objects that a teardown removes, along with the agent's lock. A cluster that is made again is free to choose.
func (c *checker) primaryForm() {
	service := world.Live[corev1.Service](c.World, kind.Service, c.C.PrimaryService())
	if c.files == nil || !c.Labelled(c.files) || !c.Founded() {
		return
	}
	by, was := c.C.Engine.Primary.By, model.ByLabel
	switch _, named := c.files.Data[build.PrimaryFile]; {
	case named:
		was = model.ByCaller
	case by == model.ByCaller && c.files.Annotations[c.C.Keys.Digest] == c.wantedStamp():
		// Someone has only taken the file out.
		return
	case service == nil || !c.Labelled(service):
		if by != model.ByCaller {
			return
		}
	case len(service.Spec.Selector) == 0 && service.Spec.ClusterIP == corev1.ClusterIPNone:
		was = model.ByEndpoints
	}
	if was != by {
		c.was.Engine.Primary.By = was
		c.refuse("engine.primary.by", string(was))
	}
}

// peers refuses to look for a last primary on claims that have never recorded one.
func (c *checker) peers() {
	if c.Roster != nil && !c.C.Engine.Peers() {
		c.was.Engine.Start = model.StartTogether
		c.notes = append(c.notes, note{"ChangeRefused", "engine.start",
			"the members have been peers, and no last primary is recorded: put the engine's start, quorum and primary back, and bootstrap a new cluster from a backup if you need others"})
	}
}

func (c *checker) dataVolumes() {
	names := c.OtherDataVolumes()
	if names == nil {
		return
	}
	c.was.Volumes = nil
	for _, name := range names {
		c.was.Volumes = append(c.was.Volumes, resolve.Volume{Volume: model.Volume{Name: name}, Data: true})
	}
	otherwise := ", and bootstrap a new cluster from a backup if you need others"
	if !c.Founded() && !c.Some((*world.Member).HasPod) && c.Some(func(m *world.Member) bool { return m.Foreign }) {
		otherwise = ", or delete the cluster's own claims, on which no member has been ready"
	}
	c.notes = append(c.notes, note{"IncompleteClaims", "spec.volumes", "the volumes that hold data cannot change: put them back as " + strings.Join(names, " and ") + otherwise})
}

func (c *checker) tls() {
	if !c.C.Engine.TLSNeedsStop || c.C.Spec.Hibernate || !c.Founded() || !c.Some((*world.Member).HasPod) {
		return
	}
	if !c.Some(func(m *world.Member) bool { return m.Pod != nil && build.HasTLS(m.Pod) == (c.C.Spec.TLS != nil) }) {
		c.notes = append(c.notes, note{"ChangeRefused", "spec.tls", "this engine cannot turn TLS on or off while it runs: hibernate the cluster first, or put spec.tls back"})
	}
}

// keepRoles takes the role label's values from the Services, since another engine has others.
func (c *checker) keepRoles() {
	roles := &c.was.Engine.Primary
	for name, role := range map[string]*string{c.C.PrimaryService(): &roles.PrimaryRole, c.C.ReplicaService(): &roles.ReplicaRole} {
		if service := world.Live[corev1.Service](c.World, kind.Service, name); service != nil {
			*role = cmp.Or(service.Spec.Selector[c.was.Keys.Role], *role)
		}
	}
	if c.was.Engine.Primary.By == model.ByCaller && c.files != nil {
		if number, ok := naming.MemberOf(c.C.Name, c.files.Data[build.PrimaryFile]); ok {
			c.was.Spec.Primary = &number
		}
	}
}

func (c *checker) wantedStamp() string {
	files, err := build.ConfigMap(c.C)
	if c.Fail(err) {
		return ""
	}
	return files.Annotations[c.C.Keys.Digest]
}
