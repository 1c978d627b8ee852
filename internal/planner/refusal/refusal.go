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

	"github.com/podwright/podwright/internal/annotation"
	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/plan"
)

type checker struct {
	*observed.View
	// was is a copy of the cluster, in which each refused change is taken back.
	was   *resolve.Resolved
	files *corev1.ConfigMap
	notes []plan.Note
	err   error
}

// Check returns a note for each change that is refused. If there is any, the view is that of the cluster as it was,
// since members that were built from the new spec would not find their data or each other.
// If invalid is not empty, the given view is that of [Salvage].
//
//guard:return v, nil, nil breaks TestNextRefusesWhatMustNotChange
func Check(v *observed.View, deleting bool, invalid string) (*observed.View, []plan.Note, error) {
	c := &checker{View: v, was: v.Cluster.ShallowCopy(), files: observed.Live[corev1.ConfigMap](v, kind.ConfigMap, naming.ConfigMap(v.Cluster.Name))}
	c.labelDomain()
	// A teardown needs only the labels to be right. Until they are, the cluster runs on.
	if !deleting || len(c.notes) > 0 {
		c.invalidSpec(invalid)
		c.engineName()
		c.primaryForm()
		c.peers()
		c.dataVolumes()
		c.tls()
		c.encryption(invalid)
		c.pinned()
		c.claimNames(invalid)
	}
	if len(c.notes) == 0 {
		return v, nil, c.err
	}
	c.keepRoles()
	return v.AsBefore(c.was), c.notes, c.err
}

func (c *checker) block(reason, path, message string) {
	c.notes = append(c.notes, plan.Note{
		Status: plan.Blocked, Reason: reason, Field: path, Message: message + ". Until then the members are kept running, and nothing else changes",
	})
}

func (c *checker) refuse(path, was string) {
	c.block(plan.ReasonChangeRefused, path, fmt.Sprintf("%s cannot change: put %q back, and bootstrap a new cluster from a backup if you need another", path, was))
}

func (c *checker) madeHere(obj metav1.Object) bool {
	manager := obj.GetLabels()[naming.AppManagedBy]
	return manager == resolve.ManagedBy || manager == cmp.Or(c.Cluster.Names.ManagedBy, resolve.ManagedBy)
}

func (c *checker) labelDomain() {
	var objects []metav1.Object
	for _, pvc := range c.PVCs {
		objects = append(objects, pvc)
	}
	if c.files != nil {
		objects = append(objects, c.files)
	}
	if account := observed.Live[corev1.ServiceAccount](c.View, kind.ServiceAccount, naming.ServiceAccount(c.Cluster.Name)); account != nil {
		objects = append(objects, account)
	}
	if slices.ContainsFunc(objects, c.HasClusterLabel) {
		return
	}
	for _, obj := range objects {
		labels := obj.GetLabels()
		for _, key := range slices.Sorted(maps.Keys(labels)) {
			if domain, is := strings.CutSuffix(key, "/cluster"); is && labels[key] == c.Cluster.Base && c.madeHere(obj) {
				c.was.Environment.LabelDomain = domain
				c.was.Keys, c.was.Private = c.was.LabelKeys(), annotation.Under(domain)
				c.refuse("environment.labelDomain", domain)
				// The other checks need to read the annotations.
				c.View = c.AsBefore(c.was.ShallowCopy())
				return
			}
		}
	}
}

func (c *checker) engineName() {
	for _, m := range c.Members {
		for _, pvc := range slices.Concat(m.PVCs, m.LeftoverPVCs) {
			if pvc == nil || m.Data == observed.Empty || !c.madeHere(pvc) {
				continue
			}
			if name := pvc.Labels[naming.AppName]; name != "" && name != c.Cluster.Engine.Name {
				c.refuse("engine.name", name)
				return
			}
		}
	}
}

