package sim

import (
	"cmp"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
)

// regroup makes one member a group of its own, or with no number dissolves the groups.
func regroup(neverPrimary bool) func(*Sim, *model.Cluster, string) {
	return func(_ *Sim, c *model.Cluster, n string) {
		if c.Spec.Groups = nil; number(n) == nil {
			return
		}
		group := model.Group{Name: "reports", Members: []int32{*number(n)}, NeverPrimary: neverPrimary}
		if !neverPrimary {
			group.Pod.PriorityClassName = "low"
		}
		c.Spec.Groups = []model.Group{group}
	}
}

// barred reports whether the spec keeps a member from becoming the primary.
func (s *Sim) barred(member string) bool {
	number, _ := naming.MemberOf(s.Cluster.Name, member)
	return slices.ContainsFunc(s.Cluster.Spec.Groups, func(g model.Group) bool { return g.NeverPrimary && slices.Contains(g.Members, number) })
}

// volumeOf returns a volume as a member's group has it.
func (s *Sim) volumeOf(member string, volume model.Volume) model.Volume {
	number, _ := naming.MemberOf(s.Cluster.Name, member)
	for _, group := range s.Cluster.Spec.Groups {
		for _, own := range group.Volumes {
			if own.Name == volume.Name && slices.Contains(group.Members, number) {
				volume.Size, volume.StorageClassName = ptr.Deref(own.Size, volume.Size), cmp.Or(own.StorageClassName, volume.StorageClassName)
			}
		}
	}
	return volume
}

// excluded reports whether the agent has been told not to elect a member.
func (s *Sim) excluded(member string) bool { return slices.Contains(s.listed("never-primary"), member) }

// checkNotBarred holds a new Job to the rule that it makes no barred member the primary.
func (s *Sim) checkNotBarred(job *batchv1.Job) {
	candidates := strings.Fields(Env(jobPod(job), "PODWRIGHT_CANDIDATES"))
	if s.taskOf(job) == model.TaskRestore && !s.accepted.Engine.Tasks[model.TaskRestore].EveryMember {
		candidates = append(candidates, s.memberOf(job))
	}
	if slices.ContainsFunc(candidates, s.barred) {
		s.Failf("Job %s would make a member the primary that must never be", job.Name)
	}
}
