package validate

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
)

// Scheduling checks the fields under p that say where a Pod may run.
func (c *Checker) Scheduling(p *Path, nodes map[string]string, affinity *corev1.Affinity,
	tolerations []corev1.Toleration, spread []corev1.TopologySpreadConstraint,
) {
	count := len(c.Errs)
	for key, value := range nodes {
		c.Label(p.Child("nodeSelector").Key(key), key, value)
	}
	c.SortFrom(count)
	if affinity != nil {
		c.affinity(p.Child("affinity"), affinity)
	}
	for i := range tolerations {
		c.toleration(p.Child("tolerations").Index(i), &tolerations[i])
	}
	c.spread(p.Child("topologySpreadConstraints"), spread)
}

func (c *Checker) toleration(p *Path, t *corev1.Toleration) {
	c.Allow(p.Child("key"), t.Key, LabelKey)
	// Newer API servers compare numbers with Lt and Gt.
	OneOf(c, p.Child("operator"), t.Operator, corev1.TolerationOpEqual, corev1.TolerationOpExists, "Lt", "Gt")
	c.Allow(p.Child("value"), t.Value, LabelValue)
	OneOf(c, p.Child("effect"), t.Effect, corev1.TaintEffectNoSchedule, corev1.TaintEffectPreferNoSchedule, corev1.TaintEffectNoExecute)
	if t.Key == "" && t.Operator != corev1.TolerationOpExists {
		c.Invalid(p.Child("operator"), t.Operator, "use Exists to tolerate every taint, or give a key")
	}
	if t.Value != "" && t.Operator == corev1.TolerationOpExists {
		c.Invalid(p.Child("value"), t.Value, "remove it, or use the operator Equal")
	}
	if t.TolerationSeconds != nil && t.Effect != corev1.TaintEffectNoExecute {
		c.Invalid(p.Child("effect"), t.Effect, "use NoExecute, or remove tolerationSeconds")
	}
}

func (c *Checker) spread(list *Path, constraints []corev1.TopologySpreadConstraint) {
	var pairs NameSet
	for i := range constraints {
		s, p := &constraints[i], list.Index(i)
		c.AtLeast(p.Child("maxSkew"), int64(s.MaxSkew), 1)
		c.Need(p.Child("topologyKey"), s.TopologyKey, LabelKey)
		NeedOneOf(c, p.Child("whenUnsatisfiable"), s.WhenUnsatisfiable, corev1.DoNotSchedule, corev1.ScheduleAnyway)
		if pairs.Repeats(s.TopologyKey + " " + string(s.WhenUnsatisfiable)) {
			c.Duplicate(p.Child("topologyKey"), s.TopologyKey, "keep one constraint for each topologyKey and whenUnsatisfiable")
		}
		if s.MinDomains != nil && (*s.MinDomains < 1 || s.WhenUnsatisfiable != corev1.DoNotSchedule) {
			c.Invalid(p.Child("minDomains"), *s.MinDomains, "use 1 or more, with whenUnsatisfiable: DoNotSchedule")
		}
		c.selector(p.Child("labelSelector"), s.LabelSelector)
	}
}

const (
	requiredTerms  = "requiredDuringSchedulingIgnoredDuringExecution"
	preferredTerms = "preferredDuringSchedulingIgnoredDuringExecution"
)

func (c *Checker) affinity(p *Path, affinity *corev1.Affinity) {
	if a := affinity.NodeAffinity; a != nil {
		c.nodeAffinity(p.Child("nodeAffinity"), a)
	}
	if a := affinity.PodAffinity; a != nil {
		c.podTerms(p.Child("podAffinity"), a.RequiredDuringSchedulingIgnoredDuringExecution, a.PreferredDuringSchedulingIgnoredDuringExecution)
	}
	if a := affinity.PodAntiAffinity; a != nil {
		c.podTerms(p.Child("podAntiAffinity"), a.RequiredDuringSchedulingIgnoredDuringExecution, a.PreferredDuringSchedulingIgnoredDuringExecution)
	}
}

