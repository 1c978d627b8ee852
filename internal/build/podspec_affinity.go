package build

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podwright/podwright/internal/podedit"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/model"
)

// antiAffinity returns a spec's anti-affinity, which it adds if there is none.
func antiAffinity(spec *corev1.PodSpec) *corev1.PodAntiAffinity {
	spec.Affinity = cmp.Or(spec.Affinity, &corev1.Affinity{})
	spec.Affinity.PodAntiAffinity = cmp.Or(spec.Affinity.PodAntiAffinity, &corev1.PodAntiAffinity{})
	return spec.Affinity.PodAntiAffinity
}

func requiredTerms(spec *corev1.PodSpec) []corev1.PodAffinityTerm {
	if spec.Affinity == nil || spec.Affinity.PodAntiAffinity == nil {
		return nil
	}
	return spec.Affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution
}

func otherNode(c *resolve.Resolved, job bool) corev1.PodAffinityTerm {
	return corev1.PodAffinityTerm{TopologyKey: corev1.LabelHostname, LabelSelector: spreadSelector(c, job)}
}

// requireOwnNode applies spread: Required to a member, or to a Job that stands in for one. Anti-affinity
// works both ways, so such a Job also keeps members off the node where it binds a PVC.
func requireOwnNode(c *resolve.Resolved, spec *corev1.PodSpec, job bool) {
	if c.Spec.Pod.Spread == model.SpreadRequired {
		antiAffinity(spec).RequiredDuringSchedulingIgnoredDuringExecution = append(requiredTerms(spec), otherNode(c, job))
	}
}

// preferOwnNode backs the default spread constraints up: the scheduler ignores both on a node without a zone label.
// It matters only when a Pod is scheduled, and so stays out of the digest.
func preferOwnNode(c *resolve.Resolved, spec *corev1.PodSpec, job bool) {
	placedByUser := len(c.Spec.Pod.TopologySpreadConstraints)+len(c.Engine.Template.Spec.TopologySpreadConstraints) > 0
	if c.Spec.Pod.Spread == model.SpreadPreferred || c.Spec.Pod.Spread == "" && !placedByUser {
		anti := antiAffinity(spec)
		anti.PreferredDuringSchedulingIgnoredDuringExecution = append(anti.PreferredDuringSchedulingIgnoredDuringExecution,
			corev1.WeightedPodAffinityTerm{Weight: 100, PodAffinityTerm: otherNode(c, job)})
	}
}

// admitJobs narrows those of a member's required terms that select the whole cluster, such as by
// app.kubernetes.io/instance. They would keep its Jobs off every node that has a member. It stays out of the digest.
func admitJobs(c *resolve.Resolved, spec *corev1.PodSpec) {
	for _, term := range requiredTerms(spec) {
		var repelled []string
		for _, task := range slices.Sorted(maps.Keys(c.Engine.Tasks)) {
			if !task.OnMember() && podedit.Selects(term, jobPodMeta(c, JobRequest{Task: task}).Labels) && podedit.Selects(term, podMeta(c).Labels) {
				repelled = append(repelled, string(task))
			}
		}
		if repelled != nil {
			term.LabelSelector.MatchExpressions = append(term.LabelSelector.MatchExpressions,
				metav1.LabelSelectorRequirement{Key: c.Keys.Task, Operator: metav1.LabelSelectorOpNotIn, Values: repelled})
		}
	}
}

// placeBesideMembers schedules a Job that mounts no member's PVCs. A rule that keeps members apart would leave it no node.
func placeBesideMembers(c *resolve.Resolved, spec *corev1.PodSpec) {
	if terms := requiredTerms(spec); terms != nil {
		member := podMeta(c).Labels
		member[c.Keys.Member], member[c.Keys.Role] = "0", c.Engine.Primary.ReplicaRole
		antiAffinity(spec).RequiredDuringSchedulingIgnoredDuringExecution = slices.DeleteFunc(terms,
			func(term corev1.PodAffinityTerm) bool { return podedit.Selects(term, member) })
	}
	own := c.Spec.Jobs.DeepCopy()
	if len(own.NodeSelector) > 0 {
		spec.NodeSelector = own.NodeSelector
	}
	if len(own.Tolerations) > 0 {
		spec.Tolerations = own.Tolerations
	}
	spec.Affinity = cmp.Or(own.Affinity, spec.Affinity)
	spec.PriorityClassName = cmp.Or(own.PriorityClassName, spec.PriorityClassName)
}
