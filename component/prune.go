package component

import (
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podwright/podwright/internal/converge"
	"github.com/podwright/podwright/plan"
)

// keepAnnotation is Helm's way to ask that an object outlive its release. It
// works in plain manifests too.
const keepAnnotation = "helm.sh/resource-policy"

// leaving is a live object to delete.
type leaving struct {
	ref  plan.Ref
	live plan.Object
	why  string
}

// prune deletes what the inventory lists, is no longer wanted, and bears the mark.
func (p *planner) prune() {
	why := "it is no longer rendered"
	if p.Mode == Disabled {
		why = "the component is disabled"
	}
	pods := p.orphanedPods()
	all := slices.Clone(pods)
	for _, entry := range p.dropped {
		ref := entry.ref()
		live := p.live[identify(ref)]
		if live == nil || !p.marks.on(live) {
			// The entry is what makes the next call look for the Pods.
			if runsJobs(ref) && len(pods) > 0 {
				p.inventory = append(p.inventory, entry)
			}
			continue
		}
		if read := plan.RefOf(live); read.GroupKind() == ref.GroupKind() {
			// The version that it was written through may be gone.
			ref.APIVersion = read.APIVersion
		}
		p.inventory = append(p.inventory, entry)
		if reason := p.keeps(ref, live); reason != "" {
			p.skipped = append(p.skipped, ref)
			p.note(plan.Settled, plan.ReasonPruneSkipped, "%s is kept, because %s", ref, reason)
			continue
		}
		all = append(all, leaving{ref, live, why})
	}
	// The old objects may be all that works until the new ones can be written.
	if !p.held && len(all) > 0 {
		p.remove(all)
	}
}

// remove deletes the last rank of the install order and waits until it is gone,
// so that a controller outlives the resources whose finalizers it must clear.
func (p *planner) remove(all []leaving) {
	all = byRank(all, func(l leaving) plan.Ref { return l.ref })
	last := rank(all[len(all)-1].ref)
	for _, l := range slices.Backward(all) {
		if rank(l.ref) != last {
			return
		}
		if l.live.GetDeletionTimestamp() != nil {
			p.note(plan.Progressing, plan.ReasonTerminating, "%s is being deleted", l.ref)
			continue
		}
		action := converge.Delete(l.live, l.ref.APIVersion, l.ref.Kind, l.why)
		// Whoever takes off the mark or asks to keep the object meanwhile is obeyed.
		action.Ref.ResourceVersion = l.live.GetResourceVersion()
		if runsJobs(l.ref) {
			action.Propagation = metav1.DeletePropagationForeground
		}
		p.actions = append(p.actions, action)
	}
}

// orphanedPods returns the Pods whose Job went without them. The others go with their Job.
func (p *planner) orphanedPods() []leaving {
	var pods []leaving
	for _, pod := range p.jobPods {
		if _, ofJob := pod.GetLabels()[batchv1.JobNameLabel]; ofJob && len(pod.GetOwnerReferences()) == 0 {
			ref := plan.Ref{APIVersion: "v1", Kind: "Pod", Namespace: pod.GetNamespace(), Name: pod.GetName()}
			pods = append(pods, leaving{ref, pod, "a Job of the disabled component left it"})
		}
	}
	return pods
}

// keeps returns why an object is never deleted, or "" if it may be.
func (c *Component) keeps(ref plan.Ref, obj plan.Object) string {
	switch kind := ref.GroupKind(); {
	case c.isOwnNamespace(ref):
		return "it is the component's own namespace"
	case obj.GetAnnotations()[keepAnnotation] == "keep":
		return "it has the annotation " + keepAnnotation + ": keep"
	case converge.Kept(kind.Group, kind.Kind) && !slices.Contains(c.Prune, kind):
		return "deleting it can take data with it"
	}
	return ""
}
