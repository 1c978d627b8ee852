package restore

import (
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/fill"
	"github.com/podwright/podwright/model"
)

// cluster is the part of the namespace that a request is about.
type cluster struct {
	*fill.View
	namespace string
	sets      []*appsv1.StatefulSet
	// targetNames are in the order of the request, and so is target, which has nil for a missing PVC.
	targetNames []string
	target      []*corev1.PersistentVolumeClaim
	// others are the other members' data PVCs, and all has the target's too. Both hold only those that exist.
	others, all []*corev1.PersistentVolumeClaim
	// doubtful is one of others that only its name ties to the cluster, or nil.
	doubtful *corev1.PersistentVolumeClaim
	// names are those of all, and of the target's missing PVCs.
	names []string
	// jobs are those that Decide or clone.Volumes made, and that mount one of these PVCs.
	jobs []*batchv1.Job
}

func readCluster(r *Request) *cluster {
	namespace := r.Target[0].Namespace
	c := &cluster{View: fill.NewView(namespace, r.Claims, r.Jobs, r.Pods), namespace: namespace, sets: fill.In(namespace, r.StatefulSets)}
	for i := range r.Target {
		c.targetNames = append(c.targetNames, r.Target[i].Name)
		c.target = append(c.target, fill.Named(c.PVCs, r.Target[i].Name))
	}
	c.names = slices.Clone(c.targetNames)
	templates, listed := c.dataTemplates(), sets.New(r.OtherClaims...)
	for _, pvc := range c.PVCs {
		switch set := c.setOf(templates, pvc.Name); {
		case slices.Contains(c.target, pvc):
			c.all = append(c.all, pvc)
		case listed.Has(pvc.Name) || set != nil:
			c.all, c.others, c.names = append(c.all, pvc), append(c.others, pvc), append(c.names, pvc.Name)
			if !listed.Has(pvc.Name) && !hasLabelsOf(set, pvc) {
				c.doubtful = pvc
			}
		}
	}
	ours := sets.New(c.names...)
	for _, job := range c.Jobs {
		if fill.RequestOf(job).Purpose != "" && ours.HasAny(fill.PVCNames(&job.Spec.Template.Spec)...) {
			c.jobs = append(c.jobs, job)
		}
	}
	return c
}

// dataTemplates returns the names of the PVC templates that the target's PVCs come from. The PVCs of
// any other template hold no data of the database, and a restore leaves them alone.
func (c *cluster) dataTemplates() []string {
	var names []string
	for _, set := range c.sets {
		for i := range set.Spec.VolumeClaimTemplates {
			name := set.Spec.VolumeClaimTemplates[i].Name
			if slices.ContainsFunc(c.targetNames, func(pvc string) bool { return c.setOf([]string{name}, pvc) != nil }) {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// setOf returns the StatefulSet that gives a member the PVC of a name, for one of the templates, or nil.
func (c *cluster) setOf(templates []string, pvc string) *appsv1.StatefulSet {
	for _, set := range c.sets {
		for _, template := range templates {
			// A number that no count reaches is more likely the date on a copy that someone has kept.
			if ordinal, ok := fill.OrdinalOf(set, template, pvc); ok && ordinal < fill.FirstOrdinal(set)+model.MaxMembers {
				return set
			}
		}
	}
	return nil
}

// hasLabelsOf reports whether a PVC has the labels that the StatefulSet controller gives to those that it makes.
func hasLabelsOf(set *appsv1.StatefulSet, pvc *corev1.PersistentVolumeClaim) bool {
	return set.Spec.Selector == nil || labels.SelectorFromSet(set.Spec.Selector.MatchLabels).Matches(labels.Set(pvc.Labels))
}

// unaccounted returns a PVC that is named like another member's, where the request names no other members at all.
// That is how a cluster looks whose StatefulSet was deleted. A name is too little to delete a PVC for, but enough to stop.
func (c *cluster) unaccounted() *corev1.PersistentVolumeClaim {
	if len(c.sets)+len(c.others) > 0 {
		return nil
	}
	for _, pvc := range c.PVCs {
		stem := withoutOrdinal(pvc.Name)
		sibling := stem != "" && slices.ContainsFunc(c.targetNames, func(name string) bool { return withoutOrdinal(name) == stem })
		if sibling && !slices.Contains(c.targetNames, pvc.Name) {
			return pvc
		}
	}
	return nil
}

// withoutOrdinal returns data-shop- for data-shop-2, and nothing for a name of another form.
func withoutOrdinal(name string) string {
	if stem := strings.TrimRight(name, "0123456789"); strings.HasSuffix(stem, "-") {
		return stem
	}
	return ""
}

// busySet returns a StatefulSet that has a Pod or may yet make one, or nil.
func (c *cluster) busySet() *appsv1.StatefulSet {
	for _, set := range c.sets {
		if wantsMembers(set) || !fill.UpToDate(set) || set.Status.Replicas > 0 {
			return set
		}
	}
	return nil
}

func wantsMembers(set *appsv1.StatefulSet) bool { return ptr.Deref(set.Spec.Replicas, 1) > 0 }

// disturbed reports whether a member may have started on the target's PVCs since a Job did. The Job's outcome then says nothing.
func (c *cluster) disturbed(job *batchv1.Job) bool {
	return slices.ContainsFunc(c.sets, wantsMembers) || c.UserOf(c.targetNames, job) != nil
}

// filling reports whether a Job was started on the target's PVCs as they are now, and has had them to itself.
func (c *cluster) filling(job *batchv1.Job) bool {
	return fill.RequestOf(job).PVCs == fill.Identify(c.target...) && !slices.ContainsFunc(c.target, deleting) && !c.disturbed(job)
}

func deleting(pvc *corev1.PersistentVolumeClaim) bool {
	return pvc != nil && pvc.DeletionTimestamp != nil
}

// inState returns those of the PVCs that exist and are in one of the states.
func inState(pvcs []*corev1.PersistentVolumeClaim, states ...fill.State) []*corev1.PersistentVolumeClaim {
	return slices.DeleteFunc(slices.Clone(pvcs), func(pvc *corev1.PersistentVolumeClaim) bool {
		return pvc == nil || !slices.Contains(states, fill.RecordOf(pvc).State)
	})
}

// targetHas reports whether one of the target's PVCs bears a record.
func (c *cluster) targetHas(record fill.Record) bool {
	return slices.ContainsFunc(c.target, func(pvc *corev1.PersistentVolumeClaim) bool { return pvc != nil && fill.RecordOf(pvc) == record })
}