func (c *Checker) nodeAffinity(p *Path, a *corev1.NodeAffinity) {
	if required := a.RequiredDuringSchedulingIgnoredDuringExecution; required != nil {
		terms := p.Child(requiredTerms).Child("nodeSelectorTerms")
		if len(required.NodeSelectorTerms) == 0 {
			c.Required(terms, "list at least one term")
		}
		for i, term := range required.NodeSelectorTerms {
			c.nodeTerm(terms.Index(i), term)
		}
	}
	for i, term := range a.PreferredDuringSchedulingIgnoredDuringExecution {
		at := p.Child(preferredTerms).Index(i)
		c.Between(at.Child("weight"), int64(term.Weight), 1, 100)
		c.nodeTerm(at.Child("preference"), term.Preference)
	}
}

func (c *Checker) nodeTerm(term *Path, t corev1.NodeSelectorTerm) {
	for i, e := range t.MatchExpressions {
		p := term.Child("matchExpressions").Index(i)
		c.Need(p.Child("key"), e.Key, LabelKey)
		NeedOneOf(c, p.Child("operator"), e.Operator, corev1.NodeSelectorOpIn, corev1.NodeSelectorOpNotIn,
			corev1.NodeSelectorOpExists, corev1.NodeSelectorOpDoesNotExist, corev1.NodeSelectorOpGt, corev1.NodeSelectorOpLt)
		fits, want := true, ""
		switch e.Operator {
		case corev1.NodeSelectorOpIn, corev1.NodeSelectorOpNotIn:
			fits, want = len(e.Values) > 0, "at least one value"
		case corev1.NodeSelectorOpExists, corev1.NodeSelectorOpDoesNotExist:
			fits, want = len(e.Values) == 0, "no values"
		case corev1.NodeSelectorOpGt, corev1.NodeSelectorOpLt:
			fits, want = len(e.Values) == 1, "one value"
		}
		if !fits {
			c.Forbidden(p.Child("values"), fmt.Sprintf("give %s with the operator %s", want, e.Operator))
		}
		for j, value := range e.Values {
			c.Allow(p.Child("values").Index(j), value, LabelValue)
		}
	}
}

func (c *Checker) podTerms(p *Path, required []corev1.PodAffinityTerm, preferred []corev1.WeightedPodAffinityTerm) {
	for i := range required {
		c.podTerm(p.Child(requiredTerms).Index(i), &required[i])
	}
	for i := range preferred {
		at := p.Child(preferredTerms).Index(i)
		c.Between(at.Child("weight"), int64(preferred[i].Weight), 1, 100)
		c.podTerm(at.Child("podAffinityTerm"), &preferred[i].PodAffinityTerm)
	}
}

func (c *Checker) podTerm(p *Path, term *corev1.PodAffinityTerm) {
	c.Need(p.Child("topologyKey"), term.TopologyKey, LabelKey)
	c.selector(p.Child("labelSelector"), term.LabelSelector)
	c.selector(p.Child("namespaceSelector"), term.NamespaceSelector)
}

func (c *Checker) selector(p *Path, selector *metav1.LabelSelector) {
	if selector == nil {
		return
	}
	count := len(c.Errs)
	for key, value := range selector.MatchLabels {
		c.Label(p.Child("matchLabels").Key(key), key, value)
	}
	c.SortFrom(count)
	for i, e := range selector.MatchExpressions {
		c.Errs = append(c.Errs, metavalidation.ValidateLabelSelectorRequirement(e,
			metavalidation.LabelSelectorValidationOptions{}, c.Resolve(p.Child("matchExpressions").Index(i)))...)
	}
}

// Label checks a label's key and value.
func (c *Checker) Label(p *Path, key, value string) {
	if !isLabelKey(key) {
		c.Invalid(p, key, LabelKey.Remedy)
	}
	c.Allow(p, value, LabelValue)
}
