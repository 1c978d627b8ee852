package resolve

import (
	"cmp"
	"maps"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/model"
)

// MemberLists holds the lists of members that an engine gets as files. They stay out of every digest.
type MemberLists struct {
	// Members is nil unless the members are peers or have a labeller, and Founders unless they are peers.
	Members, Founders []int32
	// NeverPrimary lists the members that the agent must not elect.
	NeverPrimary []int32
}

func (c *Resolved) wantedMemberLists() MemberLists {
	var lists MemberLists
	for i := range c.Spec.Groups {
		if group := &c.Spec.Groups[i]; group.NeverPrimary {
			lists.NeverPrimary = append(lists.NeverPrimary, group.Members...)
		}
	}
	slices.Sort(lists.NeverPrimary)
	if c.Engine.Peers() {
		lists.Members, lists.Founders = c.Wanted(), c.Founders()
	} else if c.Engine.Primary.Labeller != nil {
		lists.Members = c.Wanted()
	}
	return lists
}

// Wanted returns the numbers of the wanted members.
func (c *Resolved) Wanted() []int32 {
	numbers := make([]int32, c.Members)
	for i := range c.Members {
		numbers[i] = i
	}
	return numbers
}

// Founders returns the members that make a new cluster's database.
func (c *Resolved) Founders() []int32 {
	if c.Engine.Start == model.StartTogether {
		return c.Wanted()
	}
	first := int32(0)
	for c.NeverPrimary(first) {
		first++
	}
	return []int32{first}
}

// GroupOf returns a member's group, or nil.
func (c *Resolved) GroupOf(member int32) *model.Group {
	for i := range c.Spec.Groups {
		if slices.Contains(c.Spec.Groups[i].Members, member) {
			return &c.Spec.Groups[i]
		}
	}
	return nil
}

// NeverPrimary reports whether the spec keeps a member from becoming the primary.
func (c *Resolved) NeverPrimary(member int32) bool {
	group := c.GroupOf(member)
	return group != nil && group.NeverPrimary
}

// SomeNeverPrimary reports whether any group has neverPrimary.
func (c *Resolved) SomeNeverPrimary() bool {
	return slices.ContainsFunc(c.Spec.Groups, func(g model.Group) bool { return g.NeverPrimary })
}

// HasAllService reports whether there is a Service over all ready members.
func (c *Resolved) HasAllService() bool {
	return c.Spec.Services.All != nil || c.Engine.Primary.By == model.ByNone
}

// For returns the cluster as a member sees it, with its group's settings in place of the spec's.
func (c *Resolved) For(member int32) *Resolved { return c.In(c.GroupOf(member)) }

// In is [Resolved.For] for any member of a group, which may be nil.
func (c *Resolved) In(group *model.Group) *Resolved {
	if group == nil {
		return c
	}
	view, cluster := *c, *c.Cluster
	view.Cluster, view.Group = &cluster, group
	pod, own := &cluster.Spec.Pod, &group.Pod
	pod.Labels, pod.Annotations = merged(pod.Labels, own.Labels), merged(pod.Annotations, own.Annotations)
	pod.Resources = ptr.Deref(own.Resources, pod.Resources)
	pod.Affinity, pod.PriorityClassName = cmp.Or(own.Affinity, pod.Affinity), cmp.Or(own.PriorityClassName, pod.PriorityClassName)
	if len(own.NodeSelector) > 0 {
		pod.NodeSelector = own.NodeSelector
	}
	if len(own.Tolerations) > 0 {
		pod.Tolerations = own.Tolerations
	}
	cluster.Spec.Config = merged(cluster.Spec.Config, group.Config)
	cluster.Engine.Files = merged(cluster.Engine.Files, cluster.Engine.GroupFiles[group.Name])
	view.Volumes = slices.Clone(c.Volumes)
	for _, override := range group.Volumes {
		for i := range view.Volumes {
			if volume := &view.Volumes[i]; volume.Name == override.Name {
				volume.Size, volume.StorageClassName = ptr.Deref(override.Size, volume.Size), cmp.Or(override.StorageClassName, volume.StorageClassName)
			}
		}
	}
	return &view
}

func merged(base, over map[string]string) map[string]string {
	if len(over) == 0 {
		return base
	}
	both := make(map[string]string, len(base)+len(over))
	maps.Copy(both, base)
	maps.Copy(both, over)
	return both
}