// primaryForm goes by objects that a teardown removes, along with the agent's lock. A cluster that is made again is free to choose.
func (c *checker) primaryForm() {
	service := observed.Live[corev1.Service](c.View, kind.Service, c.Cluster.PrimaryService())
	if c.files == nil || !c.HasClusterLabel(c.files) || !c.EverHadData() {
		return
	}
	by, was := c.Cluster.Engine.Primary.By, model.ByLabel
	switch _, named := c.files.Data[build.PrimaryFile]; {
	case named:
		was = model.ByCaller
	case by == model.ByCaller && c.filesHaveWantedHash():
		// Someone has only taken the file out.
		return
	case service == nil || !c.HasClusterLabel(service):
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

// peers refuses to look for a last primary on PVCs that have never recorded one.
func (c *checker) peers() {
	if c.Membership != nil && !c.Peers() {
		c.was.Engine.Start = model.StartTogether
		c.block(plan.ReasonChangeRefused, "engine.start",
			"the members have been peers, and no last primary is recorded: put the engine's start, quorum and primary back, and bootstrap a new cluster from a backup if you need others")
	}
}

// dataVolumes refuses another set of data volumes than the PVCs were made as. Every member would lack part of its data at once.
//
//guard:return breaks TestCases/an added data volume
func (c *checker) dataVolumes() {
	names := c.otherDataVolumes()
	if names == nil {
		return
	}
	c.was.Volumes = nil
	for _, name := range names {
		c.was.Volumes = append(c.was.Volumes, resolve.Volume{Volume: model.Volume{Name: name}, Data: true})
	}
	otherwise := ", and bootstrap a new cluster from a backup if you need others"
	if !c.EverHadData() && !c.Some((*observed.Member).HasPod) && c.HasForeignMember() {
		otherwise = ", or delete the cluster's own PVCs, on which no member has been ready"
	}
	c.block(plan.ReasonIncompleteClaims, "spec.volumes", "the volumes that hold data cannot change: put them back as "+strings.Join(names, " and ")+otherwise)
}

func (c *checker) otherDataVolumes() []string {
	key, wanted := c.Encode(observed.DataVolumesOf(c.Cluster))
	for _, pvc := range c.PVCs {
		if was := pvc.Annotations[key]; was != "" && was != wanted && c.HasClusterLabel(pvc) {
			return strings.Split(was, ",")
		}
	}
	return nil
}

func (c *checker) tls() {
	if !c.Cluster.Engine.TLSNeedsStop || c.Hibernates() || !c.EverHadData() || !c.Some((*observed.Member).HasPod) {
		return
	}
	wanted := c.Cluster.CertificateSecret() != ""
	if !c.Some(func(m *observed.Member) bool { return m.HasPod() && build.HasTLS(m.Pod) == wanted }) {
		c.block(plan.ReasonChangeRefused, "spec.tls", "this engine cannot turn TLS on or off while it runs: hibernate the cluster first, or put spec.tls back")
	}
}

// encryption keeps members apart that would not understand each other's agents, so that the primary could not hand over.
func (c *checker) encryption(invalid string) {
	agrees := func(m *observed.Member) bool {
		return m.HasPod() && (m.Pod.Annotations[c.Cluster.Private.Encrypted] != "") == c.Cluster.EncryptsByDefault()
	}
	if invalid == "" && !c.Hibernates() && c.Some((*observed.Member).HasPod) && !c.Some(agrees) {
		c.block(plan.ReasonChangeRefused, "environment.encrypt", "this cannot change while a member runs: hibernate the cluster first, or put it back")
	}
}

// keepRoles takes the role label's values from the Services, since another engine has others.
func (c *checker) keepRoles() {
	roles := &c.was.Engine.Primary
	for name, role := range map[string]*string{c.Cluster.PrimaryService(): &roles.PrimaryRole, c.Cluster.ReplicaService(): &roles.ReplicaRole} {
		if service := observed.Live[corev1.Service](c.View, kind.Service, name); service != nil {
			*role = cmp.Or(service.Spec.Selector[c.was.Keys.Role], *role)
		}
	}
	if c.was.Engine.Primary.By == model.ByCaller && c.files != nil {
		if number, ok := naming.MemberOf(c.Cluster.Name, c.files.Data[build.PrimaryFile]); ok {
			c.was.Spec.Primary = &number
		}
	}
}

// filesHaveWantedHash reports whether the ConfigMap was last written for today's spec, whatever was done to it since.
func (c *checker) filesHaveWantedHash() bool {
	wanted, err := build.ConfigMap(c.Cluster)
	c.err = cmp.Or(c.err, err)
	return err == nil && c.files.Annotations[c.Cluster.Keys.Digest] == wanted.Annotations[c.Cluster.Keys.Digest]
}
